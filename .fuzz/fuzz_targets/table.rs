//! A table of masks, from bytes to a plan.
#![no_main]

use lobula::batch::{Given, plan};
use lobula::formats::Memory;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = vec![("study/cases.csv".into(), bytes)];
    files.extend(
        ["study/a.png", "study/masks/b.png", "c.png"].map(|name| (name.into(), &b"\x89PNG\r\n\x1a\n"[..])),
    );
    let plan = plan(&Given::dropped("study", &Memory(files)));
    assert!(plan.parcels.iter().any(|parcel| !parcel.jobs.is_empty()));
});
