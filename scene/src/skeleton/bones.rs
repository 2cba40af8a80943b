//! From the blended values of an armature's bones to their matrices, with its constraints.

use std::f32::consts::PI;

use glam::{Affine2, Mat2, Vec2};
use hitofude_formats::skeleton::{Armature, Transform, shortest_turn};

use super::mixer::Mixer;

/// The axes of a [`Transform`].
#[inline]
fn axes([angle, skew]: [f32; 2], scale: Vec2) -> Mat2 {
    let x_axis = Vec2::from_angle(angle);
    let y_axis = if skew == 0.0 { x_axis } else { Vec2::from_angle(angle + skew) }.perp();
    Mat2::from_cols(x_axis * scale.x, y_axis * scale.y)
}

#[inline]
pub(super) fn matrix_of(transform: &Transform) -> Affine2 {
    Affine2::from_mat2_translation(
        axes(transform.angles, transform.scale.into()),
        transform.position.into(),
    )
}

/// Fills `matrices`, in the armature's space. `steer` gives a bone's forced position, and the point that it aims at.
pub(super) fn solve(
    armature: &Armature,
    mixer: &Mixer,
    matrices: &mut [Affine2],
    steer: impl Fn(usize) -> [Option<Vec2>; 2],
) {
    let place = |index: usize, matrices: &mut [Affine2]| {
        matrices[index] = unconstrained(armature, mixer, matrices, index);
        matrices[index].translation = steer(index)[0].unwrap_or(matrices[index].translation);
    };
    for &index in &armature.bone_order {
        let bone = &armature.bones[index];
        if !bone.is_chained {
            place(index, matrices);
        }
        for &constraint in &bone.constraints {
            let (ik, (weight, bends_positive)) =
                (&armature.constraints[constraint], mixer.setting(constraint));
            let target = matrices[ik.target].translation;
            let Some(second) = ik.second else {
                turn_towards(&mut matrices[index], target, weight);
                continue;
            };
            place(second, matrices);
            let is_mirrored =
                bone.parent.is_some_and(|it| matrices[it].matrix2.determinant() < 0.0);
            let side = if is_mirrored == bends_positive { 1.0 } else { -1.0 };
            [matrices[index], matrices[second]] = reach_for(
                [matrices[index], matrices[second]],
                armature.bones[second].length,
                target,
                side,
                weight,
            );
        }
        if let Some(point) = steer(index)[1] {
            let before = matrices[index];
            turn_towards(&mut matrices[index], point, 1.0);
            // A second bone that has been placed already goes with it.
            let seconds = bone.constraints.iter().filter_map(|&it| armature.constraints[it].second);
            for second in seconds.filter(|_| before.matrix2.determinant() != 0.0) {
                matrices[second] = matrices[index] * before.inverse() * matrices[second];
            }
        }
    }
}

#[inline]
fn unconstrained(
    armature: &Armature,
    mixer: &Mixer,
    matrices: &[Affine2],
    index: usize,
) -> Affine2 {
    let (bone, [moved, turned, grown]) = (&armature.bones[index], mixer.bone(index));
    let (position, scale) =
        (Vec2::from(bone.transform.position) + moved, Vec2::from(bone.transform.scale) * grown);
    let [angle, skew] = (Vec2::from(bone.transform.angles) + turned).into();
    let Some(parent) = bone.parent else {
        return Affine2::from_mat2_translation(axes([angle, skew], scale), position);
    };
    let (outer, [takes_translation, takes_rotation, takes_scale, takes_mirroring]) =
        (matrices[parent], bone.inherits);
    let heading = || outer.x_axis.to_angle();
    let own = match (takes_scale, takes_rotation) {
        (true, true) => outer.matrix2 * axes([angle, skew], scale),
        (true, false) => {
            let is_reversed =
                armature.bones[parent].transform.scale[0] * mixer.bone(parent)[2].x < 0.0;
            outer.matrix2
                * axes([angle - heading() + if is_reversed { PI } else { 0.0 }, skew], scale)
        }
        (false, true) if outer.matrix2.determinant() < 0.0 => {
            axes([heading() - angle, if takes_mirroring { skew + PI } else { skew }], scale)
        }
        (false, true) => axes([heading() + angle, skew], scale),
        (false, false) => axes([angle, skew], scale),
    };
    Affine2::from_mat2_translation(
        own,
        if takes_translation { outer.transform_point2(position) } else { position },
    )
}

fn turn(bone: &mut Affine2, radians: f32) {
    bone.matrix2 = Mat2::from_angle(radians) * bone.matrix2;
}

fn turn_towards(bone: &mut Affine2, point: Vec2, weight: f32) {
    turn(
        bone,
        weight * shortest_turn((point - bone.translation).to_angle() - bone.x_axis.to_angle()),
    );
}

/// Turns two bones so that the tip of the second, which has `length`, gets as near to `target` as it can. `side` is 1 or −1.
fn reach_for(
    [mut first, mut second]: [Affine2; 2],
    length: f32,
    target: Vec2,
    side: f32,
    weight: f32,
) -> [Affine2; 2] {
    let (upper, way) = (second.translation - first.translation, target - first.translation);
    let [near, far, gap] = [upper.length(), second.x_axis.length() * length, way.length()];
    // The law of cosines gives the angle between the first bone and the way to the target.
    let cosine = (near * near + gap * gap - far * far) / (2.0 * near * gap);
    let spread = if cosine.is_finite() { cosine.clamp(-1.0, 1.0).acos() } else { 0.0 };
    let full_turn = shortest_turn(way.to_angle() + side * spread - upper.to_angle());
    turn(&mut first, weight * full_turn);
    second.translation = first.translation + Vec2::from_angle(weight * full_turn).rotate(upper);
    let bend = shortest_turn(
        (target - second.translation).to_angle() - full_turn - second.x_axis.to_angle(),
    );
    turn(&mut second, weight * (full_turn + bend));
    [first, second]
}
