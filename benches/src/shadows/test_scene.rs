//! The scene of the shadow benchmarks: a white floor with one light and many occluders.

use fastrand::Rng;
use hitofude::{Camera, Color, Light, LightShape, Node, NodeId, Occluder, Scene, Vec2};
use hitofude_workloads::worker::BoxError;

pub(super) const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// The light's range in pixels, which is enough to reach the whole picture.
pub(super) const RANGE: f32 = 1000.0;

pub(super) struct ShadowScene {
    pub scene: Scene,
    pub camera: Camera,
    light: NodeId,
    samples: Vec<Vec2>,
    /// Each occluder's node, and the point that it circles around.
    occluders: Vec<(NodeId, Vec2)>,
    steps: f32,
}

/// The corners of a regular polygon that is centred on the origin.
pub(super) fn regular_polygon(corners: u16, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |at| {
        Vec2::from_angle(f32::from(at) * std::f32::consts::TAU / f32::from(corners)) * radius
    })
}

impl ShadowScene {
    /// Creates a scene with a light in its middle and no occluders. `samples` are the light's
    /// points, relative to its centre.
    pub fn new(size: Vec2, samples: Vec<Vec2>, range: f32) -> Self {
        let (mut scene, mut camera) = (Scene::new(), Camera::new(size));
        scene.set_ambient(Color::BLACK);
        camera.set_background(Color::WHITE);
        let light = Light::new(LightShape::Points(samples.clone()), range).with_falloff(1.0);
        let light =
            scene.add(scene.root(), Node::group().with_position(size / 2.0).with_light(light));
        Self { scene, camera, light, samples, occluders: Vec::new(), steps: 0.0 }
    }

    pub fn add(
        &mut self,
        position: Vec2,
        points: impl IntoIterator<Item = Vec2>,
    ) -> Result<(), BoxError> {
        let node = Node::group().with_position(position).with_occluder(Occluder::new(points)?);
        self.occluders.push((self.scene.add(self.scene.root(), node), position));
        Ok(())
    }

    /// A scene of 250 boxes, which are small enough that much of the floor is lit.
    pub fn boxes() -> Result<Self, BoxError> {
        let (mut test_scene, mut rng) =
            (Self::new(SIZE, regular_polygon(16, 12.0).collect(), RANGE), Rng::with_seed(1));
        for _ in 0..250 {
            test_scene.add(
                Vec2::new(rng.f32(), rng.f32()) * SIZE,
                regular_polygon(4, 3.0 + 6.0 * rng.f32()),
            )?;
        }
        Ok(test_scene)
    }

    pub fn step(&mut self) {
        self.steps += 1.0;
        let circling = |phase: f32| Vec2::from_angle(self.steps * 0.03 + phase) * 20.0;
        self.scene.node_mut(self.light).set_position(SIZE / 2.0 + circling(0.0));
        for &(node, home) in &self.occluders {
            self.scene
                .node_mut(node)
                .set_position(home + circling(home.x))
                .set_rotation(self.steps * 0.05 + home.y);
        }
    }

    /// The light's sample points, in world space.
    pub fn samples(&self) -> Vec<Vec2> {
        let light = self.scene.node(self.light).into_iter();
        light.flat_map(|node| self.samples.iter().map(move |&it| node.local_to_world(it))).collect()
    }

    /// Every edge of every occluder, in world space.
    pub fn edges(&self) -> Vec<[Vec2; 2]> {
        let mut edges = Vec::new();
        for node in self.occluders.iter().filter_map(|(id, _)| self.scene.node(*id)) {
            let (world, points) =
                (node.world_matrix(), node.occluder().map_or(&[][..], Occluder::points));
            let corners = points.iter().map(|&point| world.transform_point2(point));
            edges.extend(corners.clone().zip(corners.cycle().skip(1)).map(<[Vec2; 2]>::from));
        }
        edges
    }
}
