//! Skeletons. A skeleton's quads stay as they are while it moves: each names its vertices among the shapes of its
//! [`troupe`], and the GPU skins those with the pose that the skeleton's header names. One that no camera can see is not posed, and
//! has no quads.

mod parts;
mod poses;
mod troupe;

use std::sync::Arc;

use hitofude_scene::sync::{Activity, NodeIndex, PartId, Pose, SkeletonData};
use hitofude_scene::{Blend, Drawable, Rect};
use rustc_hash::FxHashMap;

use self::troupe::{Arrangement, Interval, Troupe};
use super::context::{Output, QuadSink, Source};
use super::tracks::{Block, TrackTable};
use super::viewers::Viewers;
use super::waiting::Waiting;
use super::writer::{PosedQuad, QuadWriter};
use crate::bounds::NOWHERE;
use crate::layout::sampling;

/// A rig's address, and how its images are cut up and sampled.
type Key = (usize, bool, u8, Option<u8>);

/// Sharing a pose costs no more than finding out whether a camera sees it, so that is done only this often.
const SHARED_BETWEEN_TESTS: u8 = 15;

/// What the GPU has of a skeleton.
#[derive(Debug)]
struct Written {
    troupe: Key,
    header: Block,
    /// From the first time that it did not share a pose.
    own_pose: Option<Block>,
    parts: Arrangement,
    /// The box that its quads are culled by, in its node's space.
    bounds: Rect,
    /// How many more poses it may share before it is tested against the cameras again.
    untested: u8,
}

/// # Invariants
/// Between updates a skeleton has quads only if it is in `written`, and then it is not `waiting`. Each troupe has a member.
#[derive(Debug, Default)]
pub(super) struct Skeletons {
    waiting: Waiting,
    /// By node.
    written: Vec<Option<Box<Written>>>,
    troupes: FxHashMap<Key, Troupe>,
    /// Whether a troupe may have lost its last member in this update.
    any_left: bool,
    poses: [Pose; 3],
    /// Whether the device can multiply and screen within one draw.
    has_dual_source: bool,
}

impl Skeletons {
    pub fn new(has_dual_source: bool) -> Self {
        Self { has_dual_source, ..Self::default() }
    }

    #[inline]
    pub fn any_waiting(&self) -> bool {
        self.waiting.any()
    }

    #[inline]
    pub fn any_written(&self) -> bool {
        !self.troupes.is_empty()
    }

    #[inline]
    pub fn mark_changed(&mut self, node: NodeIndex) {
        self.waiting.add(node);
    }

    #[inline]
    pub fn remove(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        self.waiting.remove(node);
        self.forget(node, &mut writer.tracks);
    }

    /// Brings up to date the waiting skeletons that a camera may see, and frees what the others had. Returns how many were posed.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> u64 {
        self.follow_crowds(source, &mut writer.tracks);
        out.lap(&[Activity::Clips]);
        let (mut waiting, mut posed) = (std::mem::take(&mut self.waiting), 0);
        waiting.retain(|node| {
            let Some(Drawable::Skeleton(skeleton)) = source.scene.drawable(node) else {
                return false;
            };
            let data = SkeletonData(skeleton);
            let is_culled = viewers
                .all_cull(source.palette, &writer.space_of(source, node).enclose(data.reach()));
            if !is_culled {
                let is_posed = u64::from(self.write_one(source, (node, data), writer, out));
                out.ledger().note(Activity::Skeletons, node, is_posed);
                posed += is_posed;
            } else if writer.quads().first(node).get().is_some() || self.written_of(node).is_some()
            {
                writer.release(node);
                self.forget(node, &mut writer.tracks);
            }
            is_culled
        });
        self.waiting = waiting;
        if std::mem::take(&mut self.any_left) {
            self.troupes
                .extract_if(|_, it| it.members == 0)
                .for_each(|(_, it)| it.free(&mut writer.tracks));
        }
        out.lap(&[if posed > 0 { Activity::Skeletons } else { Activity::Clips }]);
        posed
    }

    fn written_of(&self, node: NodeIndex) -> Option<&Written> {
        self.written.get(node.row())?.as_deref()
    }

    /// Moves on to their shared poses those waiting skeletons of which nothing but the header has to change.
    fn follow_crowds(&mut self, source: Source<'_>, table: &mut TrackTable) {
        // Neighbours mostly have the same troupe and course.
        let (mut latest, mut intervals) = (None, &[][..]);
        self.waiting.retain(|node| {
            if let Some(Some(written)) = self.written.get_mut(node.row())
                && written.untested > 0
                && let Some(Drawable::Skeleton(skeleton)) = source.scene.drawable(node)
                && let Some((course, at, share)) = SkeletonData(skeleton).course()
            {
                if latest != Some((written.troupe, course)) {
                    (latest, intervals) = (
                        Some((written.troupe, course)),
                        self.troupes[&written.troupe].intervals_of(course),
                    );
                }
                if let Some(Interval::Even([start, end], Some(bounds), parts)) =
                    intervals.get(at as usize)
                    && Arc::ptr_eq(parts, &written.parts)
                    && (bounds.min.cmpge(written.bounds.min) & bounds.max.cmple(written.bounds.max))
                        .all()
                {
                    written.untested -= 1;
                    table.set(written.header.first, [*start, *end, share.to_bits(), 0]);
                    return false;
                }
            }
            true
        });
    }

    /// Returns whether it needed a pose of its own.
    fn write_one(
        &mut self,
        source: Source<'_>,
        (node, data): (NodeIndex, SkeletonData<'_>),
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let mut is_new = false;
        self.written.resize_with(self.written.len().max(node.row() + 1), || None);
        let written = self.written[node.row()].get_or_insert_with(|| {
            is_new = true;
            let settings = source.cut_settings(node);
            let troupe = (
                data.rig_address(),
                settings.untrimmed,
                settings.filter as u8,
                data.explicit_filter().map(|it| it as u8),
            );
            Box::new(Written {
                troupe,
                header: writer.tracks.take(1),
                own_pose: None,
                parts: Arc::default(),
                bounds: NOWHERE,
                untested: 0,
            })
        });
        let troupe = self.troupes.entry(written.troupe).or_insert_with(|| Troupe::new(data));
        troupe.members += u32::from(is_new);

        let (layout, table, mut is_posed) = (troupe.layout, &mut writer.tracks, false);
        let (header, bounds, new_parts) = match troupe.interval(data, &mut self.poses, table) {
            Some((Interval::Even([start, end], bounds, parts), share)) => (
                [*start, *end, share.to_bits(), 0],
                *bounds,
                (!Arc::ptr_eq(parts, &written.parts)).then(|| Arc::clone(parts)),
            ),
            _ => {
                let (pose, first) = (
                    &mut self.poses[0],
                    written.own_pose.get_or_insert_with(|| table.take(layout.texels)).first,
                );
                data.strike(pose);
                layout.write(pose, table.edit(first, layout.texels));
                is_posed = true;
                (
                    [first, first, 0, 0],
                    data.box_in(pose),
                    (*written.parts != *pose.parts).then(|| pose.parts[..].into()),
                )
            }
        };
        table.set(written.header.first, header);
        if is_new || new_parts.is_some() {
            let before = std::mem::replace(&mut written.parts, new_parts.unwrap_or_default());
            if is_new || before != written.parts {
                troupe.borrow(source, (node, data), &written.parts, writer, out);
                written.write_quads(
                    source,
                    node,
                    (troupe, &before),
                    self.has_dual_source,
                    writer,
                    out,
                );
                troupe.give_back(&before, &mut writer.tracks);
            }
        }
        if let Some(needed) = bounds {
            writer.fit_bounds(source, node, &mut written.bounds, needed);
        }
        written.untested = if is_posed { 0 } else { SHARED_BETWEEN_TESTS };
        is_posed
    }

    fn forget(&mut self, node: NodeIndex, table: &mut TrackTable) {
        let Some(Written { troupe, header, own_pose, parts, .. }) =
            self.written.get_mut(node.row()).and_then(Option::take).map(|it| *it)
        else {
            return;
        };
        own_pose.into_iter().chain([header]).for_each(|block| table.give_back(block));
        if let Some(troupe) = self.troupes.get_mut(&troupe) {
            troupe.give_back(&parts, table);
            troupe.members -= 1;
            self.any_left |= troupe.members == 0;
        }
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let own =
            self.written.iter().flatten().flat_map(|it| it.own_pose.iter().chain([&it.header]));
        own.chain(self.troupes.values().flat_map(Troupe::blocks))
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        let written = (0..self.written.len() as u32)
            .map(NodeIndex)
            .filter(|&it| self.written_of(it).is_some());
        self.waiting.nodes().iter().copied().chain(written)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, quads: &super::Quads) {
        for node in self.nodes() {
            let shapes = self
                .written_of(node)
                .into_iter()
                .flat_map(|it| it.parts.iter().map(|id| &self.troupes[&it.troupe].shapes[id]));
            assert_eq!(quads.of_node(node).count(), shapes.map(|it| it.quads.len()).sum::<usize>());
            assert!(self.written_of(node).is_some() != self.waiting.nodes().contains(&node));
        }
        for (key, troupe) in &self.troupes {
            assert!(
                troupe.members > 0
                    && self.written.iter().flatten().filter(|it| it.troupe == *key).count()
                        == troupe.members as usize
            );
        }
    }
}

impl Written {
    /// Writes the quads of its parts. Those that lie where they did among the parts `before` are left alone if they can be.
    #[cold]
    fn write_quads(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        (troupe, before): (&Troupe, &[PartId]),
        has_dual_source: bool,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        let placed = |parts: &[PartId]| {
            let shapes = parts.iter().filter_map(|id| Some((*id, troupe.shapes.get(id)?)));
            Vec::from_iter(shapes.scan(0, |next, (id, shape)| {
                Some((std::mem::replace(next, *next + shape.quads.len()), id, shape))
            }))
        };
        let (before, mut quads) = (placed(before), Vec::new());
        for (first, id, shape) in placed(&self.parts) {
            let is_kept =
                before.binary_search_by_key(&first, |it| it.0).is_ok_and(|at| before[at].1 == id);
            let blend = match shape.blend {
                _ if source.scene.drawable_blend(node) != Blend::Normal => 0,
                Blend::Multiply | Blend::Screen if !has_dual_source => {
                    out.diagnostics.advise(
                        node,
                        "its slots cannot multiply or screen on this device, and blend normally",
                    );
                    0
                }
                own => sampling::of_blend(own),
            };
            let posed = |(record, local)| PosedQuad {
                local,
                blend,
                words: [record, shape.words[0], shape.words[1]],
                is_kept,
            };
            quads.extend((shape.block.first..).zip(&shape.quads).map(posed));
        }
        writer.write_posed(source, node, self.header.first, &quads, out);
        self.bounds = NOWHERE;
    }
}
