//! Starts the fuzzers' corpora: `cargo run --example fuzz_seeds -- DATA_FOLDER`.
//!
//! The fuzzer needs small files, so forms whose public files are large are made here.

#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/made/mod.rs"]
mod made;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::fs;

    use lobula::formats::{Disk, Files};
    use lobula::grid::{Raster, Shape};
    use lobula::work::{Named, Work};
    use made::{Dicom, lossless_jpeg, numbered, zip};

    let formats = std::env::args().nth(1).ok_or("give the folder of public test files")? + "/formats";
    let mut files = Disk::new(&formats)?.names().iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    files.retain(|bytes| bytes.len() <= 1 << 16);
    let square = |z: u8| {
        let points = format!(r"0\0\{z}\30\0\{z}\30\30\{z}\0\30\{z}");
        Dicom::default().set(0x3006_0042, "CLOSED_PLANAR").set(0x3006_0050, points)
    };
    let region = Dicom::default().items(0x3006_0040, [0, 3, 6].map(square));
    let eight_bits = Dicom::slice(128, 128, 0.0).short(0x0028_0100, 8);
    let ramp: Vec<u8> = (0..=255).collect();
    let options = dicom_toolkit_jpeg2000::EncodeOptions { num_decomposition_levels: 2, ..Default::default() };
    let htj2k = dicom_toolkit_jpeg2000::encode_htj2k(&ramp, 16, 16, 1, 8, false, &options)?;
    files.extend([
        Dicom::slice(16, 16, 0.0).fragments(&[&htj2k]).file(".4.201"),
        Dicom::default().set(0x0008_0060, "RTSTRUCT").items(0x3006_0039, [region]).file(""),
        Dicom::slice(4, 4, 0.0).fragments(&[&lossless_jpeg(&[900; 16], 4, 0, 2)]).file(".4.57"),
        eight_bits.fragments(&[&fs::read(formats + "/jpeg/hopper_gray.jpg")?]).file(".4.50"),
        zip(&numbered([0.0, 1.0, 2.0].map(|z| Dicom::slice(2, 2, z).pixels(&[1; 4]).file("")))),
    ]);
    let shape =
        Named { name: "corner".into(), sketch: (&Shape::pixels(Raster::sketch(&["###", "##."]))).into() };
    let work = Work {
        pinned: Some(shape.clone()),
        shape,
        options: Default::default(),
        noise: 1.0,
        mode: 7,
        classes: Vec::new(),
    };
    let table = "Cases\r\nID;Image;Mask;Label\r\n1;../c.png;\"masks\\b.png\";1,0\r\n2;;C:/study/A.PNG;\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(table.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let tables = vec![table.into(), table.replace(';', ",").into(), utf16];
    let works = vec![work.to_file(), work.to_link()?.into_bytes()];
    for (target, seeds) in [("files", files), ("table", tables), ("work", works)] {
        let folder = format!("{}/.fuzz/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
        fs::create_dir_all(&folder)?;
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(format!("{folder}/seed-{number}"), seed)?;
        }
    }
    Ok(())
}

#[cfg(target_arch = "wasm32")]
fn main() {}
