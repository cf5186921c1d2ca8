//! The LIDC folder that the fitting and scoring commands take as their argument.

#![allow(dead_code, reason = "each command uses a part of this")]

pub mod report;

use std::path::{Path, PathBuf};

use lobula::formats::{Disk, open, survey};
use lobula::grid::{Index, Mask, Raster, Shape, Volume, largest_piece};
use lobula::lidc::{self, Nodule};
use rand::RngExt;
use rand_pcg::Pcg64;
use serde::Deserialize;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A row of lidc/nodules.csv. Ratings are the readers' means.
#[derive(Clone, Deserialize)]
pub struct Record {
    pub id: String,
    pub patient: String,
    pub readers: usize,
    pub spiculation: f64,
    pub lobulation: f64,
    pub texture: f64,
    pub malignancy: f64,
    pub irregular: Option<u8>,
    pub has_ct: u8,
    seed_x: Option<usize>,
    seed_y: Option<usize>,
    seed_z: Option<usize>,
}

impl Record {
    pub fn patient_number(&self) -> u16 {
        self.id.split('-').next().and_then(|number| number.parse().ok()).unwrap_or_default()
    }

    /// The outlining network never sees these patients, who include both runs of whole slices.
    pub fn is_held_out(&self) -> bool {
        matches!(self.patient_number() % 10, 1 | 3)
    }

    pub fn nodule(&self) -> Outcome<&'static Nodule> {
        Ok(lidc::find(&self.id).ok_or("models/lidc.bin is out of date: run the pack_lidc example")?)
    }

    /// The voxel deepest inside the nodule, where there is a CT.
    pub fn seed(&self) -> Option<Index> {
        Some([self.seed_x?, self.seed_y?, self.seed_z?])
    }
}

pub struct Data(pub PathBuf);

impl Data {
    pub fn from_arguments() -> Outcome<Self> {
        Ok(Self(std::env::args_os().nth(1).ok_or("give the data folder, the one that holds lidc/")?.into()))
    }

    pub fn table<Row: serde::de::DeserializeOwned>(&self, path: &str) -> Outcome<Vec<Row>> {
        Ok(csv::Reader::from_path(self.0.join(path))?.deserialize().collect::<Result<_, _>>()?)
    }

    /// The nodules that at least three readers rated, in order of id.
    pub fn records(&self) -> Outcome<Vec<Record>> {
        let mut records: Vec<Record> = self.table("lidc/nodules.csv")?;
        records.retain(|record| record.readers >= 3);
        records.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(records)
    }

    /// `kind` is `ct`, `consensus` or `readers`.
    pub fn volume(&self, kind: &str, record: &Record) -> Outcome<Volume> {
        read(&self.0.join(format!("lidc/{kind}/{}.nii.gz", record.id)))
    }

    pub fn consensus(&self, record: &Record) -> Outcome<Mask> {
        Ok(mask_where(&self.volume("consensus", record)?, |value| value != 0))
    }
}

/// A file, or a folder that holds one series.
pub fn read(path: &Path) -> Outcome<Volume> {
    let files = Disk::new(path)?;
    let entry = survey(&files).into_iter().next().ok_or("the folder is empty")?;
    Ok(open(&files, &entry, None, &mut |_, _| true)?.volume)
}

/// The voxels whose value passes a test, on the whole grid.
pub fn mask_where(volume: &Volume, test: impl Fn(u8) -> bool) -> Mask {
    let cells = Raster::from_fn(volume.grid.size, |index| test(volume.value(index) as u8));
    Mask { grid: volume.grid.clone(), corner: [0; 3], cells }
}

/// The largest piece, which is the first nodule that `lobula measure` reports.
pub fn main_piece(mask: &Mask) -> Shape {
    Mask { cells: largest_piece(&mask.cells), ..mask.clone() }.shape()
}

/// A voxel of the nodule, drawn evenly from those within `reach` times its radius of `seed`.
/// The voxels beside the seed always qualify. `truth` covers its whole grid.
pub fn jittered(truth: &Mask, seed: Index, reach: f64, random: &mut Pcg64) -> Index {
    let volume = truth.cells.count() as f64 * truth.grid.axes.determinant().abs();
    let limit = (reach * (volume / 4.19).cbrt()).max(1.5 * truth.grid.spacing()[0]);
    let position = |index: Index| truth.grid.position(index.map(|i| i as f64));
    let near: Vec<_> =
        truth.cells.members().filter(|&at| (position(at) - position(seed)).norm() <= limit).collect();
    near[random.random_range(0..near.len())]
}

/// `truth` covers its whole grid.
pub fn dice(found: &Mask, truth: &Mask) -> f64 {
    let shared =
        found.cells.members().filter(|at| truth.cells[[0, 1, 2].map(|i| at[i] + found.corner[i])]).count();
    2.0 * shared as f64 / (found.cells.count() + truth.cells.count()) as f64
}

/// Writes a file of the project.
pub fn write(path: &str, content: impl AsRef<[u8]>) -> Outcome {
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(path), content)?;
    println!("wrote {path}");
    Ok(())
}

/// The bits of the readers who outlined something in a `readers` volume.
pub fn reader_bits(readers: &Volume) -> Vec<u8> {
    let all = readers.crop([0; 3], readers.grid.size).cells.iter().fold(0, |all, &value| all | value as u8);
    (0..8).map(|bit| 1 << bit).filter(|bit| all & bit != 0).collect()
}
