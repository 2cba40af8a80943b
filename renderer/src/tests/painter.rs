//! Painting the model's quads one pixel at a time.

use glam::{UVec2, Vec2, Vec4};
use hitofude_scene::sync::ShapeFlags;
use hitofude_scene::{Blend, Camera};

use super::model::{WorldQuad, texel_of};
use crate::layout::FRINGE;

/// How far `point` lies inside the parallelogram or triangle on three corners; negative outside.
fn depth([origin, right, below]: [Vec2; 3], is_triangle: bool, point: Vec2) -> f32 {
    let (across, down, at) = (right - origin, below - origin, point - origin);
    let area = across.perp_dot(down);
    if area == 0.0 {
        // A rasteriser rounds the corners, which can give a flattened shape a pixel on its line.
        let direction = if across == Vec2::ZERO { down } else { across }.try_normalize();
        return direction.map_or(f32::NEG_INFINITY, |it| -it.perp_dot(at).abs());
    }
    let share = Vec2::new(at.perp_dot(down), across.perp_dot(at)) / area;
    let heights = area.abs() / Vec2::new(down.length(), across.length());
    let far_side = match is_triangle {
        true => (1.0 - share.element_sum()) * area.abs() / right.distance(below),
        false => ((1.0 - share) * heights).min_element(),
    };
    far_side.min((share * heights).min_element())
}

/// Each pixel's colour from 0 to 255; `None` where it is so near an edge that rasterisers may differ,
/// or near a glyph, a shape or a fill.
pub fn paint(quads: &[WorldQuad], camera: &Camera, size: UVec2) -> Vec<Option<Vec4>> {
    let mut pixels =
        vec![Some(camera.background().premultiplied()); size.element_product() as usize];
    let on_screen = |corners: [Vec2; 3]| corners.map(|corner| camera.world_to_screen(corner));
    // A fringe lies within the doubt around its own triangle.
    for quad in quads.iter().filter(|quad| quad.edges & FRINGE == 0) {
        let [a, b, c, _] = quad.corners;
        let (corners, color) =
            (on_screen([a, b, c]), quad.colored(quad.image.as_ref().map_or(Vec4::ONE, texel_of)));
        let color = (color * (1.0 - quad.flash.w) + quad.flash * color.w).with_w(color.w);
        let is_uneven = quad.row.is_some_and(|it| {
            it.flags - ShapeFlags::REPEAT_X - ShapeFlags::REPEAT_Y != ShapeFlags::PATTERN
        });
        let clips: Vec<_> =
            quad.clips.iter().map(|&(corners, alpha)| (on_screen(corners), alpha)).collect();
        let doubt = 0.05 + quad.magnitude * camera.zoom() * 4e-6;
        for (index, pixel) in (0..).zip(&mut pixels) {
            let at = UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5;
            if quad.glyph_slack > 0.0 {
                let reach = 2.0 * quad.glyph_slack * camera.zoom() + 1.0;
                pixel.take_if(|_| at.distance(corners[1].midpoint(corners[2])) < reach);
                continue;
            }
            let softness = |is_smooth: bool| doubt + if is_smooth { 0.75 } else { 0.0 };
            let own = depth(corners, quad.is_triangle, at) / softness(is_uneven || quad.edges != 0);
            if own < -1.0 {
                continue;
            }
            // A mesh may be shaded by its vertices' colours.
            let own = if is_uneven || quad.edges != 0 { own.min(0.0) } else { own };
            let is_turned = |[a, b, c]: [Vec2; 3]| {
                (b - a).abs().min_element() > 0.0 || (c - a).abs().min_element() > 0.0
            };
            let depths =
                clips.iter().map(|&(it, _)| depth(it, false, at) / softness(is_turned(it)));
            let depth = depths.fold(own, f32::min);
            let source = color
                * clips.iter().map(|clip| clip.1).product::<f32>()
                * quad.dimming.unwrap_or(1.0);
            let blended = |behind: Vec4| match quad.blend {
                Blend::Multiply => (behind * (source + 1.0 - source.w)).with_w(1.0),
                Blend::Add => source.with_w(0.0) + behind,
                Blend::Screen => source + behind * (1.0 - source),
                _ => source + behind * (1.0 - source.w),
            };
            if depth > -1.0 {
                *pixel = pixel.filter(|_| depth > 1.0).map(|behind| blended(behind).min(Vec4::ONE));
            }
        }
    }
    pixels.into_iter().map(|pixel| pixel.map(|color| color * 255.0)).collect()
}
