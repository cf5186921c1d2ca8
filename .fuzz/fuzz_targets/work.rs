//! Links and saved files.
#![no_main]

use lobula::work::Work;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for work in
        [Work::from_file(bytes), Work::from_link(&String::from_utf8_lossy(bytes))].into_iter().flatten()
    {
        assert!(work.shape.sketch.shape().is_ok());
        assert!(Work::from_file(&work.to_file()).is_ok());
    }
});
