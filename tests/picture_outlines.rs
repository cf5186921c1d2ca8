//! One shape, saved as a picture in the ways that people save it, gives one nodule.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Pixel, Rgb, Rgba};
use lobula::formats::open_bytes;
use lobula::grid::{Raster, largest_piece};
use lobula::outline::{Found, Picking, nodules};
use lobula::{Error, Result};
use rand::{RngExt, SeedableRng};

const SIZE: [usize; 3] = [90, 70, 1];

/// How much of a pixel a five-lobed shape covers.
fn cover(x: usize, y: usize) -> f32 {
    let (x, y) = (x as f32 - 41.3, y as f32 - 33.6);
    (20.0 + 5.0 * (5.0 * y.atan2(x)).cos() - x.hypot(y) + 0.5).clamp(0.0, 1.0)
}

fn lobes() -> Raster<bool> {
    Raster::from_fn(SIZE, |[x, y, _]| cover(x, y) > 0.5)
}

fn save<P: Pixel>(size: [usize; 3], format: ImageFormat, mut pixel: impl FnMut(usize, usize) -> P) -> Vec<u8>
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    let image = ImageBuffer::from_fn(size[0] as u32, size[1] as u32, |x, y| pixel(x as usize, y as usize));
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(image).write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn flat<P: Pixel>(shape: &Raster<bool>, format: ImageFormat, ink: P, paper: P) -> Vec<u8>
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    save(shape.size, format, |x, y| if shape[[x, y, 0]] { ink } else { paper })
}

fn find(file: &[u8]) -> Result<Found> {
    nodules(&open_bytes("picture", file)?, &Picking::default())
}

fn only_shape(file: &[u8]) -> Raster<bool> {
    let found = find(file).unwrap();
    assert_eq!((found.nodules.len(), found.grey.is_some()), (1, false));
    found.nodules[0].mask.cells.clone()
}

#[test]
fn flat_copies_of_a_shape_give_that_shape() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
    let shape = lobes();
    let mut copies = vec![
        flat(&shape, Png, Luma([1_u8]), Luma([0])),
        flat(&shape, Png, Luma([1_u16]), Luma([0])),
        flat(&shape, Png, Luma([0_u16]), Luma([65_535])),
        flat(&shape, Png, Rgb([1_u16, 0, 0]), Rgb([0; 3])),
        flat(&shape, Png, Rgb([255_u8, 0, 0]), Rgb([0, 131, 0])),
        flat(&shape, Png, LumaA([0_u8, 255]), LumaA([0, 0])),
        flat(&shape, Png, Rgba([255_u8, 0, 0, 90]), Rgba([255, 0, 0, 0])),
        flat(&shape, Gif, Rgba([0_u8, 0, 0, 255]), Rgba([0; 4])),
    ];
    for format in [Png, Bmp, Gif, WebP, Jpeg] {
        copies.push(flat(&shape, format, Rgb([255_u8; 3]), Rgb([0; 3])));
        copies.push(flat(&shape, format, Rgb([0_u8; 3]), Rgb([255; 3])));
        copies.push(flat(&shape, format, Rgb([200_u8, 30, 30]), Rgb([255; 3])));
    }
    for (i, copy) in copies.iter().enumerate() {
        assert!(only_shape(copy) == shape.trimmed(), "copy {i}");
    }
}

#[test]
fn smoothed_edges_are_cut_halfway() {
    let level = |x, y| (255.0 * cover(x, y)).round() as u8;
    let copies = [
        save(SIZE, ImageFormat::Png, |x, y| Luma([level(x, y)])),
        save(SIZE, ImageFormat::Png, |x, y| Luma([255 - level(x, y)])),
        save(SIZE, ImageFormat::Png, |x, y| Rgb([level(x, y), 0, 255 - level(x, y)])),
        save(SIZE, ImageFormat::Png, |x, y| Rgba([0, 0, 0, level(x, y)])),
    ];
    for (i, copy) in copies.iter().enumerate() {
        assert!(only_shape(copy) == lobes().trimmed(), "copy {i}");
    }
}

#[test]
fn a_shape_cropped_tight_is_not_taken_for_its_background() {
    let disc = Raster::sketch(&[".###.", "#####", "#####", "#####", ".###."]);
    let cross = Raster::sketch(&["#.....#", ".#...#.", "..###..", ".#...#.", "#.....#"]);
    for shape in [disc, cross, lobes().trimmed()] {
        for (ink, paper) in [(255_u8, 0), (0, 255)] {
            assert_eq!(only_shape(&flat(&shape, ImageFormat::Png, Luma([ink]), Luma([paper]))), shape);
        }
    }
}

#[test]
fn touching_labels_are_separate_nodules() {
    let label = |x, y| match (x, y) {
        (10..30, 10..30) => 1_u8,
        (30..60, 10..40) => 2,
        (70..72, 50..52) => 3,
        _ => 0,
    };
    let found = find(&save(SIZE, ImageFormat::Png, |x, y| Luma([label(x, y)]))).unwrap();
    let sizes: Vec<_> =
        found.nodules.iter().map(|nodule| (nodule.label, nodule.mask.cells.count())).collect();
    assert_eq!(sizes, [(2, 900), (1, 400)]);
    assert_eq!(found.notes, ["1 speck of under 9 cells was left out."]);
}

#[test]
fn smoothed_shapes_of_different_shades_are_all_found() {
    let shade = |x: usize| if x < 90 { 255.0 } else { 100.0 };
    let file =
        save([180, 70, 1], ImageFormat::Png, |x, y| Luma([(shade(x) * cover(x % 90, y)).round() as u8]));
    let found = find(&file).unwrap();
    assert_eq!(found.nodules.len(), 2);
    assert!(found.nodules.iter().all(|nodule| nodule.mask.cells.count().abs_diff(lobes().count()) < 5));
}

#[test]
fn a_small_nodule_in_a_noisy_picture_is_cropped_before_it_is_thresholded() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut level = |x, y| (30.0 + 150.0 * cover(x, y) + random.random_range(-25.0..25.0)) as u8;
    let opened =
        open_bytes("ct", &save([300, 300, 1], ImageFormat::Png, |x, y| Luma([level(x, y)]))).unwrap();
    for click in [None, Some([45, 30])] {
        let found = nodules(&opened, &Picking { click, ..Picking::default() }).unwrap();
        assert!(found.nodules[0].mask.cells.count().abs_diff(lobes().count()) < 20);
        let grey = found.grey.unwrap();
        assert!((grey.threshold - 105.0).abs() < 10.0 && grey.crop.size[0] < 90, "{}", grey.threshold);
    }
    let too_high = Picking { threshold: Some(250.0), ..Picking::default() };
    assert!(matches!(nodules(&opened, &too_high), Err(Error::Unmeasurable(_))));
}

#[test]
fn bad_pictures_get_a_message_that_names_the_cause() {
    let [png, jpeg] =
        [ImageFormat::Png, ImageFormat::Jpeg].map(|to| flat(&lobes(), to, Luma([255_u8]), Luma([0])));
    let mut huge = flat(&lobes(), ImageFormat::Bmp, Rgb([255_u8; 3]), Rgb([0; 3]));
    huge[18..26].copy_from_slice([9_000_u32.to_le_bytes(); 2].as_flattened());
    let three = Raster::sketch(&[".....", ".##..", ".#...", "....."]);
    let cases = [
        (Vec::new(), "empty"),
        (b"some words".to_vec(), "unknown"),
        (png[..png.len() / 2].to_vec(), "truncated"),
        (jpeg[..jpeg.len() - 100].to_vec(), "truncated"),
        (huge, "64 megapixels"),
        (save(SIZE, ImageFormat::Png, |_, _| Rgba([0_u8; 4])), "blank"),
        (save(SIZE, ImageFormat::Jpeg, |_, _| Luma([255_u8])), "blank"),
        (flat(&three, ImageFormat::Png, Luma([255_u8]), Luma([0])), "4 pixels"),
    ];
    for (file, cause) in cases {
        let message = find(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn random_pictures_give_a_bounded_result_or_an_error() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(2);
    for _ in 0..3_000 {
        let size = [random.random_range(1..14), random.random_range(1..14), 1];
        let levels = [1, 2, 3, 255][random.random_range(0..4)];
        let file = save(size, ImageFormat::Png, |_, _| {
            LumaA([random.random_range(0..=levels), if levels == 3 { random.random() } else { 255_u8 }])
        });
        let click = random.random_bool(0.5).then(|| [0, 1].map(|axis| random.random_range(0..size[axis])));
        let picking = Picking { click, whole_labels: random.random(), threshold: None };
        if let Ok(found) = nodules(&open_bytes("noise", &file).unwrap(), &picking) {
            assert!(found.nodules[0].mask.cells.count() >= 4);
        }
    }
    let specks =
        save([600, 600, 1], ImageFormat::Png, |_, _| Luma([255 * u8::from(random.random_bool(0.3))]));
    let found = find(&specks).unwrap();
    assert_eq!(found.nodules.len(), 256);
    assert!(found.notes.iter().any(|note| note.starts_with("Only the 256 largest")));
}

#[test]
fn every_silhouette_gives_its_shape() {
    let Some(folder) = common::shared("data/silhouettes") else { return };
    let mut wrong = Vec::new();
    for set in ["kimia99", "mpeg7"] {
        for file in std::fs::read_dir(folder.join(set)).unwrap() {
            let path = file.unwrap().path();
            let dark = set == "kimia99" || path.ends_with("rat-09.png");
            let image = image::open(&path).unwrap().into_luma8();
            let size = [image.width() as usize, image.height() as usize, 1];
            let expected =
                largest_piece(&Raster { size, cells: image.iter().map(|&v| (v < 128) == dark).collect() });
            let found = find(&std::fs::read(&path).unwrap()).unwrap();
            // A few edge pixels lie exactly halfway.
            if 100 * found.nodules[0].mask.cells.count().abs_diff(expected.count()) > expected.count() {
                wrong.push(path);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_scan_given_as_a_mask_points_to_outlining() {
    let Some(folder) = common::shared("data/lidc/ct") else { return };
    for file in std::fs::read_dir(folder).unwrap() {
        let message = find(&std::fs::read(file.unwrap().path()).unwrap()).unwrap_err().to_string();
        assert!(message.contains("lobula outline") && message.contains("Scan view"), "{message}");
    }
}

#[test]
fn a_clicked_nodule_is_cut_free_of_the_wall() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(3);
    let disc = |x: usize, y: usize| (x as f32 - 150.0).hypot(y as f32 - 182.0) < 16.0;
    let tissue = |x, y| y >= 200 || disc(x, y) || ((146..154).contains(&x) && y > 182);
    let level = |x, y| if tissue(x, y) { 170 } else { 20 };
    let file =
        save([300, 260, 1], ImageFormat::Png, |x, y| Luma([level(x, y) + random.random_range(0..50_u8)]));
    let area = Raster::from_fn([300, 260, 1], |[x, y, _]| disc(x, y)).count();
    for threshold in [None, Some(120.0)] {
        let picking = Picking { click: Some([145, 178]), threshold, whole_labels: false };
        let found = nodules(&open_bytes("ct", &file).unwrap(), &picking).unwrap();
        assert!(found.nodules[0].mask.cells.count().abs_diff(area) < area / 20);
        assert!(found.notes.iter().any(|note| note.contains("cut free")));
    }
}

#[test]
fn tiffs_that_the_library_refuses_are_read() {
    let Some(folder) = common::shared("data/formats/tiff") else { return };
    for (name, mean) in [("12bit.cropped.tif", 2.5882), ("10ct_32bit_128.tiff", 0.156_913)] {
        let volume = open_bytes(name, &std::fs::read(folder.join(name)).unwrap()).unwrap().volume;
        let values = volume.crop([0; 3], volume.grid.size).cells;
        assert!((values.iter().sum::<f32>() / values.len() as f32 - mean).abs() < 1e-4, "{name}");
    }
}

#[test]
fn a_clicked_nodule_is_cut_free_in_a_small_crop_too() {
    let nodule = |x: usize, y: usize| x.abs_diff(28).pow(2) + y.abs_diff(24).pow(2) < 100;
    let file = save([48, 48, 1], ImageFormat::Png, |x, y| {
        let tissue = nodule(x, y) || x < 14 || (x < 28 && y.abs_diff(24) < 3);
        image::Luma([if tissue { 180 } else { 30 } + ((x * 7 + y * 13) % 40) as u8])
    });
    let picking = Picking { click: Some([28, 24]), ..Picking::default() };
    let found = nodules(&open_bytes("crop", &file).unwrap(), &picking).unwrap();
    assert!(found.grey.is_some() && found.nodules[0].mask.cells.count().abs_diff(305) < 30);
}

#[test]
fn every_reference_mask_gives_its_white_pixels() {
    let Some(folder) = common::shared("reference/masks") else { return };
    let paths = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "png")) {
        let image = image::open(&path).unwrap().into_luma8();
        let size = [image.width() as usize, image.height() as usize, 1];
        let expected = largest_piece(&Raster { size, cells: image.iter().map(|&v| v > 0).collect() });
        assert_eq!(find(&std::fs::read(&path).unwrap()).unwrap().nodules[0].mask.cells, expected, "{path:?}");
    }
}
