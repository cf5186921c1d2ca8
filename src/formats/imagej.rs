//! ImageJ's regions of interest: one .roi file, or all those in a RoiSet.zip.

use std::f64::consts::TAU;

use super::job::Job;
use super::segments::Sections;
use super::{Entry, Opened, damaged, limits, unreadable};
use crate::Result;
use crate::grid::Grid;

pub(super) const MAGIC: &[u8] = b"Iout";
/// Straight pieces for each curve.
const PIECES: u32 = 32;

type Outline = Vec<[f64; 2]>;

struct Roi {
    /// Pixel centres are at whole numbers. Empty for a line or a point.
    outlines: Vec<Outline>,
    slice: Option<usize>,
    smoothed: bool,
}

pub(super) fn read(entry: &Entry, job: &mut Job) -> Result<Opened> {
    let (mut rois, mut bytes_read) = (Vec::new(), 0);
    for name in &entry.parts {
        let bytes = job.bytes(name)?;
        bytes_read += bytes.len() as u64;
        limits::at_most(bytes_read, limits::ROI_BYTES, "bytes of ImageJ ROIs")?;
        rois.push(parse(&bytes).ok_or_else(|| damaged("ImageJ ROI", "it ends before its points do"))?);
    }
    rois.retain(|roi| !roi.outlines.is_empty());
    let Some(first) = rois.first() else {
        return Err(unreadable("the ImageJ ROI is a line or a point, which encloses no area"));
    };
    let stacked = rois.iter().any(|roi| roi.slice != first.slice);
    let reach = |axis: usize| {
        rois.iter()
            .flat_map(|roi| roi.outlines.iter().flatten())
            .fold(0.0, |most, point| point[axis].max(most))
    };
    let depth = rois.iter().filter_map(|roi| roi.slice).max().map_or(1, |last| last + 1);
    let size = match job.onto.map(|image| image.size) {
        Some([width, height, slices]) if !stacked && (slices == 1 || first.slice.is_none()) => {
            [width, height, 1]
        }
        Some(size) if depth <= size[2] => size,
        Some(_) => {
            return Err(unreadable(format!("an ImageJ ROI lies on slice {depth}, beyond the image's last")));
        }
        None => limits::size([
            (reach(0) + 2.0) as u64,
            (reach(1) + 2.0) as u64,
            if stacked { depth as u64 } else { 1 },
        ])?,
    };
    let notes = [
        (job.onto.is_none(), "No image was given, so the ROI is measured in pixels."),
        (
            job.onto.is_some() && size[2] > 1,
            "ROI slice numbers count the image's slices in its own order, which for DICOM is by rising position.",
        ),
        (rois.len() < entry.parts.len(), "Lines and points were left out."),
        (rois.iter().any(|roi| roi.smoothed), "A spline is taken as the polygon through its points."),
    ];
    let mut sections = Sections::default();
    for (number, roi) in (1..).zip(&rois) {
        // Outlines on several slices are sections of the same nodules.
        let (label, slice) =
            (if stacked { 1 } else { number }, roi.slice.filter(|_| size[2] > 1).unwrap_or(0));
        sections.fill(label, slice, &roi.outlines, size)?;
    }
    sections
        .opened(Grid::pixels(size), notes.iter().filter(|note| note.0).map(|note| note.1.into()).collect())
}

/// The layout is that of ImageJ's `RoiDecoder`.
fn parse(bytes: &[u8]) -> Option<Roi> {
    let short = |at: usize| Some(i16::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let word = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let real = |at: usize| Some(f64::from(f32::from_bits(word(at)?))).filter(|value| value.is_finite());
    let (version, options, count) = (short(4)?, short(50)?, usize::from(short(16)? as u16));
    let [top, left, bottom, right] = [short(8)?, short(10)?, short(12)?, short(14)?].map(f64::from);
    let fine = options & 128 != 0 && version >= 222;
    let mut outlines = match (bytes[6], word(36)? as usize) {
        (_, length @ 1..) => path(&(0..length).map(|i| real(64 + 4 * i)).collect::<Option<Vec<_>>>()?)?,
        (kind @ (1 | 2), _) => {
            let frame = if fine && version >= 223 {
                [real(18)?, real(22)?, real(26)?, real(30)?]
            } else {
                [left, top, right - left, bottom - top]
            };
            let corner = if kind == 2 { f64::INFINITY } else { short(54)?.into() };
            vec![rounded_box(frame, corner)]
        }
        (0 | 7 | 8, _) => {
            let point = |i| match fine {
                true => Some([real(64 + 4 * (count + i))?, real(64 + 4 * (2 * count + i))?]),
                false => Some([
                    left + f64::from(short(64 + 2 * i)?),
                    top + f64::from(short(64 + 2 * (count + i))?),
                ]),
            };
            vec![(0..count).map(point).collect::<Option<_>>()?]
        }
        _ => Vec::new(),
    };
    // ImageJ's whole numbers are the corners of pixels.
    outlines.iter_mut().flatten().flatten().for_each(|part| *part -= 0.5);
    let in_hyperstack = Some(word(60)? as usize).filter(|&at| at > 0).and_then(|at| word(at.checked_add(8)?));
    let position = in_hyperstack.filter(|&z| z > 0).unwrap_or(word(56)?) as i32;
    Some(Roi { outlines, slice: (position > 0).then(|| position as usize - 1), smoothed: options & 1 != 0 })
}

/// A rectangle, whose corners are quarters of an ellipse at most `corner` across: an oval at the limit.
fn rounded_box([x, y, width, height]: [f64; 4], corner: f64) -> Outline {
    let radii = [width, height].map(|side| corner.min(side) / 2.0);
    let point = |i: u32| {
        let quarter = i / (PIECES + 1);
        let (sine, cosine) = (f64::from(i - quarter) * TAU / f64::from(4 * PIECES)).sin_cos();
        let centre_x = if matches!(quarter, 0 | 3) { x + width - radii[0] } else { x + radii[0] };
        let centre_y = if quarter < 2 { y + height - radii[1] } else { y + radii[1] };
        [centre_x + radii[0] * cosine, centre_y + radii[1] * sine]
    };
    (0..4 * (PIECES + 1)).map(point).collect()
}

/// A Java path: each step's kind (move, line, quadratic, cubic or close), and then its points.
fn path(mut numbers: &[f64]) -> Option<Vec<Outline>> {
    let mut outlines: Vec<Outline> = Vec::new();
    while let Some(&kind) = numbers.split_off_first() {
        let points = numbers.split_off(..*[2, 2, 4, 6, 0].get(kind as usize)?)?.as_chunks::<2>().0;
        match kind as usize {
            0 => outlines.push(points.to_vec()),
            2 | 3 => {
                let outline = outlines.last_mut()?;
                let controls = [&[*outline.last()?], points].concat();
                outline
                    .extend((1..=PIECES).map(|i| bezier(controls.clone(), f64::from(i) / f64::from(PIECES))));
            }
            _ => outlines.last_mut()?.extend(points),
        }
    }
    Some(outlines)
}

/// De Casteljau's construction.
fn bezier(mut controls: Outline, t: f64) -> [f64; 2] {
    for i in (1..controls.len()).rev().flat_map(|left| 0..left) {
        controls[i] = [0, 1].map(|axis| (1.0 - t) * controls[i][axis] + t * controls[i + 1][axis]);
    }
    controls[0]
}
