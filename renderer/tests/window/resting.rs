//! A tool's window, which draws only on change.

use std::cell::Cell;

use hitofude::window::{Fit, Stage, Window};
use hitofude::{Camera, Color, EditableImage, Node, Scene, Vec2};

use crate::script::{BLUE, Script, Step, has_stalled, pixel, resize};

pub fn run() {
    let (mut scene, canvas) = (Scene::new(), EditableImage::new("canvas", [20, 20]).unwrap());
    let paint =
        |color: Color| canvas.write([0, 0], [20, 20], &color.to_array().repeat(400)).unwrap();
    paint(Color::WHITE);
    let square = scene.add(scene.root(), Node::sprite(canvas.image()).at(50.0, 50.0));
    let (last, at) = (Cell::new((0, 0)), |x: f32| pixel(Vec2::new(x, 50.0) * 2.0));
    let aside = Cell::new(None);
    let rest: Step<'_> = ("a rest", &|_| {}, &|stage| has_stalled(stage, &last));
    let steps: &[Step<'_>] = &[
        ("the first picture", &|_| {}, &|_| at(50.0) == Color::WHITE),
        rest,
        ("a move", &|stage| _ = stage.scene.node_mut(square).translate([30.0, 0.0]), &|_| {
            at(80.0) == Color::WHITE
        }),
        rest,
        ("an edited image", &|_| paint(BLUE), &|_| at(80.0) == BLUE),
        rest,
        ("a pan", &|stage| _ = stage.camera.set_center([140.0, 50.0]), &|_| at(40.0) == BLUE),
        rest,
        ("a request", &|stage| stage.window().request_redraw(), &|stage| {
            stage.frames() > last.get().0
        }),
        rest,
        ("a wider screen", &|stage| resize(stage, 600, 200), &|stage: &mut Stage| {
            stage.screen_size() == Vec2::new(300.0, 100.0) && at(40.0) == BLUE && at(70.0) != BLUE
        }),
        rest,
        (
            "a camera that is put aside",
            &|stage| {
                aside.set(Some(std::mem::replace(&mut stage.camera, Camera::new([200.0, 100.0]))))
            },
            &|_| true,
        ),
        ("another size", &|stage| resize(stage, 700, 200), &|stage| stage.screen_size().x == 350.0),
        (
            "that camera to fill the screen",
            &|stage| stage.camera = aside.take().unwrap(),
            &|stage| stage.camera.viewport().max.x == 350.0,
        ),
    ];
    let mut script = Script::new(steps);
    let window = Window::new("test", [200, 100]).with_fit(Fit::Resize).with_draw_on_change(true);
    window.run(scene, |stage| script.update(stage)).unwrap();
    assert!(script.is_done());
}
