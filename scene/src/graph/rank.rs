//! Paint order among siblings.

use super::tables::{Flags, NodeIndex, Tables};

/// A place among the children of one node: by z, then y if the parent sorts by it, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Sorts as z and then y do.
    pub z_and_y: u64,
    arrival: u64,
}

impl Rank {
    /// Behind everything.
    pub const FIRST: Self = Self { z_and_y: 0, arrival: 0 };

    /// The parent's own drawable: after the children with z < 0, and before all others.
    pub const OWN: Self = Self { z_and_y: 1 << 63, arrival: 0 };

    /// The place of `node` among its siblings.
    #[inline]
    pub fn of(tables: &Tables, node: NodeIndex) -> Self {
        let (head, links) = (&tables.heads[node.row()], &tables.links[node.row()]);
        let z = links.z.cast_unsigned() ^ 1 << 31;
        // Adding 0 turns -0 into 0. Flipping the sign, or all of a negative, makes bits sort.
        let y = (head.position.y + 0.0).to_bits();
        let y = y ^ ((y.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        let y = if head.flags.contains(Flags::Y_SORTED) { y } else { 0 };
        Self { z_and_y: u64::from(z) << 32 | u64::from(y), arrival: links.arrival }
    }
}
