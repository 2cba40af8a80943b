//! Nodes and cameras between fixed steps.

use std::f32::consts::PI;

use glam::Vec2;
use hitofude_scene::sync::{SceneView, Stepped};
use hitofude_scene::{Camera, Node, NodeId, Scene};

struct Game {
    scene: Scene,
    camera: Camera,
}

impl Game {
    fn new() -> Self {
        Self { scene: Scene::new(), camera: Camera::new([100.0, 100.0]) }
    }

    fn stepped(&mut self) -> Stepped<'_> {
        Stepped { scene: &mut self.scene, camera: &mut self.camera, extra_cameras: &mut [] }
    }

    fn step<T>(&mut self, update: impl FnOnce(&mut Self) -> T) -> T {
        self.stepped().begin_step();
        let result = update(self);
        self.stepped().end_step();
        result
    }

    fn frame<T>(&mut self, fraction: f32, look: impl FnOnce(&Self) -> T) -> T {
        self.stepped().show(0.0, fraction);
        let seen = look(self);
        self.stepped().restore();
        seen
    }

    fn position(&self, node: NodeId) -> Vec2 {
        self.scene.node(node).unwrap().position()
    }
}

#[test]
fn a_turn_goes_the_short_way_and_a_flip_is_shown_at_once() {
    let mut game = Game::new();
    let node = game.scene.add(game.scene.root(), Node::group().with_rotation(PI - 0.1));
    game.step(|it| _ = it.scene.node_mut(node).set_rotation(0.1 - PI).set_scale([-1.0, 3.0]));
    let (rotation, scale) =
        game.frame(0.5, |it| it.scene.node(node).map(|it| (it.rotation(), it.scale())).unwrap());
    assert!((rotation.abs() - PI).abs() < 1e-5);
    assert_eq!(scale, Vec2::new(-1.0, 2.0));
}

#[test]
fn a_camera_glides_unless_it_teleports() {
    let mut game = Game::new();
    game.step(|it| _ = it.camera.set_center([90.0, 50.0]).set_zoom(3.0));
    assert_eq!(game.frame(0.25, |it| (it.camera.center().x, it.camera.zoom())), (60.0, 1.5));
    assert_eq!(game.camera.center().x, 90.0);
    game.step(|it| _ = it.camera.set_center([0.0, 0.0]).teleport());
    assert_eq!(game.frame(0.25, |it| it.camera.center()), Vec2::ZERO);
}

#[test]
fn after_random_edits_each_node_lies_between_its_last_two_places() {
    /// A node, and where it was at the start and at the end of the last step.
    struct Model(NodeId, [Vec2; 2]);

    let (mut game, mut rng, mut nodes) =
        (Game::new(), fastrand::Rng::with_seed(1), Vec::<Model>::new());
    for _ in 0..500 {
        nodes.iter_mut().for_each(|it| it.1[0] = it.1[1]);
        game.step(|Game { scene, .. }| {
            let mut place = || Vec2::new(rng.i8(..).into(), rng.i8(..).into());
            let (places, start) = (Vec::from_iter(nodes.iter().map(|_| place())), place());
            let mut places = places.into_iter();
            nodes.retain_mut(|Model(id, ends)| {
                let (place, choice) = (places.next().unwrap(), rng.u8(..10));
                match choice {
                    0 => _ = scene.remove(*id),
                    1 => {
                        (*ends, _) =
                            ([place; 2], scene.node_mut(*id).set_position(place).teleport())
                    }
                    2 => {
                        scene
                            .node_mut(*id)
                            .set_visible(false)
                            .set_position(place)
                            .set_visible(true);
                        *ends = [place; 2];
                    }
                    3..7 => (ends[1], _) = (place, scene.node_mut(*id).set_position(place)),
                    _ => {}
                }
                choice > 0
            });
            nodes.push(Model(
                scene.add(scene.root(), Node::group().with_position(start)),
                [start; 2],
            ));
        });
        for quarter in (0..4_u8).filter(|_| rng.bool()) {
            let fraction = f32::from(quarter) / 4.0;
            game.frame(fraction, |game| {
                nodes.iter().for_each(|Model(id, [from, to])| {
                    assert_eq!(game.position(*id), from.lerp(*to, fraction))
                })
            });
        }
        nodes.iter().for_each(|Model(id, ends)| assert_eq!(game.position(*id), ends[1]));
        SceneView::new(&game.scene).debug_validate();
    }
}
