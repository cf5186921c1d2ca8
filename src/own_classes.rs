//! A nearest-neighbour classifier on the mode spectrum, for classes that the user defines.

use serde::Serialize;

use crate::classify::vote;
use crate::grid::Shape;
use crate::modes::{Body, Mode, Network};
use crate::order::SortByValue;
use crate::pipeline::{Options, section};
use crate::standard::Standard;
use crate::{Error, Result};

/// These counts and the features below were chosen on the MPEG-7 silhouettes.
const OUT_OF_PLANE: usize = 8;
const IN_PLANE: usize = 3;
/// One neighbour works from a single example of a class.
const NEIGHBOURS: usize = 1;
/// A feature that varies less than this among the examples varies only by the grid's noise.
const LEAST_SPREAD: f64 = 0.03;
const BEST_FEATURES: usize = 5;

/// What the features are made from, for one mode; all are logs.
#[derive(Clone, Copy, Default)]
struct Summary {
    eigenvalue: f64,
    /// N Σ |v|⁴: high when few pseudoatoms carry the motion.
    focus: f64,
    /// Σ |v| / √N: high when all of them share it.
    spread: f64,
}

impl From<&Mode> for Summary {
    fn from(mode: &Mode) -> Self {
        let squares = || mode.motion.iter().map(|step| f64::from(step.iter().map(|d| d * d).sum::<f32>()));
        let count = mode.motion.len() as f64;
        let focus = count * squares().map(|square| square * square).sum::<f64>();
        let spread = squares().map(f64::sqrt).sum::<f64>() / count.sqrt();
        Self { eigenvalue: mode.eigenvalue.ln(), focus: focus.ln(), spread: spread.ln() }
    }
}

/// Each feature's name and value.
fn describe(out_of_plane: &[Summary], in_plane: &[Summary]) -> Vec<(String, f64)> {
    let mut features = Vec::new();
    for (family, modes) in [("out-of-plane", out_of_plane), ("in-plane", in_plane)] {
        for (i, mode) in modes.iter().enumerate() {
            let name = format!("{family} mode {}", i + 1);
            let spread = modes[..=i].iter().map(|mode| mode.spread).sum::<f64>() / (i + 1) as f64;
            features.push((format!("stiffness of {name}"), mode.eigenvalue));
            features.push((format!("how local {name} is"), mode.focus));
            features.push((format!("how even the motion is, up to {name}"), spread));
            if i > 0 {
                features.push((format!("gap below {name}"), mode.eigenvalue - modes[i - 1].eigenvalue));
            }
            if i > 0 || family == "in-plane" {
                features.push((
                    format!("{name} against the softest mode"),
                    mode.eigenvalue - out_of_plane[0].eigenvalue,
                ));
            }
        }
    }
    features
}

/// Of the nodule's largest section, in its standard form.
pub fn features(nodule: &Shape) -> Result<Vec<f64>> {
    let cells =
        Standard::new(&section(nodule, &Options::default(), &mut Vec::new())?, Body::Slab).for_modes().cells;
    let summaries = |in_plane, count| -> Result<Vec<Summary>> {
        Ok(Network::PAPER.family(&cells, in_plane, count)?.modes.iter().map(Summary::from).collect())
    };
    let described = describe(&summaries(false, OUT_OF_PLANE)?, &summaries(true, IN_PLANE)?);
    Ok(described.into_iter().map(|(_, value)| value).collect())
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Feature {
    pub name: String,
    /// The F ratio: its variance between classes over that within them.
    pub separation: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Quality {
    /// How many examples are classed right when each in turn is left out.
    pub right: usize,
    pub total: usize,
    pub best_features: Vec<Feature>,
}

pub struct OwnClassifier {
    /// Each example's class and features.
    examples: Vec<(usize, Vec<f64>)>,
}

impl OwnClassifier {
    /// Takes the features of each class's examples.
    pub fn new(classes: Vec<Vec<Vec<f64>>>) -> Result<Self> {
        if classes.iter().filter(|examples| !examples.is_empty()).count() < 2 {
            return Err(Error::BadOption(
                "a classifier needs at least two classes with an example in each".into(),
            ));
        }
        let labelled = |(class, examples): (usize, Vec<Vec<f64>>)| {
            examples.into_iter().map(move |example| (class, example))
        };
        Ok(Self { examples: classes.into_iter().enumerate().flat_map(labelled).collect() })
    }

    pub fn class(&self, features: &[f64]) -> usize {
        self.class_without(features, None)
    }

    /// The example that is left out plays no part, not even in the features' scales.
    fn class_without(&self, features: &[f64], left_out: Option<usize>) -> usize {
        let kept = || {
            self.examples.iter().enumerate().filter(|(i, _)| Some(*i) != left_out).map(|(_, example)| example)
        };
        let weight = |j: usize| {
            1.0 / crate::stats::standard_deviation(&kept().map(|(_, own)| own[j]).collect::<Vec<_>>())
                .max(LEAST_SPREAD)
        };
        let weights: Vec<f64> = (0..features.len()).map(weight).collect();
        let distance = |other: &[f64]| {
            other.iter().zip(features).zip(&weights).map(|((a, b), w)| w * (a - b).abs()).sum()
        };
        vote(kept().map(|(class, other)| (distance(other), *class)), NEIGHBOURS).unwrap_or(0)
    }

    pub fn quality(&self) -> Quality {
        let is_right = |(i, (class, features)): &(usize, &(usize, Vec<f64>))| {
            self.class_without(features, Some(*i)) == *class
        };
        let names = describe(&[Summary::default(); OUT_OF_PLANE], &[Summary::default(); IN_PLANE]);
        let rated = names
            .into_iter()
            .enumerate()
            .map(|(j, (name, _))| Feature { name, separation: self.separation(j) });
        let mut best_features: Vec<_> = rated.collect();
        best_features.sort_by_value(|feature| -feature.separation);
        best_features.truncate(BEST_FEATURES);
        Quality {
            right: self.examples.iter().enumerate().filter(is_right).count(),
            total: self.examples.len(),
            best_features,
        }
    }

    fn separation(&self, feature: usize) -> f64 {
        let squares = |examples: &[(usize, Vec<f64>)]| {
            let values: Vec<f64> = examples.iter().map(|(_, features)| features[feature]).collect();
            crate::stats::standard_deviation(&values).powi(2) * (values.len() - 1) as f64
        };
        let classes: Vec<_> = self.examples.chunk_by(|a, b| a.0 == b.0).collect();
        let within: f64 = classes.iter().map(|class| squares(class)).sum();
        let noise = (within / (self.examples.len() - classes.len()).max(1) as f64).max(LEAST_SPREAD.powi(2));
        (squares(&self.examples) - within) / (classes.len() - 1) as f64 / noise
    }
}
