//! The built-in LIDC-IDRI nodules that at least three radiologists rated. LIDC-CREDIT.txt has the credit.

use std::sync::LazyLock;

use nalgebra::Matrix3;
use serde::{Deserialize, Serialize};

use crate::grid::{Raster, Shape, Unit};

/// The means of the radiologists' ratings, each from 1 to 5.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ratings {
    pub spiculation: f64,
    pub lobulation: f64,
    /// 1 is ground glass and 5 is solid.
    pub texture: f64,
    /// How suspicious it looked to them, which is no diagnosis.
    pub malignancy: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Nodule {
    /// The patient's number and the nodule's, such as `0023-1`.
    pub id: String,
    /// 23 stands for LIDC-IDRI-0023.
    pub patient: u16,
    pub ratings: Ratings,
    /// The mean spiculation or lobulation is 3 or more.
    pub irregular: bool,
    /// The largest section of what at least half of the radiologists outlined, in mm.
    pub section: Shape,
}

/// All of them, in order of id. `examples/pack_lidc.rs` makes the file.
pub fn nodules() -> &'static [Nodule] {
    static NODULES: LazyLock<Vec<Nodule>> = LazyLock::new(|| {
        let mut bytes = &include_bytes!("../models/lidc.bin")[..];
        std::iter::from_fn(|| unpack(&mut bytes)).collect()
    });
    &NODULES
}

pub fn find(id: &str) -> Option<&'static Nodule> {
    nodules().iter().find(|nodule| nodule.id == id)
}

/// Patient (2 bytes), nodule, four ratings in twelfths, width, height, pixel spacing (f32), then a bit for
/// each cell that says whether it differs from the cell above, which compresses well.
pub fn pack(patient: u16, number: u8, ratings: Ratings, section: &Shape) -> Vec<u8> {
    let Ratings { spiculation, lobulation, texture, malignancy } = ratings;
    let Raster { size: [width, height, _], cells } = &section.cells;
    let mut bytes = patient.to_le_bytes().to_vec();
    bytes.push(number);
    bytes.extend([spiculation, lobulation, texture, malignancy].map(|mean| (12.0 * mean).round() as u8));
    bytes.extend([*width as u8, *height as u8]);
    bytes.extend((section.spacing()[0] as f32).to_le_bytes());
    let changes: Vec<_> = (0..cells.len()).map(|i| cells[i] != (i >= *width && cells[i - width])).collect();
    bytes.extend(changes.chunks(8).map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))));
    bytes
}

fn unpack(bytes: &mut &[u8]) -> Option<Nodule> {
    let [low, high, number, twelfths @ .., width, height] = take::<9>(bytes)?;
    let patient = u16::from_le_bytes([low, high]);
    let [spiculation, lobulation, texture, malignancy] = twelfths.map(|sum| f64::from(sum) / 12.0);
    let pixel = f64::from(f32::from_le_bytes(take(bytes)?));
    let (width, height) = (usize::from(width), usize::from(height));
    let changes = bytes.split_off(..(width * height).div_ceil(8))?;
    let mut cells = Raster::filled([width, height, 1], false);
    for i in 0..width * height {
        cells.cells[i] = (changes[i / 8] >> (i % 8) & 1 == 1) != (i >= width && cells.cells[i - width]);
    }
    Some(Nodule {
        id: format!("{patient:04}-{number}"),
        patient,
        ratings: Ratings { spiculation, lobulation, texture, malignancy },
        irregular: spiculation.max(lobulation) >= 3.0,
        section: Shape { cells, axes: Matrix3::from_diagonal_element(pixel), unit: Unit::Mm },
    })
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u8; COUNT]> {
    bytes.split_off(..COUNT)?.try_into().ok()
}
