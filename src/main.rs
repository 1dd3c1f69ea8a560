/// glibc's allocator took a tenth of a large run, much of it in page faults.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hipify_rs::main(std::env::args_os().collect())
}
