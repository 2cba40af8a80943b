//! What every writer of quads reads from, and what it writes to.

use hitofude_scene::sync::{GlyphCache, NodeFlags, NodeIndex, SceneView};

use super::tessellator::CutSettings;
use crate::atlas::ImageStore;
use crate::diagnostics::Diagnostics;
use crate::layout::{GpuQuad, QuadId, TableTexel, sampling};
use crate::retained::attachments::Attachments;
use crate::retained::transforms::{Palette, Transforms};

/// Where finished quads go.
pub(crate) trait QuadSink {
    /// Stores `quad` in row `id`. Within one update, a row never gets two different values.
    fn write(&mut self, id: QuadId, quad: &GpuQuad);

    /// Replaces the third texel of some rows. Each pair is a row, and a place in `texels`.
    fn swap_images(&mut self, rows: &[[u32; 2]], texels: &[TableTexel]);

    /// The bytes that it has been given since the last call.
    fn take_bytes(&mut self) -> u64 {
        0
    }

    /// Whether it has run out of room. The retained scene is then thrown away, so no more quads need
    /// to be made.
    fn has_failed(&self) -> bool {
        false
    }
}

/// What an update writes to, outside the retained scene.
pub(crate) struct Output<'a, S> {
    pub images: &'a mut ImageStore,
    pub glyphs: &'a mut GlyphCache,
    pub quads: &'a mut S,
    pub diagnostics: &'a mut Diagnostics,
}

/// What quads are made from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(super) scene: SceneView<'a>,
    pub(super) palette: &'a Palette,
    pub(super) attachments: &'a Attachments,
}

impl<'a> Source<'a> {
    #[inline]
    pub(in crate::retained) fn new(
        scene: SceneView<'a>,
        transforms: &'a Transforms,
        attachments: &'a Attachments,
    ) -> Self {
        Self { scene, palette: transforms.palette(), attachments }
    }

    /// A material may paint on clear texels, so its quads are not trimmed.
    #[inline]
    pub(super) fn cut_settings(self, node: NodeIndex) -> CutSettings {
        let material = self.attachments.material(self.scene, node);
        let is_padded = |_: &_| !self.scene.flags(node).contains(NodeFlags::COMPOUND);
        let padding = material.filter(is_padded).map_or(0.0, |it| it.padding());
        CutSettings { untrimmed: material.is_some(), padding, filter: self.scene.default_filter() }
    }

    /// The bits of [`sampling`] that all the quads of `node` have.
    #[inline]
    pub(super) fn node_bits(self, node: NodeIndex) -> u32 {
        self.attachments.inherited(node).0 | sampling::of_blend(self.scene.drawable_blend(node))
    }
}
