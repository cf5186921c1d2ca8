//! Scores one-click outlines on the held-out patients, and writes the tables of docs/one-click.md.
//!
//! `cargo run --release --example score_outline -- DATA_DIR`

mod lidc_data;

use std::time::Instant;

use lidc_data::report::{fill, interval, mean, table};
use lidc_data::{Data, Outcome, Record, dice, jittered, mask_where, reader_bits};
use lobula::geometry::diameter;
use lobula::grid::{Grid, Index, Mask, Volume, Voxels, pieces};
use lobula::outline::click::outline;
use lobula::stats::quantile;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const CLICKS: usize = 5;

struct Scores {
    record: Record,
    diameter: f64,
    /// The crop holds a slice past each end of the nodule.
    has_both_ends: bool,
    jittered: f64,
    anywhere: f64,
    recut: f64,
    threshold: f64,
    radiologist: f64,
    milliseconds: Vec<f64>,
}

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let mut random = Pcg64::seed_from_u64(3);
    let records = data.records()?.into_iter().filter(|record| record.has_ct == 1 && record.is_held_out());
    let all = records.map(|record| score(&data, record, &mut random)).collect::<Outcome<Vec<_>>>()?;
    type Group = (&'static str, fn(&Scores) -> bool);
    let groups: [Group; 9] = [
        ("All", |_| true),
        ("Under 6 mm", |s| s.diameter < 6.0),
        ("6 to 10 mm", |s| (6.0..10.0).contains(&s.diameter)),
        ("10 to 20 mm", |s| (10.0..20.0).contains(&s.diameter)),
        ("20 mm and over", |s| s.diameter >= 20.0),
        ("Ground glass (texture under 2.5)", |s| s.record.texture < 2.5),
        ("Part solid (2.5 to 4)", |s| (2.5..4.0).contains(&s.record.texture)),
        ("Irregular", |s| s.record.irregular == Some(1)),
        ("Crop has a slice past both ends", |s| s.has_both_ends),
    ];
    let rows = groups.map(|(name, belongs)| {
        let rows: Vec<_> = (0..all.len()).filter(|&i| belongs(&all[i])).collect();
        let average = |rows: &[usize], score: fn(&Scores) -> f64| mean(rows.iter().map(|&i| score(&all[i])));
        let main = interval(&rows, |i| all[i].record.patient_number(), |rows| average(rows, |s| s.jittered));
        let others = [
            |s: &Scores| s.anywhere,
            |s: &Scores| s.recut,
            |s: &Scores| s.threshold,
            |s: &Scores| s.radiologist,
        ];
        let others = others.map(|score| format!("{:.3}", average(&rows, score)));
        format!("{name} | {} | {main} | {}", rows.len(), others.join(" | "))
    });
    let header =
        "Nodules | Count | One click (95% interval) | Click anywhere | Recut crop | Threshold | Radiologist";
    let mut times: Vec<_> = all.iter().flat_map(|scores| scores.milliseconds.clone()).collect();
    let [median, most, longest] = [0.5, 0.95, 1.0].map(|share| quantile(&mut times, share));
    let poor = all.iter().filter(|scores| scores.jittered < 0.5).count();
    let summary = format!(
        "{poor} of the {} nodules score under 0.5. A click takes {median:.0} ms at the median, {most:.0} ms at the \
         95th percentile and {longest:.0} ms at most.",
        all.len()
    );
    let whole = whole_slices(&data, &mut random)?;
    fill("docs/one-click.md", &[("crops", table(header, rows)), ("summary", summary), ("slices", whole)])
}

fn score(data: &Data, record: Record, random: &mut Pcg64) -> Outcome<Scores> {
    let (scan, truth) = (data.volume("ct", &record)?, data.consensus(&record)?);
    let seed = record.seed().ok_or("no seed")?;
    let (low, extent) = truth.cells.bounds().ok_or("an empty mask")?;
    let (jittered, milliseconds) = clicks(&scan, &truth, seed, 0.5, random);

    let (mut corner, mut size) = ([0; 3], scan.grid.size);
    for axis in [0, 1] {
        if random.random() {
            corner[axis] = low[axis].saturating_sub(3);
            size[axis] -= corner[axis];
        } else {
            size[axis] = size[axis].min(low[axis] + extent[axis] + 3);
        }
    }
    let grid = Grid { size, ..scan.grid.clone() };
    let cut = Volume::new(grid.clone(), Voxels::F32(scan.crop(corner, size).cells));
    let cut_truth = Mask { grid, corner: [0; 3], cells: truth.cells.crop(corner, size) };

    let readers = data.volume("readers", &record)?;
    let bits = reader_bits(&readers);
    let against_others = |&bit: &u8| {
        let others = mask_where(&readers, |all| 2 * (all & !bit).count_ones() as usize >= bits.len() - 1);
        dice(&mask_where(&readers, |all| all & bit != 0), &others)
    };
    Ok(Scores {
        diameter: diameter(&truth.shape().largest_section()),
        has_both_ends: low[2] > 0 && low[2] + extent[2] < scan.grid.size[2],
        jittered,
        anywhere: clicks(&scan, &truth, seed, f64::INFINITY, random).0,
        recut: clicks(&cut, &cut_truth, [0, 1, 2].map(|i| seed[i] - corner[i]), 0.5, random).0,
        threshold: flood(&scan, seed).map_or(0.0, |found| dice(&found, &truth)),
        radiologist: mean(bits.iter().map(against_others)),
        milliseconds,
        record,
    })
}

/// The mean Dice of several clicks, a refusal counting as 0, and each one's time.
fn clicks(scan: &Volume, truth: &Mask, seed: Index, reach: f64, random: &mut Pcg64) -> (f64, Vec<f64>) {
    let click = |_| {
        let (seed, start) = (jittered(truth, seed, reach, random), Instant::now());
        let found = outline(scan, seed);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        (found.map_or(0.0, |found| dice(&found, truth)), milliseconds)
    };
    let (scores, times): (Vec<_>, _) = (0..CLICKS).map(click).unzip();
    (mean(scores), times)
}

/// What is joined to the seed and brighter than halfway between it and the lung.
fn flood(scan: &Volume, seed: Index) -> Option<Mask> {
    let threshold = (scan.value(seed).min(50.0) - 850.0) / 2.0;
    let bright = scan.crop([0; 3], scan.grid.size).map(|units| units > threshold);
    let (corner, cells) =
        pieces(bright.size, &bright.cells).iter().find(|piece| piece.contains(seed))?.cropped();
    Some(Mask { grid: scan.grid.clone(), corner, cells })
}

fn whole_slices(data: &Data, random: &mut Pcg64) -> Outcome<String> {
    #[derive(serde::Deserialize)]
    struct Seed {
        series: String,
        x: usize,
        y: usize,
        z: usize,
    }
    let mut rows = Vec::new();
    for Seed { series, x, y, z } in data.table("ct/lidc_dicom/seeds.csv")? {
        let scan = lidc_data::read(&data.0.join(format!("ct/lidc_dicom/{series}")))?;
        let consensus = lidc_data::read(&data.0.join(format!("ct/lidc_dicom/{series}_consensus.nii.gz")))?;
        let (truth, seed) = (mask_where(&consensus, |value| value != 0), [x, y, z]);
        let given = dice(&outline(&scan, seed)?, &truth);
        let [near, anywhere] = [0.5, f64::INFINITY].map(|reach| clicks(&scan, &truth, seed, reach, random).0);
        let threshold = flood(&scan, seed).map_or(0.0, |found| dice(&found, &truth));
        rows.push(format!(
            "{series} | {} | {given:.3} | {near:.3} | {anywhere:.3} | {threshold:.3}",
            scan.grid.size[2]
        ));
    }
    Ok(table("Series | Slices | Given seed | Jittered | Click anywhere | Threshold", rows))
}
