//! The built-in nodules against the files that they came from.

mod common;
mod masks;

use lobula::lidc::{find, nodules};

#[test]
fn every_nodule_has_its_ratings_and_its_section() {
    assert_eq!(nodules().len(), 984);
    let Some(folder) = common::shared("data/lidc") else { return };
    for row in csv::Reader::from_path(folder.join("nodules.csv")).unwrap().records().map(Result::unwrap) {
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        assert_eq!(find(&row[0]).is_some(), number(2) >= 3.0);
        let Some(nodule) = find(&row[0]) else { continue };
        assert_eq!(format!("LIDC-IDRI-{:04}", nodule.patient), &row[1]);
        assert_eq!(nodule.irregular, number(9) == 1.0);
        let rated = nodule.ratings;
        for (mean, column) in
            [(rated.spiculation, 3), (rated.lobulation, 4), (rated.texture, 7), (rated.malignancy, 8)]
        {
            assert!((mean - number(column)).abs() < 1e-3);
        }
        let path = folder.join(format!("consensus/{}.nii.gz", nodule.id));
        let section = masks::first_nodule(&path, false).largest_section();
        assert_eq!(nodule.section.cells, section.cells);
        assert!((0..2).all(|axis| (nodule.section.spacing()[axis] - section.spacing()[axis]).abs() < 1e-6));
    }
}
