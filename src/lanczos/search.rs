//! Runs Lanczos on each problem until the lowest eigenvalues of them all are known.

use super::chebyshev::Chebyshev;
use super::filter::Filter;
use super::krylov::{Krylov, Ritz};
use super::lanes::Lanes;
use super::{Failure, Parameters, Problem};
use crate::order::SortByValue;

/// A block of b finds up to b copies of a repeated eigenvalue. Two is what a grid's symmetry gives.
const FIRST_BLOCK: usize = 2;
/// Ritz values this close, relatively, may be hiding another copy.
const TIE: f64 = 2e-4;
/// The first unwanted Ritz value must be this many radii clear of the wanted ones.
const CLEARANCE: f64 = 50.0;
/// Rounding mixes vectors whose values are this close, relatively. The finish can part them only if it has both.
const NEAR: f64 = 0.02;

/// One problem's share of the eigenvectors.
pub struct Found<L> {
    /// The wanted ones, and then any that lie just above them.
    pub vectors: Vec<Vec<L>>,
    pub wanted: usize,
}

enum Next {
    Done,
    /// Take about this many more steps.
    Advance(usize),
    Restart {
        ceiling: f64,
        block: usize,
    },
}

/// `products` counts the products with H.
pub fn search<L: Lanes, P: Problem>(
    problems: &[P],
    parameters: &Parameters,
    products: &mut usize,
) -> Result<Vec<Found<L>>, Failure> {
    let count = parameters.count;
    let start = |problem: &P, ceiling: f64, block: usize, may_invert: bool| {
        Krylov::<L>::new(problem, Filter::new(problem, ceiling, may_invert), block)
    };
    let mut runs: Vec<_> = problems.iter().map(|p| start(p, p.ceiling(count), FIRST_BLOCK, true)).collect();
    loop {
        let mut values: Vec<f64> = runs.iter().flat_map(|run| &run.ritz).map(|ritz| ritz.value).collect();
        values.sort_by_value(|&value| value);
        // Ritz values only fall, so one that rounding has swallowed stays swallowed.
        if runs
            .iter()
            .any(|run| run.ritz.first().is_some_and(|r| r.value < L::RESOLUTION * run.filter.polynomial.top))
        {
            return Err(Failure::Singular);
        }
        let highest = values.get(count - 1).copied().unwrap_or(f64::INFINITY);
        let plans = runs.iter().map(|run| plan(run, highest, parameters)).enumerate();
        // Every run gets a start; then the one with most to find goes first, as it settles `highest`.
        let urgency = |i: usize| (runs[i].steps() > 0, problems[i].ceiling(count).to_bits());
        match plans.filter(|(_, next)| !matches!(next, Next::Done)).min_by_key(|&(i, _)| urgency(i)) {
            Some((i, Next::Advance(steps))) => {
                let Chebyshev { ceiling, degree, .. } = runs[i].filter.polynomial;
                *products += steps * degree;
                if *products > parameters.most_products {
                    return Err(Failure::NotConverged);
                }
                if runs[i].advance(steps).is_none() {
                    runs[i] = start(&problems[i], ceiling, runs[i].block, false);
                }
            }
            Some((i, Next::Restart { ceiling, block })) => {
                runs[i] = start(&problems[i], ceiling, block, true)
            }
            _ if values.len() < count => return Err(Failure::TooFew(values.len())),
            _ => {
                let found = |run: &Krylov<L>| Found {
                    vectors: run.vectors(wanted(run, (1.0 + NEAR) * highest)),
                    wanted: wanted(run, highest),
                };
                return Ok(runs.iter().map(found).collect());
            }
        }
    }
}

fn wanted<L>(run: &Krylov<L>, highest: f64) -> usize {
    run.ritz.partition_point(|ritz| ritz.value <= highest)
}

fn plan<L: Lanes>(run: &Krylov<L>, highest: f64, parameters: &Parameters) -> Next {
    let Chebyshev { ceiling, top, degree } = run.filter.polynomial;
    let found = wanted(run, highest);
    let raise_ceiling = Next::Restart { ceiling: 4.0 * ceiling, block: run.block };
    if run.exhausted() {
        return if highest < ceiling || degree == 1 { Next::Done } else { raise_ceiling };
    }
    if run.steps() == 0 {
        return Next::Advance(parameters.count.max(8 * run.block));
    }
    // An eigenvalue is off by the square of its vector's error, times the eigenvalues that error lies on.
    let excess = |ritz: &Ritz| {
        let near = ritz.radius.powi(2) / (1.03 * highest - ritz.value).max(0.03 * ritz.value);
        let far = ritz.leak.powi(2) * top;
        (near + far) / (parameters.tolerance * ritz.value)
    };
    let doubt = match run.ritz.get(found) {
        Some(next) => excess(next).min((CLEARANCE * next.radius / (next.value - highest)).powi(2)),
        None => f64::INFINITY,
    };
    let worst = run.ritz[..found].iter().map(excess).fold(doubt, f64::max);
    if worst <= 1.0 {
        let fills_block = |copies: &[Ritz]| {
            let (low, high) = (copies[0].value, copies[run.block - 1].value);
            high - low < TIE * high && low < (1.0 - parameters.tolerance) * highest
        };
        let may_hide_more = run.ritz[..run.ritz.len().min(found + 1)].windows(run.block).any(fills_block);
        return if may_hide_more { Next::Restart { ceiling, block: run.block * 3 / 2 } } else { Next::Done };
    }
    if run.steps() >= 100 + 4 * parameters.count + 20 * run.block {
        // A basis this large means that the ceiling was guessed too low or too high.
        let needed = run.ritz.get(found).map_or(f64::INFINITY, |next| next.value);
        if needed < ceiling / 3.0 {
            return Next::Restart { ceiling: (1.5 * needed).max(ceiling / 25.0), block: run.block };
        } else if needed > ceiling / 1.1 && degree > 1 {
            return raise_ceiling;
        }
    }
    // A check costs several steps. Each eigenvalue needs about three, and near the end the error falls tenfold in two.
    let to_converge = ((2.0 * worst.log10() + 1.5).ceil() as usize).clamp(2, 18.max(run.steps() / 6));
    Next::Advance(to_converge.max((3 * found).saturating_sub(run.steps())))
}
