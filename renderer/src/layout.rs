//! The rows of the GPU's tables. A test compares them with the WGSL.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2, Vec4};

/// The number of quad ids in a page.
pub(crate) const PAGE_SIZE: usize = 64;

/// The grid that a quad's corners are relative to, in pixels. Quads in one cell share exact
/// corners, and a quad far from its matrix's origin keeps its shape.
pub(crate) const CELL_SIZE: f32 = 1024.0;

/// A texel of the texture array is packed in a word, with this many bits for x and for y.
pub(crate) const TEXEL_BITS: u32 = 13;
pub(crate) const MAX_LAYER_SIDE: u32 = 1 << TEXEL_BITS;
pub(crate) const MAX_LAYERS: u32 = 1 << (32 - 2 * TEXEL_BITS);

/// A frame's id has this many bits.
pub(crate) const FRAME_BITS: u32 = 20;
pub(crate) const MAX_FRAMES: usize = 1 << FRAME_BITS;

/// From this bit up, [`GpuQuad::frame`] says which sides of the quad were trimmed, or which edges of a
/// triangle are smooth.
pub(crate) const TRIMMED_SHIFT: u32 = 26;

/// In [`GpuQuad::frame`]: a tile that fits against its neighbours. Filtering would leave both partly clear along
/// the joint, so its partly clear pixels are made opaque sooner.
pub(crate) const FIRM_EDGES: u32 = 1 << 30;

/// Beside a triangle's smooth edges: it stands for the half of its first edge that lies outside it.
pub(crate) const FRINGE: u32 = 1 << 3;

/// The mip levels that the frame table has room for, full size included.
pub(crate) const LEVELS: usize = 15;

/// The width of a table that is stored as a texture, in texels.
pub(crate) const TABLE_WIDTH: u32 = 2048;

/// The texels of a clip in a camera's table of them.
pub(crate) const CLIP_TEXELS: usize = 8;

/// The bytes of a texel of a table.
pub(crate) const TEXEL_BYTES: usize = 16;

/// Up to this many texels to a pixel, an image counts as not shrunk.
pub(crate) const UNSHRUNK: f32 = 1.004;

/// The bytes of a vertex: a position, a uv, a colour and two words that say what to sample.
pub(crate) const VERTEX_BYTES: u64 = 28;

/// The same for `looks.wgsl`, whose vertices have five more words.
pub(crate) const LOOK_VERTEX_BYTES: u64 = 48;

/// The bits of [`GpuQuad::sampling`] and [`GpuClip::sampling`]. Only a quad has the lowest eight,
/// whose place the shaders use for something else once they have read them.
pub(crate) mod sampling {
    /// Its blending, unless that is the normal one.
    pub const ADDS: u32 = 1;
    pub const MULTIPLIES: u32 = 1 << 1;
    pub const SCREENS: u32 = 1 << 2;
    /// Saturation comes between a drawable's own colour and the tint that is baked into it. With this bit
    /// `color` counts as a tint, and without it as the drawable's own.
    pub const TINT_ONLY: u32 = 1 << 3;
    /// For the picture of a backdrop: it takes the place of what lies behind it.
    pub const REPLACES: u32 = TINT_ONLY;
    /// It has both, and the tint is in `track`.
    pub const TINT_APART: u32 = 1 << 4;
    /// It is a shape or a pattern, whose record starts at `track`. Or it is a triangle with smooth edges.
    pub const SHAPED: u32 = 1 << 5;
    /// It reaches beyond its frame for a material's sake, so its uvs are signed.
    pub const PADDED: u32 = 1 << 6;
    pub const SHARP: u32 = 1 << 7;
    pub const NEAREST: u32 = 1 << 8;
    /// For a quad: it is shifted onto whole pixels when its texels are their size.
    pub const SNAPS: u32 = 1 << 9;
    /// For a quad: it has three corners, each with a uv and a colour.
    pub const TRIANGLE: u32 = 1 << 10;
    /// For a quad: no light applies to it.
    pub const UNLIT: u32 = 1 << 11;
    /// For a quad: the bits from here up are its innermost clip.
    pub const CLIP_SHIFT: u32 = 12;
    /// For a clip: it is a plain rectangle.
    pub const UNTEXTURED: u32 = 1 << 9;
    /// For a clip: the next row is another part of the same mask.
    pub const CONTINUES: u32 = 1 << 10;

    /// The bits for `blend`.
    #[inline]
    pub fn of_blend(blend: hitofude_scene::Blend) -> u32 {
        use hitofude_scene::Blend;
        match blend {
            Blend::Add => ADDS,
            // What lies behind a quad that multiplies has been lit already.
            Blend::Multiply => MULTIPLIES | UNLIT,
            Blend::Screen => SCREENS,
            _ => 0,
        }
    }
}

macro_rules! table_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            pub fn row(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub fn get(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }
    };
}

table_index! {
    /// A row of the quad table. It is stable for as long as the quad is shown.
    QuadId
}
table_index! {
    /// A row of the matrix palette.
    MatrixIndex
}
/// A row of the frame table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameId(pub u32);

impl FrameId {
    /// One white texel.
    pub const WHITE: Self = Self(0);

    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }

    /// The id in a word such as [`GpuQuad::frame`].
    #[inline]
    pub fn in_word(word: u32) -> Self {
        Self(word % MAX_FRAMES as u32)
    }
}

table_index! {
    /// A row of the page table. In a draw list, `NONE` stands for the camera's background.
    PageId
}

impl PageId {
    pub const MARKS: u32 = 1 << 31;
    pub const MARK_COUNT_SHIFT: u32 = 25;
    pub const PICTURES: u32 = 1 << 30;
    pub const PICTURE_COUNT_SHIFT: u32 = 24;

    /// What stands in a draw list for up to a page of debug marks, whose rows start at `texel` of the track table.
    pub fn of_marks(texel: u32, count: u32) -> Self {
        Self(Self::MARKS | (count - 1) << Self::MARK_COUNT_SHIFT | texel)
    }

    /// The same for rows of the picture table.
    pub fn of_pictures(texel: u32, count: u32) -> Self {
        Self(Self::PICTURES | (count - 1) << Self::PICTURE_COUNT_SHIFT | texel)
    }

    /// Whether it names a row, and not the background, debug marks or pictures.
    pub fn is_row(self) -> bool {
        self.0 < Self::PICTURES
    }
}

/// A row of the clip table. Row 0 stands for no clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ClipIndex(pub u32);

/// A row of the parallax table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ParallaxIndex(pub u32);

impl ParallaxIndex {
    /// Row 0 stands for no parallax. It is never sent, and the shader never reads it.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

/// The bits of [`GpuQuad::sampling`] that a node passes down to its subtree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inherited(pub u32);

impl Inherited {
    /// The innermost clip that cuts it.
    pub fn clip(self) -> ClipIndex {
        ClipIndex(self.0 >> sampling::CLIP_SHIFT)
    }

    pub fn set_clip(&mut self, clip: ClipIndex) {
        self.0 = self.0 & sampling::UNLIT | clip.0 << sampling::CLIP_SHIFT;
    }

    pub fn is_lit(self) -> bool {
        self.0 & sampling::UNLIT == 0
    }

    pub fn set_lit(&mut self, lit: bool) {
        self.0 = if lit { self.0 & !sampling::UNLIT } else { self.0 | sampling::UNLIT };
    }
}

/// Quad ids in paint order, then [`QuadId::NONE`] to the end.
pub(crate) type Slots = [QuadId; PAGE_SIZE];

/// The four vertices of a quad, with what they share stored once.
///
/// A triangle has its first two uvs in `uv`, the bits of its third uv and second colour in the last
/// corner, and its third colour in `cell`. A quad that plays a track has its node's origin and two
/// axes in the first three corners. In place of `uv` it has a flipbook's phase and 0, or a particle's slot and
/// the place of its [`emitter_record`]. A skeleton's quad has that origin and those axes too. Its last corner holds the texel of its
/// record and the word of its colour in a pose, and `cell` says how its mesh is deformed.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuQuad {
    /// The corners at the top left, top right, bottom left and bottom right of `uv`, in the
    /// matrix's space and relative to `cell`.
    pub corners: [Vec2; 4],
    /// Left, top, right and bottom in the frame.
    pub uv: [u16; 4],
    /// A [`FrameId`], then the bits of its [`UvPacking`], and then the sides that were trimmed.
    pub frame: u32,
    /// The texel of the track table at which its track starts, or 0 if it plays none. With [`FITTED`] it is
    /// the width and the height of the image that `corners` are around. Two bits of [`sampling`] give it other meanings.
    pub track: u32,
    /// The origin of `corners` in units of [`CELL_SIZE`], plus 32768.
    pub cell: [u16; 2],
    /// Premultiplied.
    pub color: [u8; 4],
    pub matrix: MatrixIndex,
    /// See [`sampling`].
    pub sampling: u32,
}

/// A texel of a table that is stored as a texture.
pub(crate) type TableTexel = [u32; 4];

/// In [`GpuQuad::track`]: the GPU trims the quad to its `uv`.
pub(crate) const FITTED: u32 = 1 << 31;

/// In [`GpuQuad::track`]: the quad belongs to a skeleton, whose header lies at the texel in the lower bits.
pub(crate) const POSED: u32 = 1 << 30;

/// In the last word of a bone's pull on a vertex: it is that vertex's last.
pub(crate) const LAST_PULL: u32 = 1 << 31;

/// Where the parts of an emitter's record start, in texels of the track table. Its
/// [`Present`](hitofude_scene::sync::Present) comes first.
pub(crate) mod emitter_record {
    /// The start of its ring of cohorts, their number less one, and the numbers of keys in its two curves.
    pub const PLACES: u32 = 3;
    pub const RECIPE: u32 = 4;
    /// The keys of the size curve and then of the colour curve. Each is a share and a factor.
    pub const CURVES: u32 = 15;
}

/// Where the parts of a shape's record start, in texels of the track table.
pub(crate) mod record {
    pub const DETAILS: u32 = 2;
    pub const GRADIENT: u32 = DETAILS + 1;
}

/// What one quad shows in one frame of a flipbook or of a particle.
///
/// A *track* is one texel with the two words of its rate and its number of
/// frames, and then one of these for each frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuTrackFrame {
    /// Where the top left and the bottom right of `uv` lie, in the node's space.
    pub area: [Vec2; 2],
    /// These two are as in a quad, and `frame` may have [`NEAREST_FRAME`] too.
    pub uv: [u16; 4],
    pub frame: u32,
    /// The position in the cycle from which it shows.
    pub start: u32,
}

/// In [`GpuTrackFrame::frame`]: the quad gains [`sampling::NEAREST`].
pub(crate) const NEAREST_FRAME: u32 = 1 << 31;

/// How a frame's uvs are packed in 16 bits: in steps of 1/32 texel, or coarser ones if it is large.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UvPacking {
    steps_per_texel: Vec2,
    /// The exponents of the steps, where [`GpuQuad::frame`] has them.
    pub bits: u32,
}

impl UvPacking {
    pub const FINEST: Self = Self { steps_per_texel: Vec2::splat(32.0), bits: 0 };

    /// The finest steps that reach `texels`.
    pub fn reaching(texels: UVec2) -> Self {
        Self::with_exponents(texels.map(|side| (side / 1024).max(1).ilog2()))
    }

    /// The packing in a word such as [`GpuQuad::frame`].
    pub fn in_word(word: u32) -> Self {
        Self::with_exponents(UVec2::new(word >> FRAME_BITS, word >> (FRAME_BITS + 3)) & 7)
    }

    fn with_exponents(exponents: UVec2) -> Self {
        Self {
            steps_per_texel: Self::FINEST.steps_per_texel / (UVec2::ONE << exponents).as_vec2(),
            bits: (exponents.x | exponents.y << 3) << FRAME_BITS,
        }
    }

    /// The texels in a step.
    pub fn step(self) -> Vec2 {
        self.steps_per_texel.recip()
    }

    #[inline]
    pub fn pack(self, texels: Vec2) -> [u16; 2] {
        (texels * self.steps_per_texel + 0.5).to_array().map(|steps| steps as u16)
    }
}

/// One mip level of a frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuLevel {
    /// The first texel that may be read, packed with its layer.
    pub first: u32,
    /// The last one, packed with the number of the frame's smallest level.
    pub last: u32,
    /// Where the frame's top left lies in the layer.
    pub origin: [i16; 2],
    /// The size of the whole frame.
    pub size: [u16; 2],
}

/// A row of the frame table.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuFrame {
    pub levels: [GpuLevel; LEVELS],
    /// The left, top, right and bottom of what it draws of its region.
    pub extent: [u16; 4],
    /// Three ids of [`FRAME_BITS`] each: the next in a ring of the region's frames, and the frames of its image's
    /// normal map and emissive map. The last is split over the top bits of both words.
    pub links: [u32; 2],
}

impl GpuFrame {
    pub fn link(&mut self, next: FrameId, [normal, emissive]: [FrameId; 2]) {
        let high = emissive.0 >> (32 - FRAME_BITS);
        self.links = [next.0 | emissive.0 << FRAME_BITS, normal.0 | high << FRAME_BITS];
    }
}

/// Packs a texel of the texture array with a number below [`MAX_LAYERS`].
pub(crate) fn pack_texel(texel: UVec2, top_bits: u32) -> u32 {
    texel.x | texel.y << TEXEL_BITS | top_bits << (2 * TEXEL_BITS)
}

/// A page that a camera draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ListEntry {
    pub page: PageId,
    /// The number of quads before it in the list, which is where its vertices go.
    pub first_quad: u32,
}

/// A clipping rectangle, or one piece of a mask.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuClip {
    /// Where the top left and the bottom right of `uv` lie, in the matrix's space.
    pub start: Vec2,
    pub end: Vec2,
    /// These two are as in a quad.
    pub uv: [u16; 4],
    pub frame: u32,
    pub matrix: MatrixIndex,
    /// The next row to apply, outwards.
    pub next: ClipIndex,
    /// See [`sampling`].
    pub sampling: u32,
}

/// The tint and the parallax of a palette entry. Its translation and its 2×2 basis each have a table too, so that
/// an edit sends only the part that changed.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuTint {
    /// Premultiplied.
    pub color: [u8; 4],
    /// The innermost parallax that applies to the entry.
    pub parallax: ParallaxIndex,
}

/// What else a palette entry does to its quads. All zeros do nothing, so a scene that needs none of it has no rows.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuLook {
    /// Its own and all its ancestors', premultiplied.
    pub flash: [u8; 4],
    pub saturation_less_one: f32,
    /// The texel of the track table at which the parameters of the nearest material start.
    pub parameters: u32,
    pub padding: u32,
}

/// The affine function from a camera's centre to the centre that a subtree with a parallax is drawn
/// from.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuParallax {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub offset: Vec2,
}

impl From<Affine2> for GpuParallax {
    fn from(function: Affine2) -> Self {
        Self { x_axis: function.x_axis, y_axis: function.y_axis, offset: function.translation }
    }
}

impl From<GpuParallax> for Affine2 {
    #[inline]
    fn from(row: GpuParallax) -> Self {
        Self::from_cols(row.x_axis, row.y_axis, row.offset)
    }
}

/// A rectangle of a texture that holds a part of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuPatch {
    /// The centres of its first and its last texel.
    pub bounds: [Vec2; 2],
    /// Its texel at a pixel of the camera's target is that pixel × `scale` + `shift`.
    pub shift: Vec2,
    pub scale: f32,
    /// 1 if the picture is clear beyond it, and 0 if its edges repeat.
    pub is_clear_beyond: f32,
}

/// A row of a camera's picture table: one quad that shows a finished picture.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuPicture {
    /// Its corners on the target, unless it has a `quad`.
    pub area: [Vec2; 2],
    pub patch: GpuPatch,
    /// For a backdrop: the quad of its node in which it shows. Otherwise `NONE`.
    pub quad: QuadId,
    /// These two are as in a quad.
    pub color: [u8; 4],
    pub sampling: u32,
    pub padding: u32,
    /// For a material, whose parameters follow the row: where its uvs are 0 and 1, and its `size`.
    pub frame: [Vec2; 2],
    pub size: [Vec2; 2],
}

pub(crate) const PICTURE_TEXELS: u32 = (size_of::<GpuPicture>() / TEXEL_BYTES) as u32;

/// One step of an effect, as an instance.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuStep {
    /// The corners of what it fills, in clip space.
    pub corners: [Vec2; 2],
    /// The target's pixel at one of those texels is that texel × the third number + the first two.
    pub to_pixel: [f32; 4],
    /// What it works on, and the picture as it was before its effect.
    pub sources: [GpuPatch; 2],
    pub values: [[f32; 4]; 5],
}

/// One camera on one target.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    /// The world's axes in clip space.
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    /// The camera's centre in the world, which is subtracted before anything is scaled.
    pub center: Vec2,
    pub center_in_clip: Vec2,
    /// In pixels.
    pub target_size: Vec2,
    /// Target pixels for each world pixel if upright quads are moved onto whole pixels, or else 0.
    pub snap_scale: f32,
    /// Premultiplied.
    pub background: [u8; 4],
    /// The scene's time if a material in view reads it, else 0, so that an idle frame sends nothing.
    pub seconds: f32,
    /// Premultiplied.
    pub ambient: [u8; 4],
    /// The light buffer's uv at a pixel of the target is (pixel − `light_corner`) × `light_scale`.
    pub light_corner: Vec2,
    pub light_scale: Vec2,
    /// The width and height of a texel of the texture array, as a uv.
    pub texel_size: Vec2,
    /// The flipbooks' clock with its low word first, or 0 if no quad plays one.
    pub clock: [u32; 2],
    /// The part of `seconds` that is past a whole hour, which keeps its precision.
    pub looped_seconds: f32,
    /// The size of a pixel of the screen, in the world.
    pub screen_pixel: f32,
}

/// Rounds channels from 0..=1 to bytes.
#[inline]
pub(crate) fn pack_color(color: Vec4) -> [u8; 4] {
    if color == Vec4::ONE {
        return [255; 4];
    }
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

impl ViewUniform {
    /// Where the camera's centre lies, in the target's pixels.
    pub fn center_on_target(&self) -> Vec2 {
        (self.center_in_clip * Vec2::new(0.5, -0.5) + 0.5) * self.target_size
    }
}
