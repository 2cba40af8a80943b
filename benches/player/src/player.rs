//! One workload's scene, and the edits of each frame.

use hitofude::motion::Animation;
use hitofude::{Blend, Camera, Color, Image, NineSlice, Node, NodeId, Scene, Vec2};
use hitofude_workloads::{NodeSpec, Playhead, SCREEN, STEP_SECONDS, SceneSpec, Script};

use super::files::BoxError;
use super::game::{self, Arena};
use super::{characters, tiles};

/// A workload, ready to be drawn.
pub struct Player {
    /// What to draw.
    pub scene: Scene,
    /// What to draw it with.
    pub camera: Camera,
    images: Vec<Image>,
    script: Script,
    /// The nodes that the script edits, in the script's order.
    edited: Vec<NodeId>,
    root_children: Vec<NodeId>,
    arena: Option<Arena>,
}

impl Player {
    /// Builds the scene.
    ///
    /// # Errors
    /// If the engine refuses any part of it.
    pub fn new(spec: SceneSpec) -> Result<Self, BoxError> {
        let side = spec.sprite_size;
        let image = |texture| {
            Image::from_rgba(
                "tile",
                [side; 2],
                SceneSpec::color(texture).repeat((side * side) as usize),
            )
        };
        let images = (0..spec.textures).map(image).collect::<Result<Vec<_>, _>>()?;
        let mut scene = Scene::new();
        let (mut ids, mut root_children) = (vec![scene.root()], Vec::new());
        scene.node_mut(ids[0]).set_y_sort(spec.y_sort).set_position(spec.nodes[0].position);
        for node_spec in &spec.nodes[1..] {
            let id = scene.add(ids[node_spec.parent as usize], node(node_spec, &images));
            ids.push(id);
            root_children.extend((node_spec.parent == 0).then_some(id));
        }
        let (mut script, mut arena) = (spec.script.clone(), None);
        let edited = match &mut script {
            Script::Still | Script::Pan(_) => Vec::new(),
            Script::Sway(sway) => sway.movers.iter().map(|mover| ids[mover.0 as usize]).collect(),
            Script::Bounce(_) => std::mem::take(&mut root_children),
            Script::Spin(_) => ids.split_off(1),
            Script::Churn(_) => ids.split_off(1 + root_children.len()),
            Script::Swarm(flyers) => flyers.iter().map(|flyer| ids[flyer.node as usize]).collect(),
            Script::Animate(playheads) => {
                start_loops(&mut scene, &root_children, playheads, &images);
                Vec::new()
            }
            Script::Fountains(motions) => game::add_fountains(&mut scene, motions, &images[0]),
            Script::Act(characters) => characters::add(&mut scene, &spec, characters)?,
            Script::Dig(rules) => tiles::add(&mut scene, rules, &images)?,
            Script::Count(counters) => game::add_counters(&mut scene, &spec, counters)?,
            Script::Survive(game) => {
                let arena = arena.insert(Arena::new(&mut scene, &spec, game, &images[0])?);
                let playheads = Vec::from_iter(game.enemies.iter().map(|enemy| enemy.1));
                start_loops(&mut scene, &arena.enemies, &playheads, &images);
                Vec::new()
            }
        };
        let mut camera = Camera::new(SCREEN);
        camera.set_background(Color::BLACK);
        Ok(Self { scene, camera, images, script, edited, root_children, arena })
    }

    /// Makes one frame's edits.
    pub fn edit(&mut self) {
        let Self { scene, edited, .. } = self;
        match &mut self.script {
            Script::Still => {}
            Script::Sway(sway) => {
                let offset = Vec2::from(sway.step());
                for (&id, &(_, home)) in edited.iter().zip(&sway.movers) {
                    scene.node_mut(id).set_position(Vec2::from(home) + offset);
                }
            }
            Script::Bounce(motions) => {
                for (&id, motion) in edited.iter().zip(motions) {
                    scene.node_mut(id).set_position(motion.step());
                }
            }
            Script::Spin(joints) => {
                for (&id, joint) in edited.iter().zip(joints) {
                    scene.node_mut(id).set_rotation(joint.step());
                }
            }
            Script::Swarm(flyers) => {
                for (&id, flyer) in edited.iter().zip(flyers) {
                    scene
                        .node_mut(id)
                        .set_position(flyer.motion.step())
                        .set_rotation(flyer.joint.step());
                }
            }
            Script::Animate(_) => scene.advance(STEP_SECONDS),
            Script::Fountains(motions) => game::move_fountains(scene, edited, motions),
            Script::Act(characters) => characters::step(scene, edited, characters),
            Script::Dig(rules) => tiles::step((scene, &mut self.camera), edited, rules),
            Script::Count(counters) => game::count(scene, edited, counters),
            Script::Survive(game) => self.arena.iter_mut().for_each(|it| it.step(scene, game)),
            Script::Pan(pan) => {
                self.camera.set_center([pan.step() + SCREEN[0] / 2.0, SCREEN[1] / 2.0]);
            }
            Script::Churn(churn) => {
                for at in churn.removals() {
                    scene.remove(edited.swap_remove(at));
                }
                for (group, position) in churn.additions() {
                    let sprite = Node::sprite(&self.images[0]).with_position(position);
                    edited.push(scene.add(self.root_children[group], sprite));
                }
            }
        }
    }
}

/// Starts the oldest loops first, and lets time pass until each has its age.
fn start_loops(scene: &mut Scene, sprites: &[NodeId], playheads: &[Playhead], images: &[Image]) {
    let clip = |clip| {
        let frames =
            (0..Playhead::FRAMES).map(|at| &images[usize::from(Playhead::texture_of(clip, at))]);
        Animation::new(frames, 60.0 / f32::from(Playhead::STEPS))
    };
    let clips = Vec::from_iter((0..Playhead::CLIPS).map(clip));
    for age in (0..Playhead::FRAMES * Playhead::STEPS).rev() {
        for (&id, playhead) in sprites.iter().zip(playheads).filter(|(_, it)| it.age == age) {
            scene.loop_animation(id, &clips[usize::from(playhead.clip)]);
        }
        scene.advance(if age > 0 { STEP_SECONDS } else { 0.0 });
    }
}

fn node(node_spec: &NodeSpec, images: &[Image]) -> Node {
    let node = node_spec.appearance.map_or_else(Node::group, |appearance| {
        let image = &images[usize::from(appearance.texture)];
        let node = match appearance.sliced {
            true => Node::new(NineSlice::new(image, image.size().as_vec2()).with_insets([1.0; 4])),
            false => Node::sprite(image),
        };
        node.with_blend(if appearance.additive { Blend::Add } else { Blend::Normal })
    });
    node.with_position(node_spec.position).with_rotation(node_spec.rotation)
}
