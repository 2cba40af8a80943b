//! Several cameras on one scene. Each must see what it would see alone.

use hitofude::{
    Camera, Color, Culling, Emitter, FrameStats, Light, LightShape, Node, PassInfo, Picture, Rect,
    Renderer, Scene, Target, View, wgpu,
};

use crate::canvas::{GREEN, RED, assert_pixel, assert_same, painted, renderer};

const SIZE: [u32; 2] = [256, 128];

/// The left and the right half of the screen.
fn halves(centers: [[f32; 2]; 2]) -> [Camera; 2] {
    [0, 1].map(|half| {
        let viewport = Rect::new(128.0 * half as f32, 0.0, 128.0, 128.0);
        Camera::new([256.0, 128.0]).with_viewport(viewport).with_center(centers[half])
    })
}

/// Renders through each camera in turn.
fn render(renderer: &mut Renderer, scene: &mut Scene, cameras: &[Camera]) -> (Picture, FrameStats) {
    let (texture, mut stats) = (renderer.create_texture(SIZE).unwrap(), FrameStats::default());
    let view = texture.create_view(&Default::default());
    for (index, camera) in cameras.iter().enumerate() {
        let target = Target::new(&view).with_clear(index == 0);
        stats += renderer.render(scene, camera, &target).unwrap();
    }
    (renderer.read_texture(&texture).unwrap(), stats)
}

/// Prepares a view for each camera, and then draws them all in one pass.
fn render_together(renderer: &mut Renderer, scene: &mut Scene, cameras: &[Camera]) -> Picture {
    let texture = renderer.create_texture(SIZE).unwrap();
    let views = Vec::from_iter(cameras.iter().map(|camera| {
        let mut view = View::new();
        renderer.prepare(&mut view, scene, camera, &PassInfo::new(texture.format(), SIZE)).unwrap();
        view
    }));
    let mut encoder = renderer.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    views.iter().for_each(|view| _ = view.draw(&mut pass));
    drop(pass);
    renderer.queue().submit([encoder.finish()]);
    renderer.read_texture(&texture).unwrap()
}

#[test]
fn a_second_camera_that_stands_still_keeps_its_emitters() {
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    let mut sparks = Emitter::default();
    (sparks.speed, sparks.start_color, sparks.end_color) = (0.0.into(), RED.into(), RED.into());
    scene.add(scene.root(), Node::new(sparks).at(5000.0, 0.0));
    let mut cameras = halves([[0.0, 0.0], [5000.0, 0.0]]);
    for frame in 0..6_u8 {
        scene.advance(0.2);
        cameras[0].set_center([f32::from(frame / 3), 0.0]);
        assert_pixel(&render(&mut renderer, &mut scene, &cameras).0, [192, 64], RED, 4);
    }
    assert_eq!(render(&mut renderer, &mut scene, &cameras).1.bytes_uploaded, 0);
}

#[test]
fn a_second_camera_that_stands_still_gets_sharp_large_text() {
    let label = |string| Node::text(string, 90.0).at(5000.0, 0.0);
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    let node = scene.add(scene.root(), label("A"));
    let mut cameras = halves([[0.0, 0.0], [5000.0, 0.0]]);
    cameras[0].set_background(Color::TRANSPARENT);
    for string in ["A", "B", "W"] {
        scene.node_mut(node).set_string(string);
        let mut alone = Scene::new();
        alone.add(alone.root(), label(string));
        let expected = render(&mut crate::canvas::renderer(), &mut alone, &cameras[1..]).0;
        assert_same(&render(&mut renderer, &mut scene, &cameras).0, &expected, 0);
    }
    assert_eq!(render(&mut renderer, &mut scene, &cameras).1.bytes_uploaded, 0);
}

#[test]
fn opening_a_minimap_does_not_blur_the_main_cameras_text() {
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    scene.add(scene.root(), Node::text("Map", 20.0));
    let main = Camera::new([256.0, 128.0]).with_center([0.0, 0.0]).with_zoom(1.25);
    let minimap = main.clone().with_viewport(Rect::new(0.0, 0.0, 20.0, 20.0)).with_zoom(0.1);
    let minimap = minimap.with_center([9000.0, 0.0]);
    let alone = render(&mut renderer, &mut scene, std::slice::from_ref(&main)).0;
    for _ in 0..3 {
        let both = render(&mut renderer, &mut scene, &[main.clone(), minimap.clone()]).0;
        assert_same(&both, &alone, 0);
    }
}

#[test]
fn pick_finds_a_fixed_hud_whenever_the_minimap_is_drawn() {
    let mut main = Camera::new([256.0, 128.0]);
    let minimap = main.clone().with_viewport(Rect::new(0.0, 0.0, 40.0, 40.0)).with_zoom(0.05);
    for minimap_first in [false, true] {
        let (mut renderer, mut scene) = (renderer(), Scene::new());
        let button = Node::rect([20.0, 20.0], GREEN).at(50.0, 0.0).with_parallax([0.0, 0.0]);
        let button = scene.add(scene.root(), button);
        for x in [3000.0, 3400.0, -900.0] {
            let mut cameras = [main.set_center([x, 70.0]).clone(), minimap.clone()];
            cameras.rotate_left(usize::from(minimap_first));
            let (picture, pointer) = (render(&mut renderer, &mut scene, &cameras).0, [178.0, 64.0]);
            assert_pixel(&picture, [178, 64], GREEN, 0);
            assert_eq!(scene.pick(main.screen_to_world(pointer)), Some(button));
            let origin = scene.node(button).unwrap().local_to_world([0.0, 0.0]);
            assert_eq!(main.world_to_screen(origin).to_array(), pointer);
        }
        // Once it draws alone, the small camera is the main one.
        (0..2).for_each(|_| _ = render(&mut renderer, &mut scene, std::slice::from_ref(&minimap)));
        assert_eq!(scene.pick(minimap.screen_to_world([22.5, 20.0])), Some(button));
    }
}

#[test]
fn views_that_are_prepared_together_each_have_their_own_parallax() {
    let mut scene = Scene::new();
    let hills = scene.add(scene.root(), Node::group().with_parallax([0.5, 1.0]));
    for x in (0..4000_u16).step_by(100) {
        scene.add(hills, Node::rect([10.0, 10.0], RED).at(x.into(), 0.0));
    }
    let window = Rect::new(-10.0, -10.0, 20.0, 20.0);
    let hud = Node::rect([60.0, 60.0], GREEN).at(0.0, 40.0).with_clip(window);
    scene.add(scene.root(), hud.with_parallax([0.0, 0.0]));

    let cameras = halves([[0.0, 0.0], [4060.0, 0.0]]).map(|it| it.with_culling(Culling::Both));
    let picture = render_together(&mut renderer(), &mut scene, &cameras);
    for (at, color) in [([64, 64], RED), ([192 - 30, 64], RED), ([192, 64], Color::BLACK)] {
        assert_pixel(&picture, at, color, 0);
    }
    for x in [64, 192] {
        assert_pixel(&picture, [x, 104], GREEN, 0);
        assert_pixel(&picture, [x + 12, 104], Color::BLACK, 0);
    }
    assert_same(&render(&mut renderer(), &mut scene, &cameras).0, &picture, 0);
}

#[test]
fn a_light_with_a_parallax_shines_where_each_camera_sees_it() {
    let mut scene = Scene::new();
    scene.set_ambient(Color::BLACK);
    let torch = Light::new(LightShape::Point, 20.0).with_falloff(0.0);
    let hud = scene.add(scene.root(), Node::group().with_parallax([0.0, 0.0]));
    scene.add(hud, Node::group().at(30.0, 0.0).with_light(torch));
    let mut renderer = renderer();
    for x in [700.0, 900.0] {
        let cameras = halves([[0.0, 0.0], [x, 50.0]]).map(|it| it.with_background(Color::WHITE));
        let picture = render_together(&mut renderer, &mut scene, &cameras);
        for center in [64, 192] {
            assert_pixel(&picture, [center + 30, 64], Color::WHITE, 1);
            assert_pixel(&picture, [center, 64], Color::BLACK, 1);
        }
    }
}

#[test]
fn panning_over_parallax_layers_sends_no_matrices() {
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    for layer in 0..50_u8 {
        let factor = [f32::from(layer) / 50.0, 1.0];
        scene.add(scene.root(), Node::rect([4.0, 4.0], RED).with_parallax(factor));
    }
    render(&mut renderer, &mut scene, &halves([[0.0, 0.0], [10.0, 0.0]]));
    let (_, stats) = render(&mut renderer, &mut scene, &halves([[5.0, 0.0], [20.0, 0.0]]));
    assert_eq!((stats.nodes_visited, stats.matrices_uploaded, stats.quads_uploaded), (0, 0, 0));
}

#[test]
fn two_cameras_on_targets_of_one_size_each_keep_their_state() {
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    scene.add(scene.root(), Node::text("Ag", 30.0).at(128.0, 64.0));
    let near = Camera::new([256.0, 128.0]).with_zoom(3.0);
    let far = near.clone().with_zoom(1.0);
    let alone = crate::canvas::renderer().capture(&mut scene, &near, SIZE).unwrap().0;
    for frame in 0..20 {
        renderer.capture(&mut scene, &far, SIZE).unwrap();
        let (picture, stats) = renderer.capture(&mut scene, &near, SIZE).unwrap();
        if frame > 10 {
            assert_eq!(stats.bytes_uploaded, 0);
            assert_same(&picture, &alone, 0);
        }
    }
}

#[test]
fn the_main_camera_stays_main_among_many_others_and_while_its_target_shrinks() {
    let (mut renderer, mut scene) = (renderer(), Scene::new());
    let hud = scene.add(scene.root(), Node::rect([8.0, 8.0], RED).with_parallax([0.0, 0.0]));
    let mut main = Camera::new([256.0, 128.0]);
    let small = vec![Camera::new([16.0, 16.0]).with_center([5000.0, 0.0]); 12];
    for frame in 0..12 {
        main.set_center([frame as f32 * 100.0, 0.0]);
        renderer.capture(&mut scene, &main, [256 - frame, 128]).unwrap();
        small.iter().for_each(|it| _ = renderer.capture(&mut scene, it, [16, 16]).unwrap());
        assert_eq!(scene.pick(main.center()), Some(hud), "frame {frame}");
    }
}

#[test]
fn a_camera_follows_a_node_with_a_parallax_to_where_it_sees_it() {
    let mut scene = Scene::new();
    let node = scene.add(scene.root(), Node::group().at(500.0, 0.0).with_parallax([0.5, 0.5]));
    let mut camera = Camera::new([256.0, 128.0]);
    camera.set_follow(hitofude::motion::Follow::new(node));
    (0..40).for_each(|_| camera.advance(&scene, f32::INFINITY));
    assert!(camera.center().abs_diff_eq([1000.0, 0.0].into(), 0.01), "{}", camera.center());
}

#[test]
fn preparing_a_closer_view_leaves_the_text_of_an_earlier_one() {
    let mut scene = Scene::new();
    let letters = String::from_iter(('A'..='Z').chain('a'..='z'));
    scene.add(scene.root(), Node::text(letters, 100.0));
    let [far, near] = halves([[0.0, 0.0]; 2]);
    let alone = render_together(&mut renderer(), &mut scene, std::slice::from_ref(&far));
    let both = render_together(&mut renderer(), &mut scene, &[far, near.with_zoom(4.0)]);
    let left = |picture: &Picture| painted([128, 128], |x, y| picture.pixel(x, y).unwrap());
    assert!(left(&alone).rgba().contains(&128));
    assert_same(&left(&both), &left(&alone), 1);
}

#[test]
fn a_prepared_view_sends_nothing_for_what_it_cannot_see() {
    let (mut renderer, mut scene, mut view) = (renderer(), Scene::new(), View::new());
    scene.add(scene.root(), Node::text("Far away", 400.0).at(9000.0, 0.0));
    scene.add(scene.root(), Node::new(Emitter::default()).at(9000.0, 0.0));
    let (camera, pass) =
        (Camera::new([256.0, 128.0]), PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, SIZE));
    for _ in 0..3 {
        scene.advance(0.2);
        renderer.prepare(&mut view, &mut scene, &camera, &pass).unwrap();
    }
    let texture = renderer.create_texture(SIZE).unwrap().create_view(&Default::default());
    let report = renderer.profile(&mut scene, &camera, &Target::new(&texture)).unwrap();
    assert!(report.atlas.used_share < 0.01 && report.stats.quads_culled <= 8, "{:?}", report.stats);
}
