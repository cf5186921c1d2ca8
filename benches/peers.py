"""Times what a researcher would use instead: python peers.py SHARED_FOLDER JOB ARGUMENT...

Prints the seconds, with imports left out.
"""
import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they would slow the peers down
    os.environ.pop(name, None)

import multiprocessing
import sys
import time

shared, job, *arguments = sys.argv[1:]
sys.path.insert(0, os.path.join(shared, "reference"))
import numpy as np
import radiomics.shape
import reference
import SimpleITK as sitk
from PIL import Image
from scipy import ndimage, special
from scipy.sparse.linalg import eigsh

radiomics.setVerbosity(60)
sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
CROSS = ndimage.generate_binary_structure(2, 1) / 5


def solid_modes(path):
    mask = sitk.GetArrayFromImage(sitk.ReadImage(path)) > 0
    eigsh(reference.hessian(reference.pseudoatoms(mask), 3), 25, which="SA", ncv=80, tol=1e-6)


def blurred_overlap(mask):
    before = np.pad(mask[ndimage.find_objects(mask.view("u1"))[0]], 6)
    image = before.astype(float)
    for _ in range(10):
        image = ndimage.correlate(image, CROSS, mode="constant")
    after = image > 0.5
    return (before & after).sum() / np.sqrt(before.sum() * after.sum())


def overlap(*paths):
    for path in paths:
        blurred_overlap(np.asarray(Image.open(path).convert("L")) > 127)


def noisy_copies(degree):
    y, x = np.mgrid[-32:33, -32:33]
    harmonic = np.sqrt((2 * degree + 1) / (4 * np.pi)) * special.eval_legendre(degree, np.cos(np.arctan2(x, y)))
    mask = np.hypot(x, y) <= 18 * (1 + 0.3 * harmonic)
    boundary = ndimage.binary_dilation(mask) ^ ndimage.binary_erosion(mask)
    chances = np.exp(-ndimage.distance_transform_edt(~boundary)).ravel()
    random = np.random.default_rng(degree)
    for _ in range(1000):
        points = random.integers(mask.size, size=200)
        noisy = mask.copy()
        noisy.flat[points[random.random(200) < chances[points]]] ^= True
        blurred_overlap(noisy), reference.apr(noisy)


def noise():
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(noisy_copies, range(2, 13), 1)


def morphology(*paths):
    for path in paths:
        mask = sitk.Cast(sitk.ReadImage(path) > 0, sitk.sitkUInt32)
        statistics = sitk.LabelStatisticsImageFilter()
        statistics.Execute(mask, mask)
        box = statistics.GetBoundingBox(1)
        mask = mask[tuple(slice(box[2 * axis], box[2 * axis + 1] + 1) for axis in range(3))]
        radiomics.shape.RadiomicsShape(mask, mask).execute()


def series(folder):
    reader = sitk.ImageSeriesReader()
    reader.SetFileNames(reader.GetGDCMSeriesFileNames(folder))
    reader.Execute()


def seconds():
    start = time.perf_counter()
    globals()[job](*arguments)
    return time.perf_counter() - start


first = seconds()
print(first if first > 5 else sorted(seconds() for _ in range(5))[2])
