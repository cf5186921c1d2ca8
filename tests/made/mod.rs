//! Writes small files, so that tests can cover forms that the public files lack.
#![allow(dead_code)]

use std::io::{Cursor, Write};

use lobula::Result;
use lobula::formats::{Files, Memory, Opened, open, survey};
use lobula::grid::Grid;

/// DICOM attributes in implicit VR, by rising tag.
#[derive(Clone, Default)]
pub struct Dicom(std::collections::BTreeMap<u32, Vec<u8>>);

pub fn element(tag: u32, length: u32, value: &[u8]) -> Vec<u8> {
    [&tag.rotate_left(16).to_le_bytes(), &length.to_le_bytes(), value].concat()
}

fn item(value: &[u8]) -> Vec<u8> {
    element(0xfffe_e000, value.len() as u32, value)
}

impl Dicom {
    /// An axial CT slice of 16 signed bits, without pixels.
    pub fn slice(columns: u16, rows: u16, z: f64) -> Self {
        let header =
            Self::default().set(0x0008_0060, "CT").set(0x0020_000e, "1.2").set(0x0028_0030, "0.5\\0.75");
        let sized = header.short(0x0028_0010, rows).short(0x0028_0011, columns).short(0x0028_0100, 16);
        sized.short(0x0028_0103, 1).set(0x0020_0032, format!("10\\20\\{z}"))
    }

    pub fn set(mut self, tag: u32, value: impl AsRef<[u8]>) -> Self {
        self.0.insert(tag, element(tag, value.as_ref().len() as u32, value.as_ref()));
        self
    }

    pub fn short(self, tag: u32, value: u16) -> Self {
        self.set(tag, value.to_le_bytes())
    }

    pub fn items(self, tag: u32, items: impl IntoIterator<Item = Self>) -> Self {
        self.set(tag, items.into_iter().flat_map(|one| item(&one.body())).collect::<Vec<_>>())
    }

    pub fn pixels(self, values: &[i16]) -> Self {
        self.set(0x7fe0_0010, values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn fragments(mut self, fragments: &[&[u8]]) -> Self {
        let items: Vec<_> = [&[][..]].iter().chain(fragments).flat_map(|one| item(one)).collect();
        self.0.insert(
            0x7fe0_0010,
            element(0x7fe0_0010, u32::MAX, &[items, element(0xfffe_e0dd, 0, &[])].concat()),
        );
        self
    }

    pub fn body(&self) -> Vec<u8> {
        self.0.values().flatten().copied().collect()
    }

    /// `syntax` is what follows 1.2.840.10008.1.2.
    pub fn file(&self, syntax: &str) -> Vec<u8> {
        let meta = Self::default().set(0x0002_0010, format!("1.2.840.10008.1.2{syntax}"));
        [&[0; 128][..], b"DICM", &meta.body(), &self.body()].concat()
    }
}

pub fn numbered(files: impl IntoIterator<Item = Vec<u8>>) -> Memory {
    Memory(files.into_iter().enumerate().map(|(i, bytes)| (format!("scan/{i}"), bytes)).collect())
}

pub fn zip(files: &Memory) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &files.0 {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Opens the one entry that the files hold.
pub fn only(files: &dyn Files, onto: Option<&Grid>) -> Result<Opened> {
    let entries = survey(files);
    assert_eq!(entries.len(), 1, "{entries:?}");
    open(files, &entries[0], onto, &mut |_, _| true)
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let message = outcome.err().map(|error| error.to_string());
    assert!(
        message.as_ref().is_some_and(|message| message.contains(cause)),
        "{message:?} should name: {cause}"
    );
}

/// Lossless JPEG, 4 pixels wide, in which every size of difference has a code of 5 bits.
pub fn lossless_jpeg(values: &[i16], predictor: u8, shift: u8, rows_between_restarts: usize) -> Vec<u8> {
    let mut file = vec![0xff, 0xd8, 0xff, 0xc3, 0, 11, 16, 0, values.len() as u8 / 4, 0, 4, 1, 1, 0x11, 0];
    file.extend([0xff, 0xc4, 0, 36, 0, 0, 0, 0, 0, 17].into_iter().chain([0; 11]).chain(0..17));
    file.extend([
        0xff,
        0xdd,
        0,
        4,
        0,
        4 * rows_between_restarts as u8,
        0xff,
        0xda,
        0,
        8,
        1,
        1,
        0,
        predictor,
        0,
        shift,
    ]);
    for (number, interval) in values.chunks(4 * rows_between_restarts).enumerate() {
        let value = |at: usize| i32::from(interval[at] as u16 >> shift);
        let mut bits = String::new();
        for at in 0..interval.len() {
            let guess = match at {
                0 => 1 << (15 - shift),
                1..4 => value(at - 1),
                _ if at % 4 == 0 => value(at - 4),
                _ => {
                    let (a, b, c) = (value(at - 1), value(at - 4), value(at - 5));
                    [a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) / 2]
                        [predictor as usize - 1]
                }
            };
            let difference = (value(at) - guess) as i16;
            let size = 16 - difference.unsigned_abs().leading_zeros() as usize;
            let extra = format!("{:016b}", difference.wrapping_sub((difference < 0).into()));
            bits += &format!("{size:05b}{}", &extra[16 - size % 16..]);
        }
        for byte in bits.as_bytes().chunks(8) {
            let byte = u8::from_str_radix(&format!("{:1<8}", str::from_utf8(byte).unwrap()), 2).unwrap();
            file.extend(&[byte, 0][..1 + usize::from(byte == 0xff)]);
        }
        file.extend([0xff, 0xd0 + number as u8 % 8]);
    }
    file.pop();
    file.push(0xd9);
    file
}
