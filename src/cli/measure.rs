//! `lobula measure`

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use lobula::batch::{self, Given, Plan, Runner};
use lobula::formats::{self, Disk, Entry, Files, Kind};
use lobula::grid::{Grid, Unit};
use lobula::pipeline::{self, Only, Options, Row, table};
use rayon::prelude::*;

use super::output::{self, Format};
use super::{Outcome, numbers, scan};

#[derive(clap::Args)]
pub struct Arguments {
    /// Masks, pictures, folders, zips, or tables with the columns Image, Mask and Label
    #[arg(required_unless_present = "methods", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print JSON or CSV, not a readable table
    #[arg(long)]
    format: Option<Format>,
    /// Measure nothing, and print a methods paragraph for these settings
    #[arg(long)]
    methods: bool,
    /// Give only this family of measures, which is quicker
    #[arg(long, requires = "format", conflicts_with = "methods")]
    only: Option<Only>,
    /// Measure the cells as given: no resampling, and holes are kept
    #[arg(long)]
    native: bool,
    /// Join pseudoatoms closer than this [default: 6, or 3 with --3d]
    #[arg(long, value_name = "D")]
    cutoff: Option<f64>,
    /// Take the modes and self-overlap of the whole nodule, and add its morphology
    #[arg(long = "3d")]
    three_d: bool,
    /// The scan to place the masks on
    #[arg(long)]
    image: Option<PathBuf>,
    /// The modes that the projection averages over [default: 11,25]
    #[arg(long, value_name = "FIRST,LAST", value_parser = numbers::<2>)]
    window: Option<[usize; 2]>,
    /// How often to blur
    #[arg(long, default_value_t = Options::default().blurs)]
    blurs: usize,
    /// Compare with the image after one blur, not before any
    #[arg(long)]
    start_blurred: bool,
    /// For a grey picture, blur the grey crop and threshold last
    #[arg(long)]
    blur_grey: bool,
    /// Do not fill holes
    #[arg(long)]
    keep_holes: bool,
    /// Measure each label whole, not piece by piece
    #[arg(long)]
    whole_labels: bool,
    /// Where the nodule is in a picture
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    click: Option<[usize; 2]>,
    /// Where to cut a grey picture, in its own values
    #[arg(long, allow_negative_numbers = true)]
    threshold: Option<f64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let options = Options {
        window: arguments.window.unwrap_or(Options::default().window),
        native: arguments.native,
        cutoff: arguments.cutoff,
        three_d: arguments.three_d,
        blurs: arguments.blurs,
        start_blurred: arguments.start_blurred,
        blur_grey: arguments.blur_grey,
        keep_holes: arguments.keep_holes,
        whole_labels: arguments.whole_labels,
        click: arguments.click,
        threshold: arguments.threshold,
        only: arguments.only,
    };
    options.check()?;
    if arguments.methods {
        output::print(&(batch::methods(&options) + "\n"))?;
        return Ok(true);
    }
    let image =
        arguments.image.as_deref().map(|path| scan::open(path, None)).transpose()?.map(|scan| scan.grid);
    let rows = measure(&arguments.inputs, image.as_ref(), &options);
    match arguments.format {
        Some(Format::Json) => print_json(&rows),
        Some(Format::Csv) => output::print(&table::csv(&rows)),
        None => output::print(&readable(&rows, options.three_d)),
    }?;
    Ok(rows.iter().all(|row| row.error.is_none()))
}

fn plan(path: &Path) -> lobula::Result<(Disk, Plan)> {
    let (disk, is_file) = (Disk::new(path)?, !path.is_dir());
    let elsewhere = &|path: &str| Disk::new(path).ok().map(|disk| disk.names());
    let plan =
        batch::plan(&Given { name: &path.to_string_lossy(), files: &disk, chosen: &|_| is_file, elsewhere });
    Ok((disk, plan))
}

/// The rows in the order of the inputs, worked out on every core.
fn measure(inputs: &[PathBuf], image: Option<&Grid>, options: &Options) -> Vec<Row> {
    let plans: Vec<_> = inputs.par_iter().map(|path| plan(path)).collect();
    let planned = || plans.iter().flatten().map(|(_, plan)| plan);
    remark(planned().flat_map(|plan| &plan.remarks));
    let jobs = || planned().flat_map(|plan| &plan.parcels).flat_map(|parcel| &parcel.jobs);
    // A shell's `*` gives a header's voxel file too, which is no input of its own.
    let volumes = jobs().flat_map(|job| &job.mask).filter(|entry| entry.kind == Kind::Volume);
    let companions: HashSet<_> = volumes.flat_map(|entry| &entry.parts[1..]).map(Path::new).collect();
    let progress = progress(jobs().count());
    let rows_of = |(disk, plan): &(Disk, Plan)| {
        let results = plan.parcels.par_iter().with_max_len(1).flat_map_iter(|parcel| {
            let mut runner = Runner::new(disk, parcel, options);
            runner.image = image;
            parcel.jobs.iter().map(move |job| (job.place, runner.run(job, |_| ())))
        });
        batch::in_order(results.inspect(|_| progress.inc(1)).collect())
    };
    let own = plans.par_iter().zip(inputs).filter(|(_, path)| !companions.contains(path.as_path()));
    let rows = own.flat_map_iter(|(plan, path)| {
        plan.as_ref().map_or_else(|error| vec![Row::failed(&path.to_string_lossy(), error, options)], rows_of)
    });
    let rows = rows.collect();
    progress.finish_and_clear();
    rows
}

fn remark<'a>(remarks: impl Iterator<Item = &'a String>) {
    eprint!(
        "{}",
        output::aligned(&remarks.map(|remark| vec![format!("lobula: {remark}")]).collect::<Vec<_>>())
    );
}

fn progress(jobs: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos} of {len}, {eta} left").expect("a sound template");
    ProgressBar::new(jobs as u64).with_style(style)
}

/// A row at a time, since the text is larger than the rows.
fn print_json(rows: &[Row]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out, rows).map_err(io::Error::from);
    match written.and_then(|()| writeln!(out)).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// The results for all that the inputs hold, in order, worked out on every core.
pub fn each_entry<T: Send>(
    inputs: &[PathBuf],
    failed: impl Fn(&str, &lobula::Error) -> T + Sync,
    results: impl Fn(&dyn Files, &Entry) -> Vec<T> + Sync,
) -> Vec<T> {
    let one_input = |path: &Path| {
        let disk = Disk::new(path)?;
        let (entries, unknown) = pipeline::known_and_unknown(formats::survey(&disk))?;
        let names = unknown.iter().map(|entry| entry.name.as_str()).collect();
        remark(batch::remark("In no known format, so passed over", names).iter());
        Ok(entries.par_iter().flat_map_iter(|entry| results(&disk, entry)).collect())
    };
    inputs
        .par_iter()
        .flat_map_iter(|path| {
            one_input(path).unwrap_or_else(|error| vec![failed(&path.to_string_lossy(), &error)])
        })
        .collect()
}

fn readable(rows: &[Row], three_d: bool) -> String {
    let mut heads = vec!["input", "class", "area", "diameter", "self-overlap", "APR", "projection", "mode 7"];
    heads.extend(["volume", "sphericity"].iter().filter(|_| three_d));
    let mut lines = vec![heads.into_iter().map(String::from).collect()];
    let mut notes = Vec::new();
    for row in rows {
        let name =
            if row.nodule == 0 { row.input.clone() } else { format!("{} #{}", row.input, row.nodule + 1) };
        notes.extend(row.notes.iter().map(|note| vec![format!("{name}: {note}")]));
        let Some(measures) = &row.measures else {
            lines.push(vec![name, format!("error: {}", row.error.as_deref().unwrap_or_default())]);
            continue;
        };
        let (unit, square, cube) =
            if measures.unit == Unit::Mm { ("mm", "mm²", "mm³") } else { ("px", "px", "px") };
        let mut line = vec![
            name,
            measures.shape_class.name().into(),
            format!("{:.1} {square}", measures.area),
            format!("{:.1} {unit}", measures.diameter),
            format!("{:.4}", measures.self_overlap),
            format!("{:.3}", measures.apr),
            format!("{:.3}", measures.projection),
            format!("{:.3e}", measures.eigenvalues[0]),
        ];
        line.extend(
            measures.solid.iter().flat_map(|solid| {
                [format!("{:.1} {cube}", solid.volume), format!("{:.3}", solid.sphericity)]
            }),
        );
        lines.push(line);
    }
    output::aligned(&lines) + if notes.is_empty() { "" } else { "\n" } + &output::aligned(&notes)
}
