//! Each remedy, applied to a planted fault: the finding goes, and the picture stays.

mod of_cpu_time;
mod of_drawing;

use std::time::Duration;

use hitofude::profile::{Finding, FindingKind};
use hitofude::{
    Camera, Color, Image, Node, NodeId, NodeMut, Picture, Renderer, Scene, Target, wgpu,
};

use crate::canvas::assert_same;

const SIDE: f32 = 256.0;
const FRAMES: usize = 6;

struct World {
    scene: Scene,
    camera: Camera,
    /// A group in the middle of the screen, which holds the fault.
    suspect: NodeId,
    /// Whether the remedy is applied.
    is_mended: bool,
    format: wgpu::TextureFormat,
    warms_up: bool,
    /// What is sent before the first frame.
    preloads: Vec<Image>,
}

/// Makes the edits of one frame.
type Step = Box<dyn FnMut(&mut World, usize)>;

/// The kind of finding, some words of its remedy, and what builds the scene.
type Case = (FindingKind, &'static str, fn(&mut World) -> Step);

impl World {
    fn add(&mut self, node: Node) -> NodeId {
        self.scene.add(self.suspect, node)
    }

    fn add_many(&mut self, count: usize, node: impl Fn(usize) -> Node) -> Vec<NodeId> {
        (0..count).map(|at| self.add(node(at))).collect()
    }

    fn edit_suspect(&mut self) -> NodeMut<'_> {
        self.scene.node_mut(self.suspect)
    }

    /// Moves every node of the suspect's by a pixel, or else the suspect itself.
    fn shake(nodes: Vec<NodeId>) -> Step {
        Box::new(move |world, frame| match world.is_mended {
            true => _ = world.edit_suspect().translate(wobble(frame)),
            false => {
                nodes.iter().for_each(|&it| _ = world.scene.node_mut(it).translate(wobble(frame)))
            }
        })
    }
}

fn idle() -> Step {
    Box::new(|_, _| {})
}

fn wobble(frame: usize) -> [f32; 2] {
    [[1.0, 1.0], [-1.0, -1.0]][frame % 2]
}

fn square(side: f32) -> Node {
    Node::rect([side; 2], Color::rgb(230, 160, 40))
}

/// A square of one pixel, at a place of its own among 50,000.
fn dot(index: usize) -> Node {
    square(1.0).at((index % 240) as f32 - 119.5, (index / 240) as f32 - 119.5)
}

/// The findings of the last frame that cost, and its picture.
fn play(
    renderer: &mut Renderer,
    build: fn(&mut World) -> Step,
    is_mended: bool,
) -> (Vec<Finding>, Picture) {
    let mut scene = Scene::new();
    scene.add(scene.root(), square(4.0).named("healthy").at(4.0, 4.0));
    let suspect =
        scene.add(scene.root(), Node::group().named("suspect").at(SIDE / 2.0, SIDE / 2.0));
    let (camera, format) = (Camera::new([SIDE; 2]), wgpu::TextureFormat::Rgba8Unorm);
    let mut world =
        World { scene, camera, suspect, is_mended, format, warms_up: false, preloads: Vec::new() };
    let mut step = build(&mut world);
    let texture = renderer.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: world.format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let (view, mut findings) = (texture.create_view(&Default::default()), Vec::new());
    if world.warms_up {
        let pass = hitofude::PassInfo::new(world.format, [SIDE as u32; 2]);
        renderer.warm_up(&world.scene, &pass).unwrap();
    }
    assert!(renderer.preload(&world.preloads, Duration::from_secs(600)).unwrap().is_done());
    for frame in 0..FRAMES {
        step(&mut world, frame);
        world.scene.advance(1.0 / 60.0);
        let report = renderer.profile(&mut world.scene, &world.camera, &Target::new(&view));
        findings = report.unwrap().findings;
    }
    assert_eq!(world.scene.take_warnings(), []);
    findings.retain(|it| !it.absorbed);
    (findings, renderer.read_texture(&texture).unwrap())
}

fn check(cases: &[Case]) {
    // This device has no dual-source blending, whose lack is one of the faults.
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    for &(kind, remedy, build) in cases {
        eprintln!("{kind}: {remedy}");
        let is_it = |it: &&Finding| it.kind == kind && it.remedy.contains(remedy);
        let (planted, expected) = play(&mut renderer, build, false);
        let found = planted.iter().find(is_it).unwrap_or_else(|| panic!("{planted:#?}"));
        let is_of_target = found.message.starts_with("The target");
        assert!(found.node.starts_with("/0/suspect") || is_of_target, "{found}");
        let (mended, picture) = play(&mut renderer, build, true);
        assert_eq!(mended.iter().find(is_it), None);
        assert_same(&picture, &expected, 3);
    }
}
