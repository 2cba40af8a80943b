//! Tests that a steady frame allocates nothing outside wgpu.

use hitofude::{Blend, Camera, Color, Material, Node, Renderer, Scene, SceneFile, Target, wgpu};
use hitofude_benches::Engine;
use hitofude_workloads::WORKLOADS;

#[global_allocator]
static HEAP: dhat::Alloc = dhat::Alloc;

/// Runs `work`, and returns the call stack of each allocation that it makes outside wgpu.
#[inline(never)]
fn engine_allocations(work: impl FnOnce()) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("heap.json");
    let profiler = dhat::Profiler::builder().file_name(&file).trim_backtraces(None).build();
    work();
    drop(profiler);
    let heap: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let stacks = heap["pps"].as_array().unwrap().iter().map(|site| {
        let frames = site["fs"].as_array().unwrap().iter();
        let names = frames.map(|frame| heap["ftbl"][frame.as_u64().unwrap() as usize].as_str());
        names.map(Option::unwrap).collect::<Vec<_>>().join("\n")
    });
    let is_wgpus = |stack: &str| stack.contains(": wgpu") || stack.contains(": <wgpu");
    stacks.filter(|stack| stack.contains("engine_allocations") && !is_wgpus(stack)).collect()
}

/// Asserts that 250 frames allocate nothing, after `warm_up` frames in which buffers grow to their
/// size. Both runs are long enough to include the renderer's periodic maintenance.
fn assert_steady(name: &str, warm_up: u32, mut frame: impl FnMut()) {
    (0..warm_up).for_each(|_| frame());
    let mut stacks = engine_allocations(|| (0..250).for_each(|_| frame()));
    // A label allocates its list of glyphs when it first appears, and a skeleton its lists of parts when its quads are written.
    let allowed = [
        "take_glyphs",
        "write_quads",
        "skeletons::Written",
        "[hitofude_scene::skeleton::part::PartId]",
    ];
    stacks.retain(|stack| !allowed.iter().any(|name| stack.contains(name)));
    assert!(stacks.is_empty(), "{name} allocates in\n{}", stacks.join("\n\nand in\n"));
}

fn drawing() -> impl FnMut(&mut Scene, &Camera) {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    let view = renderer.create_texture([1280, 720]).unwrap().create_view(&Default::default());
    move |scene, camera| _ = renderer.render(scene, camera, &Target::new(&view)).unwrap()
}

#[test]
fn the_profiler_sees_the_engine_allocate() {
    let _lock = crate::lock_engine();
    let (mut scene, mut draw) = (Scene::new(), drawing());
    scene.add(scene.root(), Node::rect([8.0, 8.0], Color::WHITE));
    let stacks = engine_allocations(|| draw(&mut scene, &Camera::new([1280.0, 720.0])));
    assert!(stacks.iter().any(|stack| stack.contains("retained")), "{stacks:?}");
}

#[test]
fn no_workload_allocates_in_a_steady_frame() {
    let _lock = crate::lock_engine();
    // `survivors` makes labels and an emitter in every frame, and those own memory.
    for workload in WORKLOADS.into_iter().filter(|it| it.name != "survivors") {
        let mut engine = Engine::new((workload.generate)(), false).unwrap();
        engine.draw().unwrap();
        assert_steady(workload.name, if workload.name == "churn" { 1500 } else { 300 }, || {
            engine.edit();
            engine.draw().unwrap();
        });
    }
}

#[test]
fn nor_do_timelines_particles_masks_text_and_materials() {
    let _lock = crate::lock_engine();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/scenes/battle.json");
    let (mut file, mut draw) = (SceneFile::load(path).unwrap(), drawing());
    let pulse = "fn material(in: Fragment) -> vec4f { return in.color * fract(in.time); }";
    let square = Node::rect([80.0, 80.0], Color::WHITE).at(100.0, 100.0);
    for node in [
        square.clone().with_material(Material::new("pulse", pulse).with_parameter("unused", 1.0)),
        square.with_blend(Blend::Multiply),
    ] {
        file.scene.add(file.scene.root(), node);
    }
    assert_steady("battle.json", 1500, || {
        file.scene.advance(1.0 / 60.0);
        draw(&mut file.scene, &file.camera);
    });
}
