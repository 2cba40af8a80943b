//! Demotes idle palette entries: a node that has not moved for 240 frames or more is baked back into
//! its parent's space.
//!
//! A cursor passes over the palette, a part in each frame. An entry is idle if its node was not
//! edited since the cursor last passed it. An entry that must stay is marked as at rest, so that its
//! pages can cache their world bounds again.

use hitofude_scene::sync::{NodeIndex, SceneView};

use super::palette::{EntryFlags, Palette};
use super::promotion::{MAX_BAKED_QUADS, is_too_large_to_bake, needs_entry};
use super::space::SpaceCache;
use crate::layout::MatrixIndex;
use crate::retained::attachments::Attachments;

/// Frames between the end of one pass and the start of the next: 4 s at 60 frames a second.
const IDLE_FRAMES: u32 = 240;

/// The most entries that one frame looks at.
const ENTRIES_A_FRAME: usize = 1024;

/// A frame stops once the entries that it has considered bake this many quads.
const QUADS_A_FRAME: u32 = 128;

#[derive(Debug, Default)]
pub(super) struct Demotion {
    frames_since_pass: u32,
    /// The next row of the palette to look at.
    cursor: usize,
    /// Whether this pass has found an entry that came to rest.
    any_came_to_rest: bool,
    spaces: SpaceCache,
}

impl Demotion {
    /// Counts a frame, and returns whether a pass is due or under way.
    #[inline]
    pub fn count_frame(&mut self) -> bool {
        self.frames_since_pass = self.frames_since_pass.saturating_add(1);
        self.frames_since_pass > IDLE_FRAMES
    }

    /// Does one frame's part of the pass, and appends the nodes that lose their entry to `demoted`.
    /// Returns true if the pass has ended and any entry came to rest during it.
    pub fn run(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        palette: &mut Palette,
        demoted: &mut Vec<NodeIndex>,
    ) -> bool {
        let (end, mut work) = (palette.rows().min(self.cursor + ENTRIES_A_FRAME), 0);
        while self.cursor < end && work < QUADS_A_FRAME {
            let entry = MatrixIndex(self.cursor as u32);
            self.cursor += 1;
            let Some(node) = palette.node_of(entry).filter(|_| self.age(palette, entry)) else {
                continue;
            };
            // It is not pinned, since its flash or its material may go again.
            if needs_entry(scene, node) {
                continue;
            }
            let baked = palette.baked_nodes(scene, attachments, node);
            let quads = baked.take(MAX_BAKED_QUADS as usize + 1).fold(0_u32, |quads, node| {
                quads.saturating_add(scene.estimated_quads(node).max(1))
            });
            work = work.saturating_add(quads);
            self.spaces.clear();
            if is_too_large_to_bake(scene, attachments, (palette, &mut self.spaces), node, quads) {
                *palette.flags_mut(entry) |= EntryFlags::PINNED;
            } else {
                palette.release(entry);
                demoted.push(node);
            }
        }
        if self.cursor < palette.rows() {
            return false;
        }
        (self.frames_since_pass, self.cursor) = (0, 0);
        std::mem::take(&mut self.any_came_to_rest)
    }

    /// Clears the entry's record of recent motion, and returns whether it may be demoted.
    fn age(&mut self, palette: &mut Palette, entry: MatrixIndex) -> bool {
        let recent = EntryFlags::EDITED | EntryFlags::MOVED;
        let flags = palette.flags_mut(entry);
        let before = std::mem::replace(flags, *flags - recent);
        if before & (EntryFlags::DYNAMIC | recent) == EntryFlags::DYNAMIC {
            *flags -= EntryFlags::DYNAMIC;
            self.any_came_to_rest = true;
        }
        !before.intersects(EntryFlags::EDITED | EntryFlags::PINNED)
    }
}
