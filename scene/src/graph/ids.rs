//! The two ways to name a node: a handle for applications, and a row for the engine.

/// A handle to a node of one [`Scene`](crate::Scene).
///
/// Once its node is removed the handle is *stale*, and it never reaches another node. Reading
/// through a stale handle gives `None`; editing through one does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    pub(super) index: NodeIndex,
    pub(super) generation: u32,
}

impl NodeId {
    pub(super) const STALE: Self = Self { index: NodeIndex::NONE, generation: 0 };
}

/// A node's row in the store. After the node is removed, another node may take the same row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(pub u32);

impl NodeIndex {
    /// The root, which is never removed.
    pub const ROOT: Self = Self(0);
    /// No node.
    pub const NONE: Self = Self(u32::MAX);

    /// The row as an array index.
    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }

    /// `None` for [`NONE`](Self::NONE).
    #[inline]
    pub fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}
