//! Geometry against the published values of IBSI and PyRadiomics.

mod common;
mod masks;

use std::collections::HashMap;
use std::path::Path;

use lobula::geometry::{morphology, section_features};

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

#[test]
fn pyradiomics_baselines_are_matched() {
    let Some(folder) = common::shared("data/ct/pyradiomics") else { return };
    let published =
        [rows(&folder.join("baseline_shape.csv")), rows(&folder.join("baseline_shape2D.csv"))].concat();
    for case in ["brain1", "brain2", "breast1", "lung1", "lung2"] {
        let check = |column: &str, feature: String, value: f64, tolerance: f64| {
            let row = published.iter().find(|row| row["featureName"] == feature).unwrap();
            let expected: f64 = row[column].parse().unwrap();
            assert!(
                (value / expected - 1.0).abs() < tolerance,
                "{case} {feature}: {value} is not {expected}"
            );
        };
        let shape = masks::first_nodule(&folder.join(format!("{case}_label.nrrd")), true);
        let found = morphology(&shape);
        for (feature, value) in [
            ("MeshVolume", found.volume),
            ("VoxelVolume", found.voxel_volume),
            ("SurfaceArea", found.surface_area),
            ("Sphericity", found.sphericity),
            ("Maximum3DDiameter", found.longest_diameter),
            ("MajorAxisLength", found.major_axis),
            ("MinorAxisLength", found.minor_axis),
            ("LeastAxisLength", found.least_axis),
            ("Elongation", found.elongation),
            ("Flatness", found.flatness),
        ] {
            check(case, format!("original_shape_{feature}"), value, 0.01);
        }
        let found = section_features(&shape.with_cells(shape.cells.slice(shape.largest_slice())));
        for (feature, value) in [
            ("MeshSurface", found.mesh_surface),
            ("PixelSurface", found.pixel_surface),
            ("Perimeter", found.perimeter),
            ("PerimeterSurfaceRatio", found.perimeter_surface_ratio),
            ("Sphericity", found.sphericity),
            ("MaximumDiameter", found.maximum_diameter),
            ("MajorAxisLength", found.major_axis_length),
            ("MinorAxisLength", found.minor_axis_length),
            ("Elongation", found.elongation),
        ] {
            check(&format!("{case}_shape2D"), format!("original_shape2D_{feature}"), value, 1e-6);
        }
    }
}
