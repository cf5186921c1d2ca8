//! The `lobula` command: a thin shell over the library.

#[cfg(not(target_arch = "wasm32"))]
mod cli;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    cli::run()
}

/// Cargo builds the command along with the browser tests, where there is nothing for it to do.
#[cfg(target_arch = "wasm32")]
fn main() {}
