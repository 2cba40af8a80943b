//! The features that a view is drawn with. Each one that is off makes the shaders cheaper.

use crate::layout::{LOOK_VERTEX_BYTES, VERTEX_BYTES};

bitflags::bitflags! {
    /// With none, a view is drawn by `sprites.wgsl`, with [`LOOKS`](Self::LOOKS) by `looks.wgsl`, and otherwise
    /// with [`GENERAL`](Self::GENERAL) by `general.wgsl`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Features: u32 {
        /// Triangles and nearest filtering. All that concern the draw imply it.
        const GENERAL = 1;
        /// Images that are drawn smaller than their size.
        const MIPS = 1 << 1;
        const CLIPS = 1 << 2;
        const LIGHTS = 1 << 3;
        /// Images that are shrunk more along one axis than the other. It implies `MIPS`.
        const SQUEEZES = 1 << 4;
        /// Parallax, glyphs that snap to pixels, and tints that are kept apart. It only concerns the making of vertices.
        const SHIFTS = 1 << 5;
        /// Looping sprites and fitted quads. This and the next only concern the making of vertices too.
        const FLIPBOOKS = 1 << 6;
        const PARTICLES = 1 << 7;
        /// Flashes, saturation, sharp filtering, materials, and blends that share the draw.
        const LOOKS = 1 << 8;
        /// Shapes, patterns, smooth triangles and debug marks. It implies `LOOKS`.
        const SHAPES = 1 << 9;
        /// Paths, arcs, gradients and patterns, which take loops or sines. It implies `SHAPES`.
        const PATHS = 1 << 10;
        /// A camera that snaps. It only concerns the making of vertices. It implies `GENERAL`, which pixel art
        /// has anyway, and comes with `LOOKS`, so that there are fewer variants.
        const SNAPPING = 1 << 11;
        /// The pictures of layers, backdrops and a camera's effects. This and the next imply `LOOKS`.
        const LAYERS = 1 << 12;
        /// Normal maps and emissive maps.
        const MAPS = 1 << 13;
        /// It only concerns the making of vertices. It implies `SQUEEZES`, since any bone may squeeze its image.
        const SKELETONS = 1 << 14;
    }
}

impl Features {
    /// Adds the general shader if another feature needs it. Shifts come with that, since they add little
    /// to its cost and would double its variants.
    pub fn completed(mut self) -> Self {
        self.set(Self::SQUEEZES, self.intersects(Self::SQUEEZES | Self::SKELETONS));
        self.set(Self::MIPS, self.intersects(Self::MIPS | Self::SQUEEZES));
        self.set(Self::SHAPES, self.intersects(Self::SHAPES | Self::PATHS));
        self.set(
            Self::LOOKS,
            self.intersects(Self::LOOKS | Self::SHAPES | Self::LAYERS | Self::MAPS),
        );
        self.set(Self::SNAPPING, self.intersects(Self::SNAPPING | Self::LOOKS));
        if self.of_draw().is_empty() && !self.contains(Self::SNAPPING) {
            self
        } else {
            self | Self::GENERAL | Self::SHIFTS
        }
    }

    /// Those that do not only concern the making of vertices.
    pub fn of_draw(self) -> Self {
        self - Self::SHIFTS - Self::FLIPBOOKS - Self::PARTICLES - Self::SNAPPING - Self::SKELETONS
    }

    /// Which of three programs draws it: 0 for plain sprites, 1 for the general one and 2 for looks.
    pub(super) fn tier(self) -> usize {
        usize::from(self.contains(Self::GENERAL)) + usize::from(self.contains(Self::LOOKS))
    }

    /// The program and the variant that draw its quads with no material.
    pub fn shader_name(self) -> String {
        use hitofude_shaders::{GENERAL, LOOKS, SPRITES};
        [SPRITES, GENERAL, LOOKS][self.tier()].variant_name(self.draw_variant(false))
    }

    pub(super) fn vertex_bytes(self) -> u64 {
        if self.contains(Self::LOOKS) { LOOK_VERTEX_BYTES } else { VERTEX_BYTES }
    }

    /// The same with loops and particles. Its compute pass makes the same vertices at a little more cost, and so can stand in
    /// for this one's.
    pub(super) fn widened(self) -> Self {
        self | Self::FLIPBOOKS | Self::PARTICLES
    }

    /// Sets whose pipelines serve every view that has no other features than these.
    pub fn covering_subsets(self) -> impl Iterator<Item = Self> {
        let all = (0..=Self::all().bits()).map(Self::from_bits_retain);
        let covers = |it: Self| it == it.widened() || it.is_empty();
        all.filter(move |&it| self.widened().contains(it) && it == it.completed() && covers(it))
    }

    /// The variant of [`hitofude_shaders::EXPAND`].
    pub(super) fn expand_variant(self) -> u32 {
        self.variant([
            Self::GENERAL,
            Self::MIPS,
            Self::SHIFTS,
            Self::FLIPBOOKS,
            Self::PARTICLES,
            Self::LOOKS,
            Self::SNAPPING,
            Self::LAYERS,
            Self::SKELETONS,
        ])
    }

    /// The variant of a program that draws quads.
    pub(super) fn draw_variant(self, is_srgb: bool) -> u32 {
        u32::from(is_srgb)
            | self.variant([
                Self::MIPS,
                Self::CLIPS,
                Self::LIGHTS,
                Self::SQUEEZES,
                Self::SHAPES,
                Self::PATHS,
                Self::LAYERS,
                Self::MAPS,
            ]) << 1
    }

    fn variant<const N: usize>(self, switches: [Self; N]) -> u32 {
        (0..).zip(switches).map(|(id, switch)| u32::from(self.contains(switch)) << id).sum()
    }
}
