//! A platformer in a torch-lit cave: find every gem. Arrows or A and D run, and Space jumps. A gamepad works too.

mod art;
mod effects;
mod hero;
mod hud;
mod level;

use hitofude::motion::Follow;
use hitofude::window::{KeyCode, Window};
use hitofude::{Camera, Color, LightQuality, Scene, Vec2};

use crate::{art::Art, hero::Hero, hud::Hud, level::Level};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCREEN: Vec2 = Vec2::new(768.0, 432.0);

fn main() -> Result<()> {
    let art = Art::load()?;
    let mut scene = Scene::new();
    scene.set_ambient(Color::rgb(62, 66, 104));
    let mut level = Level::new(&mut scene, &art)?;
    let mut hero = Hero::new(&mut scene, &art, level.start)?;
    let mut hud = Hud::new(&mut scene, &art, level.gems.len());

    let follow = Follow::new(hero.node).with_lag(0.15).with_dead_zone([48.0, 64.0]);
    let mut camera = Camera::new(SCREEN)
        .with_follow(follow.with_limits(art.map.bounds()))
        .with_light_quality(LightQuality::LOW);
    // Start on the hero, instead of sliding there.
    camera.advance(&scene, f32::INFINITY);

    let window = Window::new("Hitofude platformer", SCREEN.as_uvec2())
        .with_camera(camera)
        .with_interpolation(true)
        .with_hot_reload(cfg!(debug_assertions));
    Ok(window.run(scene, |stage| {
        hero.update(stage, &level.walls);
        if let Some(gem) = level.take_gem(&mut stage.scene, hero.body()) {
            hud.record(&mut stage.scene, &gem);
        }
        hud.update(stage);
        if stage.input.key_pressed(KeyCode::Escape) {
            stage.exit();
        }
    })?)
}
