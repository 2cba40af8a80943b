//! Random skeletons, their edits, and the skinning that the compute pass does for them.

use std::sync::LazyLock;

use fastrand::Rng;
use glam::{Mat2, Vec2, Vec4};
use hitofude_scene::motion::{Animator, Playback};
use hitofude_scene::{Armature, Atlas, Image, NodeMut, Skeleton};

use crate::layout::{GpuQuad, LAST_PULL, POSED, TableTexel};

/// How far a pose that a crowd shares may be off, in the armature's units.
pub const SHARED_POSE_SLACK: f32 = 0.15;

/// A puppet, and an armature that shows one.
static ARMATURES: LazyLock<[Armature; 2]> = LazyLock::new(|| {
    let path = |part| format!("../scene/formats/tests/formats/fixtures/puppet_{part}.json");
    let puppet = Armature::load(path("ske"), [&Atlas::load(path("tex")).unwrap()]).unwrap();
    [puppet.clone(), puppet.sibling("rider").unwrap()]
});

pub fn random(rng: &mut Rng) -> Skeleton {
    Skeleton::new(&ARMATURES[usize::from(rng.u8(..6) == 0)])
}

pub fn play(rng: &mut Rng, mut animator: Animator<'_>) {
    let clip = ARMATURES[0].clip(["wave", "swap", "step"][rng.usize(..3)]).unwrap();
    let playback = Playback::new(&clip).starting_at(rng.f32()).with_speed(rng.f32() * 3.0 - 1.0);
    match rng.u8(..8) {
        0 => animator.stop(rng.f32()),
        1 => animator.play(playback.on_track(1).only("arm")),
        2 => animator.queue(playback.with_fade(0.3)),
        _ => animator.play(playback.forever()),
    };
}

pub fn edit(rng: &mut Rng, node: &mut NodeMut<'_>) {
    let (slot, point) =
        (["cloth", "hand", "foot"][rng.usize(..3)], Vec2::new(rng.f32(), rng.f32()) * 30.0 - 15.0);
    match rng.u8(..12) {
        0 => node.set_skin(["default", "gloved"][rng.usize(..2)]),
        1 => node.set_slot_attachment(slot, None),
        2 => node.set_slot_image(
            slot,
            &Image::from_rgba("glove", [7, 3], [rng.u8(..), 9, 90, 255].repeat(21)).unwrap(),
        ),
        3 => node.aim_bone("arm", point).place_bone("goal", -point),
        _ => node.reset_slot(slot).reset_bone("arm").reset_bone("goal"),
    };
}

/// The plain quad that a skeleton's row stands for, with the colour of its slot.
pub fn posed(quad: GpuQuad, tracks: &[TableTexel]) -> (GpuQuad, Vec4) {
    let texel = |at: u32| tracks[at as usize];
    let [first, second, share, _] = texel(quad.track & !POSED);
    let blend = |read: &dyn Fn(u32) -> Vec4| read(first).lerp(read(second), f32::from_bits(share));
    let numbers = |at: u32| Vec4::from(texel(at).map(f32::from_bits));
    let ([origin, x_axis, y_axis, words], [stride, deform]) =
        (quad.corners, quad.cell.map(u32::from));
    let [record, color] = bytemuck::cast::<_, [u32; 2]>(words);
    let skinned = |mut at: u32| {
        let mut sum = Vec2::ZERO;
        loop {
            let ([x, y, weight, _], bone) = (numbers(at).to_array(), texel(at)[3] & !LAST_PULL);
            let offset = |term: usize| {
                let (key, weights) =
                    (texel(first + deform)[term], blend(&|pose| numbers(pose + deform + 1)));
                let pair = numbers(at + 1 + key / 2).to_array();
                Vec2::from_slice(&pair[2 * (key as usize % 2)..]) * weights[term]
            };
            let point =
                Vec2::new(x, y) + (0..if stride > 1 { 4 } else { 0 }).map(offset).sum::<Vec2>();
            let [axes, place] =
                [bone, bone + 1].map(|it| blend(&|pose| numbers(pose + it)).to_array());
            sum += weight * (Mat2::from_cols_array(&axes) * point + Vec2::from_slice(&place));
            if texel(at)[3] & LAST_PULL != 0 {
                return origin + Mat2::from_cols(x_axis, y_axis) * sum;
            }
            at += stride;
        }
    };
    let [a, b, c] = [0, 1, 2].map(|corner| skinned(texel(record)[corner]));
    let color = blend(&|pose| {
        Vec4::from(texel(pose + color / 4)[color as usize % 4].to_le_bytes().map(f32::from)) / 255.0
    });
    (GpuQuad { corners: [a, b, c, b + c - a], cell: [32768; 2], track: 0, ..quad }, color)
}
