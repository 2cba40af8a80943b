//! The records from which the GPU draws shapes and patterns.
//!
//! A record is the two texels of a `ShapeRow` and then one of details: a box's radii, where a path's curves
//! start and its number of bands, or a pattern's first and last uv. A gradient follows, as its axis and then a
//! texel for each stop with its place, its straight colour and the number of stops after it. A path's curves come last.

use hitofude_scene::sync::{NodeIndex, PatternRect, ShapeFlags, ShapePrimitive, ShapeRow};
use rustc_hash::FxHashMap;

use super::tracks::{Block, TrackTable};
use crate::layout::{TableTexel, record};

pub(super) fn push_shape(shape: &ShapePrimitive<'_>, texels: &mut Vec<TableTexel>) {
    let gradient_texels = if shape.stops.is_empty() { 0 } else { 1 + shape.stops.len() as u32 };
    texels.extend(bytemuck::cast::<_, [TableTexel; 2]>(shape.row));
    texels.push(match shape.row.flags.contains(ShapeFlags::PATH) {
        true => [record::GRADIENT + gradient_texels, shape.bands, 0, 0],
        false => bytemuck::cast(shape.radii),
    });
    texels.extend((gradient_texels > 0).then(|| bytemuck::cast::<_, TableTexel>(shape.axis)));
    texels.extend(shape.stops.iter().zip((0..shape.stops.len() as u32).rev()).map(
        |(&(place, color), later)| [place.to_bits(), bytemuck::cast(color.to_array()), later, 0],
    ));
    texels.extend_from_slice(shape.curves);
}

pub(super) fn push_pattern(pattern: &PatternRect<'_>, texels: &mut Vec<TableTexel>) {
    texels.extend(bytemuck::cast::<_, [TableTexel; 2]>(pattern.row));
    texels.push(bytemuck::cast(pattern.texels));
}

/// The flags of the record that starts `at`.
pub(super) fn flags_of(texels: &[TableTexel], at: u32) -> ShapeFlags {
    bytemuck::cast_slice::<_, ShapeRow>(&texels[at as usize..][..2])[0].flags
}

/// A block of the track table for each of some nodes.
#[derive(Debug, Default)]
pub(in crate::retained) struct NodeBlocks(FxHashMap<NodeIndex, Block>);

impl NodeBlocks {
    #[inline]
    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    /// Makes `texels` the contents of the node's block, and returns where it starts. Only those that differ are
    /// sent. With none, the node has no block and the result is 0.
    pub fn store(&mut self, node: NodeIndex, texels: &[TableTexel], table: &mut TrackTable) -> u32 {
        let count = texels.len() as u32;
        if self
            .0
            .get(&node)
            .is_some_and(|block| count == 0 || block.len != count.next_power_of_two())
        {
            self.0.remove(&node).into_iter().for_each(|block| table.give_back(block));
        }
        if count == 0 {
            return 0;
        }
        let (first, is_new) = match self.0.entry(node) {
            std::collections::hash_map::Entry::Occupied(block) => (block.get().first, false),
            vacant => (vacant.or_insert(table.take(count)).first, true),
        };
        match is_new {
            true => table.write(first, texels),
            false => (first..).zip(texels).for_each(|(at, texel)| table.update(at, texel)),
        }
        first
    }

    #[cfg(test)]
    pub fn iter(&self) -> impl Iterator<Item = (NodeIndex, &Block)> {
        self.0.iter().map(|(&node, block)| (node, block))
    }
}
