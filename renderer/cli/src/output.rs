//! The names of files to write, checked so that no input is overwritten by mistake.

use std::path::{Path, PathBuf};

use hitofude::SceneFile;

use crate::messages::CommandResult;

pub fn png(text: &str) -> Result<PathBuf, &'static str> {
    with_ending(text, &["png"]).ok_or("the picture is a PNG, so name it *.png")
}

pub fn html(text: &str) -> Result<PathBuf, &'static str> {
    with_ending(text, &["html", "htm"]).ok_or("the page is HTML, so name it *.html")
}

pub fn json(text: &str) -> Result<PathBuf, &'static str> {
    with_ending(text, &["json"]).ok_or("the trace is JSON, so name it *.json")
}

/// Returns `None` if the name has another format's ending. That also stops `-o scene.json` from
/// overwriting a scene.
fn with_ending(text: &str, endings: &[&str]) -> Option<PathBuf> {
    let is_allowed =
        |it: &std::ffi::OsStr| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending));
    Path::new(text).extension().is_none_or(is_allowed).then(|| text.into())
}

/// Fails if `output` is one of the files that were read to load `file` from `path`.
pub fn check_not_a_source(output: &Path, path: &Path, file: &SceneFile) -> CommandResult {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if file.sources().iter().any(|source| source.canonicalize().is_ok_and(|it| it == existing)) {
        let (output, path) = (output.display(), path.display());
        return Err(format!("{output}: {path} uses this file; name another output").into());
    }
    Ok(())
}
