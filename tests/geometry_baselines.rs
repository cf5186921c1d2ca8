//! Geometry against the published values of IBSI and PyRadiomics.

mod common;
mod masks;

use std::collections::HashMap;
use std::path::Path;

use lobula::geometry::morphology;

fn rows(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn both_ibsi_phantoms_are_within_tolerance() {
    for phantom in ["ibsi_digital", "ibsi_ct"] {
        let Some(folder) = common::shared(&format!("data/ct/{phantom}")) else { return };
        let found = morphology(&masks::first_nodule(&folder.join("mask.nii.gz"), true));
        let published = rows(&folder.join("morphology_reference.csv"));
        for (feature, value) in [
            ("morph_volume", found.volume),
            ("morph_vol_approx", found.voxel_volume),
            ("morph_area_mesh", found.surface_area),
            ("morph_sphericity", found.sphericity),
            ("morph_diam", found.longest_diameter),
            ("morph_pca_maj_axis", found.major_axis),
            ("morph_pca_min_axis", found.minor_axis),
            ("morph_pca_least_axis", found.least_axis),
            ("morph_pca_elongation", found.elongation),
            ("morph_pca_flatness", found.flatness),
        ] {
            // The CT phantom's first rows are configuration A, which does not resample.
            let row = published.iter().find(|row| row["feature"] == feature).unwrap();
            let [expected, tolerance] =
                ["value", "tolerance"].map(|column| row[column].parse::<f64>().unwrap());
            assert!((value - expected).abs() <= tolerance, "{phantom} {feature}: {value} is not {expected}");
        }
    }
}
