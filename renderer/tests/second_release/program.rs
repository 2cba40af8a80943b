//! A small program over the API that this release added.

use std::time::Duration;

use hitofude::motion::{Playback, flash, reveal_to};
use hitofude::profile::Recording;
use hitofude::window::{App, Cursor, Fit, GamepadButton, Stage, Typed, Window, WindowFrame};
use hitofude::{
    Armature, Atlas, Camera, Color, Drawable, EditableImage, Effect, Files, FillDirection, Filter,
    Image, MapValue, Markup, Node, RenderError, Renderer, Rope, Scene, Shape, Skeleton, Sprite,
    Stroke, Text, TextStyle, Tile, TileGrid, TileLayer, TileMap, Tileset,
};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);

fn files() -> Files {
    Files::new()
        .with_bytes("tiles.png", include_bytes!("scene/tiles.png"))
        .with_bytes("world.ldtk", include_bytes!("scene/world.ldtk"))
        .with_bytes("dot.aseprite", include_bytes!("scene/dot.aseprite"))
        .with_bytes("puppet_ske.json", include_bytes!("scene/puppet_ske.json"))
        .with_bytes("puppet_tex.json", include_bytes!("scene/puppet_tex.json"))
        .with_bytes("puppet_tex.png", include_bytes!("scene/puppet_tex.png"))
}

#[test]
fn a_level_is_read_from_bytes_and_its_tiles_are_edited() -> Outcome {
    let cave = TileMap::load_from(&files(), "world.ldtk")?.level("Cave")?;
    assert!(matches!(cave.value("depth"), Some(MapValue::Int(3))));
    assert_eq!(cave.value("depth").and_then(|it| it.as_i64()), Some(3));
    assert_eq!(cave.objects().next().unwrap().anchor(), [0.5, 1.0].into());
    let walls = cave.layer("Walls/values").unwrap();
    assert_eq!([[0, 0], [1, 0]].map(|cell| walls.get(cell).map(Tile::id)), [Some(1), None]);

    let tileset = Tileset::new(&Image::load_from(&files(), "tiles.png")?, [8, 8])?;
    let mut layer = TileLayer::new(&tileset, TileGrid::orthogonal([8, 8]));
    layer.fill(0..4, 0..2, Tile::new(1).with_flip(true, false))?;
    let mut scene = Scene::new();
    let ground = scene.add(scene.root(), Node::new(layer).at(8.0, 0.0));
    scene.node_mut(ground).set_tile([0, 0], None);
    let ground = scene.node(ground).unwrap();
    assert_eq!(ground.cell_at([20.0, 12.0]), Some([1, 1].into()));
    assert_eq!(ground.tiles().unwrap().cells(.., ..).count(), 7);
    Ok(())
}

#[test]
fn a_skeleton_plays_a_clip_and_reports_its_event() -> Outcome {
    let atlas = Atlas::load_from(&files(), "puppet_tex.json")?;
    let armature = Armature::load_from(&files(), "puppet_ske.json", [&atlas])?.sibling("puppet")?;
    let mut scene = Scene::new();
    let puppet = scene.add(scene.root(), Node::new(Skeleton::new(&armature).with_skin("gloved")?));
    scene.animator(puppet).play(Playback::new(&armature.clip("wave")?).with_speed(2.0));
    scene.advance(0.3);
    let events = scene.take_clip_events();
    assert_eq!((events.len(), events[0].node, events[0].name()), (1, puppet, Some("top")));
    assert_eq!(scene.animator(puppet).clip().map(|it| it.name()), Some("wave"));
    Ok(())
}

#[test]
fn a_screen_of_the_new_drawables_is_one_call_and_is_profiled() -> Outcome {
    let mut scene = Scene::new();
    let root = scene.root();
    scene.set_default_filter(Filter::Nearest);
    let ring = Shape::circle(8.0).with_fill(RED).with_stroke(Stroke::new(4.0, GREEN));
    let ring = scene.add(root, Node::new(ring).named("ring").at(16.0, 16.0));
    let outlined =
        Node::rect([8.0; 2], RED).at(48.0, 16.0).with_layer([Effect::outline(3.0, GREEN)]);
    scene.add(root, outlined);
    let canvas = EditableImage::new("canvas", [1, 1])?;
    canvas.write([0, 0], [1, 1], &GREEN.to_array())?;
    let gauge =
        Sprite::new(canvas.image()).with_size([20.0, 8.0]).with_fill(FillDirection::Right, 1.0);
    let gauge = scene.add(root, Node::new(gauge).at(80.0, 16.0));
    scene.node_mut(gauge).set_fill_amount(0.5);
    scene
        .add(root, Node::new(Rope::new([[100.0, 16.0], [124.0, 16.0]], 6.0).with_colors(RED, RED)));
    let dot = Atlas::load_from(&files(), "dot.aseprite")?;
    let hit = scene.add(root, Node::sprite(&dot.animation("pulse")?).at(16.0, 40.0));
    scene.animator(hit).play(&dot.clip("pulse")?);
    scene.run(hit, flash(0.1, Color::WHITE));
    let markup = Markup::new().with_style("item", TextStyle::new().with_color(RED));
    let spans = markup.parse("{who}: [item]key[/item]", &[("who", "[a]")])?;
    let text = Text::new("", 12.0).with_spans(spans).with_reveal(0);
    let line = scene.add(root, Node::new(text).at(80.0, 48.0));
    scene.run(line, reveal_to(1.0, 1.0));
    scene.advance(0.5);
    let text = scene.node(line).unwrap().text().unwrap();
    assert_eq!((text.string(), text.reveal()), ("[a]: key", Some(4)));

    let (mut renderer, camera) =
        (Renderer::headless()?, Camera::new([128.0, 64.0]).with_snap(true));
    assert!(renderer.preload(&scene.images(), Duration::from_secs(60))?.is_done());
    renderer.set_timing(true);
    let (picture, stats) = renderer.capture(&mut scene, &camera, [128, 64])?;
    let colors = [16, 23, 48, 53, 75, 85, 112].map(|x| picture.pixel(x, 16).unwrap());
    assert_eq!(colors, [RED, GREEN, RED, GREEN, GREEN, Color::BLACK, RED]);
    assert_eq!(picture.pixel(16, 40), Some(Color::rgb(80, 120, 240)));
    assert_eq!((stats.draw_calls, stats.layers_drawn), (1, 1));
    let (mut recording, timings) = (Recording::new(), renderer.take_timings());
    recording.add_frame_with_costs(stats, timings, renderer.costs());
    assert_eq!(recording.worst_frames()[0].number, 1);
    let history = renderer.pixel_history(&mut scene, &camera, [128, 64], [16, 16])?;
    assert_eq!((history[0].id, history[0].color), (ring, RED));
    assert_eq!(camera.pick(&scene, [16.0, 16.0]), Some(ring));
    Ok(())
}

/// It needs a display, so it only has to compile.
fn in_a_window(scene: Scene) -> Result<(), RenderError> {
    struct Game;

    impl App for Game {
        fn update(&mut self, stage: &mut Stage) {
            if stage.input.gamepad().button_pressed(GamepadButton::Start) {
                stage.set_cursor(Cursor::Hidden);
                stage.request_screenshot();
            }
            let _: &[Typed] = stage.input.typed();
            let _: &str = stage.input.composition();
        }

        fn on_start(&mut self, _: &mut Stage) {}

        fn before_draw(&mut self, _: &mut Stage) {}

        fn on_event(&mut self, _: &mut Stage, _: &hitofude::winit::event::WindowEvent) -> bool {
            false
        }

        fn on_new_device(&mut self, _: &mut Stage) {}

        fn draw_behind(&mut self, _: &mut Stage, _: &mut WindowFrame) {}

        fn draw_over(&mut self, _: &mut Stage, _: &mut WindowFrame) {}

        fn on_device_event(&mut self, _: &mut Stage, _: &hitofude::winit::event::DeviceEvent) {}

        fn on_exit(&mut self, _: &mut Stage) {}
    }

    Window::new("Game", [640, 360])
        .with_fit(Fit::Expand)
        .with_interpolation(true)
        .run_app(scene, &mut Game)
}
