//! A batch that anyone can try: some of the built-in LIDC sections as masks, with a table of their ratings.

use crate::formats::{Memory, write_nifti};
use crate::grid::{Grid, Mask};
use crate::pipeline::table::csv_lines;
use crate::{Result, lidc};

const EVERY: usize = 8;

pub fn sample() -> Result<Memory> {
    let mut files = Vec::new();
    let mut lines =
        vec![["Mask", "radiologists_spiculation", "radiologists_lobulation"].map(Into::into).to_vec()];
    for lidc::Nodule { id, ratings, section, .. } in lidc::nodules().iter().step_by(EVERY) {
        let cells = section.cells.pad([2, 2, 0], false);
        let mask = Mask { grid: Grid::millimetres(cells.size, section.spacing()), corner: [0; 3], cells };
        let name = format!("LIDC-{id}.nii");
        files.push((format!("sample/{name}"), write_nifti(&mask.grid.clone(), &[mask], false)?));
        let [spiculation, lobulation] =
            [ratings.spiculation, ratings.lobulation].map(|mean| format!("{mean:.2}"));
        lines.push(vec![name.into(), spiculation.into(), lobulation.into()]);
    }
    files.push(("sample/ratings.csv".into(), csv_lines(lines).into_bytes()));
    Ok(Memory(files))
}
