//! Every public silhouette and LIDC mask, through the whole pipeline.

mod common;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lobula::batch::measure_bytes;
use lobula::own_classes::{OwnClassifier, features};
use lobula::pipeline::Options;
use lobula::{formats, outline};
use rayon::prelude::*;

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|item| item.unwrap().path()).collect();
    paths.sort();
    paths
}

/// What is wrong with each file's rows, if anything.
fn faults(paths: &[PathBuf], options: &Options) -> Vec<String> {
    let rows = paths
        .par_iter()
        .flat_map_iter(|path| measure_bytes(&path.to_string_lossy(), &std::fs::read(path).unwrap(), options));
    let fault = |row: lobula::pipeline::Row| match (&row.measures, &row.error) {
        // JSON writes a number that is not finite as null.
        (Some(measures), _)
            if !serde_json::to_string(measures).unwrap().contains("null")
                && measures.eigenvalues[0] > 1e-7 =>
        {
            None
        }
        (_, Some(error)) if error.contains("4 pixels") => (row.nodule == 0).then(|| "too small".to_owned()),
        _ => Some(format!("{row:?}")),
    };
    rows.filter_map(fault).collect()
}

#[test]
fn every_silhouette_has_a_finite_result() {
    let Some(folder) = common::shared("data/silhouettes") else { return };
    let paths = [files(&folder.join("kimia99")), files(&folder.join("mpeg7"))].concat();
    assert_eq!((paths.len(), faults(&paths, &Options::default())), (1499, vec![]));
}

/// A 3D result holds the section's too, so this covers both.
#[test]
fn every_lidc_mask_of_four_pixels_has_a_finite_result_in_2d_and_3d() {
    let Some(folder) = common::shared("data/lidc/consensus") else { return };
    let (paths, options) = (files(&folder), Options { three_d: true, ..Options::default() });
    assert_eq!((paths.len(), faults(&paths, &options)), (1870, vec!["too small".to_owned()]));
}

fn leave_one_out(labelled: Vec<(String, PathBuf)>) -> f64 {
    let described: Vec<_> = labelled
        .into_par_iter()
        .map(|(class, path)| {
            let opened = formats::open_bytes("shape", &std::fs::read(path).unwrap()).unwrap();
            (
                class,
                features(&outline::nodules(&opened, &Default::default()).unwrap().nodules[0].mask.shape())
                    .unwrap(),
            )
        })
        .collect();
    let mut classes: BTreeMap<String, Vec<Vec<f64>>> = BTreeMap::new();
    described.into_iter().for_each(|(class, features)| classes.entry(class).or_default().push(features));
    let quality = OwnClassifier::new(classes.into_values().collect()).unwrap().quality();
    println!("{} of {}", quality.right, quality.total);
    quality.right as f64 / quality.total as f64
}

#[test]
fn own_classes_score_ninety_percent_on_kimia() {
    let Some(folder) = common::shared("data/silhouettes") else { return };
    let mut table = csv::Reader::from_path(folder.join("kimia99_classes.csv")).unwrap();
    let labelled = table
        .deserialize()
        .map(Result::unwrap)
        .map(|(file, class): (String, String)| (class, folder.join("kimia99").join(file)));
    assert!(leave_one_out(labelled.collect()) >= 0.9);
}

#[test]
#[ignore = "the set that the features were chosen on; gives the figure in docs/explore.md"]
fn own_classes_on_mpeg7() {
    let Some(folder) = common::shared("data/silhouettes/mpeg7") else { return };
    let class =
        |path: &Path| path.file_name().unwrap().to_string_lossy().rsplit_once('-').unwrap().0.to_owned();
    assert!(leave_one_out(files(&folder).into_iter().map(|path| (class(&path), path)).collect()) >= 0.85);
}
