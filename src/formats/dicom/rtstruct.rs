//! DICOM structure sets: closed contours in patient space, filled on the image's grid or on one of their own.

use std::collections::BTreeMap;

use nalgebra::{Matrix3, Vector3};

use super::file::File;
use super::plane::Plane;
use super::stack::{Packing, stack};
use super::tags;
use crate::Result;
use crate::formats::job::Job;
use crate::formats::segments::Sections;
use crate::formats::{Opened, damaged, unreadable};
use crate::grid::Grid;

/// The pixel size in millimetres when there is no image: a little finer than a chest CT's.
const PIXEL: f64 = 0.5;
/// Pixels grow past that for outlines as wide as the body, as a scanner's do.
const MOST_ACROSS: f64 = 512.0;

struct Contour {
    label: u32,
    points: Vec<Vector3<f64>>,
}

pub fn read(bytes: &[u8], job: &mut Job) -> Result<Opened> {
    let contours = contours(bytes)?;
    let mut notes = Vec::new();
    let grid = match job.onto.and_then(|image| facing(image, &contours)) {
        Some(grid) => grid,
        None => {
            let why = if job.onto.is_some() {
                "The contours do not lie on the image's slices"
            } else {
                "No image was given"
            };
            let grid = own_grid(&contours)?;
            notes.push(format!("{why}, so the outline is filled on pixels of {:.2} mm.", grid.spacing()[0]));
            grid
        }
    };
    let mut planes: BTreeMap<_, Vec<Vec<[f64; 2]>>> = BTreeMap::new();
    for contour in &contours {
        let points = indices(&grid, contour);
        let outline = points.iter().map(|point| [point.x, point.y]).collect();
        planes.entry((contour.label, points[0].z.round() as usize)).or_default().push(outline);
    }
    let mut sections = Sections::default();
    for (done, (&(label, slice), outlines)) in planes.iter().enumerate() {
        job.advance(done, planes.len())?;
        sections.fill(label, slice, outlines, grid.size)?;
    }
    sections.opened(grid, notes)
}

fn contours(bytes: &[u8]) -> Result<Vec<Contour>> {
    let file = File::new(bytes, true)?;
    let set = file.parser().until(tags::PIXELS)?;
    let mut contours = Vec::new();
    for (place, region) in (1..).zip(set.items(tags::ROI_CONTOURS)) {
        let label = region.number(tags::ROI_NUMBER).map_or(place, |number| number as u32);
        for item in region
            .items(tags::CONTOURS)
            .iter()
            .filter(|item| item.text(tags::CONTOUR_TYPE).starts_with("CLOSED"))
        {
            let numbers = item.list(tags::CONTOUR_POINTS).filter(|numbers| numbers.len().is_multiple_of(3));
            let numbers = numbers
                .ok_or_else(|| damaged("RTSTRUCT", "a contour's points are not triples of numbers"))?;
            contours
                .push(Contour { label, points: numbers.chunks(3).map(Vector3::from_column_slice).collect() });
        }
    }
    if contours.is_empty() {
        return Err(unreadable("the RTSTRUCT holds no closed contour"));
    }
    Ok(contours)
}

fn indices(grid: &Grid, contour: &Contour) -> Vec<Vector3<f64>> {
    let inverse = grid.axes.try_inverse().unwrap_or_default();
    contour.points.iter().map(|point| inverse * (point - grid.origin)).collect()
}

/// The image's cells, with their axes turned so that each contour lies on a slice, if that can be done.
fn facing(image: &Grid, contours: &[Contour]) -> Option<Grid> {
    let turned = [[0, 1, 2], [2, 0, 1], [1, 2, 0]].map(|order| Grid {
        size: order.map(|axis| image.size[axis]),
        axes: Matrix3::from_columns(&order.map(|axis| image.axes.column(axis))),
        ..image.clone()
    });
    turned.into_iter().find(|grid| {
        let slice_of = |contour| {
            let points = indices(grid, contour);
            let slice = points[0].z.round();
            let flat = points.iter().all(|point| (point.z - slice).abs() < 0.25);
            (flat && (0.0..grid.size[2] as f64).contains(&slice)).then_some(slice as usize)
        };
        let Some(mut slices) = contours.iter().map(slice_of).collect::<Option<Vec<_>>>() else {
            return false;
        };
        slices.sort_unstable();
        slices.dedup();
        // On an image with thinner slices than the contours', the outline would come out in stripes.
        slices.len() < 3 || slices.windows(2).any(|pair| pair[1] == pair[0] + 1)
    })
}

fn own_grid(contours: &[Contour]) -> Result<Grid> {
    let area = |Contour { points, .. }: &Contour| -> Vector3<f64> {
        points.windows(2).map(|pair| (pair[0] - points[0]).cross(&(pair[1] - points[0]))).sum()
    };
    let widest = contours.iter().map(area).max_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or_default();
    let normal =
        widest.try_normalize(1e-9).ok_or_else(|| unreadable("the RTSTRUCT's contours enclose nothing"))?;
    let normal = normal * normal[normal.iamax()].signum();
    let guide = if normal.iamax() == 0 { Vector3::y() } else { Vector3::x() };
    let across = (guide - normal * guide.dot(&normal)).normalize();
    let directions = [across, normal.cross(&across)];
    let [low, high] = [f64::min, f64::max].map(|pick| {
        let points = || contours.iter().flat_map(|contour| &contour.points);
        directions.map(|along| points().map(|point| point.dot(&along)).reduce(pick).unwrap_or(0.0))
    });
    let pixel = PIXEL.max((high[0] - low[0]).max(high[1] - low[1]) / MOST_ACROSS);
    let corner = directions[0] * (low[0] - pixel / 2.0) + directions[1] * (low[1] - pixel / 2.0);
    let mut planes = Vec::new();
    for Contour { points, .. } in contours {
        if points.iter().any(|point| (point - points[0]).dot(&normal).abs() > 0.1) {
            return Err(unreadable(
                "the RTSTRUCT's contours are not parallel: give the image they were drawn on",
            ));
        }
        // Contours are written with few digits, so those of one slice differ a little in height.
        let height = points[0].dot(&normal);
        let known =
            planes.iter().rev().take(4096).map(Plane::height).find(|other| (other - height).abs() < 0.05);
        let position = Some(corner + normal * known.unwrap_or(height));
        planes.push(Plane { position, directions, spacing: Some([pixel; 2]), depth: None });
    }
    let sides = [0, 1].map(|axis| ((high[axis] - low[axis]) / pixel + 3.0) as u64);
    Ok(stack(&planes, sides, Packing::Sparse, &mut Vec::new())?.0)
}
