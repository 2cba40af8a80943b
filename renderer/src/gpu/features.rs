//! The features that a view is drawn with. Each one that is off makes the shaders cheaper.

bitflags::bitflags! {
    /// With none, a view is drawn by `sprites.wgsl`, and with [`GENERAL`](Self::GENERAL) by `general.wgsl`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Features: u32 {
        /// Triangles, nearest filtering and materials. The next four imply it.
        const GENERAL = 1;
        /// Images that are drawn smaller than their size.
        const MIPS = 1 << 1;
        const CLIPS = 1 << 2;
        const LIGHTS = 1 << 3;
        /// Images that are shrunk more along one axis than the other. It implies `MIPS`.
        const SQUEEZES = 1 << 4;
        /// Parallax, and glyphs that snap to pixels. It only concerns the making of vertices.
        const SHIFTS = 1 << 5;
        /// Looping sprites and fitted quads. This and the next only concern the making of vertices too.
        const FLIPBOOKS = 1 << 6;
        const PARTICLES = 1 << 7;
    }
}

impl Features {
    /// Adds the general shader if another feature needs it. Shifts come with that, since they add little
    /// to its cost and would double its variants.
    pub fn completed(mut self) -> Self {
        self.set(Self::MIPS, self.intersects(Self::MIPS | Self::SQUEEZES));
        if (self - Self::SHIFTS - Self::FLIPBOOKS - Self::PARTICLES).is_empty() {
            self
        } else {
            self | Self::GENERAL | Self::SHIFTS
        }
    }

    /// Every set of features that a view can have, if it has no others than these.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        let all = (0..=Self::all().bits()).map(Self::from_bits_retain);
        all.filter(move |&it| self.contains(it) && it == it.completed())
    }

    /// The variant of [`hitofude_shaders::EXPAND`].
    pub(super) fn expand_variant(self) -> u32 {
        self.variant([Self::GENERAL, Self::MIPS, Self::SHIFTS, Self::FLIPBOOKS, Self::PARTICLES])
    }

    /// The variant of a program that draws quads.
    pub(super) fn draw_variant(self, is_srgb: bool) -> u32 {
        u32::from(is_srgb)
            | self.variant([Self::MIPS, Self::CLIPS, Self::LIGHTS, Self::SQUEEZES]) << 1
    }

    fn variant<const N: usize>(self, switches: [Self; N]) -> u32 {
        (0..).zip(switches).map(|(id, switch)| u32::from(self.contains(switch)) << id).sum()
    }
}
