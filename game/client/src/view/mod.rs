//! The scene that shows a duel. It only reads the rules' state.

mod art;
mod bursts;
mod hud;
mod menu;
mod presents;
mod santa;
mod scenery;

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::rules::FIELD;
use hitofude_shooter_sim::{Hit, PIXEL, Point, Side, TICKS_A_SECOND};

use self::art::art;
use self::bursts::Bursts;
use self::hud::Hud;
pub use self::menu::Choice;
use self::menu::Menu;
use self::presents::Presents;
use self::santa::Puppet;
use self::scenery::Scenery;
use crate::local_match::LocalMatch;

/// The design resolution.
pub const SCREEN: Vec2 = pixels(FIELD);

const fn pixels(point: Point) -> Vec2 {
    Vec2::new(point.x as f32 / PIXEL as f32, point.y as f32 / PIXEL as f32)
}

fn team_color(side: Side) -> Color {
    [Color::rgb(232, 62, 76), Color::rgb(62, 134, 245)][side.index()]
}

pub struct View {
    pub menu: Menu,
    scenery: Scenery,
    santas: [Puppet; 2],
    presents: Presents,
    bursts: Bursts,
    hud: Hud,
    crosshair: NodeId,
    /// Steps so far. Poses and scenery follow this, so they stop with the match.
    steps: u64,
}

impl View {
    pub fn new(scene: &mut Scene) -> Result<Self, Error> {
        let root = scene.root();
        scene.node_mut(root).set_name("duel");
        let scenery = Scenery::new(scene, root)?;
        let actors = scene.add(root, Node::group().named("actors"));
        Ok(Self {
            scenery,
            santas: [
                Puppet::new(scene, actors, Side::Left)?,
                Puppet::new(scene, actors, Side::Right)?,
            ],
            presents: Presents::new(actors)?,
            bursts: Bursts::new(scene.add(root, Node::group().named("bursts")))?,
            hud: {
                scenery::add_snow(scene, root)?;
                Hud::new(scene, root)?
            },
            crosshair: scene.add(root, Node::sprite(art(duel::CROSSHAIR)?).named("crosshair")),
            menu: Menu::new(scene, root)?,
            steps: 0,
        })
    }

    /// Notes one step of the rules, and starts the effects of its hits.
    pub fn step(&mut self, scene: &mut Scene, hits: &[Hit]) {
        self.steps += 1;
        let now = self.seconds(1.0);
        for hit in hits {
            self.santas[hit.id.owner.other().index()].flinch(now);
            self.bursts.start(scene, pixels(hit.position), team_color(hit.id.owner));
        }
    }

    /// Shows the moment that lies `fraction` of the way from the previous state to the latest.
    pub fn show(&mut self, scene: &mut Scene, game: &LocalMatch, fraction: f32, aim: Option<Vec2>) {
        let now = self.seconds(fraction);
        let positions = Side::BOTH.map(|side| {
            let [from, to] =
                [&game.previous, &game.duel].map(|duel| pixels(duel.santa(side).position));
            from.lerp(to, fraction)
        });
        for (puppet, position) in self.santas.iter_mut().zip(positions) {
            puppet.pose(scene, &game.duel, position, fraction, now);
        }
        self.scenery.show(scene, positions[0].y / SCREEN.y, now);
        self.presents.show(scene, &game.duel, fraction);
        self.hud.show(scene, game, fraction);
        self.menu.show(scene);
        scene
            .node_mut(self.crosshair)
            .set_visible(aim.is_some())
            .set_position(aim.unwrap_or_default());
    }

    /// In double precision, so that animations stay smooth after days.
    fn seconds(&self, fraction: f32) -> f64 {
        (self.steps as f64 + f64::from(fraction)) / f64::from(TICKS_A_SECOND)
    }
}

/// A sine wave from -1 to 1, `hertz` times a second.
fn wave(seconds: f64, hertz: f32) -> f32 {
    (seconds * f64::from(hertz) * std::f64::consts::TAU).sin() as f32
}
