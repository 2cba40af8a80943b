//! Sampling the layers of one armature, and blending them.

use glam::{Vec2, Vec4};
use hitofude_formats::skeleton::{Armature, Track, shortest_turn};

use super::layer::Layer;

/// A deformation: up to four keys of a mesh, each with its weight.
pub(super) type Terms = [(u16, f32); 4];

/// The blended values of one armature. Its lists keep their capacity for the next.
#[derive(Debug, Default)]
pub(super) struct Mixer {
    /// For each bone its position, its angles and its scale. Then each slot's colour, and each constraint's setting.
    values: Vec<Vec4>,
    /// The same before the present track.
    base: Vec<Vec4>,
    /// By bone: how far the track's previous layer turns it from the base.
    turns: Vec<Vec2>,
    first_color: usize,
    first_setting: usize,
}

#[inline]
fn wide(pair: [f32; 2]) -> Vec4 {
    Vec2::from(pair).extend(0.0).extend(0.0)
}

#[inline]
fn sample<T: Copy>(
    track: &Track<T>,
    layer: &Layer,
    frames: u32,
    numbers: impl Fn(T) -> Vec4,
) -> Vec4 {
    let (from, to, share) = track.keys_at(layer.time, frames);
    numbers(track.values[from]).lerp(numbers(track.values[to]), share)
}

impl Mixer {
    /// `layers` are in order of their tracks.
    pub fn mix<'a>(&mut self, armature: &Armature, layers: impl Iterator<Item = &'a Layer>) {
        self.values.clear();
        self.values
            .extend(armature.bones.iter().flat_map(|_| [Vec4::ZERO, Vec4::ZERO, wide([1.0; 2])]));
        self.first_color = self.values.len();
        self.values.extend(armature.slots.iter().map(|slot| Vec4::from(slot.color)));
        self.first_setting = self.values.len();
        self.values.extend(armature.constraints.iter().map(|it| wide(it.setting)));
        let mut track = None;
        for layer in layers {
            if track.replace(layer.track) != Some(layer.track) {
                self.base.clone_from(&self.values);
                self.turns.clear();
                self.turns.resize(armature.bones.len(), Vec2::ZERO);
            }
            self.add(armature, layer);
        }
    }

    fn add(&mut self, armature: &Armature, layer: &Layer) {
        let animation = &armature.animations[layer.animation];
        let (frames, Self { values, base, turns, first_color, first_setting }) =
            (animation.frames, self);
        let mut blend = |at: usize, value: Vec4| values[at] += (value - base[at]) * layer.weight;
        for (kind, tracks) in [(0, &animation.positions), (2, &animation.scales)] {
            for (bone, track) in tracks.iter().filter(|it| layer.moves(it.0)) {
                blend(3 * bone + kind, sample(track, layer, frames, wide));
            }
        }
        for (bone, track) in animation.angles.iter().filter(|it| layer.moves(it.0)) {
            let (from, to, share) = track.keys_at(layer.time, frames);
            let (start, own) =
                (Vec2::from(track.values[from]), base[3 * bone + 1].truncate().truncate());
            let way = Vec2::from(track.values[to]) - start;
            // Keys may lie several turns apart. But the way back to the first, and from one layer to another, is the short one.
            let turn = start + share * if to < from { way.map(shortest_turn) } else { way } - own;
            let earlier = turns[*bone];
            turns[*bone] = if layer.weight < 1.0 {
                earlier + (turn - earlier).map(shortest_turn)
            } else {
                turn
            };
            blend(3 * bone + 1, wide((own + turns[*bone]).into()));
        }
        for (slot, track) in
            animation.colors.iter().filter(|it| layer.moves(armature.slots[it.0].bone))
        {
            blend(*first_color + slot, sample(track, layer, frames, Vec4::from));
        }
        for (index, track) in
            animation.settings.iter().filter(|it| layer.moves(armature.constraints[it.0].target))
        {
            blend(
                *first_setting + index,
                sample(track, layer, frames, wide).with_y(track.held_at(layer.time, frames)[1]),
            );
        }
    }

    /// What the layers add to a bone's position and its angles, and what they multiply its scale by.
    #[inline]
    pub fn bone(&self, bone: usize) -> [Vec2; 3] {
        [0, 1, 2].map(|kind| self.values[3 * bone + kind].truncate().truncate())
    }

    /// With straight alpha.
    #[inline]
    pub fn color(&self, slot: usize) -> Vec4 {
        self.values[self.first_color + slot].clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// A constraint's weight, and whether it bends the positive way.
    pub fn setting(&self, constraint: usize) -> (f32, bool) {
        let value = self.values[self.first_setting + constraint];
        (value.x, value.y >= 0.5)
    }
}

/// Adds the keys that `layer` has of one deformation.
pub(super) fn add_terms(terms: &mut Terms, track: &Track<u16>, layer: &Layer, frames: u32) {
    if layer.track > 0 {
        terms.iter_mut().for_each(|term| term.1 *= 1.0 - layer.weight);
    }
    let (from, to, share) = track.keys_at(layer.time, frames);
    // Each layer has a pair of terms. A third pushes out the fainter pair.
    let strength = |first: usize| terms[first].1 + terms[first + 1].1;
    let first = if strength(2) < strength(0) { 2 } else { 0 };
    if strength(first) <= layer.weight {
        terms[first] = (track.values[from], (1.0 - share) * layer.weight);
        terms[first + 1] = (track.values[to], share * layer.weight);
    }
}
