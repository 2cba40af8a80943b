//! Ricochet's arena, turned so that the viewer starts at the bottom.

use std::time::Duration;

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::{duel, ricochet};
use hitofude_shooter_net::Client;
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{ARENA, Arena, BLOCK, BLOCKS, Heading, Side, UNIT};

use super::bursts::Bursts;
use super::rink_hud::RinkHud;
use super::roster::name_of;
use super::{Art, SCREEN, team_color};

/// For each of the arena's units.
const PIXELS: f32 = 47.0;

/// One moment of a match, as one player sees it.
pub struct Bout<'a> {
    /// Two ticks in a row, and how far between them the moment lies.
    pub arenas: [&'a Arena; 2],
    pub fraction: f32,
    pub viewer: Side,
    /// By side.
    pub names: [&'a str; 2],
    /// The input delay in ticks, and how long it has waited for the other; `None` in a replay.
    pub link: Option<(u32, Duration)>,
}

impl<'a> Bout<'a> {
    pub fn of_client(client: &'a Client) -> Option<Self> {
        let lockstep = client.lockstep()?;
        let (arenas, fraction) = lockstep.interpolation();
        let names = Side::BOTH.map(|side| name_of(client.roster(), side.seat()));
        Some(Self {
            arenas,
            fraction,
            viewer: lockstep.side(),
            names,
            link: Some((lockstep.delay(), lockstep.waited())),
        })
    }

    pub fn of_replay(arenas: [&'a Arena; 2], viewer: Side) -> Self {
        Self { arenas, fraction: 1.0, viewer, names: ["Red", "Blue"], link: None }
    }

    /// Where to draw what was at `before` and is at `after`, from the arena's centre.
    fn place(&self, before: Point, after: Point) -> Vec2 {
        let [before, after] = [before, after].map(|point| pixels(self.viewer.orient(point)));
        before.lerp(after, self.fraction)
    }
}

fn pixels(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) * PIXELS / UNIT as f32
}

pub struct Rink {
    root: NodeId,
    ships: [NodeId; 2],
    /// As many as have been in flight at once, and what makes another.
    bullets: Vec<[NodeId; 2]>,
    /// Its glow and its rim, which take its owner's colour, and its white core.
    bullet: [Node; 3],
    bullet_layer: NodeId,
    bursts: Bursts,
    /// As last shown.
    health: [u8; 2],
    hud: RinkHud,
}

impl Rink {
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let veil = Node::rect(SCREEN, Color::rgba(10, 14, 44, 150));
        let root = scene.add(parent, veil.named("ricochet").with_position(SCREEN / 2.0));
        scene.add(root, Node::sprite(art.sprite(ricochet::ICE)?));
        for block in BLOCKS {
            let picture = art.sprite(ricochet::BLOCK)?.with_size(pixels(BLOCK));
            scene.add(root, Node::sprite(picture).with_position(pixels(block)));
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
                art.light([34.0; 2], Color::WHITE)?,
                Node::sprite(disc.clone().with_size([10.0; 2])),
                Node::sprite(disc.with_size([5.0; 2])),
            ],
            bullet_layer,
            bursts: Bursts::new(art, effects)?,
            health: [0; 2],
            hud: RinkHud::new(scene, art, root, pixels(ARENA).x / 2.0)?,
        })
    }

    pub fn show(&mut self, scene: &mut Scene, bout: Option<&Bout<'_>>) {
        scene.node_mut(self.root).set_visible(bout.is_some());
        let Some(bout @ Bout { arenas: [before, arena], .. }) = bout else {
            self.health = [0; 2];
            return;
        };
        for side in Side::BOTH {
            let (at, ship) = (side as usize, arena.ships[side as usize]);
            let place = bout.place(before.ships[at].position, ship.position);
            let turns = f32::from(ship.heading.index()) / f32::from(Heading::COUNT)
                + if side == bout.viewer { 0.0 } else { 0.5 };
            let opacity = if ship.health == 0 { 0.35 } else { 1.0 };
            scene
                .node_mut(self.ships[at])
                .set_position(place)
                .set_rotation(turns * std::f32::consts::TAU)
                .set_opacity(opacity);
            if std::mem::replace(&mut self.health[at], ship.health) > ship.health {
                self.bursts.start(scene, place * 2.0, team_color(side.other().seat()), false);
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
            let place = bout.place(earlier.unwrap_or(bullet).position, bullet.position);
            // It shrinks with each bounce.
            scene
                .node_mut(node)
                .set_position(place)
                .set_scale(Vec2::splat(1.1 - 0.15 * f32::from(bullet.bounces)));
            scene.node_mut(colored).set_tint(team_color(bullet.owner.seat()));
        }
        self.hud.show(scene, bout);
    }
}
