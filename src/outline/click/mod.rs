//! One click in a CT to a nodule's mask. docs/one-click.md describes the method and its accuracy.

pub mod network;
pub mod planes;
pub mod section;
pub mod slices;
pub mod walk;

use nalgebra::Matrix2;

use self::network::Network;
use self::planes::Planes;
use self::section::{CERTAIN, Section, Window};
use self::slices::{Point, Slices};
use self::walk::Walk;
use crate::grid::{Index, Mask, Raster, Volume, pieces};
use crate::{Error, Result};

/// More walks are averaged while their windows have had fewer pixels than this, in all.
const PIXEL_BUDGET: usize = 30_000;
/// In Hounsfield units: what is darker is lung or air, and what is darker still is no nodule.
const LUNG: f32 = -400.0;
const AIR: f32 = -930.0;

/// The nodule at `seed`, an index on the file's own axes, in a scan in Hounsfield units.
pub fn outline(volume: &Volume, seed: Index) -> Result<Mask> {
    outline_with(Network::built_in(), volume, seed)
}

pub fn outline_with(network: &Network, volume: &Volume, seed: Index) -> Result<Mask> {
    let ([x, y, z], [width, height, depth]) = (seed, volume.grid.size);
    if x >= width || y >= height || z >= depth {
        return Err(Error::BadOption(format!(
            "the point {x},{y},{z} lies outside the scan, which has {width} × {height} × {depth} voxels, counted from 0"
        )));
    }
    let slices = Slices::new(volume);
    let cell = slices.from_file(seed);
    check_surroundings(&slices, cell)?;
    let nothing = || {
        let units = volume.value(seed);
        Error::Unmeasurable(format!(
            "no nodule was found at {x},{y},{z} ({units:.0} HU): click nearer its middle"
        ))
    };
    // Each walk after the first starts from the middle of the last one's result, and sees it another way up.
    let turns = [[1., 0., 0., 1.], [0., -1., -1., 0.], [-1., 0., 0., -1.], [0., 1., 1., 0.]];
    let (mut click, mut slice, mut width) = (slices.point(cell), cell[2], None);
    let (mut walks, mut pixels) = (Vec::new(), 0);
    for turn in turns {
        let mark = |_: &Window, input: &Planes| network.run(input).0;
        let mut walk = Walk { slices: &slices, turn: Matrix2::from_row_slice(&turn), mark };
        let start = walk.clicked(click, slice, width);
        if start.area == 0.0 {
            break;
        }
        let sections = walk.through(start);
        let largest = sections.iter().max_by(|a, b| a.area.total_cmp(&b.area)).ok_or_else(nothing)?;
        (click, slice, width) = (largest.middle(), largest.window.slice, Some(largest.width()));
        pixels += sections.iter().map(|section| section.window.side.pow(2)).sum::<usize>();
        walks.push(sections);
        if walks.len() > 1 && pixels > PIXEL_BUDGET {
            break;
        }
    }
    vote(&slices, &walks).ok_or_else(nothing)
}

fn check_surroundings(slices: &Slices, cell: Index) -> Result<()> {
    if !slices.spacing[..2].iter().all(|step| (0.05..=10.0).contains(step)) {
        return Err(Error::Unmeasurable("outlining needs a chest CT with pixels of 0.05 to 10 mm".into()));
    }
    let around = |step: f32| {
        let offsets = (0..81).map(move |i| Point::new((i % 9 - 4) as f32, (i / 9 - 4) as f32) * step);
        offsets.map(|offset| slices.sample(slices.point(cell) + offset, cell[2]))
    };
    let cause = if around(0.3).all(|units| units < AIR) {
        "the click is on air: click inside a nodule"
    } else if [3.0, 7.0, 11.0].into_iter().flat_map(around).all(|units| units > LUNG) {
        "there is no lung near the click, or the image is not a CT in Hounsfield units"
    } else {
        return Ok(());
    };
    Err(Error::Unmeasurable(cause.into()))
}

/// The largest piece of what the walks, on average, take for nodule.
fn vote(slices: &Slices, walks: &[Vec<Section>]) -> Option<Mask> {
    let sections = || walks.iter().flatten();
    let boxes = sections().filter(|section| section.area > 0.0).map(|section| (section.low, section.high));
    let (low, high) = boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)))?;
    let (mut corner, mut size) = slices.cells_between(low, high);
    corner[2] = sections().map(|section| section.window.slice).min()?;
    size[2] = sections().map(|section| section.window.slice).max()? + 1 - corner[2];
    let mut votes = Raster::filled(size, 0.0);
    for walk in walks {
        for (z, layer) in (corner[2]..).zip(votes.cells.chunks_mut(size[0] * size[1])) {
            let below = walk.iter().rfind(|section| section.window.slice <= z);
            let above = walk.iter().find(|section| section.window.slice >= z);
            let Some((below, above)) = below.zip(above) else {
                layer.iter_mut().for_each(|votes| *votes -= CERTAIN);
                continue;
            };
            let part =
                (z - below.window.slice) as f32 / (above.window.slice - below.window.slice).max(1) as f32;
            for (i, votes) in layer.iter_mut().enumerate() {
                let at = slices.point([corner[0] + i % size[0], corner[1] + i / size[0], z]);
                *votes += (1.0 - part) * below.log_odds(at) + part * above.log_odds(at);
            }
        }
    }
    let (within, cells) = pieces(size, &votes.map(|votes| votes > 0.0).cells).first()?.cropped();
    Some(slices.mask([0, 1, 2].map(|axis| corner[axis] + within[axis]), &cells))
}
