//! Gamepads, touches and the window's settings. The game updates only ten times a second, and is interpolated.

use hitofude::window::{
    Cursor, CursorIcon, Fit, GamepadButton, KeyCode, MouseButton, Stage, Window,
};
use hitofude::{Camera, Color, Image, Node, NodeId, Picture, Scene, Text, UVec2, Vec2};
use hitofude_assets::duel::{CROSSHAIR, CROWN};

const HELP: &str = "Arrows or a stick move. A click, a touch or South jumps. Drop an image here.\n\
                    F: fullscreen   E: expand   C: cursor   L: 15 frames a second   P: screenshot";

const MIDDLE: Vec2 = Vec2::new(320.0, 180.0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let root = scene.root();
    let crown = scene
        .add(root, Node::sprite(Image::decode(CROWN.name, CROWN.bytes)?).with_position(MIDDLE));
    scene.add(root, Node::new(Text::new(HELP, 14.0)).at(320.0, 30.0));
    let status = scene.add(root, Node::new(Text::new("", 14.0)).at(320.0, 335.0));
    let crosshair = Picture::decode(CROSSHAIR.name, CROSSHAIR.bytes)?;
    let mut settings = Settings { crosshair, expands: false, aims: false, is_capped: false };

    let window = Window::new("Controls", [640, 360])
        .with_camera(Camera::new([640.0, 360.0]).with_background(Color::rgb(30, 40, 70)))
        .with_icon(Picture::decode(CROWN.name, CROWN.bytes)?)
        .with_updates_per_second(10)
        .with_interpolation(true);
    Ok(window.run(scene, |stage| {
        steer(stage, crown);
        settings.update(stage);
        let pad = Some(stage.input.gamepad()).filter(|it| it.button_pressed(GamepadButton::South));
        let name = pad.map(|it| it.name().to_owned());
        if let Some(message) = files(stage, crown).or(name) {
            stage.scene.node_mut(status).set_string(&message);
        }
    })?)
}

fn steer(stage: &mut Stage, crown: NodeId) {
    let (input, pad) = (&stage.input, stage.input.gamepad());
    let held = |key| f32::from(input.key_down(key));
    let keys = Vec2::new(
        held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft),
        held(KeyCode::ArrowDown) - held(KeyCode::ArrowUp),
    );
    let step = (keys + pad.left_stick()) * 200.0 * stage.step_seconds();
    stage.scene.node_mut(crown).translate(step);
    let clicked = input.pointer().filter(|_| input.button_pressed(MouseButton::Left));
    let home = pad.button_pressed(GamepadButton::South).then_some(MIDDLE);
    if let Some(place) = clicked.map(|it| stage.camera.screen_to_world(it)).or(home) {
        stage.scene.node_mut(crown).set_position(place).teleport();
    }
    for touch in input.touches() {
        stage.scene.debug().circle(
            stage.camera.screen_to_world(touch.position()),
            30.0,
            Color::WHITE,
        );
    }
}

/// Shows a dropped image and saves a screenshot. Returns what there is to tell.
fn files(stage: &mut Stage, crown: NodeId) -> Option<String> {
    let outcome = match stage.take_screenshot() {
        Some(picture) => picture
            .and_then(|it| Ok(it.save_png("screenshot.png")?))
            .map(|()| "Saved screenshot.png"),
        None => Image::load(stage.input.dropped_files().last()?)
            .map(|image| _ = stage.scene.node_mut(crown).set_image(&image))
            .map(|()| "Loaded")
            .map_err(Into::into),
    };
    Some(outcome.map_or_else(|error| error.to_string(), str::to_owned))
}

struct Settings {
    crosshair: Picture,
    expands: bool,
    aims: bool,
    is_capped: bool,
}

impl Settings {
    fn update(&mut self, stage: &mut Stage) {
        self.expands ^= stage.input.key_pressed(KeyCode::KeyE);
        self.is_capped ^= stage.input.key_pressed(KeyCode::KeyL);
        stage.set_fit(if self.expands { Fit::Expand } else { Fit::Bars });
        stage.set_frame_cap(self.is_capped.then_some(15));
        if stage.input.key_pressed(KeyCode::KeyF) {
            stage.set_fullscreen(!stage.is_fullscreen());
        }
        if stage.input.key_pressed(KeyCode::KeyP) {
            stage.request_screenshot();
        }
        if stage.input.key_pressed(KeyCode::KeyC) {
            self.aims = !self.aims;
            let middle: UVec2 = self.crosshair.size() / 2;
            stage.set_cursor(match self.aims {
                true => Cursor::Picture(self.crosshair.clone(), middle),
                false => Cursor::System(CursorIcon::Default),
            });
        }
    }
}
