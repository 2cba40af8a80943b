//! The floor: bare wgpu that runs the script, sends the numbers that it gives in one write, and
//! makes one draw. It keeps no tree, multiplies no matrices, sorts nothing and culls nothing.
//!
//! It is a bound and not a renderer: its shader never reads those numbers, and it always draws the
//! quads of the frame that pictures are compared at, from vertices that were transformed once.

use hitofude_workloads::worker::{Contender, Counts, Failure, PROOF_FRAME};
use hitofude_workloads::{Atlas, HandScene, Plan, Script};

use super::bare::{self, Bare};

pub(super) struct Floor {
    bare: Bare,
    script: Script,
    numbers: Vec<f32>,
    quads: u32,
}

impl Floor {
    pub fn new(plan: Plan, real: bool) -> Result<Self, Failure> {
        let (mut scene, atlas, mut vertices) =
            (HandScene::new(&plan), Atlas::premultiplied(&plan), Vec::new());
        (0..PROOF_FRAME).for_each(|_| scene.step());
        scene.paint(|sprite| {
            let start = vertices.len();
            bare::push_sprite(&mut vertices, &atlas, sprite.look, plan.sprite_size);
            for vertex in &mut vertices[start..] {
                vertex.position = sprite.to_screen(vertex.position);
            }
        });
        let quads = vertices.len() / 4;
        let bare = Bare::new(&plan, real, "on_screen", quads, plan.nodes.len() * 8)?;
        bare.write(&bare.vertices, bytemuck::cast_slice(&vertices));
        Ok(Self { bare, script: plan.script, numbers: Vec::new(), quads: quads as u32 })
    }
}

impl Contender for Floor {
    fn first_draw(&mut self) -> Result<(), Failure> {
        self.bare.draw(&[(0, 0..self.quads)])
    }

    fn frame(&mut self) -> Result<(), Failure> {
        let numbers = &mut self.numbers;
        numbers.clear();
        match &mut self.script {
            Script::Still => {}
            Script::Sway(sway) => {
                let [x, y] = sway.step();
                numbers.extend(sway.movers.iter().flat_map(|(_, home)| [home[0] + x, home[1] + y]));
            }
            Script::Bounce(motions) => numbers.extend(motions.iter_mut().flat_map(|it| it.step())),
            Script::Spin(joints) => numbers.extend(joints.iter_mut().map(|it| it.step())),
            Script::Pan(pan) => numbers.push(pan.step()),
            Script::Churn(churn) => {
                numbers.extend(churn.leavers().map(|at| at as f32));
                numbers.extend(churn.newcomers().flat_map(|(group, [x, y])| [group as f32, x, y]));
            }
        }
        self.bare.write(&self.bare.uniforms, bytemuck::cast_slice(numbers));
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, Failure> {
        self.frame()?;
        let bytes = Some(size_of_val(&self.numbers[..]) as u64);
        Ok(Counts { draw_calls: 1, quads: self.quads.into(), bytes, nodes_visited: None })
    }

    fn picture(&mut self) -> Result<Vec<u8>, Failure> {
        self.bare.screen.picture()
    }

    fn adapter(&self) -> String {
        self.bare.screen.adapter()
    }
}
