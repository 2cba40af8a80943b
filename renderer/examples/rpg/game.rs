//! One game runs from the sage's greeting to victory or defeat.

use hitofude::motion::{Follow, saturate_to};
use hitofude::window::Stage;
use hitofude::{Camera, Color, Effect, Filter, Scene, Vec2};

use crate::art::Art;
use crate::boss::{Boss, State};
use crate::controls::Controls;
use crate::dialogue::Dialogue;
use crate::hero::Hero;
use crate::horde::Horde;
use crate::hud::{self, Hud, Menu};
use crate::{SCREEN, level};

enum Mode {
    Playing,
    Talking(Dialogue),
    Paused(Menu),
    /// The menu ignores the button until that time, in case the player is still striking.
    Over(f64),
}

pub struct Game {
    pub wants_restart: bool,
    mode: Mode,
    hero: Hero,
    horde: Horde,
    boss: Boss,
    hud: Hud,
    sage: Vec2,
}

impl Game {
    pub fn start(stage: &mut Stage, art: &Art) -> Self {
        let (mut scene, mut overlay) = (Scene::new(), Scene::new());
        scene.set_default_filter(Filter::Sharp);
        overlay.set_default_filter(Filter::Sharp);
        let actors = level::build(&mut scene, art);
        let game = Self {
            wants_restart: false,
            hero: Hero::new(&mut scene, actors, art),
            horde: Horde::new(&mut scene, actors, art),
            boss: Boss::new(&mut scene, actors, art),
            hud: Hud::new(&mut overlay, art),
            mode: Mode::Talking(Dialogue::open(&mut overlay, art)),
            sage: level::spawn_point(art, "Sage"),
        };
        game.hud.show(&mut overlay, &game.hero, &game.boss, 0);
        let follow = Follow::new(game.hero.body.node).with_lag(0.12).with_limits(art.map.bounds());
        stage.camera = Camera::new(SCREEN)
            .with_zoom(2.0)
            .with_snap(true)
            .with_mask(level::WORLD_CAMERA)
            .with_background(art.map.background().unwrap_or(Color::BLACK))
            .with_follow(follow);
        stage.camera.advance(&scene, f32::INFINITY);
        stage.scene = scene;
        stage.extra_cameras = vec![hud::minimap(art)];
        stage.overlay = Some((overlay, Camera::new(SCREEN).with_background(Color::TRANSPARENT)));
        game
    }

    pub fn update(&mut self, stage: &mut Stage, art: &Art) {
        let (controls, seconds) = (Controls::read(&stage.input), stage.step_seconds());
        let Stage { scene, camera, overlay: Some((overlay, _)), .. } = stage else { return };
        match &mut self.mode {
            Mode::Playing if controls.pause => {
                self.mode = Mode::Paused(Menu::open(overlay, "Paused", &["Resume", "Start again"]));
                scene.set_speed(0.0);
                camera.set_effects([Effect::blur(6.0)]);
            }
            Mode::Playing if controls.act && self.hero.body.position.distance(self.sage) < 26.0 => {
                self.hero.stand(scene, art);
                self.mode = Mode::Talking(Dialogue::open(overlay, art));
            }
            Mode::Playing => {
                self.fight(scene, art, &controls, seconds);
                let shake = Vec2::from_angle(70.0 * scene.seconds() as f32) * self.boss.quake;
                camera.set_offset(shake);
                self.hud.show(overlay, &self.hero, &self.boss, self.horde.slain);
                self.end_if_over(scene, overlay, art);
            }
            Mode::Talking(dialogue) => {
                if controls.act && !dialogue.advance(overlay, art) {
                    self.mode = Mode::Playing;
                }
            }
            Mode::Paused(menu) => {
                menu.steer(overlay, controls.walk.y);
                self.wants_restart = controls.act && menu.choice == 1;
                if controls.act || controls.pause {
                    overlay.remove(menu.panel);
                    scene.set_speed(1.0);
                    camera.set_effects([]);
                    self.mode = Mode::Playing;
                }
            }
            Mode::Over(ready) => self.wants_restart = controls.act && scene.seconds() > *ready,
        }
    }

    fn fight(&mut self, scene: &mut Scene, art: &Art, controls: &Controls, seconds: f32) {
        if let Some(swing) = self.hero.update(scene, art, controls, seconds) {
            self.horde.strike(scene, art, swing);
            self.boss.strike(scene, art, swing);
        }
        self.horde.update(scene, art, &mut self.hero, seconds);
        self.boss.update(scene, art, &mut self.hero, seconds);
    }

    fn end_if_over(&mut self, scene: &mut Scene, overlay: &mut Scene, art: &Art) {
        let title = if self.boss.state == State::Fallen {
            self.hero.stand(scene, art);
            "The vale is safe"
        } else if self.hero.body.health <= 0 {
            scene.run(scene.root(), saturate_to(1.0, 0.0));
            "You have fallen"
        } else {
            return;
        };
        Menu::open(overlay, title, &["Start again"]);
        self.mode = Mode::Over(scene.seconds() + 1.0);
    }
}
