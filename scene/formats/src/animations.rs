//! cocos2d animation plists, formats 1 and 2. They name the frames of other atlases.

use crate::document::Content;
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Document, Error, Kind, limits};

/// One file of animations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animations {
    /// The atlases that it names, as written.
    pub sheets: Vec<String>,
    /// Each animation's name and steps, with all its loops.
    pub animations: Vec<(String, Vec<Step>)>,
    /// What was left out.
    pub warnings: Vec<String>,
}

/// One frame of an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The frame's name.
    pub frame: String,
    /// How long it shows.
    pub seconds: f32,
    /// The keys of its notification.
    pub events: Vec<String>,
}

/// Reads a file of animations.
///
/// # Errors
/// If the document is damaged or holds something else.
pub fn read(document: &Document) -> Result<Animations, Error> {
    let (Kind::Animations, Content::Plist(file)) = (document.kind(), &document.content) else {
        return Err(document.is_not("a cocos2d animation plist"));
    };
    let sheets = file.get("properties").map_or(Ok(Vec::new()), |it| it.scalars("spritesheets"))?;
    let (mut read, mut bytes) = (Animations { sheets, ..Animations::default() }, 0);
    for (name, entry) in file.entries("animations") {
        let place = || format!("animation {}", quote(name));
        read.animations.push((name.clone(), steps(entry, &mut bytes).at(place)?));
        if entry.or("restoreOriginalFrame", false).at(place)? {
            read.warnings.push(format!(
                "{}: `restoreOriginalFrame` is left out; it ends on its last frame",
                place()
            ));
        }
    }
    Ok(read)
}

/// `bytes` counts the memory of all the file's steps, which loops multiply.
fn steps(entry: &Value, bytes: &mut usize) -> Result<Vec<Step>, Error> {
    let unit = entry.or("delayPerUnit", entry.or("delay", 0.0_f32)?)?;
    let step = |own: &Value| {
        let frame =
            if let Value::Text(name) = own { name.clone() } else { own.required("spriteframe")? };
        let events = own.entries("notification").iter().map(|it| it.0.clone()).collect();
        Ok(Step { frame, seconds: unit * own.or("delayUnits", 1.0)?, events })
    };
    let once = entry.list("frames")?.iter().map(step).collect::<Result<Vec<_>, Error>>()?;
    // Some tools write -1 for an endless loop, which is up to the game here.
    let loops =
        entry.or("loops", 1_i64)?.try_into().ok().filter(|&it| it != u32::MAX).unwrap_or(1).max(1)
            as usize;
    let size: usize = once
        .iter()
        .flat_map(|it| it.events.iter().chain([&it.frame]))
        .map(|it| 64 + it.len())
        .sum();
    *bytes = bytes.saturating_add(size.saturating_mul(loops));
    limits::check(*bytes, limits::OBJECT_BYTES, "bytes of frames in animations")?;
    Ok(once.iter().cycle().take(once.len() * loops).cloned().collect())
}
