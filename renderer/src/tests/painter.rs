//! Painting the model's shapes one pixel at a time.

use glam::{UVec2, Vec2, Vec4};
use hitofude_scene::{Blend, Camera};

use super::model::{Flat, texel_of};

/// How far `point` lies inside the parallelogram or triangle on three corners; negative outside.
fn depth([origin, right, below]: [Vec2; 3], is_triangle: bool, point: Vec2) -> f32 {
    let (across, down, at) = (right - origin, below - origin, point - origin);
    let area = across.perp_dot(down);
    if area == 0.0 {
        return f32::NEG_INFINITY;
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
/// or near a glyph.
pub fn paint(flats: &[Flat], camera: &Camera, size: UVec2) -> Vec<Option<Vec4>> {
    let mut pixels =
        vec![Some(camera.background().premultiplied()); size.element_product() as usize];
    let on_screen = |corners: [Vec2; 3]| corners.map(|corner| camera.world_to_screen(corner));
    for flat in flats {
        let [a, b, c, _] = flat.corners;
        let (corners, color) =
            (on_screen([a, b, c]), flat.image.as_ref().map_or(Vec4::ONE, texel_of) * flat.color);
        let windows: Vec<_> =
            flat.windows.iter().map(|&(corners, alpha)| (on_screen(corners), alpha)).collect();
        let doubt = 0.05 + flat.magnitude * camera.zoom() * 4e-6;
        for (index, pixel) in (0..).zip(&mut pixels) {
            let at = UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5;
            if flat.leeway > 0.0 {
                let reach = 2.0 * flat.leeway * camera.zoom() + 1.0;
                pixel.take_if(|_| at.distance(corners[1].midpoint(corners[2])) < reach);
                continue;
            }
            let depths = windows.iter().map(|&(corners, _)| depth(corners, false, at));
            let depth = match depth(corners, flat.is_triangle, at) {
                own if own < -doubt => continue,
                own => depths.fold(own, f32::min),
            };
            let source = color * windows.iter().map(|window| window.1).product::<f32>();
            let blended = |behind: Vec4| match flat.blend {
                Blend::Multiply => (behind * (source + 1.0 - source.w)).with_w(1.0),
                Blend::Screen => source + behind * (1.0 - source),
                _ => source + behind * (1.0 - source.w),
            };
            if depth > -doubt {
                *pixel =
                    pixel.filter(|_| depth > doubt).map(|behind| blended(behind).min(Vec4::ONE));
            }
        }
    }
    pixels.into_iter().map(|pixel| pixel.map(|color| color * 255.0)).collect()
}
