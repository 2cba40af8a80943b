//! `cargo run --release -p hitofude-benches` times every workload.

fn main() -> std::process::ExitCode {
    hitofude_benches::main()
}
