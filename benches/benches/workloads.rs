//! `cargo bench` times every workload.

fn main() -> std::process::ExitCode {
    hitofude_benches::main()
}
