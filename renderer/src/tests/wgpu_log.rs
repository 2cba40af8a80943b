//! The counters agree with what wgpu itself logs.
//!
//! wgpu allocates for its log lines, so this is kept out of the binary that counts allocations.

use std::cell::RefCell;

use crate::{
    Blend, Camera, Color, Light, LightQuality, LightShape, Material, Node, Rect, Renderer, Scene,
    Target,
};

thread_local! {
    static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("wgpu_core::command")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            LINES.with_borrow_mut(|lines| lines.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

#[test]
fn wgpu_logs_as_many_draws_passes_and_state_changes_as_are_counted() {
    log::set_logger(&Log).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    let gpu = crate::device::Gpu::new(device, queue);
    let mut expect = |scene: &mut Scene, camera: &Camera, format, [draws, passes]: [u64; 2]| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let view =
            gpu.texture("target", [64, 64].into(), format, usage).create_view(&Default::default());
        LINES.take();
        let report = renderer.profile(scene, camera, &Target::new(&view)).unwrap();
        let lines = LINES.take();
        let count = |start| lines.iter().filter(|line| line.starts_with(start)).count() as u64;
        let lights = report.stats.light_passes;
        assert_eq!(
            [count("RenderPass::draw"), count("Begin encoding render pass")],
            [draws + lights, passes + lights]
        );
        assert_eq!([report.stats.draw_calls, report.stats.render_passes], [draws, passes]);
        assert_eq!(report.draws.len() as u64, draws);
        assert_eq!(report.draws.iter().map(|it| it.quads).sum::<u64>(), report.stats.quads_drawn);
        // Each dispatch of a compute pass binds one group.
        let groups = count("Pass::set_bind_group") - count("ComputePass::dispatch");
        assert!(lights > 0 || report.stats.state_changes == count("RenderPass::set_") + groups);
        lights
    };
    let (plain, srgb) = (wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb);
    let (mut scene, mut camera) = (Scene::new(), Camera::new([64.0, 64.0]));
    let square = || Node::rect([8.0, 8.0], Color::WHITE).at(8.0, 8.0);
    expect(&mut scene, &camera, plain, [0, 1]);
    for _ in 0..500 {
        scene.add(scene.root(), square().with_clip(Rect::new(0.0, 0.0, 4.0, 4.0)));
    }
    expect(&mut scene, &camera, plain, [1, 1]);
    expect(&mut scene, &camera, srgb, [2, 2]);

    let material = Material::new(
        "dim",
        "fn material(in: Fragment) -> vec4f { return in.color * parameters.by; }",
    );
    let [half, third] =
        [0.5, 0.3].map(|by| square().with_material(material.with_parameter("by", by)));
    for node in [half, third, square().with_blend(Blend::Multiply), square()] {
        scene.add(scene.root(), node);
    }
    expect(&mut scene, &camera, plain, [4, 1]);

    let mut inner = Scene::new();
    inner.add(inner.root(), square());
    let image = scene.add_render_texture("inner", [16, 16], inner).unwrap();
    scene.add(scene.root(), Node::sprite(&image));
    expect(&mut scene, &camera, plain, [5, 2]);
    camera.set_viewport(Rect::new(0.0, 0.0, 63.0, 63.0));
    expect(&mut scene, &camera, plain, [4, 1]);

    camera.set_light_quality(LightQuality::LOW);
    for x in 0..50 {
        scene.add(
            scene.root(),
            Node::group().at(x as f32, 9.0).with_light(Light::new(LightShape::Disc(2.0), 30.0)),
        );
    }
    assert_eq!(expect(&mut scene, &camera, plain, [4, 1]), 2);

    camera.set_center([8.0, 8.0]).set_zoom(2.0).set_low_resolution(true);
    scene.debug().circle([32.0, 32.0], 4.0, Color::WHITE);
    expect(&mut scene, &camera, plain, [5, 2]);
}
