//! The command, as a user runs it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::{GrayImage, Luma};
use lobula::grid::Raster;
use lobula::simulate::{Class, paper_shape, stream};
use serde_json::Value;

fn folder(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::remove_dir_all(&path).ok();
    std::fs::create_dir_all(&path).unwrap();
    path
}

fn save(cells: &Raster<bool>, path: PathBuf) {
    let padded = cells.pad([2, 2, 0], false);
    let pixel = |x: u32, y: u32| Luma([255 * u8::from(padded[[x as usize, y as usize, 0]])]);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    GrayImage::from_fn(padded.size[0] as u32, padded.size[1] as u32, pixel).save(path).unwrap();
}

fn lobula(folder: &Path, line: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_lobula")).current_dir(folder).args(line.split(' ')).output().unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn every_input_is_reported_before_the_command_fails() {
    let folder = folder("failures");
    save(&Raster::filled([12, 12, 1], true), folder.join("good.png"));
    save(&Raster::filled([3, 1, 1], true), folder.join("speck.png"));
    save(&Raster::filled([9, 9, 1], false), folder.join("blank.png"));
    save(&Raster::filled([150, 150, 1], true), folder.join("large.png"));
    let good = std::fs::read(folder.join("good.png")).unwrap();
    for (name, bytes) in
        [("empty.png", &b""[..]), ("cut.png", &good[..good.len() / 2]), ("notes.txt", b"not a picture")]
    {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let causes = [
        ("empty.png", "empty"),
        ("cut.png", "truncated"),
        ("notes.txt", "format"),
        ("blank.png", "blank"),
        ("speck.png", "4 pixels"),
        ("large.png", "20000"),
        ("absent.png", "cannot be read"),
    ];
    let output = lobula(
        &folder,
        &format!("measure --native --format json {} good.png", causes.map(|(name, _)| name).join(" ")),
    );
    let rows = json(&output);
    for (i, (name, cause)) in causes.into_iter().enumerate() {
        assert!(
            rows[i]["input"] == name && rows[i]["error"].as_str().unwrap().contains(cause),
            "{}",
            rows[i]
        );
    }
    assert_eq!(
        (output.status.code(), &rows[7]["area"], &rows[7]["error"]),
        (Some(1), &144.0.into(), &Value::Null)
    );
    assert!(lobula(&folder, "measure good.png").status.success());
    assert!(
        String::from_utf8_lossy(&lobula(&folder, "measure good.png --cutoff 0").stderr).contains("cutoff")
    );
}

#[test]
fn a_part_alone_equals_that_part_of_the_whole() {
    let folder = folder("parts");
    save(&paper_shape(Class::Irregular, &mut stream(8, 0)).draw(300.0, [0.0; 2]), folder.join("a.png"));
    for settings in ["--blurs 7", "--native", "--3d"] {
        let whole = &json(&lobula(&folder, &format!("measure a.png --format json {settings}")))[0];
        let of_modes = if settings == "--3d" { &["eigenvalues"][..] } else { &["eigenvalues", "projection"] };
        for (only, fields) in [
            ("modes", of_modes),
            ("overlap", &["self_overlap"]),
            ("geometry", &["section", "volume", "unit"]),
        ] {
            let part =
                &json(&lobula(&folder, &format!("measure a.png --format json {settings} --only {only}")))[0];
            assert!(
                fields.iter().all(|&field| part[field] == whole[field]) && part.get("shape_class").is_none()
            );
        }
    }
}

#[test]
fn own_classes_come_from_folders() {
    let folder = folder("classes");
    for index in 0..15 {
        let class = Class::ALL[index % 3];
        let name = if index < 12 {
            format!("known/={}/{index}.png", class.name())
        } else {
            format!("new/{index}.png")
        };
        save(&paper_shape(class, &mut stream(8, index)).draw(900.0, [0.0; 2]), folder.join(name));
    }
    let rows = json(&lobula(&folder, "classify --classes known new --format json"));
    assert_eq!(
        [0, 1, 2].map(|i| rows[i]["class"].as_str().unwrap()),
        ["=circular", "=elliptical", "=irregular"]
    );
    assert!(rows[0]["leave_one_out_accuracy"].as_f64().unwrap() > 0.8);
    assert!(
        String::from_utf8_lossy(&lobula(&folder, "classify --classes known new --format csv").stdout)
            .contains(",'=circular,")
    );
}

#[test]
fn a_study_follows_its_seed_and_checks_its_parameters() {
    let noise = |seed: u32| {
        lobula(
            Path::new("."),
            &format!("experiment noise --seed {seed} --set copies=250 --set highest=4 --format csv"),
        )
        .stdout
    };
    assert!(noise(5) == noise(5) && noise(5) != noise(6));
    let report = &json(&lobula(Path::new("."), "experiment harmonics --format json"))["report"];
    assert_eq!(report["figures"]["rows"][0][1], "falls at 10 of 10 steps");
    assert!(
        String::from_utf8_lossy(&lobula(Path::new("."), "experiment noise --set copies=7").stderr)
            .contains("250")
    );
}
