//! The winter night behind every field, and the snow in front of it.

use fastrand::Rng;
use hitofude::glam::Vec4;
use hitofude::{Color, Emitter, Error, Node, NodeId, Scene, Spread, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::Mode;

use super::art::Art;
use super::layout::{HORIZON, SCREEN, screen_layer};
use super::wave::sine_wave;

/// How many pixels past each edge of the screen a cloud drifts before it wraps around.
const CLOUD_MARGIN: f32 = 100.0;

/// A picture that is repeated across the screen, and scrolls more slowly than the field.
struct ParallaxLayer {
    node: NodeId,
    /// Its x when the viewpoint does not sway.
    x: f32,
    /// How many pixels the layer shifts when the viewpoint's sway is 1.
    sway: f32,
}

pub struct Sky {
    layers: Vec<ParallaxLayer>,
    /// Each cloud's node, its starting position, and its speed in pixels a second.
    clouds: [(NodeId, Vec2, f64); 3],
    stars: [NodeId; 3],
}

impl Sky {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let mut rng = Rng::with_seed(12);
        let root = screen_layer(scene, "sky");
        let sky = art.sprite(duel::SKY)?.with_size([SCREEN.x, HORIZON + 20.0]);
        scene.add(root, Node::sprite(sky.with_anchor([0.0, 0.0])));
        let sparkle = art.sprite(duel::SPARKLE)?;
        let stars = [(); 3].map(|()| {
            let group = scene.add(root, Node::group().named("stars"));
            for _ in 0..22 {
                let star = sparkle.clone().with_size(Vec2::splat(4.0 + 6.0 * rng.f32()));
                scene.add(group, Node::sprite(star).at(rng.f32() * SCREEN.x, rng.f32() * 110.0));
            }
            group
        });
        let moon =
            scene.add(root, Node::sprite(art.sprite(duel::MOON)?).named("moon").at(836.0, 52.0));
        scene.add(moon, art.glow([220.0; 2], Color::rgb(120, 110, 110))?.with_z(-1));
        let cloud =
            Node::sprite(art.sprite(duel::CLOUD)?).with_tint(Color::rgba(160, 165, 230, 60));
        let clouds = [(200.0, 50.0, 5.0), (620.0, 78.0, 8.0), (980.0, 65.0, 6.5)]
            .map(|(x, y, speed)| (scene.add(root, cloud.clone()), Vec2::new(x, y), speed));

        let mut layers = Vec::new();
        for (asset, offset_y, sway, parallax) in
            [(duel::MOUNTAINS, 14.0, 8.0, 0.12), (duel::HILLS, 26.0, 20.0, 0.4)]
        {
            let picture = art.sprite(asset)?.with_anchor([0.0, 1.0]);
            let node = scene
                .add(scene.root(), Node::group().named(asset.name).with_parallax([parallax, 1.0]));
            let (period, scrolled) =
                (picture.size().x, Mode::Snowfield.field_size().to_pixels()[0] - SCREEN.x);
            for index in 0..((SCREEN.x + 80.0 + scrolled * parallax) / period).ceil() as u8 {
                scene.add(
                    node,
                    Node::sprite(picture.clone()).at(f32::from(index) * period, HORIZON + offset_y),
                );
            }
            layers.push(ParallaxLayer { node, x: (parallax - 1.0) * SCREEN.x / 2.0 - 40.0, sway });
        }
        Ok(Self { layers, clouds, stars })
    }

    /// `sway` is a small sideways movement of the viewpoint, from -1 to 1.
    pub fn show(&self, scene: &mut Scene, sway: f32, now: f64) {
        for layer in &self.layers {
            scene.node_mut(layer.node).set_position([layer.x - sway * layer.sway, 0.0]);
        }
        for (cloud, start, speed) in self.clouds {
            let x = (f64::from(start.x) + speed * now) % f64::from(SCREEN.x + 2.0 * CLOUD_MARGIN);
            scene.node_mut(cloud).set_position(start.with_x(x as f32 - CLOUD_MARGIN));
        }
        for (group, hertz) in self.stars.into_iter().zip([0.31, 0.43, 0.57]) {
            scene.node_mut(group).set_opacity(0.6 + 0.35 * sine_wave(now, hertz));
        }
    }
}

/// Adds the snow, and advances the scene until it is falling over the whole screen.
pub fn add_snow(scene: &mut Scene, art: &mut Art) -> Result<(), Error> {
    let mut snow = Emitter::default();
    snow.image = Some(art.image(duel::DISC)?);
    (snow.rate, snow.life, snow.area) = (22.0, 16.0.into(), Vec2::new(SCREEN.x * 0.65, 0.0));
    (snow.angle, snow.speed) = (Spread::new(1.85, 0.2), Spread::new(56.0, 18.0));
    (snow.start_size, snow.start_color) = (Spread::new(4.5, 2.0), Vec4::ONE.with_w(0.85).into());
    snow.end_color = snow.start_color;
    let layer = screen_layer(scene, "snow");
    scene.add(layer, Node::new(snow).at(SCREEN.x * 0.6, -10.0));
    scene.advance(16.0);
    Ok(())
}
