//! Skeletal characters.
//!
//! A [`Library`] is one file with its images, and a [`Rig`] is one of its armatures with all that are nested in
//! it. A [`Skeleton`] is a rig and a list of [`Layer`]s, which say what plays and how far. It stores no pose: whoever
//! needs one works it out into a [`Pose`].

mod bones;
mod drawable;
mod layer;
mod library;
mod mixer;
mod nested;
mod part;
mod pose;
mod primitives;
mod reach;
mod rig;

pub use drawable::Skeleton;
pub(crate) use layer::Layer;
pub(crate) use library::{Library, Picture};
pub use part::{Form, Part, PartId, Pull};
pub use pose::{Pose, SlotPose};
pub(crate) use rig::Rig;
