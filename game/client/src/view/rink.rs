//! Draws Ricochet's arena, rotated so that the viewer starts at the bottom.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::{duel, ricochet};
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{ARENA, BLOCK, BLOCKS, Heading, Side, UNIT};

use super::art::Art;
use super::colors::team_color;
use super::hit_effects::HitEffects;
use super::layout::SCREEN;
use super::ricochet_frame::RicochetFrame;
use super::rink_hud::RinkHud;

/// The pixels in one of the arena's units of length.
const PIXELS_PER_UNIT: f32 = 47.0;

fn arena_to_pixels(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) * PIXELS_PER_UNIT / UNIT as f32
}

/// Where to draw an object that moved from `before` to `after` in the frame's last tick, in pixels
/// from the arena's centre.
fn interpolate(frame: &RicochetFrame<'_>, before: Point, after: Point) -> Vec2 {
    let [before, after] = [before, after].map(|point| arena_to_pixels(frame.viewer.orient(point)));
    before.lerp(after, frame.fraction)
}

pub struct Rink {
    root: NodeId,
    ships: [NodeId; 2],
    /// A pool of bullets that only grows: each one's root, and the node that takes its owner's
    /// colour.
    bullets: Vec<[NodeId; 2]>,
    /// The templates of a new bullet: its glow, its rim and its white core.
    bullet: [Node; 3],
    bullet_layer: NodeId,
    hit_effects: HitEffects,
    /// Each ship's health in the previous frame. A drop starts a hit effect.
    health: [u8; 2],
    hud: RinkHud,
}

impl Rink {
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let overlay = Node::rect(SCREEN, Color::rgba(10, 14, 44, 150));
        let root = scene.add(parent, overlay.named("ricochet").with_position(SCREEN / 2.0));
        scene.add(root, Node::sprite(art.sprite(ricochet::ICE)?));
        for block in BLOCKS {
            let picture = art.sprite(ricochet::BLOCK)?.with_size(arena_to_pixels(BLOCK));
            scene.add(root, Node::sprite(picture).with_position(arena_to_pixels(block)));
        }
        let [hull, trim] = [art.sprite(ricochet::HULL)?, art.sprite(ricochet::TRIM)?];
        let ships = Side::BOTH.map(|side| {
            let ship = scene.add(root, Node::group().named("ship"));
            scene.add(ship, Node::sprite(hull.clone()).with_tint(team_color(side.seat())));
            scene.add(ship, Node::sprite(trim.clone()));
            ship
        });
        let disc = art.sprite(duel::DISC)?;
        let bullet_layer = scene.add(root, Node::group().named("bullets"));
        let effects = scene.add(root, Node::group().named("hits").with_scale([0.5; 2]));
        Ok(Self {
            root,
            ships,
            bullets: Vec::new(),
            bullet: [
                art.glow([34.0; 2], Color::WHITE)?,
                Node::sprite(disc.clone().with_size([10.0; 2])),
                Node::sprite(disc.with_size([5.0; 2])),
            ],
            bullet_layer,
            hit_effects: HitEffects::new(art, effects)?,
            health: [0; 2],
            hud: RinkHud::new(scene, art, root, arena_to_pixels(ARENA).x / 2.0)?,
        })
    }

    pub fn show(&mut self, scene: &mut Scene, frame: Option<&RicochetFrame<'_>>) {
        scene.node_mut(self.root).set_visible(frame.is_some());
        let Some(frame @ RicochetFrame { arenas: [before, arena], .. }) = frame else {
            self.health = [0; 2];
            return;
        };
        for side in Side::BOTH {
            let (at, ship) = (side as usize, arena.ships[side as usize]);
            let position = interpolate(frame, before.ships[at].position, ship.position);
            let turns = f32::from(ship.heading.index()) / f32::from(Heading::COUNT)
                + if side == frame.viewer { 0.0 } else { 0.5 };
            let opacity = if ship.health == 0 { 0.35 } else { 1.0 };
            scene
                .node_mut(self.ships[at])
                .set_position(position)
                .set_rotation(turns * std::f32::consts::TAU)
                .set_opacity(opacity);
            if std::mem::replace(&mut self.health[at], ship.health) > ship.health {
                self.hit_effects.start(
                    scene,
                    position * 2.0,
                    team_color(side.other().seat()),
                    false,
                );
            }
        }
        while self.bullets.len() < arena.bullets.len() {
            let [glow, rim, core] = self.bullet.clone();
            let node = scene.add(self.bullet_layer, Node::group());
            let colored = scene.add(node, glow);
            scene.add(colored, rim);
            scene.add(node, core);
            self.bullets.push([node, colored]);
        }
        for (at, &[node, colored]) in self.bullets.iter().enumerate() {
            scene.node_mut(node).set_visible(at < arena.bullets.len());
            let Some(bullet) = arena.bullets.get(at) else { continue };
            let earlier = before
                .bullets
                .iter()
                .find(|it| (it.owner, it.fired) == (bullet.owner, bullet.fired));
            let position = interpolate(frame, earlier.unwrap_or(bullet).position, bullet.position);
            // A bullet shrinks with each bounce.
            scene
                .node_mut(node)
                .set_position(position)
                .set_scale(Vec2::splat(1.1 - 0.15 * f32::from(bullet.bounces)));
            scene.node_mut(colored).set_tint(team_color(bullet.owner.seat()));
        }
        self.hud.show(scene, frame);
    }
}
