//! Printing results, and errors and warnings on standard error.

use std::error::Error;
use std::fmt::Display;
use std::io::Write;

use hitofude::SceneFile;

/// The result of a command, or of a step of one. The error's message is shown to the user.
pub type CommandResult<T = ()> = Result<T, Box<dyn Error>>;

/// Prints to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn print(message: impl Display) {
    _ = writeln!(std::io::stderr(), "hitofude: {message}");
}

/// Prints to standard output. A reader that has gone is no failure.
pub fn print_result(text: &str) -> CommandResult {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

pub fn print_warnings(file: &SceneFile) {
    file.warnings().iter().for_each(|warning| print(format_args!("warning: {warning}")));
}
