//! The forms that results are printed in.

use std::io::{self, Write};

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Json,
    Csv,
}

/// A reader that stops early, such as `head`, is no error.
pub fn print(text: &str) -> io::Result<()> {
    io::stdout()
        .write_all(text.as_bytes())
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results hold only text and numbers") + "\n"
}

/// Columns padded to line up. The last cell of a line may run on, so a message does not widen a column.
pub fn aligned(lines: &[Vec<String>]) -> String {
    let width = |column: usize| {
        lines
            .iter()
            .filter(|line| line.len() > column + 1)
            .map(|line| line[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..lines.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let print_line = |line: &Vec<String>| {
        let cells: Vec<_> = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        // A file's name must not be able to steer the terminal.
        cells.join("  ").trim_end().replace(char::is_control, "\u{fffd}") + "\n"
    };
    lines.iter().map(print_line).collect()
}
