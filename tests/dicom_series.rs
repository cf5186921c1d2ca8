//! DICOM files become the right volumes, or a message that names why not.
#![cfg(not(target_arch = "wasm32"))]

mod common;
mod made;

use lobula::formats::{Disk, Kind, Memory, open, open_bytes, survey};
use lobula::grid::Voxels;
use made::{Dicom, assert_refused, lossless_jpeg, numbered, only, zip};

fn at(z: f64) -> Dicom {
    Dicom::slice(2, 1, z).pixels(&[z as i16, -5])
}

fn folder(slices: impl IntoIterator<Item = Dicom>) -> Memory {
    numbered(slices.into_iter().map(|slice| slice.file("")))
}

#[test]
fn slices_rise_by_position_however_they_arrive() {
    let slices = [4.0, 0.0, 6.0, 2.0].map(at);
    let files = folder(slices.clone());
    let plain = only(&files, None).unwrap().volume;
    assert_eq!(plain.voxels, Voxels::I16(vec![0, -5, 2, -5, 4, -5, 6, -5]));
    assert_eq!((plain.grid.spacing(), plain.grid.origin), ([0.75, 0.5, 2.0], [10.0, 20.0, 0.0].into()));
    let frame = |slice: &Dicom| Dicom::default().items(0x0020_9113, [slice.clone()]);
    let enhanced = at(0.0).set(0x0028_0008, "4").items(0x5200_9230, slices.iter().map(frame));
    let copied = slices.iter().chain(&slices).map(|slice| slice.clone().set(0x0008_0018, "1.3"));
    let forms = [
        numbered(slices.iter().map(Dicom::body)),
        numbered([zip(&files)]),
        numbered([zip(&numbered([zip(&files)]))]),
        folder([enhanced.pixels(&[4, -5, 0, -5, 6, -5, 2, -5])]),
        folder(copied),
        folder(slices.iter().map(|slice| slice.clone().set(0x0009_1000, vec![7; 300_000]))),
    ];
    forms.iter().for_each(|form| assert_eq!(only(form, None).unwrap().volume, plain));
}

#[test]
fn each_slice_has_its_own_rescale_and_stored_bits() {
    let twelve_bits = at(2.0).short(0x0028_0101, 12).pixels(&[0x0fff, 0x7001]);
    let unsigned = at(3.0).short(0x0028_0103, 0).pixels(&[-1, 0]);
    let files =
        folder([at(0.0).set(0x0028_1052, "-1024"), at(1.0).set(0x0028_1053, "0.5"), twelve_bits, unsigned]);
    let values = only(&files, None).unwrap().volume.crop([0; 3], [2, 1, 4]).cells;
    assert_eq!(values, [-1024.0, -1029.0, 0.5, -2.5, -1.0, 1.0, 65_535.0, 0.0]);
}

#[test]
fn series_phases_and_localisers_are_told_apart() {
    let phase = |number: &'static str| [0.0, 1.0, 2.0].map(|z| at(z).set(0x0020_0012, number));
    let others = [at(0.0).set(0x0020_000e, "1.9"), at(0.0).set(0x0020_0037, "0\\1\\0\\0\\0\\-1")];
    let entries = survey(&folder(phase("1").into_iter().chain(phase("2")).chain(others)));
    assert_eq!(entries.iter().map(|entry| entry.slices).collect::<Vec<_>>(), [3, 3, 1, 1]);
    let acquisitions = [at(0.0).set(0x0020_0012, "1"), at(1.0).set(0x0020_0012, "2")];
    assert_eq!(only(&folder(acquisitions), None).unwrap().volume.grid.size, [2, 1, 2]);
}

#[test]
fn what_cannot_be_placed_or_decoded_is_refused_by_name() {
    let missing = (0..200).filter(|&z| z != 100).map(|z| at(z.into()));
    assert_refused(only(&folder(missing), None), "uneven, from 1.00 to 2.00 mm");
    assert_refused(only(&folder([0.0, 1.0, 1.0].map(at)), None), "same position");
    assert_refused(only(&folder([at(0.0), at(1.0).pixels(&[1])]), None), "scan/1: ");
    assert_refused(open_bytes("a", &at(0.0).fragments(&[&[0; 8]]).file(".4.110")), "JPEG XL");
    let rounded = (0..50).map(|i| at((f64::from(i) * 6.25).round() / 10.0));
    assert!((only(&folder(rounded), None).unwrap().volume.grid.spacing()[2] - 0.625).abs() < 1e-3);
}

#[test]
fn progress_counts_slices_and_cancels() {
    let files = folder([0.0, 1.0, 2.0].map(at));
    let outcome = open(&files, &survey(&files)[0], None, &mut |done, total| (done, total) != (2, 3));
    assert_eq!(outcome, Err(lobula::Error::Cancelled));
}

#[test]
fn a_tilted_gantry_shears_the_grid() {
    let Some(path) = common::shared("data/formats/dicom/gantry_tilt") else { return };
    let axes = only(&Disk::new(path).unwrap(), None).unwrap().volume.grid.axes;
    assert!((axes.column(1).angle(&axes.column(2)).to_degrees() - 90.0).abs() > 18.4);
    assert!(axes.column(2).xy().norm() < 1e-3);
}

#[test]
fn a_dicomdir_leads_to_the_files_of_its_folder() {
    let Some(path) = common::shared("data/formats/dicom/dicomdir") else { return };
    let files = Disk::new(&path).unwrap();
    let [mut listed, mut found] = [survey(&Disk::new(path.join("DICOMDIR")).unwrap()), survey(&files)];
    [&mut listed, &mut found].into_iter().for_each(|entries| entries.sort_by(|a, b| a.parts.cmp(&b.parts)));
    assert_eq!(listed, found);
    assert!(found.iter().all(|entry| entry.kind == Kind::Series));
    assert_eq!(found.iter().map(|entry| entry.slices).sum::<usize>(), 31);
    assert_refused(open_bytes("DICOMDIR", &std::fs::read(path.join("DICOMDIR")).unwrap()), "31 files");
}

#[test]
fn every_lossless_syntax_gives_the_same_pixels() {
    let Some(path) = common::shared("data/formats/dicom") else { return };
    let read = |name: String| only(&Disk::new(path.join(name + ".dcm")).unwrap(), None).unwrap().volume;
    let families: [(&str, &[&str]); 3] = [
        (
            "CTImage",
            &["_deflated", "_j2k_lossless", "_jpegls_lossless", "_jpeg_lossless_sv1", "_jpeg_lossless_p14"],
        ),
        (
            "MR_small",
            &["", "_implicit", "_bigendian", "_RLE", "_jp2klossless", "_jpeg_ls_lossless", "_padded"],
        ),
        ("emri_small", &["_RLE", "_jpeg_ls_lossless"]),
    ];
    for (stem, forms) in families {
        let first = read(stem.to_owned() + forms[0]);
        forms.iter().for_each(|form| assert!(read(stem.to_owned() + form) == first, "{stem}{form}"));
    }
}

#[test]
fn lossless_jpeg_is_exact_with_restarts_and_a_point_transform() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_pcg::Pcg64::seed_from_u64(4);
    for (predictor, shift, rows) in (1..=7).flat_map(|p| [(p, 0, 20), (p, 0, 2), (p, 3, 3)]) {
        let mut values: Vec<_> = (0..80).map(|_| random.random::<i16>() << shift).collect();
        values[0] = 0;
        let jpeg = lossless_jpeg(&values, predictor, shift, rows);
        let read = |fragments: &[&[u8]]| {
            open_bytes("a", &Dicom::slice(4, 20, 0.0).fragments(fragments).file(".4.57"))
        };
        assert_eq!(read(&[&jpeg[..100], &jpeg[100..]]).unwrap().volume.voxels, Voxels::I16(values));
        assert_refused(read(&[&jpeg[..100]]), "cut short");
    }
}
