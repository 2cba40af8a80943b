//! The scene graph that shows a match. It reads the client's frames, and never affects the game.

mod art;
mod colors;
mod hit_effects;
mod hud;
mod lanterns;
mod layout;
mod pond;
mod presents;
mod ricochet_frame;
mod rink;
mod rink_hud;
mod roster;
mod santa;
mod scoreboard;
mod sky;
mod snowfield;
mod stat_bar;
mod wave;

use hitofude::{Error, Node, NodeId, Scene};
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Hit, Mode, Seat};

pub use self::art::{Art, outlined_text};
use self::colors::team_color;
pub use self::colors::text_color;
use self::hit_effects::HitEffects;
use self::hud::Hud;
pub use self::layout::{SCREEN, scroll};
use self::pond::Pond;
use self::presents::Presents;
pub use self::ricochet_frame::RicochetFrame;
use self::rink::Rink;
pub use self::roster::Roster;
use self::santa::SantaView;
use self::scoreboard::Scoreboard;
use self::sky::Sky;
use self::snowfield::Snowfield;
use self::wave::sine_wave;

pub struct View {
    /// The node that scrolls, under which positions are the field's, in pixels.
    pub world: NodeId,
    sky: Sky,
    pond: Pond,
    snowfield: Snowfield,
    santas: Vec<SantaView>,
    presents: Presents,
    hit_effects: HitEffects,
    rink: Rink,
    hud: Hud,
    scoreboard: Scoreboard,
}

impl View {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let root = scene.root();
        scene.node_mut(root).set_name("game").set_lit(false);
        let sky = Sky::new(scene, art, root)?;
        let world = scene.add(root, Node::group().named("world"));
        let actors = scene.add(world, Node::group().named("actors").with_y_sort(true).with_z(1));
        let above = scene.add(world, Node::group().named("above").with_z(2));
        sky::add_snow(scene, art, root)?;
        Ok(Self {
            world,
            sky,
            pond: Pond::new(scene, art, world)?,
            snowfield: Snowfield::new(scene, art, world, actors)?,
            santas: Seat::all()
                .map(|it| SantaView::new(scene, art, [actors, above], it))
                .collect::<Result<_, _>>()?,
            presents: Presents::new(art, actors)?,
            hit_effects: HitEffects::new(art, above)?,
            rink: Rink::new(scene, art, root)?,
            hud: Hud::new(scene, art, root)?,
            scoreboard: Scoreboard::new(scene, art, root)?,
        })
    }

    pub fn hit(&mut self, scene: &mut Scene, hit: &Hit) {
        self.santas[hit.victim.index()].flinch(scene.seconds());
        self.hit_effects.start(
            scene,
            hit.position.to_pixels().into(),
            team_color(hit.id.owner),
            hit.scored,
        );
    }

    /// Updates the scene to show a Santa match, or the empty pond if `game` is `None`.
    pub fn show(&mut self, scene: &mut Scene, game: Option<(&Frame, &Roster)>, scoreboard: bool) {
        let (now, frame) = (scene.seconds(), game.map(|(frame, _)| frame));
        let is_snowfield = frame.is_some_and(|frame| frame.world.mode == Mode::Snowfield);
        let left = frame.map_or(0.0, scroll);
        let height =
            frame.filter(|_| !is_snowfield).map_or(0.6, |it| it.positions[it.seat][1] / SCREEN.y);
        let sway = height - 0.6 + 0.2 * sine_wave(now, 0.05);
        scene.node_mut(self.world).set_position([-left, 0.0]);
        self.sky.show(scene, left, sway, now);
        self.pond.show(scene, !is_snowfield, sway);
        self.snowfield.show(scene, is_snowfield, now);
        self.santas.iter().for_each(|santa| santa.pose(scene, game, now));
        self.presents.show(scene, frame);
        self.hud.show(scene, game);
        self.scoreboard.show(scene, game, scoreboard);
    }

    /// Shows a Ricochet match in front of the empty pond, or hides the rink if `frame` is `None`.
    pub fn show_ricochet(&mut self, scene: &mut Scene, frame: Option<&RicochetFrame<'_>>) {
        self.rink.show(scene, frame);
    }
}
