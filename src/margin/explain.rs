//! Why the margin model said what it did.

use serde::{Deserialize, Serialize};

use super::features::{FEATURES, Sections, features};
use super::fitted::Fitted;
use super::outline::Outline;
use super::protrusions::{Protrusion, ProtrusionKind, protrusions};
use super::{Margin, predict_from};
use crate::grid::Shape;
use crate::lidc::Ratings;
use crate::order::SortByValue;

/// How many LIDC nodules count as being of similar size, and how many of the most similar are listed.
const PEERS: usize = 100;
const SIMILAR: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Explanation {
    pub margin: Margin,
    /// The largest section's outer outline, in the cell coordinates of [`Shape::largest_section`].
    pub outline: Vec<[f64; 2]>,
    pub protrusions: Vec<Protrusion>,
    pub lobes: usize,
    pub spikes: usize,
    /// The log odds of being irregular for a nodule with LIDC's mean features. The contributions add to it.
    pub baseline: f64,
    pub contributions: Vec<Contribution>,
    /// From 0 to 100: how many of the 100 LIDC nodules nearest in size have a smoother margin.
    pub percentile: f64,
    /// The least and greatest size of those, in mm.
    pub peer_sizes: [f64; 2],
    /// The most similar first.
    pub similar: Vec<Similar>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contribution {
    pub name: String,
    pub meaning: String,
    pub value: f64,
    pub unit: String,
    /// Positive towards irregular.
    pub log_odds: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Similar {
    /// For [`crate::lidc::find`].
    pub id: String,
    pub ratings: Ratings,
    pub irregular: bool,
    /// In standard deviations of the features.
    pub distance: f64,
}

/// [`super::predict`], with its reasons.
pub fn explain(shape: &Shape) -> Explanation {
    let sections = Sections::new(shape);
    let measures = sections.measures();
    let features = features(&measures);
    let fitted = Fitted::built_in(&features);
    let glm = &fitted.model.irregular;

    let outline = Outline::new(sections.sections.first().unwrap_or(shape));
    let protrusions = protrusions(&outline, sections.size());
    let spikes = protrusions.iter().filter(|found| found.kind == ProtrusionKind::Spike).count();

    let contributions = FEATURES.iter().zip(&measures).enumerate().map(|(i, (words, &value))| {
        let [name, unit, meaning] = words.map(String::from);
        Contribution {
            name,
            meaning,
            value,
            unit,
            log_odds: glm.coefficients[i] * (features[i] - fitted.means[i]),
        }
    });

    let mut peers: Vec<_> = fitted.cases().collect();
    peers.sort_by_value(|peer| (peer[0] - features[0]).abs());
    peers.truncate(PEERS);
    let apart_from_size = |features: &[f64]| glm.logit(features) - glm.coefficients[0] * features[0];
    let smoother = peers.iter().filter(|peer| apart_from_size(peer) < apart_from_size(&features)).count();
    let sizes = || peers.iter().map(|peer| peer[0].exp());

    let mut nearest: Vec<_> = fitted.distances(&features).collect();
    nearest.sort_by_value(|near| near.1);
    let similar = nearest.into_iter().take(SIMILAR).map(|(nodule, distance)| Similar {
        id: nodule.id.clone(),
        ratings: nodule.ratings,
        irregular: nodule.irregular,
        distance,
    });
    Explanation {
        margin: predict_from(shape, &measures, sections.shrunk),
        outline: outline.cells.iter().map(|&cell| cell.into()).collect(),
        lobes: protrusions.len() - spikes,
        spikes,
        protrusions,
        baseline: glm.logit(&fitted.means),
        contributions: contributions.collect(),
        percentile: 100.0 * smoother as f64 / peers.len() as f64,
        peer_sizes: [sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max)],
        similar: similar.collect(),
    }
}
