//! Modes in NMWiz's .nmd format, which VMD and ProDy read.

use crate::modes::{FIRST_MODE, Modes};

pub fn nmd(modes: &Modes) -> String {
    let line = |label: &str, items: &mut dyn Iterator<Item = String>| {
        format!("{label} {}\n", items.collect::<Vec<_>>().join(" "))
    };
    let for_each_atom =
        |label: &str, word: &str| line(label, &mut modes.atoms.iter().map(|_| word.to_owned()));
    let numbers = |triples: &[[f32; 3]]| {
        triples.as_flattened().iter().map(|value| format!("{value:.6}")).collect::<Vec<_>>()
    };
    let mut text = "name lobula\n".to_owned();
    // Viewers draw alpha carbons, one to a residue.
    text += &for_each_atom("atomnames", "CA");
    text += &for_each_atom("resnames", "GLY");
    text += &line("resids", &mut (1..=modes.atoms.len()).map(|number| number.to_string()));
    text += &for_each_atom("chainids", "A");
    text += &line("coordinates", &mut numbers(&modes.atoms).into_iter());
    for (number, mode) in (FIRST_MODE..).zip(&modes.modes) {
        // The scale is the square root of the mode's variance, 1 / λ.
        text += &line(
            &format!("mode {number} {:.9}", mode.eigenvalue.powf(-0.5)),
            &mut numbers(&mode.motion).into_iter(),
        );
    }
    text
}
