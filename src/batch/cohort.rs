//! A PyRadiomics-style table: a line for each mask, under `Image`, `Mask` and `Label`.

use std::collections::HashSet;
use std::io::Read;

use crate::formats::Source;
use crate::pipeline::is_own_column;

const MOST_BYTES: u64 = 64_000_000;
const MOST_LINES: usize = 100_000;
const MOST_CELLS: usize = 10_000_000;
/// The header is looked for among this many lines, in this many bytes.
const HEAD: (usize, u64) = (50, 1 << 20);
const KEYS: [&str; 3] = ["mask", "image", "label"];

pub(super) struct Line {
    /// Paths have forward slashes, and are empty where the cell is.
    pub mask: String,
    pub image: String,
    pub label: Result<Option<i64>, String>,
    pub columns: Vec<(String, String)>,
}

/// `None` for text that is no such table, and an error for one that cannot be used.
pub(super) fn read(Source { mut reader, len }: Source) -> Option<Result<Vec<Line>, String>> {
    let mut bytes = Vec::new();
    reader.by_ref().take(HEAD.1).read_to_end(&mut bytes).ok()?;
    let (delimiter, header) = header(&text(&bytes))?;
    if len > MOST_BYTES {
        return Some(Err(format!("the table is too large: over the limit of {MOST_BYTES} bytes")));
    }
    reader.read_to_end(&mut bytes).ok()?;
    Some(lines(&text(&bytes), delimiter, header))
}

/// Not encoding_rs, whose tables would take the site past its size. The CSV reader drops the byte-order mark.
fn text(bytes: &[u8]) -> String {
    match bytes.as_chunks().0 {
        pairs @ [[0xff, 0xfe], ..] => {
            String::from_utf16_lossy(&Vec::from_iter(pairs.iter().map(|&pair| u16::from_le_bytes(pair))))
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|record| !record.as_slice().is_empty())
}

/// A space after the delimiter keeps the CSV reader from seeing that a cell is quoted.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

fn is(cell: &str, key: &str) -> bool {
    unquoted(cell).eq_ignore_ascii_case(key)
}

/// The delimiter, and the first of the records that name the most keys, `Mask` among them.
fn header(text: &str) -> Option<(u8, usize)> {
    let candidates = b",;\t|".iter().flat_map(|&delimiter| {
        records(text, delimiter).take(HEAD.0).enumerate().filter_map(move |(number, record)| {
            let found = KEYS.map(|key| record.iter().any(|cell| is(cell, key)));
            found[0].then_some((found.map(|key| !key), number, std::cmp::Reverse(record.len()), delimiter))
        })
    });
    candidates.min().map(|(_, number, _, delimiter)| (delimiter, number))
}

fn lines(text: &str, delimiter: u8, header: usize) -> Result<Vec<Line>, String> {
    let mut records = records(text, delimiter).skip(header);
    let head = records.next().unwrap_or_default();
    let body: Vec<_> = records.filter(|record| *record != head).take(MOST_LINES + 1).collect();
    let width = body.iter().map(csv::StringRecord::len).fold(head.len(), usize::max);
    if body.len() > MOST_LINES || body.len().saturating_mul(width) > MOST_CELLS {
        return Err(format!(
            "the table is too large: over the limit of {MOST_LINES} lines or {MOST_CELLS} cells"
        ));
    }
    let last = body.last().ok_or("the table has no lines under its header")?;
    if text.matches('"').count() % 2 == 1 && last.as_slice().contains(['\n', '\r']) {
        let line = last.position().map_or(0, csv::Position::line);
        return Err(format!("a quotation mark on line {line} of the table is never closed"));
    }
    if let Some(key) = KEYS.iter().find(|key| head.iter().filter(|cell| is(cell, key)).count() > 1) {
        return Err(format!("the table has two {key} columns: rename one"));
    }
    let keys = KEYS.map(|key| head.iter().position(|cell| is(cell, key)));
    let cell = |record: &csv::StringRecord, at| unquoted(record.get(at).unwrap_or_default()).to_owned();
    let mut taken = HashSet::new();
    let others = (0..width).filter(|&at| !keys.contains(&Some(at))).filter_map(|at| {
        let name = Some(cell(&head, at)).filter(|name| !name.is_empty());
        let is_used = || body.iter().any(|record| !cell(record, at).is_empty());
        let mut name = name.or_else(|| is_used().then(|| format!("column_{}", at + 1)))?;
        if is_own_column(&name) {
            name.insert_str(0, "table_");
        }
        while !taken.insert(name.clone()) {
            name = format!("{name}_{}", at + 1);
        }
        Some((at, name))
    });
    let others: Vec<_> = others.collect();
    // Every row carries the names, so they count as often as there are lines.
    if others.iter().map(|(_, name)| name.len() as u64).sum::<u64>() * body.len() as u64 > 4 * MOST_BYTES {
        return Err("the table is too large: its columns' names are too long for so many lines".into());
    }
    let line = |record: csv::StringRecord| {
        let [mask, image, label] = keys.map(|at| at.map_or(String::new(), |at| cell(&record, at)));
        let columns = others.iter().map(|(at, name)| (name.clone(), cell(&record, *at))).collect();
        Line { mask: mask.replace('\\', "/"), image: image.replace('\\', "/"), label: whole(&label), columns }
    };
    Ok(body.into_iter().map(line).collect())
}

fn whole(label: &str) -> Result<Option<i64>, String> {
    match label.replace(',', ".").parse::<f64>() {
        _ if label.is_empty() => Ok(None),
        Ok(number) if number.fract() == 0.0 => Ok(Some(number as i64)),
        _ => Err(format!("its Label, {label}, is not a whole number: leave it empty to measure every label")),
    }
}
