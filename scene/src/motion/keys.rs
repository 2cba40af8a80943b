//! The keyframes of timelines and of clips.

use std::hash::Hash;
use std::mem::{Discriminant, discriminant};

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::parameter::Address;
use super::time::non_negative;
use super::{Ease, Property};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key {
    pub time: f32,
    pub value: Property,
    pub ease: Ease,
}

/// Which property of a node a value is for.
pub(super) type PropertyKind = (Discriminant<Property>, Option<Address>);

pub(super) fn kind_of(value: Property) -> PropertyKind {
    (
        discriminant(&value),
        if let Property::Parameter(it) = value { Some(it.address) } else { None },
    )
}

/// Keys for the nodes that an `N` names.
#[derive(Clone, Debug)]
pub(crate) struct KeyTracks<N> {
    /// Each has one or more keys for one property of one node, in order of time.
    pub tracks: Vec<(N, Vec<Key>)>,
    indices: FxHashMap<(N, PropertyKind), usize>,
    /// The time of the last key.
    pub end: f32,
}

impl<N> Default for KeyTracks<N> {
    fn default() -> Self {
        Self { tracks: Vec::new(), indices: FxHashMap::default(), end: 0.0 }
    }
}

impl<N: PartialEq> PartialEq for KeyTracks<N> {
    fn eq(&self, other: &Self) -> bool {
        self.tracks == other.tracks
    }
}

impl<N: Clone + Eq + Hash> KeyTracks<N> {
    pub fn add(&mut self, node: N, time: f32, value: Property, ease: Ease) {
        let key = Key { time: non_negative(time), value, ease };
        let index = *self.indices.entry((node.clone(), kind_of(value))).or_insert_with(|| {
            self.tracks.push((node, Vec::new()));
            self.tracks.len() - 1
        });
        let keys = &mut self.tracks[index].1;
        keys.insert(keys.partition_point(|known| known.time <= key.time), key);
        self.end = self.end.max(key.time);
    }
}

/// The value of one track at `time`, with a key of that property to write it by.
#[inline]
pub(super) fn sample(keys: &[Key], time: f32) -> (Property, Vec4) {
    let next = keys.partition_point(|key| key.time <= time);
    let (from, to) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
    let share = if from.time < to.time { (time - from.time) / (to.time - from.time) } else { 1.0 };
    (to.value, to.value.approached_from(from.value.numbers(), to.ease.apply(share)))
}
