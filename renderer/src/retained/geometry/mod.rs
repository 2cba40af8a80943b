//! The quads of every attached drawable.
//!
//! Most drawables are written once, when they appear or change. Four kinds keep a cache of their
//! own, because something else also makes their quads change: [`labels`], [`emitters`], [`skeletons`] and
//! [`tiles`]. A looping sprite's quads stay as they are, and name its track among the
//! [`flipbooks`]. A sprite that changes its image has a short way of its own, in [`swaps`].

mod context;
mod emitters;
mod flipbooks;
mod labels;
mod local_quad;
mod quads;
mod records;
mod skeletons;
mod swaps;
mod tessellator;
mod tiles;
mod tracks;
mod triangles;
mod viewers;
mod waiting;
mod writer;

use hitofude_scene::Drawable;
use hitofude_scene::bytes_of;
use hitofude_scene::sync::{Activity, NodeFlags, NodeIndex};

pub(super) use self::context::Source;
pub(crate) use self::context::{Output, QuadSink};
use self::emitters::Emitters;
use self::flipbooks::Flipbooks;
use self::labels::Labels;
pub(crate) use self::quads::Quads;
pub(super) use self::records::NodeBlocks;
use self::skeletons::Skeletons;
use self::swaps::{Swaps, whole_sprite};
pub(super) use self::tessellator::{CutSettings, Tessellator};
use self::tiles::Tiles;
pub(super) use self::tracks::{Block, TrackTable};
use self::viewers::PreviousViewers;
pub(crate) use self::viewers::Viewers;
use self::writer::QuadWriter;
pub(super) use self::writer::{QuadChanges, TileRun};
use super::lookahead::upcoming;
use super::needs::Needs;

/// How a node's quads were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Plain,
    /// As one quad whose image can be swapped.
    Fitted,
    /// It may be in one of the five caches.
    Cached,
}

/// # Invariants
/// Only attached nodes have quads or another form than `Plain`. Each
/// quad is in the space of the nearest palette entry at or above its node.
#[derive(Debug, Default)]
pub(super) struct Geometry {
    writer: QuadWriter,
    labels: Labels,
    emitters: Emitters,
    skeletons: Skeletons,
    tiles: Tiles,
    /// Counts of the skeletons that have needed a pose of their own, and of the blocks of tiles that were built.
    pub counts: [u64; 2],
    flipbooks: Flipbooks,
    swaps: Swaps,
    /// By node. It spares plain sprites the look-ups.
    forms: Vec<Form>,
    viewers: PreviousViewers,
}

impl Geometry {
    pub fn bytes(&self) -> u64 {
        self.writer.bytes() + bytes_of!(self.forms)
    }

    pub fn new(has_dual_source: bool) -> Self {
        Self { skeletons: Skeletons::new(has_dual_source), ..Self::default() }
    }

    #[inline]
    pub fn quads(&self) -> &Quads {
        self.writer.quads()
    }

    /// What has happened to the quads in this update.
    pub fn changes(&self) -> &QuadChanges {
        self.writer.changes()
    }

    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.writer.changing_images()
    }

    pub fn needs(&self) -> Needs {
        self.writer.needs()
    }

    #[inline]
    pub fn has_flipbooks(&self) -> bool {
        self.flipbooks.any() || self.tiles.is_animated()
    }

    #[inline]
    pub fn has_fitted_quads(&self) -> bool {
        self.swaps.any_trimmed
    }

    #[inline]
    pub fn has_particles(&self) -> bool {
        self.emitters.any_written()
    }

    #[inline]
    pub fn has_skeletons(&self) -> bool {
        self.skeletons.any_written()
    }

    pub fn track_table(&mut self) -> &mut TrackTable {
        &mut self.writer.tracks
    }

    /// Call it once in every frame, whether or not there is work.
    #[inline]
    pub fn count_frame(&mut self) {
        self.labels.count_frame();
    }

    /// Whether any quads may need writing although the scene has not changed.
    #[inline]
    pub fn has_work_for(&self, viewers: &Viewers<'_>) -> bool {
        let any_waiting = self.labels.any_waiting()
            || self.emitters.any_waiting()
            || self.skeletons.any_waiting()
            || self.tiles.any();
        self.labels.may_rescale(viewers.scale) || any_waiting && self.viewers.differ_from(viewers)
    }

    pub fn fit_rows(&mut self, rows: usize) {
        self.writer.fit_rows(rows);
        self.forms.resize(rows, Form::Plain);
    }

    pub fn release(&mut self, detached: &[NodeIndex]) {
        for (at, &node) in detached.iter().enumerate() {
            self.quads().prefetch_chain(upcoming(detached, at, 2), upcoming(detached, at, 1));
            self.writer.release(node);
            if std::mem::replace(&mut self.forms[node.row()], Form::Plain) == Form::Cached {
                self.labels.remove(node);
                self.emitters.remove(node, &mut self.writer);
                self.skeletons.remove(node, &mut self.writer);
                self.tiles.remove(node, &mut self.writer);
                self.flipbooks.remove(node, &mut self.writer);
            }
        }
    }

    /// Lists the quads of `node` as changed, without writing them.
    pub fn touch(&mut self, node: NodeIndex) {
        self.writer.touch(node);
    }

    /// Writes the drawable of a node that has just been attached. The caller puts its quads in order.
    #[inline]
    pub fn write_new(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        self.write(source, node, out);
    }

    /// Writes the drawables of nodes that were attached already.
    pub fn redraw(
        &mut self,
        source: Source<'_>,
        nodes: &[NodeIndex],
        out: &mut Output<'_, impl QuadSink>,
    ) {
        for &node in nodes {
            if self.write(source, node, out) {
                self.writer.list_as_reallocated(node);
            }
        }
    }

    /// Swaps the images of some sprites, and the glyphs of some labels. Those that must be written whole are added to `redrawn`.
    pub fn swap_images(
        &mut self,
        source: Source<'_>,
        sprites: &[NodeIndex],
        redrawn: &mut Vec<NodeIndex>,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        for &node in sprites {
            out.images.user = Some(source.scene.id(node));
            let (form, id) = (&mut self.forms[node.row()], self.writer.quads().first(node));
            let is_swapped = match *form {
                Form::Fitted => whole_sprite(source.scene, node)
                    .is_some_and(|sprite| self.swaps.add(id, (sprite, source.scene), out.images)),
                Form::Cached => self.labels.mark_edited(node),
                Form::Plain => false,
            };
            if !is_swapped && source.attachments.contains(node) {
                *form = if *form == Form::Plain { Form::Fitted } else { *form };
                redrawn.push(node);
            }
        }
    }

    /// Brings up to date the drawables that the scene's clock has changed. A tile layer lists its own edits.
    pub fn advance(
        &mut self,
        source: Source<'_>,
        nodes: &[NodeIndex],
        out: &mut Output<'_, impl QuadSink>,
    ) {
        for &node in nodes {
            match source.scene.drawable(node) {
                Some(Drawable::Particles(_)) => self.emitters.mark_changed(node),
                Some(Drawable::Skeleton(_))
                    if self.forms[node.row()] == Form::Cached
                        && source.scene.flags(node).contains(NodeFlags::DRAWS) =>
                {
                    self.skeletons.mark_changed(node)
                }
                Some(Drawable::TileLayer(_)) => {}
                _ => self.redraw(source, &[node], out),
            }
        }
    }

    /// Writes the labels, emitters, skeletons and tiles. They come last, because what they need depends on where the
    /// cameras see them, and that is known only when the palette is up to date.
    #[inline]
    pub fn write_view_dependent(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        self.labels.write(source, viewers, (&mut self.writer, &mut self.swaps), out);
        out.lap(&[Activity::Text, Activity::Reveals]);
        self.swaps.send(out.quads);
        out.lap(&[Activity::Swaps, Activity::Text]);
        self.emitters.write(source, viewers, &mut self.writer, out);
        out.lap(&[Activity::Particles]);
        self.counts[0] += self.skeletons.write(source, viewers, &mut self.writer, out);
        self.counts[1] += self.tiles.write(source, viewers, &mut self.writer, out);
        let built_blocks = out.ledger().account(Activity::Tiles).amount() > 0;
        out.lap(&[if built_blocks { Activity::Tiles } else { Activity::TileEdits }]);
        self.viewers.remember(viewers);
    }

    pub fn end_update(&mut self) {
        self.writer.end_update();
    }

    /// Writes the drawable of `node`, or leaves it for [`Self::write_view_dependent`]. Returns true
    /// if the node has other quads than before.
    #[inline]
    fn write(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let flags = source.scene.flags(node);
        let (form, is_simple) = (
            &mut self.forms[node.row()],
            !flags.intersects(NodeFlags::COMPOUND | NodeFlags::FLIPBOOK),
        );
        if is_simple && *form == Form::Fitted {
            let is_fit = flags.contains(NodeFlags::DRAWS) && !source.cut_settings(node).untrimmed;
            if let Some(sprite) = whole_sprite(source.scene, node).filter(|_| is_fit)
                && let Some(texel) = self.swaps.texel((sprite, source.scene), out.images)
            {
                return self.writer.write_fitted(source, node, (sprite, texel), out);
            }
            *form = Form::Plain;
        }
        if is_simple && *form == Form::Plain {
            return self.writer.write(source, node, out);
        }
        *form = if is_simple { Form::Plain } else { Form::Cached };
        self.emitters.remove(node, &mut self.writer);
        self.skeletons.remove(node, &mut self.writer);
        self.tiles.remove(node, &mut self.writer);
        if let Some(played) = source.scene.flipbook(node) {
            self.labels.remove(node);
            return self.flipbooks.write(source, node, played, &mut self.writer, out);
        }
        self.flipbooks.remove(node, &mut self.writer);
        match source.scene.drawable(node).filter(|_| flags.contains(NodeFlags::DRAWS)) {
            Some(Drawable::Text(_)) => {
                self.labels.mark_changed(node);
                false
            }
            Some(Drawable::Particles(_)) => {
                self.labels.remove(node);
                self.emitters.mark_changed(node);
                false
            }
            Some(Drawable::Skeleton(_)) => {
                self.labels.remove(node);
                self.skeletons.mark_changed(node);
                false
            }
            Some(Drawable::TileLayer(_)) => {
                self.labels.remove(node);
                self.tiles.add(node, &mut self.writer);
                false
            }
            _ => {
                self.labels.remove(node);
                self.writer.write(source, node, out)
            }
        }
    }

    #[cfg(test)]
    pub fn debug_validate<'a>(
        &'a self,
        source: Source<'_>,
        other_blocks: impl Iterator<Item = &'a Block>,
    ) {
        let (scene, quads) = (source.scene, self.quads());
        quads.debug_validate();
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let (form, count) = (self.forms[node.row()], quads.of_node(node).count());
            assert!(source.attachments.contains(node) || (form, count) == (Form::Plain, 0));
            assert!(form != Form::Fitted || count == 1);
            for id in quads.of_node(node) {
                let entry = scene.ancestors(node).find_map(|it| source.palette.entry_of(it));
                assert_eq!(quads.bounds(id).matrix, entry.unwrap_or(super::Palette::WORLD));
            }
        }
        let cached = self
            .labels
            .nodes()
            .chain(self.emitters.nodes())
            .chain(self.tiles.nodes())
            .chain(self.skeletons.nodes());
        cached.for_each(|node| assert_eq!(self.forms[node.row()], Form::Cached));
        self.labels.debug_validate(scene, quads);
        self.flipbooks.debug_validate(source);
        self.emitters.debug_validate(quads);
        self.skeletons.debug_validate(quads);
        self.tiles.debug_validate(quads);
        let records = self
            .writer
            .records
            .iter()
            .inspect(|(node, _)| assert!(quads.first(*node).get().is_some()));
        let blocks = self
            .flipbooks
            .blocks()
            .chain(self.emitters.blocks())
            .chain(self.skeletons.blocks())
            .chain(self.tiles.blocks())
            .chain(records.map(|it| it.1));
        self.writer.tracks.debug_validate(blocks.chain(other_blocks));
    }
}
