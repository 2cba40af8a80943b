//! The scene code that a careful game keeps for itself when its renderer has no scene graph.
//!
//! Each kind of script gets the data structure that suits it: flat arrays, no empty groups, no
//! transforms where nothing is nested, and only the strips in view.

use crate::{Churn, Look, Motion, Pan, Plan, Point, SCREEN, Script};

/// A sprite on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// Its centre.
    pub position: Point,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// The cosine and sine of that.
    pub axis: Point,
    /// What it shows.
    pub look: Look,
}

/// A rectangle of a sprite, relative to the sprite's centre: in pixels, which are also texels.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// The top left.
    pub min: Point,
    /// The bottom right.
    pub max: Point,
}

impl Quad {
    /// Top left, top right, bottom left, bottom right.
    #[inline]
    pub fn corners(self) -> [Point; 4] {
        [self.min, [self.max[0], self.min[1]], [self.min[0], self.max[1]], self.max]
    }
}

impl Look {
    /// Calls `each` with the one quad or the nine that make a sprite of `size` pixels.
    #[inline(always)]
    pub fn quads(self, size: u32, mut each: impl FnMut(Quad)) {
        let half = size as f32 / 2.0;
        if !self.sliced {
            return each(Quad { min: [-half; 2], max: [half; 2] });
        }
        let cuts = [-half, 1.0 - half, half - 1.0, half];
        for y in cuts.windows(2) {
            for x in cuts.windows(2) {
                each(Quad { min: [x[0], y[0]], max: [x[1], y[1]] });
            }
        }
    }
}

impl Placed {
    #[inline]
    fn upright(position: Point, look: Look) -> Self {
        Self { position, rotation: 0.0, axis: [1.0, 0.0], look }
    }

    /// Where a point of the sprite lies on the screen.
    #[inline]
    pub fn to_screen(&self, [x, y]: Point) -> Point {
        let [cos, sin] = self.axis;
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }
}

/// A plan, running.
pub struct HandScene(Kind);

enum Kind {
    Still(Vec<Placed>),
    /// With the paint order as keys to sort, if it goes by y.
    Crowd(Vec<Motion>, Vec<Look>, Option<Vec<u64>>),
    Tree(Tree, Script),
    Strips(Vec<Vec<Placed>>, Pan),
    Groups(Groups, Churn),
}

/// The nodes that lead to something drawn, in paint order.
struct Tree {
    parents: Vec<u32>,
    drawn: Vec<bool>,
    locals: Vec<Placed>,
    worlds: Vec<Placed>,
    /// The row of each node that the script edits, in the script's order.
    edited: Vec<usize>,
}

struct Groups {
    /// Each group's position, and its sprites' serial numbers and screen positions, oldest first.
    groups: Vec<(Point, Vec<(u64, Point)>)>,
    /// Each sprite's group and serial number.
    sprites: Vec<(usize, u64)>,
    serial: u64,
}

impl HandScene {
    /// Builds the scene.
    pub fn new(plan: &Plan) -> Self {
        let look = |node: u32| plan.nodes[node as usize].look.unwrap_or_default();
        let position = |node: u32| plan.nodes[node as usize].position;
        let children = plan.children();
        let (tops, is_flat) = (&children[0], children[0].len() + 1 == plan.nodes.len());
        let members = |top: u32| {
            let placed =
                move |&node| Placed::upright(sum(position(top), position(node)), look(node));
            children[top as usize].iter().map(placed).collect::<Vec<_>>()
        };
        Self(match plan.script.clone() {
            Script::Still if is_flat => Kind::Still(members(0)),
            Script::Bounce(motions) if is_flat => {
                let keys = plan.y_sort.then(|| (0..tops.len() as u64).collect());
                Kind::Crowd(motions, tops.iter().map(|&node| look(node)).collect(), keys)
            }
            Script::Pan(pan) => Kind::Strips(tops.iter().map(|&top| members(top)).collect(), pan),
            Script::Churn(churn) => {
                let groups = tops.iter().map(|&top| (position(top), Vec::new())).collect();
                let mut groups = Groups { groups, sprites: Vec::new(), serial: 0 };
                for node in plan.nodes.iter().filter(|node| node.look.is_some()) {
                    groups.add(node.parent as usize - 1, node.position);
                }
                Kind::Groups(groups, churn)
            }
            script => Kind::Tree(Tree::new(plan, tops), script),
        })
    }

    /// Makes one frame's edits.
    pub fn step(&mut self) {
        match &mut self.0 {
            Kind::Still(_) => {}
            Kind::Crowd(motions, ..) => motions.iter_mut().for_each(|motion| _ = motion.step()),
            Kind::Tree(tree, script) => tree.step(script),
            Kind::Strips(_, pan) => _ = pan.step(),
            Kind::Groups(groups, churn) => {
                churn.leavers().for_each(|place| groups.remove(place));
                churn.newcomers().for_each(|(group, position)| groups.add(group, position));
            }
        }
    }

    /// Calls `draw` with each sprite that may be in view, back to front.
    #[inline]
    pub fn paint(&mut self, mut draw: impl FnMut(Placed)) {
        match &mut self.0 {
            Kind::Still(sprites) => sprites.iter().copied().for_each(draw),
            Kind::Crowd(motions, looks, None) => {
                for (motion, &look) in motions.iter().zip(&*looks) {
                    draw(Placed::upright(motion.position, look));
                }
            }
            Kind::Crowd(motions, looks, Some(keys)) => {
                for key in keys.iter_mut() {
                    let index = *key as u32;
                    // Flipping the sign, or all of a negative, makes the bits sort.
                    let y = motions[index as usize].position[1].to_bits();
                    let y = y ^ ((y.cast_signed() >> 31).cast_unsigned() | 1 << 31);
                    *key = u64::from(y) << 32 | u64::from(index);
                }
                keys.sort_unstable();
                for index in keys.iter().map(|&key| key as u32 as usize) {
                    draw(Placed::upright(motions[index].position, looks[index]));
                }
            }
            Kind::Tree(tree, _) => tree.paint(draw),
            Kind::Strips(strips, pan) => {
                for sprite in strips[pan.strips_in_view()].iter().flatten() {
                    draw(Placed { position: sum(sprite.position, [-pan.left, 0.0]), ..*sprite });
                }
            }
            Kind::Groups(groups, _) => {
                for &(_, position) in groups.groups.iter().flat_map(|(_, sprites)| sprites) {
                    draw(Placed::upright(position, Look::default()));
                }
            }
        }
    }

    /// The sprites whose centres are on the screen. No engine may draw fewer quads.
    pub fn sprites_in_view(&mut self) -> u64 {
        let mut count = 0;
        self.paint(|Placed { position, .. }| {
            count += u64::from((0..2).all(|axis| (0.0..SCREEN[axis]).contains(&position[axis])));
        });
        count
    }
}

impl Tree {
    fn new(plan: &Plan, tops: &[u32]) -> Self {
        let (mut order, draws) = (plan.paint_order(), plan.drawable_subtrees());
        order.retain(|&node| draws[node as usize]);
        let mut rows = vec![0; plan.nodes.len()];
        order.iter().enumerate().for_each(|(row, &node)| rows[node as usize] = row);
        let edited = match &plan.script {
            Script::Sway(sway) => sway.movers.iter().map(|mover| rows[mover.0 as usize]).collect(),
            Script::Spin(_) => rows[1..].to_vec(),
            _ => tops.iter().map(|&top| rows[top as usize]).collect(),
        };
        let nodes = || order.iter().map(|&node| plan.nodes[node as usize]);
        let locals: Vec<_> = nodes()
            .map(|node| Placed {
                position: node.position,
                rotation: node.rotation,
                axis: [node.rotation.cos(), node.rotation.sin()],
                look: node.look.unwrap_or_default(),
            })
            .collect();
        Self {
            parents: nodes().map(|node| rows[node.parent as usize] as u32).collect(),
            drawn: nodes().map(|node| node.look.is_some()).collect(),
            worlds: locals.clone(),
            locals,
            edited,
        }
    }

    fn step(&mut self, script: &mut Script) {
        match script {
            Script::Sway(sway) => {
                let offset = sway.step();
                for (&row, &(_, home)) in self.edited.iter().zip(&sway.movers) {
                    self.locals[row].position = sum(home, offset);
                }
            }
            Script::Bounce(motions) => {
                for (&row, motion) in self.edited.iter().zip(motions) {
                    self.locals[row].position = motion.step();
                }
            }
            Script::Spin(joints) => {
                for (&row, joint) in self.edited.iter().zip(joints) {
                    let local = &mut self.locals[row];
                    local.rotation = joint.step();
                    let (sin, cos) = local.rotation.sin_cos();
                    local.axis = [cos, sin];
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn paint(&mut self, mut draw: impl FnMut(Placed)) {
        for row in 1..self.locals.len() {
            let (above, local) = (self.worlds[self.parents[row] as usize], self.locals[row]);
            let world = Placed {
                position: above.to_screen(local.position),
                rotation: above.rotation + local.rotation,
                axis: Placed { position: [0.0; 2], ..above }.to_screen(local.axis),
                look: local.look,
            };
            self.worlds[row] = world;
            if self.drawn[row] {
                draw(world);
            }
        }
    }
}

impl Groups {
    fn add(&mut self, group: usize, position: Point) {
        let (origin, members) = &mut self.groups[group];
        self.serial += 1;
        members.push((self.serial, sum(*origin, position)));
        self.sprites.push((group, self.serial));
    }

    fn remove(&mut self, place: usize) {
        let (group, serial) = self.sprites.swap_remove(place);
        let members = &mut self.groups[group].1;
        members.remove(members.partition_point(|member| member.0 < serial));
    }
}

#[inline]
fn sum(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}
