use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Windows gives the main thread too small a stack for the deepest queries and trees that the limits allow.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(cluster_tutor::cli::main);
    worker.map_or_else(|_| cluster_tutor::cli::main(), |worker| worker.join().unwrap_or(ExitCode::from(101)))
}
