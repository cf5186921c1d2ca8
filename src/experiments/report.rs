//! What a study found, in a form that the page draws and the command prints.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    pub paragraph: String,
    /// Our figures beside the paper's.
    pub figures: Table,
    pub pictures: Vec<Picture>,
    pub plots: Vec<Plot>,
    pub tables: Vec<Table>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "(string | number | null)[][]"))]
    pub rows: Vec<Vec<Value>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Picture {
    pub label: String,
    pub shape: usize,
    pub outline: Vec<Vec<[f64; 2]>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Axis {
    pub label: String,
    pub log: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Series {
    pub name: String,
    pub style: Style,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Points,
    /// Points, joined.
    Line,
    /// The line alone.
    Curve,
    Bars,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The number by which the study can make this point's shape again.
    pub shape: Option<usize>,
    pub label: String,
}

impl Table {
    pub fn new(title: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        let columns = columns.iter().map(|&name| name.to_owned()).collect();
        Self { title: title.into(), columns, rows: rows.into_iter().collect() }
    }

    /// Each row is a name, our figure and the paper's.
    pub fn figures<Name: Into<Value>>(rows: impl IntoIterator<Item = (Name, String, &'static str)>) -> Self {
        let rows = rows.into_iter().map(|(name, ours, paper)| vec![name.into(), ours.into(), paper.into()]);
        Self::new("Our figures beside the paper's", &["Figure", "Lobula", "Paper"], rows)
    }

    pub fn csv(&self) -> String {
        let head = self.columns.iter().cloned().map(Value::String).collect();
        crate::pipeline::table::csv_lines(std::iter::once(head).chain(self.rows.iter().cloned()))
    }
}

impl Plot {
    pub fn new(title: &str, [x, y]: [&str; 2], series: impl IntoIterator<Item = Series>) -> Self {
        let [x, y] = [x, y].map(|label| Axis { label: label.into(), log: false });
        Self { title: title.into(), x, y, series: series.into_iter().collect() }
    }

    pub fn with_logs(mut self, logs: [bool; 2]) -> Self {
        [self.x.log, self.y.log] = logs;
        self
    }
}

impl Style {
    /// Points with no value are left out.
    pub fn series(self, name: &str, points: impl IntoIterator<Item = Point>) -> Series {
        let points = points.into_iter().filter(|point| point.x.is_finite() && point.y.is_finite()).collect();
        Series { name: name.into(), style: self, points }
    }
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, shape: None, label: String::new() }
    }

    pub fn of(self, shape: usize, label: String) -> Self {
        Self { shape: Some(shape), label, ..self }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
