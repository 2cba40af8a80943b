//! A plan in Hitofude, through the public API alone.

use hitofude::{
    Blend, Camera, Color, FrameStats, Image, NineSlice, Node, NodeId, Scene, Target, Vec2,
};
use hitofude_workloads::worker::{Contender, Counts, Failure};
use hitofude_workloads::{Plan, PlannedNode, SCREEN, Script};

use super::screen::Screen;

/// A workload with a renderer and a target of its own.
pub struct Engine {
    screen: Screen,
    scene: Scene,
    camera: Camera,
    images: Vec<Image>,
    script: Script,
    /// The nodes that the script edits, in its order.
    edited: Vec<NodeId>,
    /// The root's children.
    tops: Vec<NodeId>,
}

impl Engine {
    /// Builds the scene, for a real adapter or for the noop device.
    ///
    /// # Errors
    /// If there is no adapter.
    pub fn new(plan: Plan, real: bool) -> Result<Self, Failure> {
        let side = plan.sprite_size;
        let image = |texture| {
            Image::from_rgba("tile", [side; 2], Plan::color(texture).repeat((side * side) as usize))
        };
        let images = (0..plan.textures).map(image).collect::<Result<Vec<_>, _>>()?;
        let mut scene = Scene::new();
        let (mut ids, mut tops) = (vec![scene.root()], Vec::new());
        scene.node_mut(ids[0]).set_y_sort(plan.y_sort).set_position(plan.nodes[0].position);
        for planned in &plan.nodes[1..] {
            let id = scene.add(ids[planned.parent as usize], node(planned, &images));
            ids.push(id);
            tops.extend((planned.parent == 0).then_some(id));
        }
        let edited = match &plan.script {
            Script::Still | Script::Pan(_) => Vec::new(),
            Script::Sway(sway) => sway.movers.iter().map(|mover| ids[mover.0 as usize]).collect(),
            Script::Bounce(_) => std::mem::take(&mut tops),
            Script::Spin(_) => ids.split_off(1),
            Script::Churn(_) => ids.split_off(1 + tops.len()),
        };
        let mut camera = Camera::new(SCREEN);
        camera.set_background(Color::BLACK);
        let screen = Screen::new(real)?;
        Ok(Self { screen, scene, camera, images, script: plan.script, edited, tops })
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
            Script::Pan(pan) => {
                self.camera.set_center([pan.step() + SCREEN[0] / 2.0, SCREEN[1] / 2.0]);
            }
            Script::Churn(churn) => {
                for at in churn.leavers() {
                    scene.remove(edited.swap_remove(at));
                }
                for (group, position) in churn.newcomers() {
                    let sprite = Node::sprite(&self.images[0]).with_position(position);
                    edited.push(scene.add(self.tops[group], sprite));
                }
            }
        }
    }

    /// Draws, and on a real adapter waits for the picture.
    ///
    /// # Errors
    /// If drawing fails.
    pub fn draw(&mut self) -> Result<FrameStats, Failure> {
        let Screen { renderer, view, .. } = &mut self.screen;
        let stats = renderer.render(&mut self.scene, &self.camera, &Target::new(view))?;
        self.screen.wait()?;
        Ok(stats)
    }
}

fn node(planned: &PlannedNode, images: &[Image]) -> Node {
    let node = planned.look.map_or_else(Node::group, |look| {
        let image = &images[usize::from(look.texture)];
        let node = match look.sliced {
            true => Node::new(NineSlice::new(image, image.size().as_vec2()).with_insets([1.0; 4])),
            false => Node::sprite(image),
        };
        node.with_blend(if look.additive { Blend::Add } else { Blend::Normal })
    });
    node.with_position(planned.position).with_rotation(planned.rotation)
}

impl Contender for Engine {
    fn first_draw(&mut self) -> Result<(), Failure> {
        self.draw().map(drop)
    }

    fn frame(&mut self) -> Result<(), Failure> {
        self.edit();
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, Failure> {
        self.edit();
        let stats = self.draw()?;
        Ok(Counts {
            draw_calls: stats.draw_calls,
            quads: stats.quads_drawn,
            bytes: Some(stats.bytes_uploaded),
            nodes_visited: Some(stats.nodes_visited),
        })
    }

    fn picture(&mut self) -> Result<Vec<u8>, Failure> {
        self.screen.picture()
    }

    fn adapter(&self) -> String {
        self.screen.adapter()
    }
}
