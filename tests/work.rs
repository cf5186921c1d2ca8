//! Saved work and links.

use lobula::grid::{Raster, Shape};
use lobula::pipeline::analyse;
use lobula::simulate::stream;
use lobula::work::{Sketch, Work};
use rand::RngExt;

/// Saved by the first release. These two files never change: every later release must open them.
const FILE: &[u8] = include_bytes!("fixtures/version-1.lobula");
const LINK: &str = include_str!("fixtures/version-1.link");

#[test]
fn a_version_1_file_opens_whole() {
    let work = Work::from_file(FILE).unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(FILE).unwrap()["work"],
        serde_json::to_value(&work).unwrap()
    );
    assert_eq!(work.shape.sketch.shape().unwrap().cells, Raster::sketch(&[".##.", "####", "###."]));
    assert_eq!(Work::from_file(&work.to_file()).unwrap(), work);
    assert_eq!(Work::from_file(&["\u{feff}".as_bytes(), FILE].concat()).unwrap(), work);
}

#[test]
fn a_link_holds_shapes_and_settings_but_no_names() {
    let work = Work::from_file(FILE).unwrap();
    let shared = Work::from_link(LINK.trim()).unwrap();
    assert_eq!(Work::from_link(&work.to_link().unwrap()).unwrap(), shared);
    assert_eq!((&shared.shape.sketch, &shared.options, shared.mode), (&work.shape.sketch, &work.options, 12));
    let text = String::from_utf8(shared.to_file()).unwrap();
    assert!(!text.contains(&work.shape.name) && !text.contains(&work.classes[0].name));
}

#[test]
fn what_cannot_be_opened_says_why() {
    let text = std::str::from_utf8(FILE).unwrap();
    let why = |text: &str| Work::from_file(text.as_bytes()).unwrap_err().to_string();
    assert!(why(r#"{"format":"lobula","version":2,"other":[]}"#).contains("newer"));
    assert!(why(&text[..100]).contains("damaged"));
    assert!(why(&text.replace("[4,3,1]", "[4,4,1]")).contains("damaged"));
    assert!(why(&text.replace("[4,3,1]", "[400000,300000,1]")).contains("limit"));
    assert!(why(&"[".repeat(100_000)).contains("damaged"));
    assert!(Work::from_link(&LINK[..LINK.len() / 2]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn damaged_work_is_refused_or_sound() {
    let opened = (0..1500).filter_map(|seed| {
        let (mut random, mut bytes) = (stream(6, seed), FILE.to_vec());
        bytes[random.random_range(0..FILE.len())] = b"0123456789-e.,[]"[random.random_range(0..16)];
        Work::from_file(&bytes).ok().filter(|work| *work != Work::from_file(FILE).unwrap())
    });
    let measured =
        opened.filter(|work| analyse(&work.shape.sketch.shape().unwrap(), None, &work.options).is_ok());
    assert!(measured.count() > 10);
}

#[test]
fn any_shape_survives_as_a_sketch() {
    for seed in 0..50 {
        let mut random = stream(5, seed);
        let size = [(); 3].map(|()| random.random_range(1..7));
        let shape = Shape::pixels(Raster::from_fn(size, |_| random.random()).trimmed());
        assert_eq!(Sketch::from(&shape).shape().unwrap(), shape);
    }
}
