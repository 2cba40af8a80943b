//! Draws Ricochet's arena, rotated so that the viewer starts at the bottom.

use hitofude::motion::flash;
use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::{duel, ricochet};
use hitofude_shooter_net::DrawnBullet;
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{ARENA, BLOCK, BLOCKS, Bullet, Heading, Side, UNIT};

use super::art::Art;
use super::colors::team_color;
use super::hit_effects::HitEffects;
use super::layout::{SCREEN, screen_layer};
use super::ricochet_frame::RicochetFrame;
use super::rink_hud::RinkHud;
use super::shake::MAX_SHAKE;

/// The pixels in one of the arena's units of length.
const PIXELS_PER_UNIT: f32 = 47.0;

fn arena_to_pixels(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) * PIXELS_PER_UNIT / UNIT as f32
}

/// Where `viewer` sees a position of the arena, in pixels from its centre.
fn seen_by(viewer: Side, position: impl Into<Vec2>) -> Vec2 {
    position.into() * arena_to_pixels(viewer.orient(Point { x: 1, y: 1 }))
}

pub struct Rink {
    /// The arena's node, and the HUD's, which does not shake with it.
    roots: [NodeId; 2],
    ships: [NodeId; 2],
    /// A pool of bullets that only grows: each one's root, and the node that takes its owner's
    /// colour.
    bullets: Vec<[NodeId; 2]>,
    /// The templates of a new bullet: its glow, its rim and its white core.
    bullet: [Node; 3],
    bullet_layer: NodeId,
    hit_effects: HitEffects,
    hud: RinkHud,
}

impl Rink {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let overlay = Node::rect(SCREEN + 2.0 * MAX_SHAKE, Color::rgba(10, 14, 44, 150));
        let root = scene.add(scene.root(), overlay.named("ricochet").with_position(SCREEN / 2.0));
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
        let layer = screen_layer(scene, "ricochet hud");
        let hud = scene.add(layer, Node::group().with_position(SCREEN / 2.0));
        Ok(Self {
            roots: [root, hud],
            ships,
            bullets: Vec::new(),
            bullet: [
                art.glow([34.0; 2], Color::WHITE)?,
                Node::sprite(disc.clone().with_size([10.0; 2])),
                Node::sprite(disc.with_size([5.0; 2])),
            ],
            bullet_layer,
            hit_effects: HitEffects::new(art, effects)?,
            hud: RinkHud::new(scene, art, hud, arena_to_pixels(ARENA).x / 2.0)?,
        })
    }

    pub fn hit(&mut self, scene: &mut Scene, bullet: &Bullet, viewer: Side) {
        scene.run(self.ships[bullet.owner.other() as usize], flash(0.22, Color::WHITE));
        // The effects' node is scaled by a half.
        let position = 2.0 * arena_to_pixels(viewer.orient(bullet.position));
        self.hit_effects.start(scene, position, team_color(bullet.owner.seat()), false);
    }

    pub fn show(&mut self, scene: &mut Scene, frame: Option<&RicochetFrame<'_>>, hint: &str) {
        self.roots
            .into_iter()
            .for_each(|root| _ = scene.node_mut(root).set_visible(frame.is_some()));
        let Some(frame @ RicochetFrame { drawn: arena, viewer, .. }) = frame else { return };
        for side in Side::BOTH {
            let (position, heading) = arena.ships[side as usize];
            let turns = f32::from(heading.index()) / f32::from(Heading::COUNT)
                + if side == *viewer { 0.0 } else { 0.5 };
            let opacity = if frame.confirmed.ships[side as usize].health == 0 { 0.35 } else { 1.0 };
            scene
                .node_mut(self.ships[side as usize])
                .set_position(seen_by(*viewer, position))
                .set_rotation(turns * std::f32::consts::TAU)
                .set_opacity(opacity);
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
            let Some(&DrawnBullet { bullet, position, opacity }) = arena.bullets.get(at) else {
                continue;
            };
            // A bullet shrinks with each bounce.
            scene
                .node_mut(node)
                .set_position(seen_by(*viewer, position))
                .set_opacity(opacity)
                .set_scale(Vec2::splat(1.1 - 0.15 * f32::from(bullet.bounces)));
            scene.node_mut(colored).set_tint(team_color(bullet.owner.seat()));
        }
        self.hud.show(scene, frame, hint);
    }
}
