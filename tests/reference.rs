//! The command against the reference values, which come from dense LAPACK.

mod common;

use std::process::Command;

use serde_json::Value;

fn assert_close(row: &Value, expected: &Value, tolerance: f64, what: &str) {
    let (found, expected) = (row.as_f64().unwrap(), expected.as_f64().unwrap());
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{what}: {found} is not {expected}");
}

#[test]
fn native_results_match_every_entry() {
    let Some(folder) = common::shared("reference") else { return };
    let values: Value = serde_json::from_slice(&std::fs::read(folder.join("values.json")).unwrap()).unwrap();
    for (name, expected) in values.as_object().unwrap() {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lobula"));
        command.args([
            "measure",
            "--native",
            "--format",
            "json",
            "--cutoff",
            &expected["cutoff"].to_string(),
        ]);
        command.args(name.contains("3d").then_some("--3d")).arg(folder.join("masks").join(name));
        let row = &serde_json::from_slice::<Value>(&command.output().unwrap().stdout).unwrap()[0];
        assert_eq!(row["error"], Value::Null, "{name}");
        assert_eq!(row["eigenvalues"].as_array().unwrap().len(), 19);
        for mode in 0..19 {
            assert_close(&row["eigenvalues"][mode], &expected["eigenvalues"][mode], 1e-6, name);
        }
        let projection = if expected["tied"] == true { 0.02 } else { 1e-3 };
        for (field, tolerance) in [("self_overlap", 1e-6), ("apr", 1e-6), ("projection", projection)] {
            if let Some(value) = expected.get(field) {
                assert_close(&row[field], value, tolerance, &format!("{name} {field}"));
            }
        }
    }
}
