//! DragonBones skeletons, as JSON of versions 4.5 to 5.5 and in the binary form.

mod armature;
mod binary;
mod context;
mod curve;
mod data;
mod json;
mod skins;
mod track;

use self::binary::Arrays;
use self::context::Tally;
pub use self::curve::Curve;
pub use self::data::{
    Action, Animation, Armature, Attachment, Blend, Bone, Cue, Deform, File, Ik, Mesh, Shown, Slot,
    Transform, Weight, shortest_turn,
};
pub use self::track::{Time, Track};
use crate::document::Content;
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::{Document, Error, Kind, limits};

const VERSIONS: [&str; 4] = ["4.0", "4.5", "5.0", "5.5"];

/// Reads every armature of a file.
///
/// # Errors
/// If the document is damaged, unsupported or not a skeleton.
pub fn read(document: &Document) -> Result<File, Error> {
    let (header, body) = match (document.kind(), &document.content) {
        (Kind::Skeleton, Content::Json(object)) => (object.valid()?, None),
        (Kind::Skeleton, Content::BinarySkeleton(object, body)) => (object.valid()?, Some(*body)),
        _ => return Err(document.is_not("a DragonBones skeleton")),
    };
    let [version, compatible] =
        ["version", "compatibleVersion"].map(|key| header.or(key, String::new()));
    let (version, compatible) = (version?, compatible?);
    let is_known = |it: &str| {
        VERSIONS.iter().any(|known| *known == it || known.strip_suffix(".0") == Some(it))
    };
    if !is_known(&version) && !is_known(&compatible) {
        let cause = format!(
            "DragonBones version {} is not supported; export it as 4.5 to 5.5",
            quote(&version)
        );
        return Err(Error::Unsupported(cause));
    } else if header.or("isGlobal", false)? {
        return Err(Error::Unsupported(
            "`isGlobal` is set; export it with coordinates relative to each parent".to_owned(),
        ));
    }
    let arrays = body.map(|body| Arrays::new(header, body)).transpose()?;
    let (mut tally, mut armatures) = (Tally::default(), Vec::new());
    limits::check(header.list("armature")?.len(), limits::SKELETON_PARTS, "armatures")?;
    for entry in header.list("armature")? {
        let read = armature::read(entry, header.or("frameRate", 0.0)?, arrays.as_ref(), &mut tally);
        armatures.push(read.at(|| format!("armature {}", quote(&context::name_of(entry))))?);
    }
    if armatures.is_empty() {
        return Err(Error::Damaged("it has no armature".to_owned()));
    }
    Ok(File { armatures, warnings: tally.warnings })
}
