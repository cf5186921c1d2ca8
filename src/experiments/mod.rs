//! The papers' studies. Each is a list of independent tasks and a report on their results, so the page's
//! workers and the command's threads get the same numbers however they share the work.

mod classes;
mod harmonics;
mod invariance;
mod noise;
mod patients;
mod report;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::report::{Plot, Report, Table};
use crate::grid::Shape;
use crate::pipeline::Options;
use crate::{Error, Result};

pub const STUDIES: [&dyn Study; 5] = [
    &classes::Classes,
    &invariance::Invariance,
    &harmonics::Harmonics,
    &noise::NoiseStudy,
    &patients::Patients,
];

pub trait Study: Sync {
    fn about(&self) -> About;
    fn tasks(&self, settings: &Settings) -> usize;
    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>>;
    fn report(&self, settings: &Settings, results: &[Vec<f64>]) -> Report;
    /// The shape behind a point, and the options that it was measured with.
    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options);
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub question: &'static str,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Parameter {
    pub key: &'static str,
    pub label: &'static str,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub step: f64,
    /// Whether the tasks depend on it. If not, only the report does.
    pub recomputes: bool,
}

impl Parameter {
    const SEED: Self = Self::whole("seed", "Seed", 1, [1, 100]);
    const BLURS: Self = Self::whole("blurs", "Blurs", crate::overlap::BLURS, [1, 40]);

    const fn whole(key: &'static str, label: &'static str, value: usize, [min, max]: [usize; 2]) -> Self {
        Self {
            key,
            label,
            value: value as f64,
            min: min as f64,
            max: max as f64,
            step: 1.0,
            recomputes: true,
        }
    }

    const fn for_report(self) -> Self {
        Self { recomputes: false, ..self }
    }
}

/// A study by name, with the parameters that differ from its defaults.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Run {
    pub study: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number>"))]
    pub values: BTreeMap<String, f64>,
}

/// A value in range for each of a study's parameters.
#[derive(Debug, Clone, Serialize)]
pub struct Settings(BTreeMap<&'static str, f64>);

impl Settings {
    fn real(&self, key: &str) -> f64 {
        self.0[key]
    }

    fn whole(&self, key: &str) -> usize {
        self.0[key] as usize
    }

    fn seed(&self) -> u32 {
        self.0["seed"] as u32
    }
}

impl Run {
    pub fn prepare(&self) -> Result<(&'static dyn Study, Settings)> {
        let names = || STUDIES.map(|study| study.about().name).join(", ");
        let study = STUDIES.into_iter().find(|study| study.about().name == self.study);
        let study = study.ok_or_else(|| Error::BadOption(format!("the studies are {}", names())))?;
        let parameters = study.about().parameters;
        let mut settings: BTreeMap<_, _> = parameters.iter().map(|each| (each.key, each.value)).collect();
        for (key, &value) in &self.values {
            // Any seed will do, even for a study with no chance in it; its range is only the slider's.
            let seed = Parameter { min: 0.0, max: u32::MAX.into(), ..Parameter::SEED };
            let Some(&Parameter { key, min, max, step, .. }) =
                [seed].iter().chain(&parameters).find(|each| each.key == key)
            else {
                let keys: Vec<_> = parameters.iter().map(|each| each.key).collect();
                return Err(Error::BadOption(format!("this study's parameters are {}", keys.join(", "))));
            };
            if !(min..=max).contains(&value) || (value - min) % step != 0.0 {
                return Err(Error::BadOption(format!(
                    "{key} must be from {min} to {max}, in steps of {step}"
                )));
            }
            settings.insert(key, value);
        }
        Ok((study, Settings(settings)))
    }
}
