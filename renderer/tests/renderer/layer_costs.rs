//! What layers, backdrops and a camera's effects cost.

use hitofude::motion::Animation;
use hitofude::profile::FindingKind;
use hitofude::{
    Color, EditableImage, Effect, Light, LightShape, Material, Node, NodeId, PassInfo, Vec2,
    limits, wgpu,
};

use crate::canvas::{image, pattern};
use crate::meter::{Meter, SCREEN};

/// A layer of two sprites. It returns its node and one of those.
fn add_layer(meter: &mut Meter, place: impl Into<Vec2>, effects: &[Effect]) -> [NodeId; 2] {
    let layer = meter
        .scene
        .add(meter.scene.root(), Node::group().with_position(place).with_layer(effects.to_vec()));
    meter.scene.add(layer, meter.dot([20.0, 20.0]));
    [layer, meter.scene.add(layer, meter.dot([0.0, 0.0]))]
}

fn add_pane(meter: &mut Meter, parent: NodeId) -> NodeId {
    let pane = Node::rect([400.0, 300.0], Color::TRANSPARENT).at(640.0, 360.0);
    meter.scene.add(parent, pane.with_backdrop([Effect::blur(8.0)]))
}

fn drawn_in(meter: &mut Meter, frames: u8, mut edit: impl FnMut(&mut Meter, f32)) -> u64 {
    let mut frame = |at: u8| {
        edit(meter, at.into());
        meter.frame().layers_drawn
    };
    (1..=frames).map(&mut frame).sum()
}

#[test]
fn an_unchanged_layer_is_not_drawn_again_while_it_its_parent_or_the_camera_moves_or_it_fades() {
    let mut meter = Meter::new();
    let [layer, inner] = add_layer(
        &mut meter,
        [300.0, 300.0],
        &[Effect::outline(2.0, Color::WHITE), Effect::blur(6.0)],
    );
    let root = meter.scene.root();
    meter.scene.node_mut(root).set_rotation(0.1).set_scale([1.3, 1.3]);
    assert_eq!((meter.frame().layers_drawn, meter.frame().bytes_uploaded), (1, 0));
    let drawn = drawn_in(&mut meter, 40, |meter, at| {
        meter
            .scene
            .node_mut(layer)
            .set_position([300.0 + 1.37 * at, 300.0])
            .set_opacity(1.0 - at / 50.0);
        meter.scene.node_mut(layer).set_tint(Color::rgb(255, at as u8, 0));
        meter.scene.node_mut(root).set_position([0.0, 0.3 * at]);
        meter.camera.set_center(SCREEN / 2.0 + 0.21 * at);
    });
    assert_eq!(drawn, 0);
    assert_eq!(
        drawn_in(&mut meter, 30, |_, _| {}),
        1,
        "it is drawn once more where it came to rest"
    );
    let idle = meter.frame();
    assert_eq!(
        (idle.bytes_uploaded, idle.layer_passes, idle.draw_calls, idle.quads_culled),
        (0, 0, 1, 0)
    );
    assert_eq!(
        drawn_in(&mut meter, 5, |meter, at| _ =
            meter.scene.node_mut(inner).set_position([at, 0.0])),
        5
    );
}

#[test]
fn a_layer_out_of_view_or_hidden_from_the_camera_takes_no_pass_and_no_memory() {
    let mut meter = Meter::new();
    let inner = [[-200.0, 100.0], [100.0, 5000.0]]
        .map(|at| add_layer(&mut meter, at, &[Effect::blur(20.0)])[1]);
    let [masked, _] = add_layer(&mut meter, [100.0, 100.0], &[]);
    meter.scene.node_mut(masked).set_camera_mask(2);
    meter.camera.set_mask(1);
    for step in [1.0, 2.0] {
        inner.iter().for_each(|&it| _ = meter.scene.node_mut(it).set_position([step, 0.0]));
        let report = meter.report();
        assert_eq!(
            (report.stats.layer_passes, report.stats.draw_calls, report.layer_bytes),
            (0, 0, 0)
        );
    }
}

#[test]
fn a_hundred_small_layers_share_their_passes_and_one_draw_shows_them() {
    let passes = [1, 100].map(|count: u8| {
        let mut meter = Meter::new();
        for at in 0..count {
            let place = [50.0 + 100.0 * f32::from(at % 10), 40.0 + 60.0 * f32::from(at / 10)];
            add_layer(&mut meter, place, &[Effect::shadow([2.0, 2.0], 5.0, Color::BLACK)]);
            meter.scene.add(meter.scene.root(), meter.dot(place));
        }
        let stats = meter.frame();
        assert_eq!(
            (stats.layers_drawn, stats.draw_calls, stats.render_passes),
            (count.into(), 1, 1)
        );
        stats.layer_passes
    });
    assert_eq!(passes[0], passes[1]);
}

#[test]
fn only_what_is_visible_of_a_vast_layer_is_drawn_and_panning_seldom_draws_it_again() {
    let mut meter = Meter::new();
    let world = Node::rect([1e6, 1e6], Color::WHITE).with_layer([]);
    meter.scene.add(meter.scene.root(), world);
    assert_eq!(meter.report().layers[0].kept_pixels, 1282 * 722);
    let drawn =
        drawn_in(&mut meter, 200, |meter, at| _ = meter.camera.set_center(SCREEN / 2.0 + 4.0 * at));
    assert!((1..=6).contains(&drawn), "{drawn}");
}

#[test]
fn the_pool_follows_what_is_in_view() {
    let mut meter = Meter::new();
    for at in 0..400_u16 {
        let layer = Node::rect([600.0, 600.0], Color::WHITE).at(700.0 * f32::from(at), 360.0);
        meter.scene.add(meter.scene.root(), layer.with_layer([Effect::blur(1.0)]));
    }
    for at in 0..400_u16 {
        meter.camera.set_center([700.0 * f32::from(at), 360.0]);
        meter.frame();
    }
    let full = meter.report().layer_bytes;
    assert!(full < 32 << 20, "{full}");
    for at in 0..700_u16 {
        meter.camera.set_center([f32::from(at), -5000.0]);
        meter.frame();
    }
    assert!(meter.report().layer_bytes < 1 << 20);
}

#[test]
fn a_wide_blur_shades_no_more_pixels_than_a_narrow_one() {
    let pixels = [4.0, 64.0].map(|blur| {
        let mut meter = Meter::new();
        meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0]));
        meter.camera.set_effects([Effect::blur(blur)]);
        let stats = meter.frame();
        assert_eq!((stats.draw_calls, meter.frame().layer_passes), (1, 0));
        stats.layer_pixels
    });
    assert!(pixels[1] < pixels[0], "{pixels:?}");
}

#[test]
fn a_backdrop_is_drawn_again_only_for_changes_behind_it() {
    let mut meter = Meter::new();
    let root = meter.scene.root();
    let game = meter.scene.add(root, meter.dot([600.0, 300.0]));
    let menu = meter.scene.add(root, Node::group());
    let pane = add_pane(&mut meter, menu);
    let cursor = meter.scene.add(pane, meter.dot([0.0, 0.0]));
    assert_eq!(meter.frame().layers_drawn, 1);
    let in_front = drawn_in(&mut meter, 9, |meter, at| {
        meter.scene.node_mut(cursor).set_position([at, 0.0]);
        meter.scene.node_mut(menu).set_opacity(at / 10.0);
        meter.scene.add(root, meter.dot([at, at]));
    });
    assert_eq!(in_front, 0);
    assert_eq!(
        drawn_in(&mut meter, 3, |meter, at| _ =
            meter.scene.node_mut(game).set_position([600.0, at])),
        3
    );
}

#[test]
fn a_layer_follows_only_the_clocks_images_and_lights_that_it_shows() {
    let mut meter = Meter::new();
    let layers =
        [100.0, 200.0, 300.0, 400.0, 500.0].map(|x| add_layer(&mut meter, [x, 100.0], &[]));
    let (frames, canvas) =
        ([(); 2].map(|()| image([4, 4], pattern)), EditableImage::new("canvas", [4, 4]).unwrap());
    let pulse = Material::new(
        "pulse",
        "fn material(in: Fragment) -> vec4f { return in.color * sin(in.time); }",
    );
    meter.scene.loop_animation(layers[0][1], &Animation::new(&frames, 1.0));
    meter.scene.node_mut(layers[1][1]).set_material(pulse);
    meter.scene.node_mut(layers[2][1]).set_image(canvas.image());
    [0, 1, 2, 4].iter().for_each(|&at| _ = meter.scene.node_mut(layers[at][0]).set_lit(false));
    let lamp = meter
        .scene
        .add(meter.scene.root(), Node::group().with_light(Light::new(LightShape::Point, 900.0)));
    meter.scene.advance(0.01);
    let redrawn = |meter: &mut Meter| {
        Vec::from_iter(meter.report().layers.iter().map(|it| u8::from(it.passes > 0)))
    };
    assert_eq!([redrawn(&mut meter), redrawn(&mut meter)], [[1; 5], [0; 5]]);
    meter.scene.advance(0.1);
    assert_eq!(redrawn(&mut meter), [0, 1, 0, 0, 0]);
    meter.scene.advance(1.0);
    assert_eq!(redrawn(&mut meter), [1, 1, 0, 0, 0]);
    canvas.write([0, 0], [1, 1], &[255; 4]).unwrap();
    assert_eq!(redrawn(&mut meter), [0, 0, 1, 0, 0]);
    meter.scene.node_mut(lamp).set_position([5.0, 5.0]);
    assert_eq!(redrawn(&mut meter), [0, 0, 0, 1, 0]);
}

#[test]
fn the_profiler_names_a_layer_that_is_drawn_in_every_frame_and_one_that_is_not_needed() {
    let mut meter = Meter::new();
    let root = meter.scene.root();
    let large =
        Node::rect([300.0, 300.0], Color::WHITE).at(300.0, 300.0).with_layer([Effect::blur(2.0)]);
    let [spinning, _] =
        ["spinning", "calm"].map(|name| meter.scene.add(root, large.clone().named(name)));
    let [idle, _] = add_layer(&mut meter, [900.0, 100.0], &[]);
    let [faded, _] = add_layer(&mut meter, [900.0, 200.0], &[]);
    meter.scene.node_mut(idle).set_name("idle");
    meter.scene.node_mut(faded).set_opacity(0.5);
    drawn_in(&mut meter, 3, |meter, at| _ = meter.scene.node_mut(spinning).set_rotation(at));
    meter.scene.node_mut(spinning).set_rotation(0.5);
    let report = meter.report();
    let found = Vec::from_iter(report.findings.iter().map(|it| (it.kind, &*it.node)));
    assert_eq!(
        found,
        [(FindingKind::RedrawnLayer, "/0/spinning"), (FindingKind::NeedlessLayer, "/0/idle")]
    );
    assert!(report.findings[0].message.contains("turns"), "{report}");
    assert_eq!(report.layers.iter().map(|it| it.pixels).sum::<u64>(), report.stats.layer_pixels);
    assert!(report.to_string().contains("layer at /0/calm: "), "{report}");
}

#[test]
fn what_is_past_a_limit_is_left_out_with_a_warning() {
    let warning = |build: &dyn Fn(&mut Meter)| {
        let mut meter = Meter::new();
        build(&mut meter);
        let stats = meter.frame();
        assert!(stats.draw_calls == 1 && stats.layer_pixels <= limits::LAYER_PIXELS);
        meter.scene.take_warnings()[0].to_string()
    };
    let deep = warning(&|meter| {
        let mut parent = meter.scene.root();
        for _ in 0..=limits::LAYER_DEPTH {
            parent = meter.scene.add(parent, meter.dot([5.0, 5.0]).with_layer([]));
        }
    });
    assert!(deep.contains("at most 16 nest"), "{deep}");
    let panes = warning(&|meter| {
        (0..=limits::BACKDROPS).for_each(|_| _ = add_pane(meter, meter.scene.root()))
    });
    assert!(panes.contains("at most 256"), "{panes}");
    let many = warning(&|meter| _ = add_layer(meter, [9.0, 9.0], &vec![Effect::blur(1.0); 17]));
    assert!(many.contains("after the first 16"), "{many}");
    let wide =
        warning(&|meter| _ = add_layer(meter, [9.0, 9.0], &[Effect::outline(1e30, Color::WHITE)]));
    assert!(wide.contains("512 pixels"), "{wide}");
    let screens = |count: u32, effects: Vec<Effect>| {
        warning(&|meter| {
            let screen = Node::rect(SCREEN * 2.0, Color::WHITE).with_layer(effects.clone());
            (0..count).for_each(|_| _ = meter.scene.add(meter.scene.root(), screen.clone()));
        })
    };
    assert!(screens(100, vec![]).contains("must fit in 8192 × 8192"));
    assert!(screens(40, vec![Effect::blur(1.0); 16]).contains("may shade"));
}

#[test]
fn after_a_warm_up_layers_make_no_pipeline() {
    let mut meter = Meter::new();
    let own = Material::new("own", "fn material(in: Fragment) -> vec4f { return in.color.bgra; }");
    let [layer, _] =
        add_layer(&mut meter, [50.0, 50.0], &[Effect::bloom(0.5, 9.0, 1.0), Effect::material(own)]);
    meter.scene.node_mut(layer).set_visible(false);
    let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, SCREEN.as_uvec2());
    meter.renderer.warm_up(&meter.scene, &pass).unwrap();
    meter.scene.node_mut(layer).set_visible(true);
    meter.camera.set_effects([Effect::pixelate(3.0)]);
    let stats = meter.frame();
    assert_eq!((stats.layers_drawn, stats.pipelines_made), (2, 0));
}
