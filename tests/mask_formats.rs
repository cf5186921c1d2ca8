//! One nodule gives one shape, whatever format and grid it is saved in.
#![cfg(not(target_arch = "wasm32"))]

mod common;
mod made;

use std::collections::HashSet;
use std::path::Path;

use lobula::Result;
use lobula::formats::{Disk, Memory, Opened, open_bytes, write_nifti};
use lobula::grid::{Grid, Index, Mask, Raster};
use lobula::outline::{Picking, nodules};
use made::{Dicom, assert_refused, numbered, only, zip};

fn read(path: impl AsRef<Path>, onto: Option<&Grid>) -> Result<Opened> {
    only(&Disk::new(path).unwrap(), onto)
}

fn masks(opened: Result<Opened>) -> Vec<Mask> {
    let whole = Picking { whole_labels: true, ..Picking::default() };
    nodules(&opened.unwrap(), &whole).unwrap().nodules.into_iter().map(|nodule| nodule.mask).collect()
}

fn cells(mask: &Mask) -> HashSet<Index> {
    mask.cells.members().map(|at| [0, 1, 2].map(|i| at[i] + mask.corner[i])).collect()
}

fn wedge() -> Mask {
    let cells = Raster::from_fn([7, 5, 3], |[x, y, z]| x + 2 * y + 2 * z < 9);
    let grid = Grid { origin: [10.0, 20.0, 30.0].into(), ..Grid::millimetres(cells.size, [0.75, 0.5, 2.0]) };
    Mask { grid, corner: [0; 3], cells }
}

fn bytes(cells: &Raster<bool>) -> Vec<u8> {
    cells.map(u8::from).cells
}

#[test]
fn every_format_flip_and_swap_gives_one_shape_in_one_place() {
    let mask = wedge();
    let frame = |z: u32| Dicom::default().items(0x0020_9113, [Dicom::slice(7, 5, (30 + 2 * z).into())]);
    let bits: Vec<u8> =
        bytes(&mask.cells).chunks(8).map(|bits| bits.iter().rfold(0, |sum, bit| sum << 1 | bit)).collect();
    let seg = Dicom::slice(7, 5, 0.0).set(0x0008_0060, "SEG").short(0x0028_0100, 1).set(0x0028_0008, "3");
    let mut files = vec![seg.items(0x5200_9230, (0..3).map(frame)).set(0x7fe0_0010, bits).file("")];
    for (order, flips) in [[0, 1, 2], [1, 0, 2], [2, 0, 1]]
        .into_iter()
        .flat_map(|order| (0..8).map(move |flips| (order, flips)))
    {
        let size = order.map(|axis| mask.cells.size[axis]);
        let source = |at: Index| {
            let mut from = [0; 3];
            (0..3)
                .for_each(|i| from[order[i]] = if flips >> i & 1 == 1 { size[i] - 1 - at[i] } else { at[i] });
            from
        };
        let place = |at| mask.grid.position(source(at).map(|i| i as f64));
        let (cells, origin) = (Raster::from_fn(size, |at| mask.cells[source(at)]), place([0; 3]));
        let steps = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|at| place(at) - origin);
        let sizes = format!("{} {} {}", size[0], size[1], size[2]);
        let [a, b, c, o] =
            [steps[0], steps[1], steps[2], origin].map(|v| format!("({},{},{})", -v.x, -v.y, v.z));
        let nrrd = format!(
            "NRRD0004\ntype: uchar\nspace: RAS\nsizes: {sizes}\nspace directions: {a} {b} {c}\nspace origin: {o}\nencoding: raw\n\n"
        );
        let lengths = steps.map(|step| step.norm()).into();
        let [a, b, c, o, s] =
            [steps[0].normalize(), steps[1].normalize(), steps[2].normalize(), origin, lengths]
                .map(|v| format!("{} {} {}", v.x, v.y, v.z));
        let meta = format!(
            "NDims = 3\r\nTransformMatrix = {a} {b} {c}\r\nOffset = {o}\r\nElementSpacing = {s}\r\nDimSize = {sizes}\r\nElementType = MET_UCHAR\r\nElementDataFile = LOCAL\r\n"
        );
        files.extend([nrrd, meta].map(|header| [header.into_bytes(), bytes(&cells)].concat()));
        let grid = Grid { size, origin, axes: nalgebra::Matrix3::from_columns(&steps), ..mask.grid.clone() };
        files.push(write_nifti(&grid.clone(), &[Mask { grid, corner: [0; 3], cells }], true).unwrap());
    }
    let scan = Grid { size: [12, 9, 6], origin: [8.5, 19.5, 26.0].into(), ..mask.grid.clone() };
    for file in files {
        let file = numbered([file]);
        assert_eq!(masks(only(&file, None))[0].shape(), mask.shape());
        assert_eq!(
            masks(only(&file, Some(&scan))),
            [Mask { grid: scan.clone(), corner: [2, 1, 2], ..mask.clone() }]
        );
    }
}

#[test]
fn slicer_layers_may_overlap() {
    let header = "NRRD0004\ntype: uchar\nsizes: 2 7 5 3\nspace directions: none (0.75,0,0) (0,0.5,0) (0,0,2)\nencoding: raw\n\n";
    let layers = bytes(&wedge().cells).into_iter().flat_map(|set| [set, 2]);
    let found = masks(open_bytes("a.seg.nrrd", &header.bytes().chain(layers).collect::<Vec<_>>()));
    assert_eq!((found[0].cells.count(), found[1].shape()), (105, wedge().shape()));
}

#[test]
fn a_header_without_its_voxels_names_them() {
    for header in ["NRRD0004\ndata file: b.raw\n", "NDims = 2\nElementDataFile = b.raw\n"] {
        assert_refused(open_bytes("a", header.as_bytes()), "b.raw is missing");
    }
}

#[test]
fn public_copies_of_one_image_agree() {
    let Some(data) = common::shared("data/formats") else { return };
    let voxels = |name| read(data.join(name), None).unwrap().volume.voxels;
    assert_eq!(voxels("npy/slice_float32_fortran.npy"), voxels("npy/slice_int16_bigendian.npy"));
    assert_eq!(voxels("npy/nodule_hu_int16.npy"), voxels("metaimage/nodule.mhd"));
    let scan = read(data.join("metaimage/nodule.mhd"), None).unwrap().volume.grid;
    let [array, stack] = ["npy/nodule_mask_bool.npy", "tiff/nodule_mask_imagej_stack.tif"]
        .map(|name| masks(read(data.join(name), Some(&scan))));
    assert_eq!(array, stack);
    for case in ["dicom/seg_dcmqi_23x38x3", "dicom/seg_dcmqi_24x38x3"].map(|case| data.join(case)) {
        let scan = read(case.join("image"), None).unwrap().volume.grid;
        let [seg, nrrd] =
            ["label_seg.dcm", "label.nrrd"].map(|name| masks(read(case.join(name), Some(&scan))));
        assert_eq!(seg, nrrd);
        let [seg, nrrd] =
            ["label_seg.dcm", "label.nrrd"].map(|name| masks(read(case.join(name), None))[0].shape());
        assert!(seg.cells == nrrd.cells && (seg.axes - nrrd.axes).norm() < 1e-5);
    }
}

#[test]
fn segments_may_overlap_skip_slices_or_be_fractions() {
    let Some(folder) = common::shared("data/formats/dicom/seg_highdicom") else { return };
    let [overlap, fractions] = ["binary_overlap", "true_fractional"]
        .map(|name| masks(read(folder.join(format!("seg_image_ct_{name}.dcm")), None)));
    assert_eq!(overlap.iter().map(|mask| mask.cells.count()).collect::<Vec<_>>(), [64, 16]);
    assert_eq!(overlap[0].grid.size, [16, 16, 165]);
    // 661 pixels of 64 or 128 sum to 83,136.
    assert_eq!(fractions[0].cells.count(), 638);
}

#[test]
fn the_ibsi_structure_set_matches_its_mask() {
    let Some(folder) = common::shared("data/ct/ibsi_ct") else { return };
    let scan = read(folder.join("dicom"), None).unwrap().volume.grid;
    let [ours, theirs] =
        ["rtstruct.dcm", "mask.nii.gz"].map(|name| cells(&masks(read(folder.join(name), Some(&scan)))[0]));
    let dice = 2.0 * ours.intersection(&theirs).count() as f64 / (ours.len() + theirs.len()) as f64;
    println!("Dice {dice}");
    assert!(dice >= 0.99, "{dice}");
    let mut thinner = Grid { size: [204, 201, 180], ..scan.clone() };
    thinner.axes.column_mut(2).unscale_mut(3.0);
    for onto in [None, Some(&thinner)] {
        let mask = &masks(read(folder.join("rtstruct.dcm"), onto))[0];
        let volume = mask.cells.count() as f64 * mask.grid.axes.determinant();
        assert!((volume / (theirs.len() as f64 * scan.axes.determinant()) - 1.0).abs() < 0.01);
    }
}

#[test]
fn imagej_rois_enclose_their_pixels() {
    let Some(folder) = common::shared("data/formats/imagej_roi") else { return };
    let roi = |name: &str| read(folder.join(format!("{name}.roi")), None);
    let rectangle = &masks(roi("rectangle"))[0];
    assert_eq!((rectangle.corner, &rectangle.cells), ([43, 19, 0], &Raster::filled([43, 36, 1], true)));
    let oval = &masks(roi("oval"))[0];
    assert_eq!((oval.corner, oval.cells.size), ([97, 58, 0], [34, 37, 1]));
    assert!(oval.cells.count().abs_diff(988) < 10);
    let ring = &masks(roi("composite-brush-donut"))[0].cells;
    assert!(lobula::grid::fill_holes(ring).count() > ring.count());
    for name in ["polygon", "polygon-left", "freehand", "ellipse", "composite-two-ovals"] {
        assert_eq!(masks(roi(name)).len(), 1, "{name}");
    }
    ["point", "polyline"].into_iter().for_each(|name| assert_refused(roi(name), "encloses no area"));
    assert!(!masks(read(folder.join("RoiSet.zip"), None)).is_empty());
    let on_slice = |slice: u8| {
        let mut bytes = std::fs::read(folder.join("rectangle.roi")).unwrap();
        bytes[59] = slice;
        (format!("{slice}.roi"), bytes)
    };
    let scan = Grid::millimetres([100, 100, 9], [0.5, 0.5, 2.0]);
    let stack = &masks(only(&numbered([zip(&Memory(vec![on_slice(3), on_slice(4)]))]), Some(&scan)))[0];
    assert_eq!((stack.corner, stack.cells.size, &stack.grid), ([43, 19, 2], [43, 36, 2], &scan));
}

#[test]
fn a_structure_set_cut_between_two_contours_is_refused() {
    let contour =
        Dicom::default().set(0x3006_0042, "CLOSED_PLANAR").set(0x3006_0050, r"0\0\0\9\0\0\9\9\0\0\9\0");
    let region = Dicom::default().items(0x3006_0040, [contour]).body();
    let open_ended = |tag| made::element(tag, u32::MAX, &[]);
    let start = Dicom::default().set(0x0008_0060, "RTSTRUCT").file("");
    let mut file = [start, open_ended(0x3006_0039), open_ended(0xfffe_e000), region].concat();
    for delimiter in [0xfffe_e00d, 0xfffe_e0dd] {
        assert_refused(open_bytes("a", &file), "truncated");
        file.extend(made::element(delimiter, 0, &[]));
    }
    assert_eq!(masks(open_bytes("a", &file))[0].cells, Raster::filled([18, 18, 1], true));
}

#[test]
fn an_array_that_may_be_colour_needs_an_image_to_tell() {
    let header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (20, 30, 3), }\n";
    let file = numbered([[&b"\x93NUMPY\x01\0"[..], &[header.len() as u8, 0], header, &[1; 1_800]].concat()]);
    assert_refused(only(&file, None), "may be in colour");
    let scan = Grid::millimetres([20, 30, 3], [0.5, 0.5, 2.0]);
    assert_eq!(masks(only(&file, Some(&scan)))[0].cells.size, scan.size);
}
