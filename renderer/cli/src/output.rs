//! The names of files to write, checked so that no input is overwritten by mistake.

use std::path::{Path, PathBuf};

use hitofude::SceneFile;

use crate::Outcome;

pub fn png(text: &str) -> Result<PathBuf, &'static str> {
    with_ending(text, &["png"]).ok_or("the picture is a PNG, so name it *.png")
}

pub fn html(text: &str) -> Result<PathBuf, &'static str> {
    with_ending(text, &["html", "htm"]).ok_or("the page is HTML, so name it *.html")
}

/// Refuses a name that promises another format, which also protects `-o scene.json`.
fn with_ending(text: &str, endings: &[&str]) -> Option<PathBuf> {
    let is_allowed =
        |it: &std::ffi::OsStr| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending));
    Path::new(text).extension().is_none_or(is_allowed).then(|| text.into())
}

/// Refuses an output that `file`, loaded from `path`, was made from.
pub fn spare_sources(output: &Path, path: &Path, file: &SceneFile) -> Outcome {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if file.sources().iter().any(|source| source.canonicalize().is_ok_and(|it| it == existing)) {
        let (output, path) = (output.display(), path.display());
        return Err(format!("{output}: {path} uses this file; name another output").into());
    }
    Ok(())
}
