//! Takes a parcel's jobs in turn, keeping what the next one may need.

use std::collections::BTreeSet;

use super::{Job, Parcel};
use crate::formats::{self, Entry, Files, Kind, Opened, Zips};
use crate::grid::{Grid, Shape};
use crate::outline::Found;
use crate::pipeline::{self, Options, Row};
use crate::{Error, Result};

pub struct Runner<'a> {
    scans: &'a [Entry],
    options: &'a Options,
    /// Apart, since masks and scans often come in a zip each.
    mask_zips: Zips<'a>,
    scan_zips: Zips<'a>,
    /// Only its grid is kept, since a scan does no more than place the mask.
    last_scan: Option<(usize, Result<Grid>)>,
    /// For the jobs that name no scan.
    pub image: Option<&'a Grid>,
}

impl<'a> Runner<'a> {
    pub fn new(files: &'a dyn Files, parcel: &'a Parcel, options: &'a Options) -> Self {
        let (mask_zips, scan_zips) = (Zips::new(files), Zips::new(files));
        Self { scans: &parcel.scans, options, mask_zips, scan_zips, last_scan: None, image: None }
    }

    /// At least one row. `keep` takes what the caller wants of each nodule's shape.
    pub fn run<Kept>(&mut self, job: &Job, keep: impl Fn(&Shape) -> Kept) -> Vec<(Row, Option<Kept>)> {
        let mut rows = match self.nodules(job) {
            Ok(found) => pipeline::measure_found(&job.input, &found, self.options)
                .map(|(row, shape)| (row, Some(keep(&shape))))
                .collect(),
            Err(error) => {
                vec![(Row { label: job.label, ..Row::failed(&job.input, &error, self.options) }, None)]
            }
        };
        for (row, _) in &mut rows {
            row.image.clone_from(&job.image);
            row.notes.splice(..0, job.notes.iter().cloned());
            row.columns =
                job.columns.iter().map(|(name, text)| (name.clone(), text.as_str().into())).collect();
        }
        rows
    }

    /// In the order of the job's rows.
    pub fn nodules(&mut self, job: &Job) -> Result<Found> {
        self.options.check()?;
        let mask = job.mask.as_ref().map_err(|why| Error::Unreadable(why.clone()))?;
        let grid = job.scan.map(|scan| self.grid(scan)).transpose()?;
        let opened = open(&mut self.mask_zips, mask, grid.as_ref().or(self.image))?;
        let is_painted = job.label.is_some_and(|label| opened.picture.is_some() && has_value(&opened, label));
        let mut found = pipeline::nodules(opened, self.options)?;
        let Some(label) = job.label else { return Ok(found) };
        let labels: BTreeSet<_> = found.nodules.iter().map(|nodule| nodule.label).collect();
        // A plain picture's shape has label 1, but a table calls it by its value, such as 255.
        if is_painted && label != 0 && labels == BTreeSet::from([1]) {
            found.nodules.iter_mut().for_each(|nodule| nodule.label = label);
        } else if !labels.contains(&label) {
            let labels: Vec<_> = labels.iter().map(i64::to_string).collect();
            let why = format!("the mask has no nodule with label {label}, only with {}", labels.join(", "));
            return Err(Error::Unmeasurable([vec![why], found.notes].concat().join(". ")));
        }
        found.nodules.retain(|nodule| nodule.label == label);
        Ok(found)
    }

    fn grid(&mut self, scan: usize) -> Result<Grid> {
        let known = self.last_scan.take().filter(|(last, _)| *last == scan);
        let known = known.unwrap_or_else(|| {
            let entry = &self.scans[scan];
            let failed =
                |error| Error::Unreadable(format!("its image {} cannot be used: {error}", entry.name));
            (scan, open(&mut self.scan_zips, entry, None).map(|opened| opened.volume.grid).map_err(failed))
        });
        self.last_scan.insert(known).1.clone()
    }
}

fn has_value(opened: &Opened, value: i64) -> bool {
    crate::each_type!(&opened.volume.voxels, cells => cells.iter().any(|&cell| f64::from(cell) == value as f64))
}

fn open(zips: &mut Zips, entry: &Entry, onto: Option<&Grid>) -> Result<Opened> {
    if matches!(entry.kind, Kind::Unknown | Kind::Unreadable) {
        return Err(Error::Unreadable(entry.description.clone()));
    }
    let (files, entry) = zips.reach(entry)?;
    formats::open(files, &entry, onto, &mut |_, _| true)
}
