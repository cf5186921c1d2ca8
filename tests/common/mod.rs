//! Access to the public test files, which live beside the project and not in it.

use std::path::PathBuf;

/// A path under the shared folder, or `None`, with a word of why, when the folder is absent. CI requires it.
pub fn shared(path: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared");
    if folder.is_dir() {
        return Some(folder.join(path));
    }
    assert!(std::env::var_os("CI").is_none(), "CI needs the public test files in {}", folder.display());
    // Written directly, because the test runner hides what a passing test prints.
    let skipped = format!("skipped: {path} needs the public test files in {}\n", folder.display());
    std::io::Write::write_all(&mut std::io::stderr(), skipped.as_bytes()).ok();
    None
}
