//! The scene graph that shows a match. It reads the client's frames, and never affects the game.

mod art;
mod colors;
mod hints;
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
mod shake;
mod sky;
mod snowfield;
mod stat_bar;
mod wave;

use hitofude::{Camera, Error, Node, NodeId, Scene, Vec2};
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::ricochet::{Bullet, Side};
use hitofude_shooter_sim::{Hit, Mode, Seat};

pub use self::art::{Art, outlined_in, outlined_text};
use self::colors::team_color;
pub use self::colors::text_color;
pub use self::hints::Hints;
use self::hit_effects::HitEffects;
use self::hud::Hud;
pub use self::layout::{SCREEN, screen_layer};
use self::pond::Pond;
use self::presents::Presents;
pub use self::ricochet_frame::RicochetFrame;
use self::rink::Rink;
pub use self::roster::Roster;
use self::santa::SantaView;
use self::scoreboard::Scoreboard;
use self::shake::Shake;
use self::sky::Sky;
use self::snowfield::Snowfield;
use self::wave::sine_wave;
use crate::scroll::scroll;

pub struct View {
    /// The node under which positions are the field's, in pixels.
    pub world: NodeId,
    pub hints: Hints,
    /// Whether hits shake the camera.
    pub shakes: bool,
    shake: Shake,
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
        let sky = Sky::new(scene, art)?;
        let world = scene.add(root, Node::group().named("world").with_lit(true));
        let actors = scene.add(world, Node::group().named("actors").with_y_sort(true).with_z(1));
        let above = scene.add(world, Node::group().named("above").with_z(2).with_lit(false));
        sky::add_snow(scene, art)?;
        let rink = Rink::new(scene, art)?;
        let hud = screen_layer(scene, "hud");
        Ok(Self {
            world,
            hints: Hints::default(),
            shakes: true,
            shake: Shake::default(),
            sky,
            pond: Pond::new(scene, art, world)?,
            snowfield: Snowfield::new(scene, art, world, actors)?,
            santas: Seat::all()
                .map(|it| SantaView::new(scene, art, [actors, above], it))
                .collect::<Result<_, _>>()?,
            presents: Presents::new(art, actors)?,
            hit_effects: HitEffects::new(art, above)?,
            rink,
            hud: Hud::new(scene, art, hud)?,
            scoreboard: Scoreboard::new(scene, art, hud)?,
        })
    }

    /// Shows a present's hit to the player in the seat `viewer`.
    pub fn hit(&mut self, scene: &mut Scene, hit: &Hit, viewer: Option<Seat>) {
        self.santas[hit.victim.index()].flinch(scene);
        self.hit_effects.start(
            scene,
            hit.position.to_pixels().into(),
            team_color(hit.id.owner),
            hit.scored,
        );
        if viewer == Some(hit.victim) || viewer == Some(hit.id.owner) {
            self.shake.start(scene.seconds(), if viewer == Some(hit.victim) { 1.0 } else { 0.3 });
        }
    }

    /// The same for a bullet's hit.
    pub fn bullet_hit(&mut self, scene: &mut Scene, bullet: &Bullet, viewer: Side) {
        self.rink.hit(scene, bullet, viewer);
        self.shake.start(scene.seconds(), if bullet.owner == viewer { 0.2 } else { 0.7 });
    }

    /// Updates the scene and the camera to show a Santa match, or the empty pond if `game` is `None`.
    ///
    /// It is the camera that scrolls. Moving the world instead would move every light and occluder,
    /// and so rebuild every shadow map.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        camera: &mut Camera,
        game: Option<(&Frame, &Roster)>,
        scoreboard: bool,
    ) {
        let (now, frame) = (scene.seconds(), game.map(|(frame, _)| frame));
        let is_snowfield = frame.is_some_and(|frame| frame.world.mode == Mode::Snowfield);
        let shake = if self.shakes { self.shake.offset(now) } else { Vec2::ZERO };
        camera.set_center(SCREEN / 2.0 + Vec2::X * frame.map_or(0.0, scroll) + shake);
        let height =
            frame.filter(|_| !is_snowfield).map_or(0.6, |it| it.positions[it.seat][1] / SCREEN.y);
        let sway = height - 0.6 + 0.2 * sine_wave(now, 0.05);
        self.sky.show(scene, sway, now);
        self.pond.show(scene, !is_snowfield, sway);
        self.snowfield.show(scene, is_snowfield, now);
        self.santas.iter_mut().for_each(|santa| santa.show(scene, game));
        self.presents.show(scene, frame);
        self.hud.show(scene, game, &self.hints);
        self.scoreboard.show(scene, game, scoreboard);
    }

    /// Shows a Ricochet match in front of the empty pond, or hides the rink if `frame` is `None`.
    pub fn show_ricochet(&mut self, scene: &mut Scene, frame: Option<&RicochetFrame<'_>>) {
        self.rink.show(scene, frame, &self.hints.ricochet);
    }
}
