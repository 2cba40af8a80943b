//! The winter night behind the duel, and the snow in front of it.

use fastrand::Rng;
use hitofude::glam::Vec4;
use hitofude::{Blend, Color, Emitter, Error, Node, NodeId, Scene, Spread, Sprite, Vec2};
use hitofude_assets::duel;

use super::{SCREEN, art, wave};

const HORIZON: f32 = 170.0;

pub struct Scenery {
    /// Each with how far it shifts for a full sway of the viewpoint, in pixels.
    layers: [(NodeId, f32); 3],
    clouds: Vec<(NodeId, Drift)>,
    stars: [NodeId; 3],
}

/// Steady motion that wraps around the screen.
struct Drift {
    start: Vec2,
    /// Pixels a second.
    velocity: Vec2,
    /// How far beyond each edge it goes before it wraps.
    margin: f32,
}

impl Drift {
    fn at(&self, seconds: f64) -> Vec2 {
        let span = (SCREEN + 2.0 * self.margin).as_dvec2();
        (self.start.as_dvec2() + self.velocity.as_dvec2() * seconds).rem_euclid(span).as_vec2()
            - self.margin
    }
}

impl Scenery {
    pub fn new(scene: &mut Scene, parent: NodeId) -> Result<Self, Error> {
        let mut rng = Rng::with_seed(12);
        let root = scene.add(parent, Node::group().named("scenery"));
        let sky = art(duel::SKY)?.with_size([SCREEN.x, HORIZON + 20.0]).with_anchor([0.0, 0.0]);
        scene.add(root, Node::sprite(sky));
        let (sparkle, glow) = (art(duel::SPARKLE)?, art(duel::GLOW)?);
        let stars = [(); 3].map(|()| {
            let group = scene.add(root, Node::group().named("stars"));
            for _ in 0..22 {
                let star = sparkle.clone().with_size(Vec2::splat(4.0 + 6.0 * rng.f32()));
                scene.add(group, Node::sprite(star).at(rng.f32() * SCREEN.x, rng.f32() * 110.0));
            }
            group
        });
        let light = |size: f32, color: Color| {
            Node::sprite(glow.clone().with_size([size, size]))
                .with_tint(color)
                .with_blend(Blend::Add)
        };
        let moon = scene.add(root, Node::sprite(art(duel::MOON)?).named("moon").at(836.0, 52.0));
        scene.add(moon, light(220.0, Color::rgb(120, 110, 110)).with_z(-1));

        let cloud = Node::sprite(art(duel::CLOUD)?).with_tint(Color::rgba(160, 165, 230, 60));
        let clouds =
            [(200.0, 150.0, 5.0), (620.0, 178.0, 8.0), (980.0, 165.0, 6.5)].map(|(x, y, speed)| {
                let drift =
                    Drift { start: Vec2::new(x, y), velocity: Vec2::X * speed, margin: 100.0 };
                (scene.add(root, cloud.clone()), drift)
            });

        let mountains = range(scene, root, "mountains", &art(duel::MOUNTAINS)?, HORIZON + 14.0);
        let hills = range(scene, root, "hills", &art(duel::HILLS)?, HORIZON + 26.0);
        let ground = art(duel::GROUND)?.with_anchor([0.5, 0.0]);
        scene.add(root, Node::sprite(ground).named("ground").at(SCREEN.x / 2.0, HORIZON - 4.0));
        let woods = scene.add(root, Node::group().named("woods").with_y_sort(true));
        let tree = art(duel::TREE)?.with_anchor([0.5, 0.95]);
        for x in [170.0, 215.0, 262.0, 330.0, 520.0, 668.0, 722.0, 760.0, 800.0] {
            let nearness = rng.f32();
            let tree = Node::sprite(tree.clone()).at(x, HORIZON + 18.0 + 26.0 * nearness);
            scene.add(woods, tree.with_scale(Vec2::splat(0.55 + 0.35 * nearness)));
        }
        let cabin = Node::sprite(art(duel::CABIN)?.with_anchor([0.5, 1.0])).named("cabin");
        let cabin = scene.add(woods, cabin.at(590.0, HORIZON + 36.0));
        for x in [-26.0, 26.0] {
            scene.add(cabin, light(70.0, Color::rgb(140, 90, 20)).at(x, -23.0));
        }
        Ok(Self {
            layers: [(mountains, 8.0), (hills, 20.0), (woods, 36.0)],
            clouds: clouds.into(),
            stars,
        })
    }

    /// `viewpoint`, from 0 to 1, shifts each layer by its nearness.
    pub fn show(&self, scene: &mut Scene, viewpoint: f32, now: f64) {
        let sway = viewpoint - 0.6 + 0.2 * wave(now, 0.05);
        for (layer, reach) in self.layers {
            scene.node_mut(layer).set_position([-sway * reach, 0.0]);
        }
        for (cloud, drift) in &self.clouds {
            scene.node_mut(*cloud).set_position(drift.at(now));
        }
        for (group, hertz) in self.stars.into_iter().zip([0.31, 0.43, 0.57]) {
            scene.node_mut(group).set_opacity(0.6 + 0.35 * wave(now, hertz));
        }
    }
}

/// A picture repeated across the screen, standing on `bottom`.
fn range(scene: &mut Scene, parent: NodeId, name: &str, picture: &Sprite, bottom: f32) -> NodeId {
    let group = scene.add(parent, Node::group().named(name));
    for index in [0.0, 1.0] {
        let copy = Node::sprite(picture.clone().with_anchor([0.0, 1.0]));
        scene.add(group, copy.at(index * picture.size().x - 40.0, bottom));
    }
    group
}

/// Snow that is already falling over the whole screen.
pub fn add_snow(scene: &mut Scene, parent: NodeId) -> Result<(), Error> {
    let mut snow = Emitter::default();
    snow.image = Some(art(duel::DISC)?.image().clone());
    (snow.rate, snow.life, snow.area) = (22.0, 16.0.into(), Vec2::new(SCREEN.x * 0.65, 0.0));
    (snow.angle, snow.speed) = (Spread::new(1.85, 0.2), Spread::new(56.0, 18.0));
    (snow.start_size, snow.start_color) = (Spread::new(4.5, 2.0), Vec4::ONE.with_w(0.85).into());
    snow.end_color = snow.start_color;
    scene.add(parent, Node::new(snow).named("snow").at(SCREEN.x * 0.6, -10.0));
    scene.advance(16.0);
    Ok(())
}
