//! The hottest loops, for nodes that were moving already and have moved again.
//!
//! Each world transform is computed at once, from the parent's as it is at that moment. The result
//! is final if parents were edited before their children, which is the usual order. If a child was
//! edited first, or not at all, its parent is marked dirty and propagation corrects it.

use glam::{Mat2, Vec4};
use hitofude_scene::sync::{Dirty, LinearTransform, NodeHeader, NodeIndex};

use super::entries::{EntryFlags, EntryHeader, Palette};
use super::propagate::compose;
use crate::dirty_table::set_bits;

/// The number of nodes that are looked at together.
const CHUNK: usize = 32;

const TRANSFORM: Dirty = Dirty::TRANSLATION.union(Dirty::LINEAR);

/// A node with any of these changes is left for the general path.
const OTHER_CHANGES: Dirty = TRANSFORM.union(Dirty::ORDER).complement();

/// Of these flags, an entry that the fast path can take has only `DYNAMIC`.
const ELIGIBLE: EntryFlags = EntryFlags::DYNAMIC.union(EntryFlags::PARALLAX);

/// Of these flags, the simplest kind of entry has only `DYNAMIC`: a leaf with no static prefix.
const SIMPLE_LEAF: EntryFlags =
    ELIGIBLE.union(EntryFlags::HAS_STATIC_PREFIX).union(EntryFlags::HAS_CHILDREN);

/// What became of a chunk of nodes. Each mask has a bit for each node.
#[derive(Default)]
struct ChunkResult {
    /// Left for the general path.
    skipped: u64,
    /// Moved, and changed its place in paint order.
    displaced: u64,
    /// Moved, and has child entries.
    parents: u64,
    /// The change in the total of [`ChildCounts::stale`](super::entries::ChildCounts::stale).
    stale_children: i64,
    may_overflow: bool,
}

impl Palette {
    /// Acknowledges every node of `changed`. It applies the changes of those that have a dynamic
    /// entry and only moved or turned, and appends the rest with their changes to `others`. A node
    /// that it moves goes to `displaced` if that changed its place in paint order. A chunk of nodes
    /// that only swapped their images goes to `swapped` instead of `others`. In a chunk of nodes that the clock has changed,
    /// those that it moves go to `advanced`.
    pub(in crate::retained) fn apply_moves(
        &mut self,
        changed: &[NodeIndex],
        nodes: &mut [NodeHeader],
        linears: &[LinearTransform],
        [displaced, swapped, advanced]: [&mut Vec<NodeIndex>; 3],
        others: &mut Vec<(NodeIndex, Dirty)>,
    ) {
        let (mut matrices, mut stale_children) = ([Mat2::IDENTITY; CHUNK], 0);
        for (number, chunk) in changed.chunks(CHUNK).enumerate() {
            let is_advanced =
                chunk.iter().all(|node| nodes[node.row()].dirty().contains(Dirty::ADVANCED));
            let set_aside = if is_advanced { Dirty::ADVANCED } else { Dirty::empty() };
            if is_advanced {
                chunk.iter().for_each(|node| nodes[node.row()].acknowledge_only(set_aside));
            }
            if chunk.try_into().is_ok_and(|chunk| self.translate_run(chunk, nodes, displaced)) {
                advanced.extend_from_slice(if is_advanced { chunk } else { &[] });
                continue;
            }
            if !is_advanced && chunk.iter().all(|node| nodes[node.row()].dirty() == Dirty::IMAGE) {
                chunk.iter().for_each(|node| nodes[node.row()].acknowledge());
                swapped.extend_from_slice(chunk);
                continue;
            }
            // The sines have their own loop, so that they and the products do not wait for each other.
            if chunk.iter().any(|node| nodes[node.row()].dirty().contains(Dirty::LINEAR)) {
                LinearTransform::matrices(linears, chunk, &mut matrices);
            }
            let result = self.move_each(chunk, nodes, &matrices);
            for node in set_bits(result.skipped).map(|at| chunk[at]) {
                others.push((node, nodes[node.row()].dirty() | set_aside));
                nodes[node.row()].acknowledge();
            }
            if is_advanced {
                advanced.extend(
                    (0..chunk.len()).filter(|at| result.skipped >> at & 1 == 0).map(|at| chunk[at]),
                );
            }
            displaced.extend(set_bits(result.displaced).map(|at| chunk[at]));
            self.scratch.parents.push((number * CHUNK, result.parents));
            stale_children += result.stale_children;
            if result.may_overflow {
                // Propagation will find out which node it is.
                for at in (0..chunk.len()).filter(|at| result.skipped >> at & 1 == 0) {
                    self.mark_dirty(self.entries[chunk[at].row()]);
                }
            }
        }
        while let Some((start, parents)) = self.scratch.parents.pop().filter(|_| stale_children > 0)
        {
            for at in set_bits(parents) {
                let entry = self.entries[changed[start + at].row()];
                if std::mem::take(&mut self.child_counts[entry.row()].stale) > 0 {
                    self.mark_dirty(entry);
                }
            }
        }
        self.scratch.parents.clear();
    }

    /// Applies the chunk with no branch for any one node, if it is a run of sibling leaves with
    /// consecutive rows that were only translated. Returns false, and changes nothing, if it is not.
    ///
    /// Such runs are common, because a crowd that was added together tends to be moved in that order.
    #[inline]
    fn translate_run(
        &mut self,
        chunk: &[NodeIndex; CHUNK],
        nodes: &mut [NodeHeader],
        displaced: &mut Vec<NodeIndex>,
    ) -> bool {
        let (node, entry) = (chunk[0].row(), self.entries[chunk[0].row()].row());
        let (Some(nodes), Some(entries), Some(headers)) = (
            nodes[node..].first_chunk_mut::<CHUNK>(),
            self.entries[node..].first_chunk::<CHUNK>(),
            self.headers.get_mut(entry..).and_then(<[_]>::first_chunk_mut::<CHUNK>),
        ) else {
            return false;
        };
        let (EntryHeader { parent, flags, .. }, dirty) = (headers[0], nodes[0].dirty());
        if dirty - Dirty::ORDER != Dirty::TRANSLATION || flags & SIMPLE_LEAF != EntryFlags::DYNAMIC
        {
            return false;
        }
        // Each of these stays 0 only if every node matches the first. OR-ing the differences avoids branches.
        let (mut other_rows, mut other_dirty, mut other_flags) =
            (0, Dirty::empty(), EntryFlags::empty());
        for at in 0..CHUNK {
            other_rows |= chunk[at].0 ^ (node + at) as u32 | entries[at].0 ^ (entry + at) as u32;
        }
        if other_rows != 0 {
            return false;
        }
        for (node, header) in nodes.iter().zip(&*headers) {
            other_rows |= header.parent.0 ^ parent.0;
            other_dirty |= node.dirty() ^ dirty;
            other_flags |= header.flags ^ flags;
        }
        if other_rows != 0 || !other_dirty.is_empty() || other_flags.intersects(SIMPLE_LEAF) {
            return false;
        }

        let (origin, basis) = (self.offsets[parent.row()], self.bases[parent.row()]);
        let offsets = self.offsets.edit_range(entry..entry + CHUNK);
        for ((node, header), offset) in nodes.iter_mut().zip(headers).zip(offsets) {
            let position = node.position();
            node.acknowledge();
            header.flags |= EntryFlags::EDITED | EntryFlags::MOVED;
            header.offset = position;
            *offset = origin + basis * position;
        }
        if dirty.contains(Dirty::ORDER) {
            displaced.extend_from_slice(chunk);
        }
        true
    }

    /// Applies and acknowledges each node of the chunk that the fast path can take. `matrices` has
    /// the linear transform of each node that turned.
    ///
    /// It makes no calls, so that the tables' addresses stay in registers.
    #[inline(never)]
    fn move_each(
        &mut self,
        chunk: &[NodeIndex],
        nodes: &mut [NodeHeader],
        matrices: &[Mat2; CHUNK],
    ) -> ChunkResult {
        let (entries, headers) = (&self.entries[..nodes.len()], &mut self.headers[..]);
        let rows = headers.len();
        let (linears, counts) = (&mut self.linears[..rows], &mut self.child_counts[..rows]);
        let (mut offsets, mut bases) = (self.offsets.writer(rows), self.bases.writer(rows));
        let (mut result, mut sums) = (ChunkResult::default(), Vec4::ZERO);
        for (at, (index, matrix)) in chunk.iter().zip(matrices).enumerate() {
            let (node, row) = (&mut nodes[index.row()], entries[index.row()].row());
            let (dirty, position) = (node.dirty(), node.position());
            let Some(header) = headers.get_mut(row).filter(|header| {
                header.flags & ELIGIBLE == EntryFlags::DYNAMIC
                    && dirty.intersects(TRANSFORM)
                    && !dirty.intersects(OTHER_CHANGES)
            }) else {
                result.skipped |= 1 << at;
                continue;
            };
            let (parent, flags) = (header.parent.row(), header.flags);
            node.acknowledge();
            header.flags |= EntryFlags::EDITED | EntryFlags::MOVED;
            if dirty.contains(Dirty::ORDER) {
                result.displaced |= 1 << at;
            }
            if flags & SIMPLE_LEAF == EntryFlags::DYNAMIC && !dirty.contains(Dirty::LINEAR) {
                // Its basis is not recomputed here, so it still counts as a stale child.
                header.offset = position;
                offsets.set(row, offsets.get(parent) + bases.get(parent) * position);
                continue;
            }
            let has_prefix = flags.contains(EntryFlags::HAS_STATIC_PREFIX);
            let prefix = has_prefix.then(|| &self.static_prefixes[row].0);
            let offset = prefix.map_or(position, |it| it.transform_point2(position));
            let linear = match dirty.contains(Dirty::LINEAR) {
                true => prefix.map_or(*matrix, |it| it.matrix2 * *matrix),
                false => linears[row],
            };
            let above = (offsets.get(parent), bases.get(parent));
            let (world, basis, sum) = compose(above, offset, linear);
            sums += sum;
            (header.offset, linears[row]) = (offset, linear);
            offsets.update(row, world);
            match dirty.contains(Dirty::LINEAR) {
                true => bases.set(row, basis),
                false => bases.update(row, basis),
            }
            if counts[parent].stale > 0 {
                counts[parent].stale -= 1;
                result.stale_children -= 1;
            }
            if flags.contains(EntryFlags::HAS_CHILDREN) {
                counts[row].stale = counts[row].all;
                result.stale_children += i64::from(counts[row].all);
                result.parents |= 1 << at;
            }
        }
        ChunkResult { may_overflow: !sums.is_finite(), ..result }
    }
}
