//! What a draw list must hold besides a scene's quads, for a camera that shows pictures.

use hitofude_scene::Rect;
use rustc_hash::FxHashMap;

use super::contents::Subject;
use crate::camera::CullRect;
use crate::retained::{BatchKeyId, LayerId};

/// A picture that is in view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    /// The texel of the picture table at which its rows start, and their number.
    pub rows: (u32, u32),
    /// On the target.
    pub area: Rect,
    pub batch_key: BatchKeyId,
}

/// A further stretch of the list, after that of the scene itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Section {
    /// What the first `items` of a layer show within `area` of the target, which is `view` in the world.
    Contents { layer: LayerId, items: usize, area: Rect, view: CullRect, has_background: bool },
    /// The one row of the picture table that starts at this texel.
    Picture(u32),
}

#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub shown: FxHashMap<Subject, Shown>,
    pub sections: Vec<Section>,
}
