//! The application's own passes and events, screenshots, fitting, interpolation and reloading.

use std::cell::{Cell, RefCell};

use hitofude::motion::Follow;
use hitofude::window::{App, Cursor, Fit, KeyCode, Stage, Window, WindowFrame};
use hitofude::winit::event::WindowEvent;
use hitofude::{Camera, Color, Image, Material, Node, NodeId, Picture, Scene, Vec2, View};

use crate::script::{BLUE, Script, Step, pixel, resize, xdotool};

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);

#[derive(Default)]
struct Seen {
    keys: Cell<u32>,
    devices: Cell<u32>,
    /// For each frame: the runner's x, and the camera's.
    places: RefCell<Vec<[f32; 2]>>,
}

struct Tester<'a> {
    script: Script<'a>,
    seen: &'a Seen,
    runner: NodeId,
    /// Drawn behind the scene, and over it.
    own: [Scene; 2],
}

impl Tester<'_> {
    fn draw_own(&mut self, index: usize, stage: &mut Stage, frame: &mut WindowFrame<'_>) {
        let (mut view, camera) =
            (View::new(), Camera::new([200.0, 100.0]).with_background(Color::TRANSPARENT));
        stage
            .renderer
            .prepare(&mut view, &mut self.own[index], &camera, frame.pass_info())
            .unwrap();
        view.draw(&mut frame.begin_pass());
    }
}

impl App for Tester<'_> {
    fn update(&mut self, stage: &mut Stage) {
        assert!(!stage.input.key_down(KeyCode::KeyQ), "a key that was taken came through");
        assert_eq!(stage.scene.node(self.runner).unwrap().position().x, stage.steps() as f32 * 8.0);
        stage.scene.node_mut(self.runner).translate([8.0, 0.0]);
        self.script.update(stage);
    }

    fn draw_behind(&mut self, stage: &mut Stage, frame: &mut WindowFrame<'_>) {
        self.draw_own(0, stage, frame);
    }

    fn draw_over(&mut self, stage: &mut Stage, frame: &mut WindowFrame<'_>) {
        self.draw_own(1, stage, frame);
        self.seen
            .places
            .borrow_mut()
            .push([stage.scene.node(self.runner).unwrap().position().x, stage.camera.center().x]);
    }

    fn on_event(&mut self, _: &mut Stage, event: &WindowEvent) -> bool {
        let is_q = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.physical_key == KeyCode::KeyQ);
        self.seen.keys.update(|it| it + u32::from(is_q));
        is_q
    }

    fn on_new_device(&mut self, _: &mut Stage) {
        self.seen.devices.update(|it| it + 1);
    }
}

fn showing(node: Node) -> Scene {
    let mut scene = Scene::new();
    scene.add(scene.root(), node);
    scene
}

fn solid(color: Color) -> Picture {
    Picture::new([40, 40], color.to_array().repeat(1600)).unwrap()
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [png, wgsl] = ["square.png", "look.wgsl"].map(|name| folder.path().join(name));
    let write_shader = |body: &str| {
        std::fs::write(&wgsl, format!("fn material(in: Fragment) -> vec4f {{\n{body}\n}}")).unwrap()
    };
    solid(RED).save_png(&png).unwrap();
    write_shader("return in.color;");
    let square =
        Node::sprite(Image::load(&png).unwrap()).with_material(Material::load(&wgsl).unwrap());
    let mut scene = showing(square.at(100.0, 50.0));
    let (runner, seen) = (scene.add(scene.root(), Node::group().at(0.0, 50.0)), Seen::default());

    let at = |x: f32| pixel(Vec2::new(x, 50.0));
    let is_refused = |stage: &mut Stage, parts: [&str; 2]| {
        let errors = stage.reloads().iter().filter_map(|it| it.as_ref().err());
        errors.map(ToString::to_string).any(|it| parts.iter().all(|part| it.contains(part)))
    };
    let steps: &[Step<'_>] = &[
        ("a pass behind and a pass over", &|_| {}, &|_| {
            [10.0, 90.0, 110.0].map(at) == [BLUE, RED, Color::WHITE]
        }),
        ("a screenshot", &Stage::request_screenshot, &|stage| {
            stage.take_screenshot().map(Result::unwrap).is_some_and(|it| {
                assert_eq!(
                    [10, 90, 110].map(|x| it.pixel(x, 50).unwrap()),
                    [BLUE, RED, Color::WHITE]
                );
                it.size().to_array() == [200, 100]
            })
        }),
        ("the focus", &|_| xdotool("search --name ^test$ windowfocus"), &|it| {
            it.window().has_focus()
        }),
        ("a key that is taken", &|_| xdotool("key q"), &|it| {
            seen.keys.get() == 2 && it.input.typed().is_empty()
        }),
        ("a new image", &|_| solid(GREEN).save_png(&png).unwrap(), &|_| at(90.0) == GREEN),
        ("a broken image", &|_| std::fs::write(&png, "oops").unwrap(), &|it| {
            is_refused(it, ["square.png", ""])
        }),
        ("a broken shader", &|_| write_shader("return oops;"), &|it| {
            is_refused(it, ["look.wgsl", "line 2"])
        }),
        ("the old ones", &|_| seen.places.borrow_mut().clear(), &|_| {
            seen.places.borrow().len() > 3 && at(90.0) == GREEN
        }),
        ("a new shader", &|_| write_shader("return in.color.grba;"), &|_| at(90.0) == RED),
        (
            "other settings",
            &|stage| {
                stage.set_cursor(Cursor::Picture(solid(RED), [1, 1].into()));
                stage.set_vsync(false);
                stage.set_frame_cap(100);
                stage.set_fit(Fit::Expand);
                stage.camera.set_background(GREEN);
                resize(stage, 400, 100);
            },
            &|stage| {
                stage.screen_size() == Vec2::new(400.0, 100.0)
                    && [190.0, 399.0].map(at) == [RED, GREEN]
            },
        ),
        (
            "a camera that follows between steps",
            &|stage| {
                stage.camera.set_follow(Follow::new(runner));
                seen.places.borrow_mut().clear();
            },
            &|_| {
                let places = seen.places.borrow();
                assert!(
                    places.is_sorted_by_key(|it| it[0]) && places.iter().all(|it| it[0] == it[1]),
                    "{places:?}"
                );
                places.iter().filter(|it| it[0] % 8.0 != 0.0).count() > 10
            },
        ),
        ("a stand-in device and a new one", &|stage| stage.device().destroy(), &|_| {
            seen.devices.get() == 2
        }),
        ("a picture from that", &|stage| _ = stage.camera.set_background(RED), &|_| {
            at(399.0) == RED
        }),
    ];
    let own = [
        Node::rect([200.0, 100.0], BLUE).at(100.0, 50.0),
        Node::rect([10.0, 10.0], Color::WHITE).at(110.0, 50.0),
    ];
    let mut tester =
        Tester { script: Script::new(steps), seen: &seen, runner, own: own.map(showing) };
    Window::new("test", [200, 100])
        .with_camera(Camera::new([200.0, 100.0]).with_background(Color::TRANSPARENT))
        .with_icon(solid(RED))
        .with_interpolation(true)
        .with_hot_reload(true)
        .run_app(scene, &mut tester)
        .unwrap();
    assert!(tester.script.is_done());
}
