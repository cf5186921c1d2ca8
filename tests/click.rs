//! One click to a mask, on the simulated scan and on real crops.

mod common;

use lobula::Error;
use lobula::formats::{Disk, open, survey};
use lobula::geometry::morphology;
use lobula::grid::{Grid, Index, Mask, Raster, Volume, Voxels};
use lobula::outline::click::outline;
use lobula::simulate::scan::simulated_scan;
use nalgebra::Matrix3;
use rand::{RngExt, SeedableRng};

fn scan_of(size: Index, spacing: [f64; 3], units: impl FnMut(Index) -> f32) -> Volume {
    Volume::new(Grid::millimetres(size, spacing), Voxels::F32(Raster::from_fn(size, units).cells))
}

fn members(mask: &Mask) -> Vec<Index> {
    mask.cells.members().map(|at| [0, 1, 2].map(|axis| at[axis] + mask.corner[axis])).collect()
}

fn read(path: &std::path::Path) -> Volume {
    let files = Disk::new(path).unwrap();
    open(&files, &survey(&files)[0], None, &mut |_, _| true).unwrap().volume
}

/// A refusal scores 0.
fn dice(scan: &Volume, seed: Index, truth: &Volume) -> f64 {
    let found = outline(scan, seed).map_or(Vec::new(), |mask| members(&mask));
    let shared = found.iter().filter(|&&at| truth.value(at) > 0.0).count();
    let total = truth.crop([0; 3], truth.grid.size).map(|value| value > 0.0).count() + found.len();
    2.0 * shared as f64 / total as f64
}

#[test]
fn the_simulated_nodules_are_outlined() {
    let scan = simulated_scan();
    assert_eq!(scan.volume, simulated_scan().volume);
    let [smooth, lobulated, spiculated] =
        scan.nodules.map(|nodule| morphology(&outline(&scan.volume, nodule.seed).unwrap().shape()));
    assert!((11.5..14.5).contains(&smooth.longest_diameter), "{smooth:?}");
    for irregular in [lobulated, spiculated] {
        assert!((19.0..36.0).contains(&irregular.longest_diameter), "{irregular:?}");
        assert!(irregular.sphericity < smooth.sphericity - 0.1, "{irregular:?}");
    }
}

#[test]
fn a_vessel_and_the_chest_wall_are_left_out() {
    let from_centre = |at: Index| at.map(|i| (i as f32 - 40.0) * 0.7);
    let scan = scan_of([80; 3], [0.7; 3], |at| {
        let [x, y, z] = from_centre(at);
        let (ball, wall) = (6.0 - x.hypot(y).hypot(z), x - 5.0);
        let vessels = (1.2 - x.hypot(z)).max(1.2 - (x + 2.0).hypot(y));
        -850.0 + 880.0 * (0.5 + ball.max(wall).max(vessels) / 1.6).clamp(0.0, 1.0)
    });
    let found = members(&outline(&scan, [38, 42, 41]).unwrap());
    let farthest =
        found.iter().map(|&at| from_centre(at)).map(|[x, y, z]| x.hypot(y).hypot(z)).fold(0.0, f32::max);
    assert!(farthest < 9.0, "{farthest}");
    assert!(found.len() as f32 * 0.343 > 800.0, "{}", found.len());
}

#[test]
fn flipping_and_swapping_the_axes_changes_nothing() {
    let scan = simulated_scan();
    let (volume, seed) = (&scan.volume, scan.nodules[1].seed);
    let [width, height, depth] = volume.grid.size;
    let original = |[a, b, c]: Index| [width - 1 - b, c, depth - 1 - a];
    let mut turned = scan_of([depth, width, height], [1.0; 3], |at| volume.value(original(at)));
    let step = |axis: usize| volume.grid.axes.column(axis).into_owned();
    turned.grid.axes = Matrix3::from_columns(&[-step(2), -step(0), step(1)]);
    let found = outline(&turned, [depth - 1 - seed[2], width - 1 - seed[0], seed[1]]).unwrap();
    let mut found: Vec<_> = members(&found).into_iter().map(original).collect();
    found.sort_by_key(|&[x, y, z]| [z, y, x]);
    assert_eq!(found, members(&outline(volume, seed).unwrap()));
}

#[test]
fn a_click_that_misses_says_why() {
    let scan = simulated_scan().volume;
    let message = |scan: &Volume, seed| outline(scan, seed).unwrap_err().to_string();
    assert!(
        matches!(outline(&scan, [0, 0, 41]), Err(Error::BadOption(why)) if why.contains("outside the scan"))
    );
    assert!(message(&scan, [3, 3, 20]).contains("on air"));
    let is_bare = |&[x, y, z]: &Index| {
        scan.crop([x - 5, y - 5, z], [11, 11, 1]).cells.iter().all(|&units| units < -780.0)
    };
    let bare_lung: Vec<_> = (0..41).map(|z| [300, 100 + z, z]).filter(is_bare).collect();
    assert!(bare_lung.len() > 5 && bare_lung.iter().all(|&seed| message(&scan, seed).contains("no nodule")));
    assert!(message(&scan_of([30; 3], [1.0; 3], |_| 128.0), [9; 3]).contains("Hounsfield"));
}

#[test]
fn odd_scans_give_a_mask_inside_them_or_an_error() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut masks = 0;
    for _ in 0..60 {
        let size = [(); 3].map(|()| [1, 2, 9, 30][random.random_range(0..4)]);
        let spacing = [(); 3].map(|()| [1e-6, 0.1, 0.7, 0.7, 1.0, 5.0, 1e6][random.random_range(0..7)]);
        let values = [-900.0, -900.0, 40.0, 40.0, 40.0, f32::NAN, f32::INFINITY, -3000.0];
        let scan = scan_of(size, spacing, |_| values[random.random_range(0..8)]);
        if let Ok(mask) = outline(&scan, size.map(|side| random.random_range(0..side))) {
            assert!(mask.cells.count() > 0 && (0..3).all(|i| mask.corner[i] + mask.cells.size[i] <= size[i]));
            masks += 1;
        }
    }
    assert!(masks > 0);
}

#[test]
fn held_out_nodules_match_their_consensus() {
    let Some(folder) = common::shared("data/lidc") else { return };
    let mut scores = Vec::new();
    for row in csv::Reader::from_path(folder.join("nodules.csv")).unwrap().records().map(Result::unwrap) {
        if &row[10] == "1" && row[1].ends_with(['1', '3']) {
            let [scan, truth] =
                ["ct", "consensus"].map(|kind| read(&folder.join(format!("{kind}/{}.nii.gz", &row[0]))));
            let [x, y, z] = [11, 12, 13].map(|column| row[column].parse::<f64>().unwrap() as usize);
            scores.push(dice(&scan, [x + 1, y - 1, z], &truth));
        }
    }
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    assert!(scores.len() > 100 && mean >= 0.8, "{mean} over {}", scores.len());
}

#[test]
fn both_runs_of_whole_slices_match_their_consensus() {
    let Some(folder) = common::shared("data/ct/lidc_dicom") else { return };
    for (series, seed) in [("LIDC-IDRI-0001", [317, 364, 6]), ("LIDC-IDRI-0003", [366, 350, 6])] {
        let [scan, truth] = ["", "_consensus.nii.gz"].map(|end| read(&folder.join(format!("{series}{end}"))));
        let score = dice(&scan, seed, &truth);
        assert!(score >= 0.8, "{series}: {score}");
    }
}
