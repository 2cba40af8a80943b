//! A window's pixels, its input, resizing, the profiler and a lost device.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use hitofude::profile::Diagram;
use hitofude::window::{KeyCode, MouseButton, Stage, Typed, Window};
use hitofude::{Camera, Color, Node, Scene, Vec2};
use x11rb::protocol::xproto::{self, ConnectionExt, EventMask};

use crate::script::{BLUE, Script, Step, has_stalled, pixel, resize, xdotool};

/// Whether the 200 × 100 screen is shown at `scale`, after a bar of `bar` pixels.
fn shows(scale: f32, bar: f32) -> bool {
    let at = |x: f32, y: f32| pixel(Vec2::new(bar + x * scale, y * scale));
    at(42.0, 42.0) == Color::rgb(128, 128, 128)
        && at(58.0, 58.0) == Color::rgb(128, 128, 128)
        && at(62.0, 50.0) == Color::BLACK
        && at(199.0, 99.0) == BLUE
        && (bar == 0.0 || at(-1.0, 50.0) == Color::BLACK)
}

/// X cannot make a window with no area, but it can tell one that it has none, as Windows does.
fn claim_size(stage: &Stage, width: u16, height: u16) {
    let window = u64::from(stage.window().id()) as u32;
    let response_type = xproto::CONFIGURE_NOTIFY_EVENT;
    let event = xproto::ConfigureNotifyEvent {
        response_type,
        event: window,
        window,
        width,
        height,
        ..Default::default()
    };
    let (x11, _) = x11rb::connect(None).unwrap();
    x11.send_event(false, window, EventMask::STRUCTURE_NOTIFY, event).unwrap().check().unwrap();
}

static DEBUGGED: AtomicBool = AtomicBool::new(false);
/// Whether the game has heard of the key that came up while it was paused.
static SAW_RELEASE: AtomicBool = AtomicBool::new(false);

/// Pauses, takes the two squares out of the picture and goes on. No update runs meanwhile, so it takes a thread.
fn debug_a_frame() {
    let press_until = |keys: &str, is_done: &dyn Fn() -> bool| {
        xdotool(keys);
        let pause = Duration::from_millis(50);
        assert!((0..600).any(|_| (thread::sleep(pause), is_done()).1), "nothing followed {keys}");
    };
    thread::spawn(move || {
        press_until("keydown ctrl key F3", &|| pixel(Vec2::new(1.0, 1.0)) != Color::BLACK);
        press_until("keyup ctrl keydown Up", &|| pixel(Vec2::new(390.0, 290.0)) == BLUE);
        xdotool("keyup Up key space sleep 0.3 key F3");
        DEBUGGED.store(true, Ordering::Release);
    });
}

pub fn run(scale: f32) {
    let mut scene = Scene::new();
    scene.add(scene.root(), Node::rect([100.0, 100.0], Color::BLACK).at(50.0, 50.0));
    scene.add(
        scene.root(),
        Node::rect([20.0, 20.0], Color::rgba(255, 255, 255, 128)).at(50.0, 50.0),
    );
    let mut camera = Camera::new([200.0, 100.0]);
    camera.set_background(BLUE);
    let clicked = |stage: &mut Stage| {
        let on_square = |pointer: Vec2| pointer.abs_diff_eq(Vec2::splat(50.0), 1.0);
        stage.input.button_pressed(MouseButton::Left)
            && stage.input.pointer().is_some_and(on_square)
    };
    let click = format!("mousemove {0} {0} click 1", (50.0 * scale) as u32);
    let lost = std::cell::RefCell::new(None);
    let last_frame = std::cell::Cell::new((0, 0));
    let updates_without_frames = |stage: &mut Stage| has_stalled(stage, &last_frame);
    let steps: [Step<'_>; 26] = [
        ("the first picture", &|_| {}, &|stage| shows(scale, 0.0) && stage.stats().draw_calls == 1),
        ("a click", &|_| xdotool(&click), &clicked),
        ("the focus", &|_| xdotool("search --name ^test$ windowfocus"), &|stage| {
            stage.window().has_focus()
        }),
        ("800 × 0", &|stage| claim_size(stage, 800, 0), &updates_without_frames),
        ("0 × 0", &|stage| claim_size(stage, 0, 0), &updates_without_frames),
        (
            "the same picture again",
            &|stage| claim_size(stage, (200.0 * scale) as u16, (100.0 * scale) as u16),
            &|stage| stage.frames() > last_frame.get().0 && shows(scale, 0.0),
        ),
        (
            "zoom 0 in a render texture",
            &|stage| {
                let image = stage.scene.add_render_texture("inner", [1, 1], Scene::new()).unwrap();
                stage.scene.render_texture_mut(&image).unwrap().camera.set_zoom(0.0);
            },
            &updates_without_frames,
        ),
        (
            "frames without that texture",
            &|stage| {
                let image = stage.scene.render_textures()[0].image().clone();
                stage.scene.remove_render_texture(&image);
            },
            &|stage| stage.frames() > last_frame.get().0 + 5,
        ),
        ("zoom 0", &|stage| _ = stage.camera.set_zoom(0.0), &updates_without_frames),
        (
            "a warning from drawing",
            &|stage| {
                stage.camera.set_zoom(1.0);
                stage.scene.add(
                    stage.scene.root(),
                    Node::rect([1e30; 2], Color::WHITE).with_scale([1e30; 2]),
                );
            },
            &|stage| !stage.scene.take_warnings().is_empty(),
        ),
        ("a key", &|_| xdotool("key w"), &|stage| stage.input.key_pressed(KeyCode::KeyW)),
        ("a capital", &|_| xdotool("key shift+q"), &|it| {
            it.input.typed() == [Typed::Character('Q')]
        }),
        ("a paste", &|_| xdotool("key ctrl+v"), &|it| it.input.typed() == [Typed::Paste]),
        ("a letterbox", &|stage| resize(stage, 800, 300), &|_| shows(3.0, 100.0)),
        ("a click in the letterbox", &|_| xdotool("mousemove 250 150 click 1"), &clicked),
        (
            "the profiler",
            &|stage| {
                stage.start_recording();
                xdotool("key F3");
            },
            &|_| {
                pixel(Vec2::new(1.0, 1.0)) != Color::BLACK && pixel(Vec2::new(690.0, 290.0)) == BLUE
            },
        ),
        ("the heat map", &|_| xdotool("key F3"), &|_| {
            pixel(Vec2::new(390.0, 290.0)) == Diagram::Overdraw.color(1)
        }),
        ("the draw calls", &|_| xdotool("key F3"), &|_| {
            pixel(Vec2::new(390.0, 290.0)).to_array()[2] > 120
        }),
        ("the culling bounds", &|_| xdotool("key F3"), &|_| {
            pixel(Vec2::new(450.0, 100.0)) == Color::WHITE
        }),
        ("the worst frames", &|_| xdotool("key F3"), &|_| pixel(Vec2::new(690.0, 290.0)) == BLUE),
        ("the profiler to close", &|_| xdotool("keydown shift key F3"), &|_| shows(3.0, 100.0)),
        ("Shift to be let go", &|_| xdotool("keyup shift"), &|it| {
            !it.input.key_down(KeyCode::ShiftLeft)
        }),
        ("the game to pause and go on", &|_| debug_a_frame(), &|it| {
            assert!(![KeyCode::Space, KeyCode::ArrowUp].iter().any(|&key| it.input.key_down(key)));
            SAW_RELEASE.fetch_or(it.input.key_released(KeyCode::ControlLeft), Ordering::Relaxed);
            SAW_RELEASE.load(Ordering::Relaxed)
                && DEBUGGED.load(Ordering::Acquire)
                && shows(3.0, 100.0)
        }),
        ("figures without the overlay", &|_| {}, &|stage| {
            let recording = stage.stop_recording().unwrap();
            let report = recording.last_report().unwrap();
            assert_eq!([recording.most_draw_calls(), report.atlas.images], [1, 1]);
            report.stats.bytes_uploaded == 0
        }),
        (
            "a new device",
            &|stage| lost.borrow_mut().insert(stage.device().clone()).destroy(),
            &|stage| Some(stage.device()) != lost.borrow().as_ref(),
        ),
        ("a picture from the new device", &|stage| resize(stage, 500, 200), &|_| shows(2.0, 50.0)),
    ];
    let mut script = Script::new(&steps);
    Window::new("test", [200, 100])
        .with_camera(camera)
        .run(scene, |stage| script.update(stage))
        .unwrap();
    assert!(script.is_done());
}
