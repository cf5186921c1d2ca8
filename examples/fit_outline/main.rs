//! Fits the outlining network and writes models/outline.bin.
//!
//! `RUSTFLAGS="-C target-cpu=native" cargo run --release --example fit_outline -- DATA_DIR`
//!
//! The network learns from its own walks, so it meets its own mistakes. Patients whose number ends in 5 are
//! kept for choosing settings, and those of `Record::is_held_out` for docs/one-click.md.

mod graft;
mod learner;
#[path = "../lidc_data/mod.rs"]
mod lidc_data;
mod variation;

use std::cell::Cell;

use learner::Learner;
use lidc_data::{Data, Outcome, Record, dice, jittered};
use lobula::grid::{Index, Raster, Volume};
use lobula::outline::click::network::Network;
use lobula::outline::click::outline_with;
use lobula::outline::click::planes::Planes;
use lobula::outline::click::section::Window;
use lobula::outline::click::slices::{Point, Slices};
use lobula::outline::click::walk::Walk;
use nalgebra::{Matrix2, Rotation2};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use variation::Case;

const EPOCHS: usize = 100;
const NODULES_PER_UPDATE: usize = 3;
const RATE: f32 = 0.003;
/// About half of the crops end on the nodule's last slice, so the slices past its end count double.
const PAST_THE_END: f32 = 2.0;

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let (mut cases, mut validation) = (Vec::new(), Vec::new());
    for record in data.records()?.into_iter().filter(|record| record.has_ct == 1 && !record.is_held_out()) {
        if record.patient_number() % 10 == 5 {
            validation.push(record);
        } else {
            let scan = data.volume("ct", &record)?;
            let (units, truth) = (scan.crop([0; 3], scan.grid.size), data.consensus(&record)?.cells);
            // Faint nodules are rare, so they come round twice as often.
            let case = Case { units, truth, spacing: scan.grid.spacing() };
            cases.extend(std::iter::repeat_n(case, if record.texture < 3.0 { 2 } else { 1 }));
        }
    }
    let mut random = Pcg64::seed_from_u64(1);
    let mut learner = Learner::new(&mut random);
    for epoch in 0..EPOCHS {
        cases.shuffle(&mut random);
        for (batch, group) in cases.chunks(NODULES_PER_UPDATE).enumerate() {
            for case in group {
                let grafted = random.random_bool(0.1).then(|| case.grafted(&mut random));
                let (scan, truth) = grafted.as_ref().unwrap_or(case).varied(&mut random);
                practise(&mut learner, &scan, &truth, &mut random);
            }
            let done =
                (epoch as f32 + (batch * NODULES_PER_UPDATE) as f32 / cases.len() as f32) / EPOCHS as f32;
            learner.update(RATE * (50.0 * done).min(1.0 - done));
        }
        if (epoch + 1) % (EPOCHS / 5) == 0 {
            let stored = Network::from_bytes(&learner.network.to_bytes());
            println!("epoch {}: validation Dice {:.3}", epoch + 1, score(&stored, &data, &validation)?);
        }
    }
    lidc_data::write("models/outline.bin", learner.network.to_bytes())
}

/// One click and one walk. Now and then the click is on bare lung, where nothing should be found.
fn practise(learner: &mut Learner, scan: &Volume, truth: &Raster<bool>, random: &mut Pcg64) {
    let slices = Slices::new(scan);
    let members: Vec<Index> = truth.members().collect();
    let areas: Vec<_> = (0..truth.size[2]).map(|z| truth.slice(z).count()).collect();
    let largest = areas.iter().copied().max().unwrap_or(0) as f32;
    let weight = Cell::new(1.0);
    let mirror = if random.random() { 1.0 } else { -1.0 };
    let turn =
        Rotation2::new(random.random_range(0.0..std::f32::consts::TAU)) * Matrix2::new(mirror, 0., 0., 1.);
    let (wanted, bare) = (Cell::new(true), truth.size.map(|size| random.random_range(0..size)));
    let mark = |window: &Window, input: &Planes| {
        let (log_odds, traces) = learner.network.run(input);
        let mut slopes = vec![0.0; log_odds.len()];
        let weight =
            weight.get() * if areas[window.slice] == 0 { PAST_THE_END } else { 1.0 } / (largest + 10.0);
        // Cross-entropy on the scan's own pixels.
        let reach = Point::repeat(0.71 * window.span());
        let (corner, size) = slices.cells_between(window.centre - reach, window.centre + reach);
        for cell in
            (0..size[0] * size[1]).map(|i| [corner[0] + i % size[0], corner[1] + i / size[0], window.slice])
        {
            if let Some(pixels) = window.pixels_at(slices.point(cell)) {
                let odds: f32 = pixels.iter().map(|&(i, share)| log_odds[i] * share).sum();
                let error = 1.0 / (1.0 + (-odds.max(-20.0)).exp()) - f32::from(truth[cell] && wanted.get());
                pixels.iter().for_each(|&(i, share)| slopes[i] += weight * share * error);
            }
        }
        learner.learn(&traces, &slopes);
        log_odds
    };
    let mut walk = Walk { slices: &slices, turn, mark };
    let clear = |at: &Index| (slices.point(*at) - slices.point(bare)).norm() > 3.0;
    if random.random_bool(0.15) && scan.value(bare) < -780.0 && members.iter().all(clear) {
        wanted.set(false);
        weight.set(0.5);
        walk.clicked(slices.point(bare), bare[2], None);
        wanted.set(true);
    }
    // A first click falls anywhere, at times just outside; later walks start in the middle and know the width.
    let Some(&cell) = members.choose(random) else { return };
    let mut click = slices.point(cell) + Point::from_fn(|_, _| random.random_range(-0.6..0.6));
    let mut width = None;
    if random.random_bool(0.6)
        && let Some((corner, size)) = truth.slice(cell[2]).bounds()
    {
        width = Some(slices.point(size).max() * random.random_range(0.8..1.25));
        let middle = [corner[0] + size[0] / 2, corner[1] + size[1] / 2, cell[2]];
        if truth[middle] {
            click = click.lerp(&slices.point(middle), 0.75);
        }
    }
    weight.set(1.5);
    let start = walk.clicked(click, cell[2], width);
    weight.set(1.0);
    walk.through(start);
}

fn score(network: &Network, data: &Data, records: &[Record]) -> Outcome<f64> {
    let (mut random, mut total) = (Pcg64::seed_from_u64(2), 0.0);
    for record in records {
        let (scan, truth) = (data.volume("ct", record)?, data.consensus(record)?);
        let seed = jittered(&truth, record.seed().ok_or("no seed")?, 0.5, &mut random);
        total += outline_with(network, &scan, seed).map_or(0.0, |found| dice(&found, &truth));
    }
    Ok(total / records.len() as f64)
}
