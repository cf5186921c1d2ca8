//! From files, zips and tables to rows.

mod made;

use std::cell::RefCell;
use std::collections::HashMap;

use lobula::batch::{self, Given, Plan};
use lobula::formats::{Files, Memory, Source, write_nifti};
use lobula::grid::{Grid, Mask, Raster};
use lobula::pipeline::{Options, Row, is_own_column, table};
use rand::RngExt;
use serde_json::Value;

/// A block of this width with label 1, and a smaller one with label 2.
fn mask(width: usize) -> Vec<u8> {
    let grid = Grid::millimetres([24, 24, 3], [0.5, 0.5, 1.0]);
    let block = |corner, size| Mask { grid: grid.clone(), corner, cells: Raster::filled(size, true) };
    write_nifti(&grid, &[block([1, 1, 0], [width, 5, 2]), block([1, 12, 0], [4, 3, 2])], false).unwrap()
}

fn files<Bytes: AsRef<[u8]>>(named: &[(&str, Bytes)]) -> Memory {
    Memory(named.iter().map(|(name, bytes)| (name.to_string(), bytes.as_ref().to_vec())).collect())
}

fn run(files: &dyn Files) -> (Plan, Vec<Row>) {
    let plan = batch::plan(&Given::dropped("given", files));
    let rows = batch::measure(files, &plan, &Options::default());
    (plan, rows)
}

fn study(table: impl AsRef<[u8]>) -> Memory {
    let (a, b, table) = (mask(6), mask(9), table.as_ref().to_vec());
    files(&[("s/a/m.nii", &a), ("s/b/m.nii", &b), ("s/list.csv", &table), ("s/scan.nii", &a)])
}

/// Each row's area, or its error.
fn outcomes(rows: &[Row]) -> Vec<String> {
    let area = |row: &Row| row.measures.as_ref().map(|measures| format!("{:.2}", measures.area));
    rows.iter().map(|row| area(row).or(row.error.clone()).unwrap()).collect()
}

const CLEAN: &str = "Image,Mask,Label,Age\nscan.nii,b/m.nii,1,61\nscan.nii,a/m.nii,2,58\n";

#[test]
fn a_table_picks_labels_and_passes_columns_through() {
    let (plan, rows) = run(&study(CLEAN));
    assert_eq!(outcomes(&rows), ["11.25", "3.00"]);
    assert_eq!(
        (&rows[1].input[..], rows[1].label, &rows[1].columns["Age"]),
        ("a/m.nii", Some(2), &"58".into())
    );
    assert!(plan.remarks.is_empty());
}

#[test]
fn a_table_as_people_save_it_gives_the_same_rows() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let mut variants = [
        CLEAN.replace(',', ";").replace(";1;", ";1,0;"),
        CLEAN.replace(',', "\t").replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace("Image,Mask,Label", "IMAGE, mask ,label"),
        format!("Mask\nOur cohort; 2024,,,\n\n{CLEAN}"),
        CLEAN.replace('\n', "\n,,,\n\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace(",1,", ",1.0,").replace('/', "\\"),
    ]
    .map(String::into_bytes)
    .to_vec();
    variants.push(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect());
    let clean = run(&study(CLEAN)).1;
    for variant in variants {
        assert_eq!(run(&study(&variant)).1, clean, "{}", String::from_utf8_lossy(&variant));
    }
    assert_eq!(run(&files(&[("all.zip", made::zip(&study(CLEAN)))])).1, clean);
}

#[test]
fn each_bad_line_of_a_table_says_why() {
    let lines = "Mask,Image,Label\nc/m.nii,,\na/m.nii,gone.nii,\na/m.nii,,7\na/m.nii,,1.5\n,scan.nii,\n";
    let (plan, rows) = run(&study(lines));
    let causes = ["mask c/m.nii is missing", "image gone.nii is missing", "only with 1, 2", "1.5", "no mask"];
    assert_eq!(rows.len(), causes.len());
    for (outcome, cause) in outcomes(&rows).iter().zip(causes) {
        assert!(outcome.contains(cause), "{outcome}");
    }
    assert_eq!(Vec::from_iter(plan.missing), ["c/m.nii", "gone.nii"]);
    assert_eq!(plan.remarks[0], "Not in the table, so passed over: s/b/m.nii.");
    let unclosed = run(&study("Mask,Note\na/m.nii,\"5 mm\nb/m.nii,x\n")).1;
    assert!(
        outcomes(&unclosed).iter().any(|outcome| outcome.contains("line 2 of the table is never closed"))
    );
}

#[test]
fn moved_files_are_matched_but_never_to_another_patient() {
    let moved = run(&study("Mask,Label\nC:\\old\\B\\M.nii,1\n")).1;
    assert_eq!(outcomes(&moved), ["11.25"]);
    assert_eq!(moved[0].notes[0], "The table's C:/old/B/M.nii was taken to be s/b/m.nii.");
    let flat = files(&[("m.nii", mask(6)), ("t.csv", b"Mask\np1/m.nii\np2/m.nii\n".to_vec())]);
    for rows in [run(&flat).1, run(&study("Mask\nm.nii\n")).1] {
        assert!(outcomes(&rows).iter().all(|outcome| outcome.contains("cannot be told")), "{rows:?}");
    }
}

#[test]
fn no_file_is_dropped_silently() {
    let whole = mask(6);
    let given = files(&[
        ("chosen.csv", &b"a,b\n1,2\n"[..]),
        ("f/README", b"Hello"),
        ("f/ages.csv", b"BMI,mask\n22,yes\n"),
        ("f/cut.nii", &whole[..400]),
        ("f/empty.png", b""),
        ("f/good.nii", &whole),
        ("f/junk.nii.gz", b"not a mask"),
    ]);
    let (plan, rows) = run(&given);
    let seen: Vec<_> = rows.iter().map(|row| (&row.input[..], row.error.is_some())).collect();
    let failed = ["chosen.csv", "f/cut.nii", "f/empty.png", "f/junk.nii.gz"].map(|name| (name, true));
    assert_eq!(seen, [&failed[..3], &[("f/good.nii", false); 2], &failed[3..]].concat());
    assert!(plan.remarks[0].ends_with("passed over: f/README, f/ages.csv."));
    assert_eq!(outcomes(&run(&Memory::<Vec<u8>>(Vec::new())).1), ["there is no file to open"]);
}

#[test]
fn a_blank_mask_costs_only_its_own_row() {
    let blank = write_nifti(&Grid::millimetres([8, 8, 2], [1.0; 3]), &[], true).unwrap();
    let rows = run(&files(&[("a.nii.gz", blank), ("b.nii", mask(6))])).1;
    assert_eq!(outcomes(&rows), ["the mask is blank: every cell is zero", "7.50", "3.00"]);
}

#[test]
fn other_columns_clobber_none_of_ours() {
    let options = Options { three_d: true, native: true, ..Options::default() };
    let own = batch::measure_bytes("m.nii", &mask(6), &options);
    let (text, json) = (table::csv(&own), serde_json::to_value(&own[0]).unwrap());
    let json_names = json.as_object().unwrap().keys().map(String::as_str);
    for name in text.lines().next().unwrap().split(',').chain(json_names) {
        assert!(is_own_column(name), "{name} must join the row's own columns");
    }
    let rows = run(&study("Mask,Label,area,x,x,table_area\na/m.nii,1,big,1,2,3,4\n")).1;
    let names: Vec<_> = rows[0].columns.keys().collect();
    assert_eq!(names, ["table_area", "x", "x_5", "table_area_6", "column_7"]);
}

#[test]
fn the_csv_is_safe_and_in_one_order() {
    let rows = run(&files(&[("=1+1.png", Vec::new()), ("é;@x.nii", mask(6))])).1;
    let text = table::csv(&rows);
    assert!(text.starts_with("\u{feff}input,nodule,label,error,notes,unit,area,"));
    assert!(text.contains("\n'=1+1.png,") && text.contains("\né;'@x.nii,"));
    assert_eq!(text.lines().next(), table::csv(&rows[1..]).lines().next());
    let failed = serde_json::to_value(&rows[0]).unwrap();
    assert_eq!(failed["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(failed["settings"]["cutoff"], Value::from(6.0));
}

struct Counting(Memory, RefCell<HashMap<String, usize>>);

impl Files for Counting {
    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    fn open(&self, name: &str) -> std::io::Result<Source<'_>> {
        *self.1.borrow_mut().entry(name.into()).or_default() += 1;
        self.0.open(name)
    }
}

fn times_opened(given: Memory, name: &str) -> usize {
    let counting = Counting(given, RefCell::default());
    run(&counting);
    counting.1.borrow()[name]
}

#[test]
fn scans_and_zips_are_not_opened_for_each_row() {
    let lines =
        |count| format!("Image,Mask,Label\n{}", "scan.nii,a/m.nii,9\nb/m.nii,a/m.nii,9\n".repeat(count));
    assert_eq!(times_opened(study(lines(40)), "s/scan.nii"), times_opened(study(lines(1)), "s/scan.nii"));
    let zipped =
        |count| files(&[("z.zip", made::zip(&made::numbered(vec![mask(6)[..360].to_vec(); count])))]);
    assert_eq!(times_opened(zipped(2560), "z.zip"), times_opened(zipped(256), "z.zip"));
}

#[test]
fn rows_keep_the_order_of_any_table() {
    let random = &mut lobula::simulate::stream(5, 0);
    for count in [1, 7, 700] {
        let mut pick = || ["", "scan.nii", "a/m.nii", "gone"][random.random_range(0..4)];
        let lines: String = (0..count).map(|line| format!("{},{},9,{line}\n", pick(), pick())).collect();
        let rows = run(&study(format!("Image,Mask,Label,Line\nscan.nii,a/m.nii,9,first\n{lines}"))).1;
        let order: Vec<_> = rows[1..].iter().map(|row| row.columns["Line"].as_str().unwrap()).collect();
        assert_eq!(order, (0..count).map(|line| line.to_string()).collect::<Vec<_>>());
    }
}

#[test]
fn the_methods_follow_the_settings() {
    let flat = batch::methods(&Options::default());
    assert!(flat.contains("closer than 6 ") && flat.contains("600") && !flat.contains("marching"));
    let solid = batch::methods(&Options { three_d: true, native: true, blurs: 7, ..Options::default() });
    for words in ["closer than 3 ", "without resampling", "7 rounds", "six nearest", "marching"] {
        assert!(solid.contains(words), "{words}");
    }
}

#[test]
fn a_picture_answers_to_its_own_value() {
    let mut png = std::io::Cursor::new(Vec::new());
    let white = |x, y| image::Luma([if (5..15).contains(&x) && (5..11).contains(&y) { 255 } else { 0 }]);
    image::GrayImage::from_fn(24, 24, white).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let lines = b"Mask,Label\nm.png,255\nm.png,1\nm.png,2\n".to_vec();
    let rows = run(&files(&[("m.png", png.into_inner()), ("t.csv", lines)])).1;
    assert_eq!(outcomes(&rows), ["60.00", "60.00", "the mask has no nodule with label 2, only with 1"]);
}

#[test]
fn the_command_finds_a_tables_files_and_a_headers_voxels() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("batch");
    let header =
        "ObjectType = Image\nNDims = 2\nDimSize = 4 4\nElementType = MET_UCHAR\nElementDataFile = v.raw\n";
    let voxels = [[0; 4], [0, 1, 1, 0], [0, 1, 1, 0], [0; 4]].concat();
    let Memory(mut all) = study("Image;Mask;Label\n..\\s\\scan.nii;b\\m.nii;1\n");
    all.extend([("v.mhd".into(), header.into()), ("v.raw".into(), voxels)]);
    for (name, bytes) in all {
        std::fs::create_dir_all(folder.join(&name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lobula"));
    let arguments = ["measure", "s/list.csv", "v.mhd", "v.raw", "absent.nii", "--format", "json"];
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    let rows: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let seen: Vec<_> =
        rows.iter().map(|row| (row["input"].as_str().unwrap(), row["area"].as_f64())).collect();
    assert_eq!(seen, [("b/m.nii", Some(11.25)), ("v.mhd", Some(4.0)), ("absent.nii", None)]);
    assert!(!output.status.success());
}
