//! From a line's points to triangles.

use glam::Vec2;

/// A corner whose mitre would reach further than this many half widths is cut off flat.
const MITER_LIMIT: f32 = 4.0;

/// Neighbouring segments share their edge, so a translucent line is even at its corners, unless a
/// segment is too short for the bend.
pub(super) fn stroke(points: &[Vec2], width: f32, closed: bool) -> (Vec<Vec2>, Vec<[u32; 3]>) {
    let mut points = points.to_vec();
    points.dedup();
    if closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let count = points.len();
    if count < 2 || width <= 0.0 {
        return Default::default();
    }
    let closed = closed && count > 2;
    // Pairs of points across the line, in order along it.
    let mut rungs: Vec<[Vec2; 2]> = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let before = point - points[(index + count - 1) % count];
        let after = points[(index + 1) % count] - point;
        match index {
            0 if !closed => join(&mut rungs, point, after, after, width / 2.0),
            _ if !closed && index == count - 1 => {
                join(&mut rungs, point, before, before, width / 2.0)
            }
            _ => join(&mut rungs, point, before, after, width / 2.0),
        }
    }
    // A closed line ends on its first rung, so that no edge there counts as an outer one.
    let (vertices, spans) = (2 * rungs.len() as u32, rungs.len() as u32 - u32::from(!closed));
    let corners = (0..spans).map(|span| [0, 1, 2, 3].map(|at| (2 * span + at) % vertices));
    let triangles = corners.flat_map(|[a, b, c, d]| [[a, b, c], [c, b, d]]).collect();
    (rungs.into_flattened(), triangles)
}

fn join(rungs: &mut Vec<[Vec2; 2]>, point: Vec2, before: Vec2, after: Vec2, reach: f32) {
    let normals = [before, after].map(|segment| segment.normalize_or_zero().perp() * reach);
    let middle = (normals[0] + normals[1]) / 2.0;
    let mitre = middle * (reach * reach / middle.length_squared());
    // How far along each segment the inner edges cross. It is NaN where the line doubles back.
    let overlap = (mitre - normals[0]).length();
    let fits = overlap <= before.length().min(after.length());
    if fits && mitre.length() <= MITER_LIMIT * reach {
        rungs.push([point + mitre, point - mitre]);
    } else if !fits {
        rungs.extend(normals.map(|normal| [point + normal, point - normal]));
    } else if before.perp_dot(after) > 0.0 {
        rungs.extend(normals.map(|normal| [point + mitre, point - normal]));
    } else {
        rungs.extend(normals.map(|normal| [point + normal, point - mitre]));
    }
}
