//! Layers, backdrops and a camera's effects among everything else.

use hitofude::{
    Blend, Camera, Color, Effect, Light, LightShape, Material, Node, NodeId, PassInfo, Picture,
    Rect, Renderer, Shape, Target, View, wgpu,
};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

const INVERT: [[f32; 5]; 4] = [
    [-1.0, 0.0, 0.0, 0.0, 1.0],
    [0.0, -1.0, 0.0, 0.0, 1.0],
    [0.0, 0.0, -1.0, 0.0, 1.0],
    [0.0, 0.0, 0.0, 1.0, 0.0],
];

/// A red square under a blue one, over columns 2 to 6 and 4 to 8.
fn add_pair(canvas: &mut Canvas, group: Node) -> NodeId {
    let group = canvas.add(group.at(0.0, 2.0));
    canvas.scene.add(group, Node::rect([4.0, 4.0], RED).at(4.0, 0.0));
    canvas.scene.add(group, Node::rect([4.0, 4.0], BLUE).at(6.0, 0.0));
    group
}

fn row(picture: &Picture) -> [Color; 4] {
    [1, 3, 5, 7].map(|x| picture.pixel(x, 2).unwrap())
}

#[test]
fn a_layer_fades_and_blends_as_one_with_or_without_dual_source_blending() {
    let adapter = pollster::block_on(
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
            .request_adapter(&Default::default()),
    );
    let (device, queue) =
        pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let cases = [
        (Blend::Normal, [[178, 50, 50], [50, 50, 178]]),
        (Blend::Add, [[228, 100, 100], [100, 100, 228]]),
        (Blend::Multiply, [[100, 50, 50], [50, 50, 100]]),
        (Blend::Screen, [[178, 100, 100], [100, 100, 178]]),
    ];
    for ((blend, [red, blue]), is_plain_device) in
        cases.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut canvas = Canvas::new(12, 4);
        if is_plain_device {
            canvas.renderer = Renderer::new(&device, &queue).unwrap();
        }
        canvas.camera.set_background(Color::rgb(100, 100, 100));
        add_pair(&mut canvas, Node::group().with_layer([]).with_opacity(0.5).with_blend(blend));
        canvas.add(Node::rect([2.0, 4.0], GREEN).at(11.0, 2.0));
        let picture = canvas.draw();
        for (x, [r, g, b]) in [(1, [100; 3]), (3, red), (5, blue), (7, blue), (11, [0, 255, 0])] {
            assert_pixel(&picture, [x, 2], Color::rgb(r, g, b), 1);
        }
    }
}

#[test]
fn a_plain_layer_changes_no_pixel_of_clips_lights_text_shapes_or_materials() {
    let pictures = [false, true].map(|has_layers| {
        let mut canvas = Canvas::new(90, 60);
        let group = |node: Node| if has_layers { node.with_layer([]) } else { node };
        canvas.camera.set_rotation(0.2).set_zoom(1.5).set_viewport(Rect::new(5.0, 3.0, 80.0, 50.0));
        canvas.scene.set_ambient(Color::rgb(90, 90, 90));
        let outer = canvas.add(group(Node::group().at(45.0, 30.0).with_clip(Rect::new(-24.0, -14.0, 46.0, 30.0))));
        let inner = canvas.scene.add(outer, group(Node::group().with_rotation(0.4).with_flash(RED.with_alpha(60))));
        let stripes = "fn material(in: Fragment) -> vec4f { return vec4(fract(in.position.x / 8), fract(in.world.y / 64), 0, 1); }";
        for node in [
            Node::sprite(image([16, 16], pattern)).at(-12.0, 0.0).with_clip(Rect::new(-6.0, -9.0, 9.0, 12.0)),
            Node::rect([10.0, 10.0], RED).at(14.0, 0.0).with_material(Material::new("stripes", stripes)).with_lit(false),
            Node::new(Shape::circle(5.0).with_fill(GREEN)).with_parallax([0.98, 0.98]),
            Node::text("Hi", 9.0).at(0.0, 9.0),
        ] {
            canvas.scene.add(inner, node);
        }
        canvas.add(Node::group().at(40.0, 25.0).with_light(Light::new(LightShape::Point, 40.0)));
        canvas.draw()
    });
    assert_same(&pictures[1], &pictures[0], 2);
}

#[test]
fn a_kept_picture_moves_exactly_by_whole_pixels_and_is_sharp_again_at_rest() {
    let scene = |x: f32| {
        let mut canvas = Canvas::new(40, 20);
        let node = Node::sprite(image([8, 8], pattern)).at(x, 10.0);
        let id = canvas.add(
            node.with_layer([Effect::outline(2.0, GREEN), Effect::shadow([2.0, 1.0], 4.5, RED)]),
        );
        (canvas, id)
    };
    let (mut canvas, id) = scene(10.0);
    canvas.draw();
    canvas.scene.node_mut(id).set_position([23.0, 10.0]);
    assert_same(&canvas.draw(), &scene(23.0).0.draw(), 1);
    canvas.scene.node_mut(id).set_position([20.4, 10.0]);
    (0..10).for_each(|_| drop(canvas.draw()));
    assert_same(&canvas.draw(), &scene(20.4).0.draw(), 0);
}

#[test]
fn each_camera_has_pictures_at_its_own_resolution_even_in_the_applications_pass() {
    let mut canvas = Canvas::new(12, 4);
    add_pair(&mut canvas, Node::group().with_layer([Effect::color_matrix(INVERT)]));
    let near = Camera::new([48.0, 16.0])
        .with_zoom(4.0)
        .with_center([6.0, 2.0])
        .with_effects([Effect::color_matrix(INVERT)]);
    let mut views = [(canvas.camera.clone(), View::new()), (near, View::new())];
    for (camera, view) in &mut views {
        let pass =
            PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, camera.viewport().size().as_uvec2());
        canvas.renderer.prepare(view, &mut canvas.scene, camera, &pass).unwrap();
    }
    let [far, near] = views.map(|(camera, view)| {
        let texture = canvas.renderer.create_texture(camera.viewport().size().as_uvec2()).unwrap();
        let mut encoder = canvas.renderer.device().create_command_encoder(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        assert_eq!(view.draw(&mut encoder.begin_render_pass(&pass)).draw_calls, 1);
        canvas.renderer.queue().submit([encoder.finish()]);
        canvas.renderer.read_texture(&texture).unwrap()
    });
    let yellow = Color::rgb(255, 255, 0);
    assert_eq!(row(&far), [Color::BLACK, Color::rgb(0, 255, 255), yellow, yellow]);
    let expected = |x, _| match x {
        8..16 => RED,
        16..32 => BLUE,
        _ => Color::WHITE,
    };
    assert_same(&near, &painted([48, 16], expected), 0);
}

#[test]
fn a_cameras_effects_stay_in_its_viewport_and_show_what_it_clears() {
    for is_low in [false, true] {
        let mut canvas = Canvas::new(16, 4);
        let texture = canvas.renderer.create_texture(canvas.size).unwrap();
        let view = texture.create_view(&Default::default());
        let under = canvas.camera.clone().with_background(GREEN);
        canvas.renderer.render(&mut canvas.scene, &under, &Target::new(&view)).unwrap();
        canvas
            .camera
            .set_viewport(Rect::new(4.0, 0.0, 8.0, 4.0))
            .set_background(RED)
            .set_zoom(1.001)
            .set_low_resolution(is_low);
        canvas.camera.set_effects([Effect::wipe(0.5, [1.0, 0.0], 0.0)]);
        canvas
            .renderer
            .render(&mut canvas.scene, &canvas.camera, &Target::new(&view).with_clear(false))
            .unwrap();
        let expected = |x, _| if (8..12).contains(&x) { RED } else { GREEN };
        assert_same(
            &canvas.renderer.read_texture(&texture).unwrap(),
            &painted([16, 4], expected),
            3,
        );
    }
}

#[test]
fn a_backdrop_shows_what_lies_behind_it_and_other_backdrops_too() {
    let mut canvas = Canvas::new(12, 4);
    let pair = add_pair(&mut canvas, Node::group().with_layer([]));
    let pane = |x, width| {
        Node::rect([width, 4.0], Color::TRANSPARENT)
            .at(x, 2.0)
            .with_backdrop([Effect::color_matrix(INVERT)])
    };
    let first = canvas.add(pane(3.0, 6.0));
    canvas.add(pane(6.0, 4.0));
    let (cyan, yellow) = (Color::rgb(0, 255, 255), Color::rgb(255, 255, 0));
    assert_eq!(row(&canvas.draw()), [Color::WHITE, cyan, BLUE, yellow]);
    canvas.scene.node_mut(pair).set_position([-2.0, 2.0]);
    assert_eq!(row(&canvas.draw()), [cyan, yellow, BLUE, Color::WHITE]);
    // A node's backdrop lies under its own layer, and fades with it.
    canvas.scene.node_mut(first).set_layer([]).set_opacity(0.5);
    assert_pixel(&canvas.draw(), [1, 2], Color::rgb(128, 128, 128), 1);
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn a_backdrop_takes_the_form_of_a_clear_shape_or_of_a_sprite() {
    let glass =
        image([8, 8], |x, _| if x < 4 { Color::BLACK.with_alpha(64) } else { Color::TRANSPARENT });
    let disc = Node::new(Shape::circle(4.0).with_fill(Color::TRANSPARENT));
    for (node, inside, outside) in
        [(disc, Color::WHITE, [0, 0]), (Node::sprite(glass), Color::rgb(191, 191, 191), [6, 4])]
    {
        let mut canvas = Canvas::new(8, 8);
        canvas.add(node.at(4.0, 4.0).with_backdrop([Effect::color_matrix(INVERT)]));
        let picture = canvas.draw();
        assert_pixel(&picture, [2, 4], inside, 1);
        assert_pixel(&picture, outside, Color::BLACK, 0);
    }
}

#[test]
fn a_label_out_of_view_casts_its_shadow_into_it() {
    let mut canvas = Canvas::new(60, 40);
    let label = canvas.add(Node::text("i", 30.0).at(30.0, -300.0).with_layer([Effect::shadow(
        [0.0, 320.0],
        0.0,
        RED,
    )]));
    let red = |picture: Picture| picture.rgba().chunks(4).filter(|it| it[0] > 128).count();
    let narrow = red(canvas.draw());
    canvas.scene.node_mut(label).set_string("WW");
    assert!(narrow > 10 && red(canvas.draw()) > 3 * narrow);
}

#[test]
fn a_backdrop_forgets_what_comes_in_front_of_it() {
    let mut canvas = Canvas::new(16, 4);
    let hero = canvas.add(Node::rect([2.0, 4.0], RED).at(8.0, 2.0));
    canvas.add(
        Node::rect([16.0, 4.0], Color::TRANSPARENT).with_backdrop([Effect::blur(2.0)]).at(8.0, 2.0),
    );
    assert_ne!(canvas.draw().pixel(5, 2), Some(Color::BLACK));
    canvas.scene.node_mut(hero).set_z(1);
    assert_pixel(&canvas.draw(), [5, 2], Color::BLACK, 0);
}

#[test]
fn what_an_effect_clears_in_a_backdrop_shows_the_scene_unchanged() {
    let mut canvas = Canvas::new(16, 4);
    canvas.add(Node::rect([16.0, 4.0], RED).at(8.0, 2.0));
    let effects = [Effect::color_matrix(INVERT), Effect::wipe(0.5, [1.0, 0.0], 0.0)];
    canvas.add(Node::rect([16.0, 4.0], Color::TRANSPARENT).with_backdrop(effects).at(8.0, 2.0));
    let picture = canvas.draw();
    assert_pixel(&picture, [2, 2], RED, 1);
    assert_pixel(&picture, [13, 2], Color::rgb(0, 255, 255), 1);
}

#[test]
fn a_colour_matrix_changes_the_light_that_a_layer_adds() {
    let mut canvas = Canvas::new(4, 4);
    let red_to_green = [[0.0; 5], [1.0, 0.0, 0.0, 0.0, 0.0], [0.0; 5], [0.0, 0.0, 0.0, 1.0, 0.0]];
    let layer = canvas.add(Node::group().with_layer([Effect::color_matrix(red_to_green)]));
    canvas.scene.add(layer, Node::rect([4.0, 4.0], RED).with_blend(Blend::Add).at(2.0, 2.0));
    assert_pixel(&canvas.draw(), [2, 2], GREEN, 1);
}
