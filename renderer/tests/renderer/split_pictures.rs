//! Materials, blendings and render textures, and the splits that they are charged with.

use hitofude::{
    Blend, Color, Material, Node, NodeId, Rect, Renderer, Scene, SplitReason, Sprite, wgpu,
};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

fn splits(canvas: &Canvas) -> Vec<(NodeId, SplitReason)> {
    let splits: Vec<_> =
        canvas.renderer.splits().iter().map(|split| (split.node, split.reason)).collect();
    assert_eq!(canvas.stats.draw_calls, splits.len() as u64 + 1);
    splits
}

fn pixel(x: u8, color: Color) -> Node {
    Node::rect([1.0, 1.0], color).at(f32::from(x) + 0.5, 0.5)
}

#[test]
fn multiply_and_screen_split_the_draw_only_without_dual_source_blending() {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let has_dual_source = adapter.features() & wgpu::Features::DUAL_SOURCE_BLENDING;
    for required_features in [wgpu::Features::empty(), has_dual_source] {
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let renderer = Renderer::new(&device, &queue).unwrap();
        check_blends(Canvas { renderer, ..Canvas::new(4, 1) }, required_features.is_empty());
    }
}

fn check_blends(mut canvas: Canvas, splits_draw: bool) {
    canvas.add(Node::rect([9.0, 9.0], Color::rgb(200, 100, 0)));
    let grey = Color::rgb(128, 128, 128);
    let multiply = canvas.add(pixel(0, grey).with_blend(Blend::Multiply));
    canvas.add(pixel(1, Color::BLACK.with_alpha(128)).with_blend(Blend::Multiply));
    let screen = canvas.add(pixel(2, grey).with_blend(Blend::Screen));
    canvas.add(pixel(3, BLUE));
    let expected =
        [Color::rgb(100, 50, 0), Color::rgb(100, 50, 0), Color::rgb(228, 178, 128), BLUE];
    assert_same(&canvas.draw(), &painted([4, 1], |x, _| expected[x as usize]), 1);
    let blamed = [multiply, screen, screen].map(|node| (node, SplitReason::Blend));
    assert_eq!(splits(&canvas), blamed[..if splits_draw { 3 } else { 0 }]);

    let plain = Material::new("plain", "fn material(in: Fragment) -> vec4f { return in.color; }");
    canvas.scene.node_mut(multiply).set_material(plain.clone());
    canvas.scene.node_mut(screen).set_material(plain).set_saturation(0.0);
    assert_same(&canvas.draw(), &painted([4, 1], |x, _| expected[x as usize]), 1);
}

#[test]
fn one_shader_shares_a_draw_and_parameters_change_without_vertices() {
    let mut canvas = Canvas::new(3, 1);
    // It declares names that the engine's own shader has too.
    let paint = Material::new(
        "paint",
        "fn shade(view: f32) -> f32 { return view; }
        fn material(in: Fragment) -> vec4f { return (parameters.color + vec4f(parameters.more, 0, 0)) * shade(parameters.gain); }",
    );
    let paint = paint.with_parameter("gain", 1.0).with_parameter("more", [0.0, 0.0]);
    let nodes = [(0, RED), (1, RED), (2, GREEN)].map(|(x, color)| {
        canvas.add(pixel(x, BLUE).with_material(paint.with_parameter("color", color)))
    });
    assert_same(&canvas.draw(), &painted([3, 1], |x, _| [RED, RED, GREEN][x as usize]), 0);
    assert_eq!(splits(&canvas), []);

    canvas
        .scene
        .node_mut(nodes[2])
        .set_material(paint.with_parameter("color", RED).with_parameter("more", [0.0, 1.0]));
    assert_pixel(&canvas.draw(), [2, 0], Color::rgb(255, 255, 0), 0);
    assert_eq!((canvas.stats.quads_uploaded, canvas.stats.draw_calls), (0, 1));
    assert_eq!(canvas.stats.bytes_uploaded, 3 * 16);
    canvas.scene.node_mut(nodes[2]).set_material(paint.with_parameter("color", RED));
    assert_pixel(&canvas.draw(), [2, 0], RED, 0);
    assert_eq!(splits(&canvas), []);
    canvas.draw();
    assert_eq!(canvas.stats.bytes_uploaded, 0);
}

#[test]
fn a_material_samples_its_whole_sprite_sees_the_time_and_is_clipped() {
    let mut canvas = Canvas::new(16, 4);
    let source = |x, y| if x < 12 { Color::TRANSPARENT } else { pattern(x, y) };
    let slide = "fn material(in: Fragment) -> vec4f { return sample(in, in.uv + vec2f(in.time, 0) / in.size) * in.tint; }";
    let sprite = Sprite::from(image([16, 4], source)).with_anchor([0.0, 0.0]);
    canvas.add(
        Node::sprite(sprite)
            .with_material(Material::new("slide", slide))
            .with_clip(Rect::new(0.0, 0.0, 16.0, 3.0)),
    );
    canvas.scene.advance(11.0);
    let expected =
        |x, y| if (1..5).contains(&x) && y < 3 { pattern(x + 11, y) } else { Color::BLACK };
    assert_same(&canvas.draw(), &painted([16, 4], expected), 1);
}

#[test]
fn a_shader_that_does_not_compile_is_named_and_its_node_is_still_drawn() {
    let mut canvas = Canvas::new(1, 1);
    let broken =
        Material::new("glow.wgsl", "fn material(in: Fragment) -> vec4f {\n    return colour;\n}");
    canvas.add(pixel(0, GREEN).named("lamp").with_material(broken));
    assert_pixel(&canvas.draw(), [0, 0], GREEN, 0);
    let warning = canvas.scene.take_warnings()[0].to_string();
    assert!(
        ["/0/lamp", "glow.wgsl", "colour", "line 2"].iter().all(|part| warning.contains(part)),
        "{warning}"
    );
}

#[test]
fn half_white_through_a_render_texture_and_faded_equals_drawing_it_directly() {
    let veil = Node::rect([6.0, 6.0], Color::WHITE.with_alpha(128));
    let mut inner = Scene::new();
    inner.add(inner.root(), veil.clone().at(8.0, 8.0));
    let [mut direct, mut through] = [(); 2].map(|()| Canvas::new(16, 16));
    let texture = through.scene.add_render_texture("veil", [16, 16], inner).unwrap();
    direct.add(veil.at(8.0, 8.0).with_opacity(0.5));
    let sprite = through.add(Node::sprite(texture).at(8.0, 8.0).with_opacity(0.5));
    for canvas in [&mut direct, &mut through] {
        canvas.camera.set_background(Color::rgb(200, 40, 90));
    }
    assert_same(&through.draw(), &direct.draw(), 1);
    assert_eq!(splits(&through), [(sprite, SplitReason::RenderTexture)]);

    through.camera.set_background(Color::WHITE);
    for scale in [0.3, 2.3] {
        through.scene.node_mut(sprite).set_scale([scale, scale]).set_rotation(0.5);
        assert_same(&through.draw(), &painted([16, 16], |_, _| Color::WHITE), 1);
        assert_eq!(
            (through.stats.draw_calls, through.stats.render_passes),
            (1, 1),
            "it has not changed"
        );
    }
}

#[test]
fn a_render_texture_follows_its_scene_through_another_and_survives_a_new_renderer() {
    let mut canvas = Canvas::new(5, 3);
    let first = canvas.scene.add_render_texture("first", [2100, 3], Scene::new()).unwrap();
    let mut relay = Scene::new();
    relay.add(
        relay.root(),
        Node::sprite(Sprite::new(&first).with_anchor([0.0, 0.0])).at(-2038.0, 0.0),
    );
    let second = canvas.scene.add_render_texture("second", [5, 3], relay).unwrap();
    canvas.add(Node::sprite(second).at(2.5, 1.5));
    for shift in [0, 1, 1] {
        let scene = &mut canvas.scene.render_texture_mut(&first).unwrap().scene;
        let art = Sprite::from(image([9, 3], |x, y| pattern(x + shift, y))).with_anchor([0.0, 0.0]);
        scene.node_mut(scene.root()).set_drawable(art).set_position([2038.0, 0.0]);
        assert_same(&canvas.draw(), &painted([5, 3], |x, y| pattern(x + shift, y)), 0);
    }
    canvas.renderer = crate::canvas::renderer();
    assert_same(&canvas.draw(), &painted([5, 3], |x, y| pattern(x + 1, y)), 0);
    assert_eq!(canvas.stats.render_passes, 3);
}

#[test]
fn a_render_texture_follows_a_swap_of_scenes_and_keeps_its_picture_once_removed() {
    let [first, mut other] = [RED, GREEN].map(|color| {
        let mut scene = Scene::new();
        scene.add(scene.root(), pixel(0, color));
        scene
    });
    let mut canvas = Canvas::new(1, 1);
    let texture = canvas.scene.add_render_texture("swapped", [1, 1], first).unwrap();
    canvas.add(Node::sprite(&texture).at(0.5, 0.5));
    for color in [RED, GREEN, RED] {
        assert_pixel(&canvas.draw(), [0, 0], color, 0);
        std::mem::swap(&mut canvas.scene.render_texture_mut(&texture).unwrap().scene, &mut other);
    }
    assert!(canvas.scene.remove_render_texture(&texture).is_some());
    assert_pixel(&canvas.draw(), [0, 0], RED, 0);
    assert_eq!(canvas.stats.render_passes, 1);
}

#[test]
fn a_material_on_an_image_in_several_pieces_samples_all_of_it() {
    let mut canvas = Canvas::new(60, 4);
    canvas.add(Node::sprite(image([900, 4], |_, _| RED)).at(0.0, -9.0));
    let mirror =
        "fn material(in: Fragment) -> vec4f { return sample(in, vec2f(1 - in.uv.x, in.uv.y)); }";
    let wide = Sprite::from(image([2100, 4], pattern)).with_anchor([0.0, 0.0]);
    canvas.add(Node::sprite(wide).at(-2010.0, 0.0).with_material(Material::new("mirror", mirror)));
    assert_same(&canvas.draw(), &painted([60, 4], |x, y| pattern(89 - x, y)), 1);
}

#[test]
fn looped_time_keeps_its_milliseconds_after_a_month() {
    let mut canvas = Canvas::new(4, 4);
    let wgsl = "fn material(in: Fragment) -> vec4f { return vec4f(in.looped_time * 10.0, 0.0, 0.0, 1.0); }";
    canvas.add(Node::rect([9.0; 2], Color::WHITE).with_material(Material::new("clock", wgsl)));
    canvas.scene.advance(30.0 * 86_400.0);
    for red in [51, 102, 153] {
        canvas.scene.advance(0.02);
        assert_pixel(&canvas.draw(), [1, 1], Color::rgb(red, 0, 0), 1);
    }
}
