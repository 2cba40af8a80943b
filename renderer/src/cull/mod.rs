//! Deciding what each camera draws, on the CPU. Nothing here knows wgpu.
//!
//! A scene's [`PageBounds`] cache where its pages are, for all cameras. Each camera is a view in the
//! scene's [`ViewSet`], and has a [`DrawList`] of the pages that it sees. In a scene with layers, the
//! [`LayerContents`] say which pages each of those holds.

mod contents;
mod draw_list;
mod extent;
mod inspect;
mod listing;
mod page_bounds;
mod views;
mod visibility;

pub(crate) use contents::{Item, LayerContents, Subject};
pub(crate) use draw_list::{DrawList, Pictures, Run};
pub(crate) use inspect::{Painter, Stroke, strokes};
pub(crate) use listing::{Listing, Section, Shown};
pub(crate) use page_bounds::PageBounds;
pub(crate) use views::{Turn, ViewKey, ViewSet, ViewState};
