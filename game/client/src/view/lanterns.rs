//! Snowfield's night, and the lanterns that light it.
//!
//! The engine lights only the ground. Anything that stands upright is drawn over the ground behind
//! it, where the light and the shadows are wrong for it, so it gets a single tint from where it
//! stands.

use hitofude::{Color, Error, Light, LightShape, Node, NodeId, Occluder, Scene, Vec2};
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

const NIGHT: Color = Color::rgb(104, 112, 168);
const FLAME: Color = Color::rgb(255, 186, 56);
const RANGE: f32 = 470.0;
const FALLOFF: f32 = 1.7;

/// The tint of an object that no lantern reaches. It is lighter than the night on the ground, so
/// that the players are easy to see.
const UNLIT_TINT: Color = Color::rgb(168, 174, 216);

/// Each lantern's post, and the node that carries its light.
pub struct Lanterns(Vec<[NodeId; 2]>);

/// The tint of an upright object that stands at `position`, in pixels.
pub fn tint_at(position: Vec2) -> Color {
    let share = |&lantern: &(f32, f32)| {
        (1.0 - position.distance(lantern.into()) / RANGE).max(0.0).powf(FALLOFF)
    };
    let light = (FLAME.premultiplied() * POSITIONS.iter().map(share).sum::<f32>() * 0.7
        + UNLIT_TINT.premultiplied())
        * 255.0;
    Color::rgb(light.x as u8, light.y as u8, light.z as u8)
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
        let flame =
            Light::new(LightShape::Disc(13.0), RANGE).with_color(FLAME).with_falloff(FALLOFF);
        let add = |(x, y)| {
            let post = scene.add(actors, Node::group().named("lantern").at(x, y));
            scene.add(post, Node::sprite(art.sprite(snowfield::LANTERN)?).at(0.0, FEET - 50.0));
            scene.add(post, art.glow([110.0; 2], Color::rgb(190, 130, 30))?.at(0.0, FEET - 79.0));
            Ok([post, scene.add(post, Node::group().named("flame").with_light(flame.clone()))])
        };
        POSITIONS.into_iter().map(add).collect::<Result<_, _>>().map(Self)
    }

    /// Sets the ambient light, and sways the flames so that the shadows flicker.
    pub fn show(&self, scene: &mut Scene, visible: bool, now: f64) {
        scene.set_ambient(if visible { NIGHT } else { Color::WHITE });
        for (index, &[post, flame]) in (0_u8..).zip(&self.0) {
            scene.node_mut(post).set_visible(visible);
            if visible {
                let now = now + f64::from(index) * 1.7;
                let sway = [
                    3.0 * sine_wave(now, 0.43) + sine_wave(now, 1.3),
                    FEET + 2.0 * sine_wave(now, 0.61),
                ];
                scene.node_mut(flame).set_position(sway);
            }
        }
    }
}
