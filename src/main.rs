use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Default stacks are too small for the deepest queries and trees that the limits allow.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    // If this fails, rayon makes its usual pool.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES / 8).build_global();
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(cluster_tutor::terminal::cli::main);
    worker.map_or_else(
        |_| cluster_tutor::terminal::cli::main(),
        |worker| worker.join().unwrap_or(ExitCode::from(101)),
    )
}
