//! Real windows on an X server of their own.
//!
//! winit needs the main thread, and opens only once in a process. So this is a program that runs itself for each case.

#[cfg(target_os = "linux")]
mod basics;
#[cfg(target_os = "linux")]
mod extras;
#[cfg(target_os = "linux")]
mod resting;
#[cfg(target_os = "linux")]
mod script;

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("The window test needs Xvfb, so it runs only on Linux.");
}

#[cfg(target_os = "linux")]
fn main() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    const SCALE: &str = "WINIT_X11_SCALE_FACTOR";
    match std::env::args().nth(1).as_deref() {
        _ if std::env::args().any(|argument| argument == "--list") => return,
        Some("--basics") => return basics::run(std::env::var(SCALE).unwrap().parse().unwrap()),
        Some("--extras") => return extras::run(),
        Some("--resting") => return resting::run(),
        _ => {}
    }
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"])
        .stdout(Stdio::piped())
        .spawn()
        .expect("the window test needs Xvfb; scripts/test installs it");
    let mut number = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
    let cases = [
        ("--basics", "1"),
        ("--basics", "1.25"),
        ("--basics", "2"),
        ("--extras", "1"),
        ("--resting", "2"),
    ];
    let failed = Vec::from_iter(cases.into_iter().filter(|&(case, scale)| {
        let mut inside = Command::new(std::env::current_exe().unwrap());
        inside.arg(case).env(SCALE, scale).env_remove("WAYLAND_DISPLAY");
        !inside
            .env("DISPLAY", format!(":{}", number.trim()))
            .status()
            .is_ok_and(|status| status.success())
    }));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(failed.is_empty(), "these cases failed at these scale factors: {failed:?}");
    println!("test windows_draw_take_input_resize_and_recover ... ok");
}
