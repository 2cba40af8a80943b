//! A top-down action RPG with an LDtk level, Aseprite sprites and a DragonBones boss. The arrows,
//! WASD or the left stick walk, Space or South strikes and talks, and Escape or Start pauses.

mod art;
mod boss;
mod controls;
mod dialogue;
mod effects;
mod game;
mod hero;
mod horde;
mod hud;
mod level;

use hitofude::window::{App, Stage, Window};
use hitofude::{Scene, Vec2};

use crate::art::Art;
use crate::game::Game;

const SCREEN: Vec2 = Vec2::new(960.0, 540.0);

struct Rpg {
    art: Art,
    game: Option<Game>,
}

impl App for Rpg {
    fn on_start(&mut self, stage: &mut Stage) {
        self.game = Some(Game::start(stage, &self.art));
    }

    fn update(&mut self, stage: &mut Stage) {
        match &mut self.game {
            Some(game) if !game.wants_restart => game.update(stage, &self.art),
            _ => self.on_start(stage),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let window = Window::new("The Golem of the Vale", SCREEN.as_uvec2()).with_interpolation(true);
    Ok(window.run_app(Scene::new(), &mut Rpg { art: Art::load()?, game: None })?)
}
