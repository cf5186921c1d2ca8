//! The `lobula` command: a thin shell over the library.

#[cfg(not(target_arch = "wasm32"))]
mod cli;

/// Fresh pages from the system are over a third of a short run's time. This allocator takes them in bulk.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    cli::run()
}

/// Cargo builds the command along with the browser tests, where there is nothing for it to do.
#[cfg(target_arch = "wasm32")]
fn main() {}
