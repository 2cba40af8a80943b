//! Paint order among siblings.

use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::sortable::sortable;

/// A place among the children of one node. Keys compare by z, then by y if the parent sorts by y,
/// and then by age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    /// z in the high half and y in the low half, both encoded so that they sort as integers.
    pub z_and_y: u64,
    sequence: u64,
}

impl SortKey {
    /// Behind everything.
    pub const FIRST: Self = Self { z_and_y: 0, sequence: 0 };

    /// The parent's own drawable, which comes after the children with z < 0 and before all others.
    pub const OWN: Self = Self { z_and_y: 1 << 63, sequence: 0 };

    /// A tile of the parent's own layer, which comes before the children that have z 0 and the same `y`.
    #[inline]
    pub fn of_tile(y: u32) -> Self {
        Self { z_and_y: Self::OWN.z_and_y | u64::from(y), sequence: 0 }
    }
}

impl NodeStore {
    /// The place of `node` among its siblings.
    #[inline]
    pub fn sort_key(&self, node: NodeIndex) -> SortKey {
        let (header, links) = (self.header(node), &self.links[node.row()]);
        let z = links.z.cast_unsigned() ^ 1 << 31;
        let y = sortable(header.position.y);
        let y = if header.flags.contains(NodeFlags::Y_SORTED) { y } else { 0 };
        SortKey { z_and_y: u64::from(z) << 32 | u64::from(y), sequence: links.sequence }
    }
}
