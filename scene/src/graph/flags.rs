//! A node's two sets of bits: what is true of it, and what has changed.

bitflags::bitflags! {
    /// What changed about a node since a renderer last acknowledged its changes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Dirty: u16 {
        /// Its position or its parallax factor.
        const TRANSLATION = 1;
        /// Its rotation, scale or skew.
        const LINEAR = 1 << 1;
        /// Its opacity, tint, flash or saturation.
        const COLOR = 1 << 2;
        /// Its drawable, or how that blends.
        const GEOMETRY = 1 << 3;
        /// Its place among its siblings, or the order of its children.
        const ORDER = 1 << 4;
        /// Its parent, or something that its whole subtree inherits. The subtree must be rebuilt.
        const SUBTREE = 1 << 5;
        /// [`NodeFlags::SHOWN`] flipped, perhaps more than once.
        const VISIBILITY = 1 << 6;
        /// The node in this row was removed. Another node may have taken the row since.
        const REMOVED = 1 << 7;
        /// The values of its clip or mask.
        const CLIP = 1 << 8;
        /// Its material. Gaining or losing a material sets `GEOMETRY` and `COLOR` as well.
        const MATERIAL = 1 << 9;
        /// What its drawable changes in place: its particles, its pose or some of its tiles.
        const ADVANCED = 1 << 10;
        /// Its light, its occluder or the shadows of its tiles, or whether it hides a subtree that has any.
        const LIGHTING = 1 << 11;
        /// Its sprite shows another whole image, of the same size, in the same place and with the same filter.
        /// Or its text has another string, reveal or effects, and the same settings.
        const IMAGE = 1 << 12;
        /// The effects of its layer or its backdrop.
        const EFFECTS = 1 << 13;
    }
}

bitflags::bitflags! {
    /// A node's switches, and the facts about it that hot loops test.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct NodeFlags: u16 {
        /// The application has not hidden the node.
        const VISIBLE = 1;
        /// Its drawable blends additively.
        const ADDITIVE = 1 << 1;
        /// Its children are ordered by y.
        const Y_SORTS = 1 << 2;
        /// Its parent has `Y_SORTS`.
        const Y_SORTED = 1 << 3;
        /// It has a drawable that is not blank, or one in which its backdrop shows.
        const DRAWS = 1 << 4;
        /// The subtree-drawable flag. The node is visible and not faded out, and it either `DRAWS`
        /// or has a child that is `SHOWN`.
        const SHOWN = 1 << 5;
        /// Its drawable is something other than a sprite or a rectangle.
        const COMPOUND = 1 << 6;
        /// It has a clip or a mask.
        const CLIPS = 1 << 7;
        /// It has a material, or a blending that may need a draw call of its own.
        const SPLITS_DRAW = 1 << 8;
        /// Its parallax factor is not 1.
        const PARALLAX = 1 << 9;
        /// It has a light or an occluder, or its tiles cast shadows.
        const LIGHTING = 1 << 10;
        /// It passes something down to its subtree: whether that is lit, a camera mask, a material or a layer. Or it
        /// has a backdrop.
        const PASSES_DOWN = 1 << 11;
        /// It or a descendant has `LIGHTING`.
        const SUBTREE_LIGHTING = 1 << 12;
        /// It plays a [`Flipbook`](super::Flipbook), which stands in for its stored drawable.
        const FLIPBOOK = 1 << 13;
        /// An action on it has slept, and must be told of its removal.
        const WATCHED = 1 << 14;
        /// Picking skips its subtree.
        const UNPICKABLE = 1 << 15;

        /// The flags that follow from its [`Extras`](super::Extras).
        const EXTRAS = Self::CLIPS.bits() | Self::SPLITS_DRAW.bits() | Self::PARALLAX.bits()
            | Self::LIGHTING.bits() | Self::PASSES_DOWN.bits() | Self::UNPICKABLE.bits();
    }
}
