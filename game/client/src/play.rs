//! The game in a window.

use hitofude::window::{App, KeyCode, MouseButton, Stage, Window};
use hitofude::{RenderError, Scene};
use hitofude_shooter_sim::TICKS_A_SECOND;

use crate::controls::Controls;
use crate::local_match::LocalMatch;
use crate::view::{Choice, SCREEN, View};

struct Play {
    game: LocalMatch,
    view: View,
    controls: Controls,
    paused: bool,
    last_step: Option<u64>,
}

/// Plays until the window closes or `steps` have passed, and gives back the match.
pub fn run(game: LocalMatch, steps: Option<u32>) -> Result<LocalMatch, RenderError> {
    let mut scene = Scene::new();
    let view = View::new(&mut scene)?;
    let (controls, last_step) = (Controls::default(), steps.map(u64::from));
    let mut play = Play { game, view, controls, paused: false, last_step };
    Window::new("Santa duel", SCREEN.as_uvec2())
        .with_updates_per_second(TICKS_A_SECOND)
        .run_app(scene, &mut play)?;
    Ok(play.game)
}

impl Play {
    fn pause(&mut self, stage: &mut Stage, paused: bool) {
        self.paused = paused;
        self.controls.spent = true;
        stage.scene.set_speed(if paused { 0.0 } else { 1.0 });
        self.view.menu.open(&mut stage.scene, paused);
        // The crosshair stands in for the pointer.
        stage.window().set_cursor_visible(paused || self.game.player().is_none());
    }

    fn run_menu(&mut self, stage: &mut Stage) {
        let (input, menu) = (&stage.input, &mut self.view.menu);
        let pressed = |keys: [KeyCode; 2]| keys.into_iter().any(|key| input.key_pressed(key));
        let under_pointer = menu.point_at(&stage.scene, input.pointer());
        menu.shift(
            i32::from(
                pressed([KeyCode::ArrowDown, KeyCode::ArrowRight])
                    || input.key_pressed(KeyCode::KeyS),
            ) - i32::from(
                pressed([KeyCode::ArrowUp, KeyCode::ArrowLeft]) || input.key_pressed(KeyCode::KeyW),
            ),
        );
        let clicked = under_pointer.filter(|_| input.button_pressed(MouseButton::Left));
        match clicked.or(pressed([KeyCode::Enter, KeyCode::Space]).then(|| menu.selected())) {
            Some(Choice::Resume) => self.pause(stage, false),
            Some(Choice::Restart) => {
                self.game.restart();
                self.pause(stage, false);
            }
            Some(Choice::Quit) => stage.exit(),
            None => {}
        }
    }
}

impl App for Play {
    fn update(&mut self, stage: &mut Stage) {
        if stage.steps() == 0 {
            self.pause(stage, false);
        }
        if stage.input.key_pressed(KeyCode::Escape) {
            self.pause(stage, !self.paused);
        }
        if self.paused {
            self.run_menu(stage);
        } else {
            let santa = self.game.player().map(|side| self.game.duel.santa(side));
            let input = santa.map(|santa| self.controls.read(stage, santa)).unwrap_or_default();
            let hits = self.game.step(input);
            self.view.step(&mut stage.scene, &hits);
        }
        if Some(stage.steps() + 1) == self.last_step {
            stage.exit();
        }
    }

    fn before_draw(&mut self, stage: &mut Stage) {
        let fraction = if self.paused { 1.0 } else { stage.step_fraction() };
        let aim = stage.input.pointer().filter(|_| !self.paused && self.game.player().is_some());
        self.view.show(&mut stage.scene, &self.game, fraction, aim);
    }
}
