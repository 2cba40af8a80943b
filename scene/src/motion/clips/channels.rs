//! Blending the keys and frames that a player's clips have for nodes.

use glam::Vec4;
use hitofude_formats::skeleton::shortest_turn;
use rustc_hash::FxHashMap;

use super::play::Play;
use crate::NodeId;
use crate::graph::{NodeIndex, NodeStore};
use crate::motion::Property;
use crate::motion::keys::{kind_of, sample};

/// One property of one node.
#[derive(Clone, Copy, Debug)]
struct Channel {
    node: NodeId,
    property: Property,
    /// What it was before any clip had keys for it.
    rest: Vec4,
    /// Its value before the present track, and so far.
    base: Vec4,
    value: Vec4,
    /// For a rotation: how far the track's previous clip turns it from `base`.
    turn: f32,
}

#[derive(Debug, Default)]
pub(super) struct Channels {
    all: Vec<Channel>,
    /// Whether any play has frames.
    has_frames: bool,
}

impl Channels {
    /// Finds the nodes that `plays` name below `top`. A property that none has keys for any more goes back to rest.
    pub fn bind(&mut self, nodes: &mut NodeStore, top: NodeIndex, plays: &mut [Play]) {
        let mut earlier: FxHashMap<_, _> =
            self.all.drain(..).map(|it| ((it.node, kind_of(it.property)), it)).collect();
        let mut indices = FxHashMap::default();
        for play in &mut *plays {
            let (clip, only) = (&play.playback.clip.0, &play.playback.only);
            let is_below = |path: &str, top: &String| {
                path.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            let find = |nodes: &mut NodeStore, path: &str| {
                let found = nodes.find(top, path);
                if found.is_none() {
                    nodes.advise(
                        top,
                        format!(
                            "the clip {:?} names the node {path:?}, which is not below it",
                            clip.name
                        ),
                    );
                }
                found.filter(|_| only.is_empty() || only.iter().any(|top| is_below(path, top)))
            };
            play.shown_on = clip
                .frames
                .iter()
                .map(|(path, _)| {
                    let node = find(nodes, path)?;
                    if nodes.skeleton(node).is_some() {
                        nodes.advise(
                            node,
                            format!(
                                "the clip {:?} has frames for a sprite, but this is a skeleton",
                                clip.name
                            ),
                        );
                        return None;
                    }
                    Some(nodes.id(node))
                })
                .collect();
            play.channels.clear();
            for (path, keys) in &clip.keys.tracks {
                let (index, property) = (find(nodes, path), keys[0].value);
                play.channels.push(index.map(|index| {
                    let key @ (node, _) = (nodes.id(index), kind_of(property));
                    *indices.entry(key).or_insert_with(|| {
                        let rest = earlier
                            .remove(&key)
                            .map_or_else(|| property.read(nodes, index), |it| it.rest);
                        self.all.push(Channel {
                            node,
                            property,
                            rest,
                            base: rest,
                            value: rest,
                            turn: 0.0,
                        });
                        self.all.len() - 1
                    })
                }));
            }
        }
        self.has_frames = plays.iter().any(|it| !it.shown_on.is_empty());
        earlier.into_values().for_each(|it| it.property.write(it.rest, nodes.node_mut(it.node)));
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.has_frames
    }

    /// `plays` are those that it was bound to.
    #[inline]
    pub fn write(&mut self, nodes: &mut NodeStore, plays: &[Play]) {
        if !self.all.is_empty() {
            self.blend(plays);
            self.all.iter().for_each(|it| it.property.write(it.value, nodes.node_mut(it.node)));
        }
        for play in plays.iter().filter(|it| self.has_frames && it.is_lead) {
            for (node, (_, animation)) in play.shown_on.iter().zip(&play.playback.clip.0.frames) {
                if let (Some(node), Some(frame)) = (node, animation.frame_at(play.sampled_time())) {
                    nodes.node_mut(*node).show_frame(frame);
                }
            }
        }
    }

    fn blend(&mut self, plays: &[Play]) {
        self.all.iter_mut().for_each(|it| it.value = it.rest);
        for track in plays.chunk_by(|a, b| a.track == b.track) {
            self.all.iter_mut().for_each(|it| (it.base, it.turn) = (it.value, 0.0));
            for play in track {
                for (index, (_, keys)) in
                    play.channels.iter().zip(&play.playback.clip.0.keys.tracks)
                {
                    let Some(channel) = index.map(|it| &mut self.all[it]) else { continue };
                    let (_, value) = sample(keys, play.time as f32);
                    match channel.property {
                        _ if play.weight == 1.0 => channel.value = value,
                        Property::Visible(_) => {
                            channel.value = if play.is_lead { value } else { channel.value }
                        }
                        Property::Rotation(_) => {
                            channel.turn += shortest_turn(value.x - channel.base.x - channel.turn);
                            channel.value.x += channel.turn * play.weight;
                        }
                        _ => channel.value += (value - channel.base) * play.weight,
                    }
                }
            }
        }
    }
}
