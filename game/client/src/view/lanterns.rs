//! Snowfield's night, and the lanterns that light it.

use hitofude::{Color, Error, Light, LightShape, Node, NodeId, Occluder, Scene, Sprite, Vec2};
use hitofude_assets::snowfield;

use super::art::Art;
use super::layout::FEET;
use super::wave::sine_wave;

/// Where the lanterns stand, in pixels, in the same plane as the Santas' centres.
#[rustfmt::skip]
const POSITIONS: [(f32, f32); 14] = [
    (330.0, 250.0), (640.0, 420.0), (1160.0, 440.0), (1560.0, 230.0), (1950.0, 330.0),
    (2330.0, 470.0), (2560.0, 190.0), (2880.0, 330.0), (3200.0, 480.0), (3440.0, 200.0),
    (3820.0, 440.0), (4260.0, 230.0), (4820.0, 340.0), (5420.0, 420.0),
];

const NIGHT: Color = Color::rgb(134, 138, 190);
const FLAME: Color = Color::rgb(255, 176, 44);
const RANGE: f32 = 440.0;
const INTENSITY: f32 = 0.95;

/// Each lantern's post, and the node that carries its light.
pub struct Lanterns {
    nodes: Vec<[NodeId; 2]>,
    flame: Light,
}

/// Shrinks the occluder at the foot of an upright object when a lantern stands in front of it.
///
/// The shadow then runs up the screen. It would lie hidden behind the object, but lights know no
/// height and would draw it across the object's face.
pub fn fit_occluder(scene: &mut Scene, occluder: NodeId, position: Vec2) {
    let width = |&lantern: &(f32, f32)| {
        let offset = Vec2::from(lantern) - position;
        let in_front = ((offset.normalize_or_zero().y - 0.25) / 0.4).clamp(0.0, 1.0);
        1.0 - in_front * (2.5 - 3.0 * offset.length() / RANGE).clamp(0.0, 1.0)
    };
    let scale = POSITIONS.iter().map(width).fold(1.0, f32::min);
    scene.node_mut(occluder).set_visible(scale > 0.0).set_scale([scale; 2]);
}

/// A node that casts the shadow of an ellipse on the ground, `offset_y` pixels below its parent.
pub fn ellipse_occluder(radii: [f32; 2], offset_y: f32) -> Result<Node, Error> {
    let rim =
        (0..10_u16).map(|at| Vec2::from_angle(f32::from(at * 36).to_radians()) * Vec2::from(radii));
    Ok(Node::group().named("base").at(0.0, offset_y).with_occluder(Occluder::new(rim)?))
}

impl Lanterns {
    /// Adds the lanterns under `actors`, which must be y-sorted.
    pub fn new(scene: &mut Scene, art: &mut Art, actors: NodeId) -> Result<Self, Error> {
        let flame = Light::new(LightShape::Disc(13.0), RANGE)
            .with_color(FLAME)
            .with_falloff(1.1)
            .with_height(150.0);
        let sprite = art.sprite(snowfield::LANTERN)?;
        let image = art
            .image(snowfield::LANTERN)?
            .with_emissive_map(&art.image(snowfield::LANTERN_GLOW)?)?;
        let glow =
            art.glow([110.0; 2], Color::rgb(190, 130, 30))?.with_lit(false).at(0.0, FEET - 79.0);
        let add = |(x, y)| {
            let post = scene.add(actors, Node::group().named("lantern").at(x, y));
            scene.add(
                post,
                Node::sprite(Sprite::new(&image).with_size(sprite.size())).at(0.0, FEET - 50.0),
            );
            scene.add(post, glow.clone());
            [post, scene.add(post, Node::group().named("flame").at(0.0, FEET))]
        };
        Ok(Self { nodes: POSITIONS.into_iter().map(add).collect(), flame })
    }

    /// Sets the ambient light, and has the flames flicker. They keep their places, because a light
    /// that moves needs its shadow maps built again.
    pub fn show(&self, scene: &mut Scene, visible: bool, now: f64) {
        scene.set_ambient(if visible { NIGHT } else { Color::WHITE });
        for (index, &[post, flame]) in (0_u8..).zip(&self.nodes) {
            scene.node_mut(post).set_visible(visible);
            if visible {
                let now = now + f64::from(index) * 1.7;
                let flicker = 1.0 + 0.05 * sine_wave(now, 0.9) + 0.03 * sine_wave(now, 3.7);
                scene
                    .node_mut(flame)
                    .set_light(self.flame.clone().with_intensity(INTENSITY * flicker));
            }
        }
    }
}
