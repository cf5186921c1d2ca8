//! Input past a limit is refused by name, before much memory is set aside for it.
#![cfg(not(target_arch = "wasm32"))]

mod made;

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use lobula::Error;
use lobula::formats::open_bytes;
use made::{Dicom, element, numbered, zip};

/// A gigabyte of zeros after `start`.
fn gzip_bomb(start: &[u8]) -> Vec<u8> {
    let member = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    [member(start), member(&[0; 1 << 20]).repeat(1_000)].concat()
}

fn deflate_bomb(start: &[u8]) -> Vec<u8> {
    let blocks = |bytes: &[u8]| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().clone()
    };
    [blocks(start), blocks(&[0; 1 << 20]).repeat(1_000)].concat()
}

/// A zip whose members each claim to hold `size` bytes.
fn zip_claiming(member: &[u8], count: usize, size: u32) -> Vec<u8> {
    let mut bytes = zip(&numbered(vec![member.to_vec(); count]));
    for at in 0..bytes.len() - 28 {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    bytes
}

fn oversized() -> Vec<(&'static str, Vec<u8>)> {
    let slice = Dicom::slice(512, 512, 0.0).pixels(&[0]);
    let nest = [element(0x0009_0001, u32::MAX, &[]), element(0xfffe_e000, u32::MAX, &[])].concat();
    let nrrd = b"NRRD0004\ntype: uchar\nsizes: 1000 1000 1000\nencoding: gzip\n\n";
    let png = b"\x89PNG\r\n\x1a\n";
    vec![
        ("64 megapixels", Dicom::slice(9_000, 9_000, 0.0).pixels(&[0]).file("")),
        ("400 million voxels", slice.clone().set(0x0028_0008, "1600").file("")),
        ("400 million voxels", [nrrd.to_vec(), gzip_bomb(&[])].concat()),
        ("400 million voxels", b"NDims = 3\nDimSize = 9 9 4294967297\nElementType = MET_UCHAR\n".to_vec()),
        ("nested DICOM sequences", [Dicom::default().file(""), nest.repeat(100_000)].concat()),
        (
            "elements in one DICOM file",
            [Dicom::default().file(""), element(0x0009_0001, 0, &[]).repeat(4_000_001)].concat(),
        ),
        ("deflated DICOM", [Dicom::default().file(".1.99"), deflate_bomb(&slice.body())].concat()),
        ("gzipped file", gzip_bomb(png)),
        ("text header", gzip_bomb(b"NRRD0004\n")),
        ("bytes in one file", zip_claiming(png, 1, 1_000_000_000)),
        ("bytes in a zip", zip_claiming(png, 3, 4_000_000_000)),
        ("zips in a zip", zip_claiming(&zip(&numbered([vec![1]])), 1, 300_000_000)),
        ("one inside another", (0..4).fold(png.to_vec(), |inner, _| zip(&numbered([inner])))),
    ]
}

#[test]
fn each_limit_is_named() {
    for (limit, bytes) in oversized() {
        let error = open_bytes("large", &bytes).err();
        assert!(matches!(&error, Some(Error::TooLarge(why)) if why.contains(limit)), "{limit}: {error:?}");
    }
}

/// Running out of memory aborts a process, so this one runs another.
#[test]
#[cfg(target_os = "linux")]
fn the_command_refuses_them_within_a_gigabyte() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/oversized");
    for (limit, bytes) in oversized() {
        std::fs::write(path, bytes).unwrap();
        let script =
            ["-c", r#"ulimit -v 1000000 && exec "$0" info "$1" 2>&1"#, env!("CARGO_BIN_EXE_lobula"), path];
        let output = std::process::Command::new("sh").args(script).output().unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains(limit),
            "{output:?}"
        );
    }
}
