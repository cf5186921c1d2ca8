//! Records as a flat table, and that table as CSV that is safe to open in a spreadsheet.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::modes::FIRST_MODE;

/// One line for each record, under every column that any of them has.
pub fn csv<Record: Serialize>(records: &[Record]) -> String {
    // Two passes, so that only one flattened record is held at a time.
    let mut columns = Map::new();
    for cells in records.iter().map(flatten) {
        if cells.keys().all(|name| columns.contains_key(name)) {
            continue;
        }
        // A new column goes before the one that follows it, so a failed first row does not upset the order.
        let mut at = columns.len();
        for name in cells.keys().rev() {
            if columns.contains_key(name) {
                at = columns.keys().position(|column| column == name).unwrap_or(at);
            } else {
                columns.shift_insert(at, name.clone(), Value::Null);
            }
        }
    }
    let lines = records.iter().map(|record| {
        let mut cells = flatten(record);
        columns.keys().map(|column| cells.swap_remove(column).unwrap_or_default()).collect()
    });
    let mut text =
        csv_lines(std::iter::once(columns.keys().cloned().map(Value::String).collect()).chain(lines));
    // Without the mark, Excel takes UTF-8 for the system's code page.
    if !text.is_ascii() {
        text.insert(0, '\u{feff}');
    }
    text
}

pub fn csv_lines(lines: impl IntoIterator<Item = Vec<Value>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for line in lines {
        writer.write_record(line.iter().map(cell)).expect("memory takes any record");
    }
    String::from_utf8(writer.into_inner().expect("memory needs no flush")).expect("the cells are text")
}

fn flatten(record: &impl Serialize) -> Map<String, Value> {
    let mut cells = Map::new();
    if let Ok(Value::Object(fields)) = serde_json::to_value(record) {
        fields.into_iter().for_each(|(name, value)| add(&mut cells, name, value));
    }
    cells
}

fn add(cells: &mut Map<String, Value>, name: String, value: Value) {
    match value {
        Value::Object(fields) => {
            fields.into_iter().for_each(|(inner, value)| add(cells, format!("{name}_{inner}"), value))
        }
        Value::Array(values) if name == "eigenvalues" => {
            cells.extend((FIRST_MODE..).map(|mode| format!("eigenvalue_{mode}")).zip(values));
        }
        Value::Array(values) => {
            let words: Vec<_> = values.iter().map(text).collect();
            cells.insert(name, words.join(" ").into());
        }
        plain => drop(cells.insert(name, plain)),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe goes first.
fn cell(value: &Value) -> String {
    let text = text(value);
    let is_formula = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']);
    if !value.is_string() || text.parse::<f64>().is_ok_and(f64::is_finite) {
        return text;
    }
    // Where the list separator is a semicolon or a tab, what follows one starts a cell too.
    let parts = text.split_inclusive([';', '\t', '\r', '\n']);
    parts.map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() }).collect()
}
