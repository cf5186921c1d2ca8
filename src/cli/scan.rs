//! `lobula info` and `lobula outline`

use std::path::{Path, PathBuf};

use lobula::formats::{self, Disk, Kind};
use lobula::grid::Volume;
use lobula::{Error, pipeline};

use super::measure::each_entry;
use super::{Outcome, numbers, output};

#[derive(clap::Args)]
pub struct InfoArguments {
    input: PathBuf,
}

#[derive(clap::Args)]
pub struct OutlineArguments {
    image: PathBuf,
    /// A voxel inside the nodule, from 0, on the file's own axes
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>)]
    seed: [usize; 3],
    /// Where to write the mask, as .nii.gz or .nii
    #[arg(short, long, value_name = "MASK")]
    output: PathBuf,
    /// Which of several scans to use, from 0, in the order that the error lists them
    #[arg(long)]
    series: Option<usize>,
}

pub fn info(arguments: &InfoArguments) -> Outcome {
    let failed = |name: &str, error: &Error| Err(format!("lobula: {name}: {error}"));
    let results = each_entry(std::slice::from_ref(&arguments.input), failed, |files, entry| {
        vec![formats::info(files, entry).or_else(|error| failed(&entry.name, &error))]
    });
    output::print(&output::json(&results.iter().flatten().collect::<Vec<_>>()))?;
    let errors: Vec<_> = results.into_iter().filter_map(Result::err).map(|error| vec![error]).collect();
    eprint!("{}", output::aligned(&errors));
    Ok(errors.is_empty())
}

pub fn outline(arguments: &OutlineArguments) -> Outcome {
    let OutlineArguments { image, seed, output, series } = arguments;
    let name = output.to_string_lossy().to_lowercase();
    if !name.ends_with(".nii") && !name.ends_with(".nii.gz") {
        return Err("the mask is written as NIfTI, so its name must end in .nii.gz or .nii".into());
    }
    if output.canonicalize().is_ok_and(|target| image.canonicalize().is_ok_and(|source| source == target)) {
        return Err("the mask would overwrite the image".into());
    }
    let scan = open(image, *series)?;
    let mask = lobula::outline::click::outline(&scan, *seed)?;
    let bytes = formats::write_nifti(&scan.grid, &[mask], name.ends_with(".gz"))?;
    std::fs::write(output, bytes).map_err(|error| format!("{}: {error}", output.display()))?;
    Ok(true)
}

/// The one scan in a file or folder, or the chosen one of several.
pub fn open(path: &Path, series: Option<usize>) -> Result<Volume, String> {
    let opened = || {
        let disk = Disk::new(path)?;
        let mut scans = pipeline::entries(&disk)?;
        for passed_over in [Kind::Outlines, Kind::Unreadable] {
            if scans.iter().any(|entry| entry.kind != passed_over) {
                scans.retain(|entry| entry.kind != passed_over);
            }
        }
        let Some(entry) = series.or((scans.len() == 1).then_some(0)).and_then(|index| scans.get(index))
        else {
            let lines: Vec<_> = scans
                .iter()
                .enumerate()
                .map(|(i, scan)| vec![format!("  {i}"), scan.name.clone(), scan.description.clone()])
                .collect();
            let listed = output::aligned(&lines);
            return Err(Error::BadOption(format!(
                "give the path of one of these scans, or its number with --series:\n{}",
                listed.trim_end()
            )));
        };
        Ok(formats::open(&disk, entry, None, &mut |_, _| true)?.volume)
    };
    opened().map_err(|error| format!("{}: {error}", path.display()))
}
