fn main() -> std::process::ExitCode {
    hipify_rs::main(std::env::args_os().collect())
}
