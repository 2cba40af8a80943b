//! The scene code that a well-optimised game would write for a renderer with no scene graph.
//!
//! Each kind of script gets the data structure that suits it best. Arrays are flat, empty groups
//! are dropped, transforms are composed only where nodes are nested, and only the strips in view
//! are visited.

use crate::{
    Appearance, Churn, Flyer, ManualTiles, Motion, Pan, Playhead, Point, SCREEN, SceneSpec, Script,
    Tiles,
};

/// A sprite with its position and rotation.
#[derive(Clone, Copy, Debug)]
pub struct PlacedSprite {
    /// The sprite's centre, in pixels.
    pub position: Point,
    /// The rotation, clockwise in radians.
    pub rotation: f32,
    /// The cosine and the sine of `rotation`.
    pub axis: Point,
    /// The sprite's texture and how it is drawn.
    pub appearance: Appearance,
}

/// A rectangular part of a sprite, relative to the sprite's centre. It is in pixels, which are the
/// same size as texels.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Quad {
    /// The corners, in the order top left, top right, bottom left, bottom right.
    #[inline]
    pub fn corners(self) -> [Point; 4] {
        [self.min, [self.max[0], self.min[1]], [self.min[0], self.max[1]], self.max]
    }
}

impl Appearance {
    /// Calls `each` with the quads of a sprite that is `size` pixels wide: one, or nine if it is
    /// sliced.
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

impl PlacedSprite {
    #[inline]
    fn upright(position: Point, appearance: Appearance) -> Self {
        Self { position, rotation: 0.0, axis: [1.0, 0.0], appearance }
    }

    /// Transforms a point from the sprite's space to the screen's.
    #[inline]
    pub fn to_screen(&self, [x, y]: Point) -> Point {
        let [cos, sin] = self.axis;
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }
}

/// A running scene, which can be stepped and painted.
pub struct ManualScene(Storage);

enum Storage {
    Still(Vec<PlacedSprite>),
    /// A flat list of moving sprites. If it is y-sorted, the last field holds its sort keys.
    Bouncing(Vec<Motion>, Vec<Appearance>, Option<Vec<u64>>),
    Tree(Tree, Script),
    Strips(Vec<Vec<PlacedSprite>>, Pan),
    Groups(Groups, Churn),
    /// In paint order, since a game would edit its own list from end to end.
    Swarm(Vec<Flyer>, Vec<PlacedSprite>),
    Animated(Vec<Playhead>, Vec<PlacedSprite>),
    Tiles(ManualTiles),
}

/// The nodes whose subtrees draw something, as parallel arrays in paint order.
struct Tree {
    parents: Vec<u32>,
    drawn: Vec<bool>,
    locals: Vec<PlacedSprite>,
    worlds: Vec<PlacedSprite>,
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

impl ManualScene {
    /// Builds the scene.
    pub fn new(spec: &SceneSpec) -> Self {
        let appearance = |node: u32| spec.nodes[node as usize].appearance.unwrap_or_default();
        let position = |node: u32| spec.nodes[node as usize].position;
        let children = spec.children();
        let (root_children, is_flat) = (&children[0], children[0].len() + 1 == spec.nodes.len());
        let members = |top: u32| {
            let placed = move |&node| {
                PlacedSprite::upright(sum(position(top), position(node)), appearance(node))
            };
            children[top as usize].iter().map(placed).collect::<Vec<_>>()
        };
        Self(match spec.script.clone() {
            Script::Still
            | Script::Fountains(_)
            | Script::Survive(_)
            | Script::Count(_)
            | Script::Act(_)
                if is_flat =>
            {
                Storage::Still(members(0))
            }
            Script::Bounce(motions) if is_flat => {
                let keys = spec.y_sort.then(|| (0..root_children.len() as u64).collect());
                Storage::Bouncing(
                    motions,
                    root_children.iter().map(|&node| appearance(node)).collect(),
                    keys,
                )
            }
            Script::Pan(pan) => {
                Storage::Strips(root_children.iter().map(|&top| members(top)).collect(), pan)
            }
            Script::Churn(churn) => {
                let groups = root_children.iter().map(|&top| (position(top), Vec::new())).collect();
                let mut groups = Groups { groups, sprites: Vec::new(), serial: 0 };
                for node in spec.nodes.iter().filter(|node| node.appearance.is_some()) {
                    groups.add(node.parent as usize - 1, node.position);
                }
                Storage::Groups(groups, churn)
            }
            Script::Swarm(mut flyers) => {
                flyers.sort_unstable_by_key(|flyer| flyer.node);
                Storage::Swarm(flyers, root_children.iter().flat_map(|&top| members(top)).collect())
            }
            Script::Animate(playheads) => Storage::Animated(playheads, members(0)),
            Script::Dig(rules) => Storage::Tiles(ManualTiles::new(rules)),
            script => Storage::Tree(Tree::new(spec, root_children), script),
        })
    }

    /// Makes one frame's edits.
    pub fn step(&mut self) {
        match &mut self.0 {
            Storage::Still(_) => {}
            Storage::Tiles(map) => map.step(),
            Storage::Bouncing(motions, ..) => {
                motions.iter_mut().for_each(|motion| _ = motion.step())
            }
            Storage::Tree(tree, script) => tree.step(script),
            Storage::Strips(_, pan) => _ = pan.step(),
            Storage::Groups(groups, churn) => {
                churn.removals().for_each(|index| groups.remove(index));
                churn.additions().for_each(|(group, position)| groups.add(group, position));
            }
            Storage::Swarm(flyers, sprites) => {
                for (flyer, sprite) in flyers.iter_mut().zip(sprites) {
                    (sprite.position, sprite.rotation) = (flyer.motion.step(), flyer.joint.step());
                    let (sin, cos) = sprite.rotation.sin_cos();
                    sprite.axis = [cos, sin];
                }
            }
            Storage::Animated(playheads, sprites) => {
                for (playhead, sprite) in playheads.iter_mut().zip(sprites) {
                    playhead.step();
                    sprite.appearance.texture = playhead.texture();
                }
            }
        }
    }

    /// Calls `draw` with each sprite that may be in view, back to front.
    #[inline]
    pub fn paint(&mut self, mut draw: impl FnMut(PlacedSprite)) {
        match &mut self.0 {
            Storage::Still(sprites)
            | Storage::Swarm(_, sprites)
            | Storage::Animated(_, sprites) => sprites.iter().copied().for_each(draw),
            Storage::Bouncing(motions, appearances, None) => {
                for (motion, &appearance) in motions.iter().zip(&*appearances) {
                    draw(PlacedSprite::upright(motion.position, appearance));
                }
            }
            Storage::Bouncing(motions, appearances, Some(keys)) => {
                sort_by_y(keys, |at| motions[at].position[1]);
                for index in keys.iter().map(|&key| key as u32 as usize) {
                    draw(PlacedSprite::upright(motions[index].position, appearances[index]));
                }
            }
            Storage::Tree(tree, _) => tree.paint(draw),
            Storage::Tiles(map) => {
                let (size, corner) = (Tiles::SIZE as f32, map.rules.corner);
                for layer in 0..Tiles::LAYERS {
                    map.paint(
                        layer,
                        #[inline(always)]
                        |cell, texture| {
                            let center =
                                [0, 1].map(|axis| (cell[axis] as f32 + 0.5) * size - corner[axis]);
                            draw(PlacedSprite::upright(
                                center,
                                Appearance { texture, ..Appearance::default() },
                            ));
                        },
                    );
                }
            }
            Storage::Strips(strips, pan) => {
                for sprite in strips[pan.strips_in_view()].iter().flatten() {
                    draw(PlacedSprite {
                        position: sum(sprite.position, [-pan.left, 0.0]),
                        ..*sprite
                    });
                }
            }
            Storage::Groups(groups, _) => {
                for &(_, position) in groups.groups.iter().flat_map(|(_, sprites)| sprites) {
                    draw(PlacedSprite::upright(position, Appearance::default()));
                }
            }
        }
    }

    /// Counts the sprites whose centres are on the screen. No engine may draw fewer quads than
    /// this.
    pub fn sprites_in_view(&mut self) -> u64 {
        let mut count = 0;
        self.paint(|PlacedSprite { position, .. }| {
            count += u64::from((0..2).all(|axis| (0.0..SCREEN[axis]).contains(&position[axis])));
        });
        count
    }
}

impl Tree {
    fn new(spec: &SceneSpec, root_children: &[u32]) -> Self {
        let (mut order, draws) = (spec.paint_order(), spec.drawable_subtrees());
        order.retain(|&node| draws[node as usize]);
        let mut rows = vec![0; spec.nodes.len()];
        order.iter().enumerate().for_each(|(row, &node)| rows[node as usize] = row);
        let edited = match &spec.script {
            Script::Sway(sway) => sway.movers.iter().map(|mover| rows[mover.0 as usize]).collect(),
            Script::Spin(_) => rows[1..].to_vec(),
            _ => root_children.iter().map(|&top| rows[top as usize]).collect(),
        };
        let nodes = || order.iter().map(|&node| spec.nodes[node as usize]);
        let locals: Vec<_> = nodes()
            .map(|node| PlacedSprite {
                position: node.position,
                rotation: node.rotation,
                axis: [node.rotation.cos(), node.rotation.sin()],
                appearance: node.appearance.unwrap_or_default(),
            })
            .collect();
        Self {
            parents: nodes().map(|node| rows[node.parent as usize] as u32).collect(),
            drawn: nodes().map(|node| node.appearance.is_some()).collect(),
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
    fn paint(&mut self, mut draw: impl FnMut(PlacedSprite)) {
        for row in 1..self.locals.len() {
            let (above, local) = (self.worlds[self.parents[row] as usize], self.locals[row]);
            let world = PlacedSprite {
                position: above.to_screen(local.position),
                rotation: above.rotation + local.rotation,
                axis: PlacedSprite { position: [0.0; 2], ..above }.to_screen(local.axis),
                appearance: local.appearance,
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

    fn remove(&mut self, index: usize) {
        let (group, serial) = self.sprites.swap_remove(index);
        let members = &mut self.groups[group].1;
        members.remove(members.partition_point(|member| member.0 < serial));
    }
}

/// Sorts keys whose low halves are indices.
#[inline]
pub(crate) fn sort_by_y(keys: &mut [u64], y_of: impl Fn(usize) -> f32) {
    for key in keys.iter_mut() {
        let index = *key as u32;
        // Flip the sign bit of a positive float, or every bit of a negative one, so that the bits sort like
        // the number.
        let y = y_of(index as usize).to_bits();
        let y = y ^ ((y.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        *key = u64::from(y) << 32 | u64::from(index);
    }
    keys.sort_unstable();
}

#[inline]
fn sum(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}
