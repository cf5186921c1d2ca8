//! A paragraph for a paper's methods, from the settings.

use crate::modes::FIRST_MODE;
use crate::pipeline::{Options, VERSION};
use crate::standard::{MODES_AREA, MODES_VOLUME, OVERLAP_AREA, OVERLAP_VOLUME};

pub fn methods(options: &Options) -> String {
    let sentences = [
        format!("Nodule shape was measured with Lobula {VERSION}."),
        nodules(options),
        grids(options),
        modes(options),
        overlap(options),
        if options.three_d {
            "Volume, surface area and sphericity were taken from a marching-cubes mesh of the mask as given, as \
             the Image Biomarker Standardisation Initiative defines them."
                .into()
        } else {
            String::new()
        },
        "For masks with a spacing in millimetres, the probability of an irregular margin (a mean spiculation or \
         lobulation rating of 3 or more) and both expected ratings were predicted by Lobula's logistic models, \
         which were fitted to radiologists' ratings of LIDC-IDRI nodules (Armato et al., Med Phys 2011)."
            .into(),
    ];
    sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
}

fn nodules(options: &Options) -> String {
    let unit = if options.whole_labels { "label" } else { "connected piece of each label" };
    let mut text = format!(
        "Each {unit} in a mask was taken as one nodule; apart from the largest, those of under 9 voxels were left out."
    );
    if let Some(threshold) = options.threshold {
        text += &format!(" Grey pictures were cut at a value of {threshold}.");
    }
    if let Some([x, y]) = options.click {
        text += &format!(" In pictures, the piece at column {x}, row {y} was measured.");
    }
    let holes = if options.native || options.keep_holes { "kept" } else { "filled" };
    text + &format!(
        " Area, longest diameter and area-to-perimeter ratio were measured on the largest axial section, with holes {holes}."
    )
}

fn grids(options: &Options) -> String {
    let (subject, cells, [modes, overlap]) = if options.three_d {
        ("The whole nodule", "isotropic voxels", [MODES_VOLUME, OVERLAP_VOLUME])
    } else {
        ("That section", "isotropic pixels", [MODES_AREA, OVERLAP_AREA])
    };
    if options.native {
        return format!("{subject} was analysed on the mask's own grid, without resampling.");
    }
    format!(
        "{subject} was resampled to about {modes} {cells} for normal modes, and {overlap} for self-overlap."
    )
}

fn modes(options: &Options) -> String {
    let ([first, last], cutoff) = (options.window, options.network().cutoff);
    let (atoms, motion) = if options.three_d {
        ("a pseudoatom in each voxel", "the largest section's modes")
    } else {
        ("three layers of pseudoatoms, one for each pixel", "modes")
    };
    format!(
        "Normal modes {FIRST_MODE} to {} (Stember, J Digit Imaging 2015) were found by the Lanczos method for an elastic \
         network with {atoms}, joined by equal springs when closer than {cutoff} grid steps. The projection is the \
         mean in-plane motion of {motion} {first} to {last}, scaled by the square root of the number of pseudoatoms.",
        options.last_mode()
    )
}

fn overlap(options: &Options) -> String {
    let neighbours = if options.three_d { "six" } else { "four" };
    let before = if options.start_blurred { "after one blur" } else { "before blurring" };
    let grey = options.blur_grey && !options.three_d;
    format!(
        "Self-overlap (after Stember et al., J Digit Imaging 2013) is the overlap of the shape {before} with the shape \
         after {} of averaging with the {neighbours} nearest neighbours and cutting at one half, divided by the geometric \
         mean of their sizes.{}",
        if options.blurs == 1 { "one round".into() } else { format!("{} rounds", options.blurs) },
        if grey { " Grey pictures were blurred in grey, and thresholded last." } else { "" }
    )
}
