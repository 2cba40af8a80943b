//! How far from its origin an armature can get in any mix of its animations, so that one out of view need not be posed.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use hitofude_formats::skeleton::{Armature, Shown, Track, Transform};

use super::library::{Art, Library, Picture};

/// Bounds on what a space does to the points in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    /// No origin is further away.
    pub distance: f32,
    /// No length is multiplied by more.
    pub stretch: f32,
}

impl Reach {
    pub const ORIGIN: Self = Self { distance: 0.0, stretch: 1.0 };

    /// The bounds on a space that lies in this one.
    pub fn then(self, inner: Self) -> Self {
        Self {
            distance: self.distance + self.stretch * inner.distance,
            stretch: self.stretch * inner.stretch,
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            distance: self.distance.max(other.distance),
            stretch: self.stretch.max(other.stretch),
        }
    }

    /// The bounds on `transform` with keys that add up to `moved` and `skewed`, and multiply by up to `grown`.
    fn of(transform: &Transform, [moved, skewed, grown]: [f32; 3]) -> Self {
        let skew = (transform.angles[1].abs() + skewed).min(FRAC_PI_2);
        Self {
            distance: Vec2::from(transform.position).length() + moved,
            stretch: Vec2::from(transform.scale).abs().max_element()
                * grown
                * (1.0 + skew.sin()).sqrt(),
        }
    }
}

/// The most that `size` gives for any value of `track`, between its keys too.
fn largest(track: &Track<[f32; 2]>, size: impl Fn(Vec2) -> f32) -> f32 {
    track.values.iter().map(|&it| size(it.into())).fold(0.0, f32::max)
        * (1.0 + 2.0 * track.overshoot())
}

fn of_bones(armature: &Armature) -> Vec<Reach> {
    let mut keyed = vec![[0.0_f32, 0.0, 1.0]; armature.bones.len()];
    let sizes: [fn(Vec2) -> f32; 3] = [Vec2::length, |it| it.y.abs(), |it| it.abs().max_element()];
    for animation in &armature.animations {
        for (kind, tracks) in
            [&animation.positions, &animation.angles, &animation.scales].into_iter().enumerate()
        {
            for (bone, track) in tracks {
                keyed[*bone][kind] = keyed[*bone][kind].max(largest(track, sizes[kind]));
            }
        }
    }
    let mut all = vec![Reach::ORIGIN; keyed.len()];
    for &index in &armature.bone_order {
        let bone = &armature.bones[index];
        let own = Reach::of(&bone.transform, keyed[index]);
        let inherited = bone.parent.map_or(own, |parent| all[parent].then(own));
        all[index] = if bone.inherits == [true; 4] { inherited } else { inherited.max(own) };
    }
    all
}

/// For each attachment of an armature: the bounds on its own space, or for a picture how far that reaches, and what a
/// texel of another image in its place could add.
pub(super) fn of_attachments(library: &Library, index: usize) -> Vec<Reach> {
    let armature = &library.armatures[index];
    let (bones, deforms) =
        (of_bones(armature), armature.animations.iter().flat_map(|it| &it.deforms));
    let overshoot = 1.0 + 2.0 * deforms.map(|it| it.track.overshoot()).fold(0.0, f32::max);
    // For each mesh: how far it reaches in its attachment's space, and through its bones.
    let meshes = Vec::from_iter(library.hulls[index].iter().map(|hull| {
        hull.boxes.iter().fold([0.0_f32; 2], |[own, pulled], &(bone, area)| {
            let distance = area.min.abs().max(area.max.abs()).length() + hull.play * overshoot;
            match bone {
                None => [distance, pulled],
                Some(bone) => [
                    own,
                    pulled.max(
                        bones[bone].then(Reach { distance, stretch: 1.0 }).distance * hull.sums[1],
                    ),
                ],
            }
        })
    }));
    let reaches = armature.attachments.iter().zip(&library.art[index]).map(|(attachment, art)| {
        let space = bones[armature.slots[attachment.slot].bone]
            .then(Reach::of(&attachment.transform, [0.0, 0.0, 1.0]));
        match (&attachment.shown, art) {
            (&Shown::Image(pivot), Art::Picture(Picture(image, texel))) => {
                let stretch = texel
                    * Vec2::from(pivot).abs().max((Vec2::from(pivot) - 1.0).abs()).max_element();
                space.then(Reach { distance: stretch * image.size().as_vec2().length(), stretch })
            }
            (&Shown::Mesh(mesh, _), _) => {
                let [own, pulled] = meshes[mesh];
                Reach { distance: (space.distance + space.stretch * own).max(pulled), stretch: 0.0 }
            }
            _ => space,
        }
    });
    reaches.collect()
}
