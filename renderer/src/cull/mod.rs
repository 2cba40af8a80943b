//! Deciding what each camera draws, on the CPU. Nothing here knows wgpu.
//!
//! A scene's [`PageBounds`] cache where its pages are, for all cameras. Each camera is a view in the
//! scene's [`ViewSet`], and has a [`DrawList`] of the pages that it sees.

mod draw_list;
mod inspect;
mod page_bounds;
mod views;
mod visibility;

pub(crate) use draw_list::DrawList;
pub(crate) use page_bounds::PageBounds;
pub(crate) use views::{Turn, ViewKey, ViewSet, ViewState};
