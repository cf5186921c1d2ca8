//! Keeps a resampled shape in one piece and its spicules at least two cells wide.
//!
//! A part thinner than that would fall off the grid, or flap freely and add zero modes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Index, Piece, Raster, pieces};
use crate::order::SortByValue;

/// The cells where `field` exceeds `level`, with paths out to every `reached` cell that they miss.
/// Both must stay two cells clear of the raster's edge.
pub fn keep_thin_parts(
    field: &Raster<f32>,
    level: f32,
    reached: impl Iterator<Item = Index>,
) -> Raster<bool> {
    let mut cells = field.map(|value| value > level);
    let around = offsets(field.size, -1);
    let misses =
        |cells: &Raster<bool>, at: usize| !neighbours(at, &around).any(|i| cells.cells.get(i) == Some(&true));
    let mut on_shape = cells.clone();
    let mut lost = Vec::new();
    for at in reached.map(|index| field.offset(index)) {
        if !std::mem::replace(&mut on_shape.cells[at], true) && misses(&cells, at) {
            lost.push(at);
        }
    }
    // A shape that is thin all over may lie between the samples.
    if let Some(&seed) = lost.first().filter(|_| cells.count() == 0) {
        cells.cells[seed] = true;
    }
    let parts = pieces(cells.size, &cells.cells);
    if parts.len() > 1 || !lost.is_empty() {
        let members = |part: &Piece<bool>| -> Vec<usize> {
            let (corner, part) = part.cropped();
            part.members()
                .map(|[x, y, z]| field.offset([corner[0] + x, corner[1] + y, corner[2] + z]))
                .collect()
        };
        let cost = |i: usize| {
            10 + (10.0 * (level - field.cells[i]).max(0.0)) as u32 + if on_shape.cells[i] { 0 } else { 50 }
        };
        let routes = cheapest_routes(field.size, members(&parts[0]), &around, cost);
        let join = |cells: &mut Raster<bool>, mut at: usize| {
            while routes[at].0 > 0 {
                cells.cells[at] = true;
                at = routes[at].1;
            }
        };
        for nearest in
            parts[1..].iter().filter_map(|part| members(part).into_iter().min_by_key(|&i| routes[i].0))
        {
            join(&mut cells, nearest);
        }
        lost.sort_by_value(|&i| -f64::from(routes[i].0));
        for at in lost {
            if misses(&cells, at) {
                join(&mut cells, at);
            }
        }
    }
    widen(&mut cells, field, &around);
    cells
}

/// Steps in reading order from `low` to 1 along each axis; a picture has no z.
fn offsets([width, height, depth]: Index, low: isize) -> Vec<isize> {
    let slices = if depth == 1 { 0..=0 } else { low..=1 };
    let step = move |x, y, z| (z * height as isize + y) * width as isize + x;
    slices.flat_map(|z| (low..=1).flat_map(move |y| (low..=1).map(move |x| step(x, y, z)))).collect()
}

fn neighbours(at: usize, steps: &[isize]) -> impl Iterator<Item = usize> {
    steps.iter().map(move |&step| at.wrapping_add_signed(step))
}

/// For each cell, the cost of reaching it from `starts` and the cell before it (Dijkstra).
fn cheapest_routes(
    size: Index,
    starts: Vec<usize>,
    around: &[isize],
    cost: impl Fn(usize) -> u32,
) -> Vec<(u32, usize)> {
    // The edge counts as visited, so that no route wraps round it.
    let on_edge = |index: Index| {
        (0..3).any(|axis| size[axis] > 1 && (index[axis] == 0 || index[axis] + 1 == size[axis]))
    };
    let mut routes = Raster::from_fn(size, |index| (if on_edge(index) { 0 } else { u32::MAX }, 0)).cells;
    let count = routes.len();
    starts.iter().for_each(|&i| routes[i] = (0, i));
    let mut queue: BinaryHeap<_> = starts.into_iter().map(|i| Reverse((0, i))).collect();
    while let Some(Reverse((so_far, at))) = queue.pop() {
        // A cell costs the same from every side, so the first visit is the cheapest.
        for next in neighbours(at, around).filter(|&i| i < count) {
            if routes[next].0 == u32::MAX {
                routes[next] = (so_far + cost(next), at);
                queue.push(Reverse((routes[next].0, next)));
            }
        }
    }
    routes
}

/// Completes a block of 2 × 2 (× 2) wherever the shape is too thin to be rigid.
fn widen(cells: &mut Raster<bool>, field: &Raster<f32>, around: &[isize]) {
    let block = offsets(cells.size, 0);
    let count = cells.cells.len();
    let fits = |corner: &usize| neighbours(*corner, &block).all(|i| i < count) && *corner < count;
    let mut sturdy = vec![false; count];
    for corner in (0..count).filter(|&i| cells.cells[i]).filter(fits) {
        if neighbours(corner, &block).all(|i| cells.cells[i]) {
            neighbours(corner, &block).for_each(|i| sturdy[i] = true);
        }
    }
    // A picture's lone cell beside a block is held by its long springs. In a solid it could be a hinge.
    let is_held =
        |at: usize| cells.size[2] == 1 && neighbours(at, around).any(|i| sturdy.get(i) == Some(&true));
    let is_thin = |&at: &usize| cells.cells[at] && !sturdy[at] && !is_held(at);
    for at in (0..count).filter(is_thin).collect::<Vec<_>>() {
        // The block that needs fewest new cells, and among those the one deepest in the shape.
        let worth = |corner: usize| -> f32 {
            neighbours(corner, &block)
                .map(|i| field.cells[i] + if cells.cells[i] { 100.0 } else { 0.0 })
                .sum()
        };
        let corners = block.iter().map(|&step| at.wrapping_add_signed(-step)).filter(fits);
        if let Some(corner) = corners.max_by(|&a, &b| worth(a).total_cmp(&worth(b))) {
            neighbours(corner, &block).for_each(|i| cells.cells[i] = true);
        }
    }
    // So could two blocks that touch only at a corner.
    let is_hinge = |corner: &usize| {
        let pattern = neighbours(*corner, &block).fold(0u8, |bits, i| bits << 1 | u8::from(cells.cells[i]));
        pattern.count_ones() == 2 && pattern == pattern.reverse_bits()
    };
    for corner in (0..count - block[block.len() - 1] as usize).filter(is_hinge).collect::<Vec<_>>() {
        neighbours(corner, &block).for_each(|i| cells.cells[i] = true);
    }
}
