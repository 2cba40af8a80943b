//! Makes the same random edits to a scene and to the model.

use std::collections::HashMap;

use fastrand::Rng;
use glam::Vec2;
use hitofude_scene::motion::Animation;
use hitofude_scene::{
    Blend, Camera, Color, Culling, Drawable, EditableImage, Effect, Filter, Image, NodeId,
    Occluder, Rect, Scene, Sprite,
};

use super::model::{Content, Dimming, Model, ModelNode};
use super::{compounds, skeletons};

/// What kind of tree to grow.
#[derive(Clone, Copy, Debug)]
pub struct TreeShape {
    pub nodes: usize,
    /// The chance that a new node goes under the newest one, and that it goes under one of the first few.
    pub chain: f32,
    pub crowd: f32,
    /// How far from its parent a child of those first few lies.
    pub spread: f32,
    /// The chance that a frame edits nearly every node.
    pub sweeps: f32,
    /// The share of drawables that are more than a sprite or a rectangle.
    pub compounds: f32,
}

pub struct Editor {
    pub scene: Scene,
    pub model: Model,
    /// A main camera, and a smaller one that moves less often.
    pub cameras: [Camera; 2],
    pub rng: Rng,
    pub shape: TreeShape,
    /// Oldest first. It holds stale handles too, which must do no harm.
    ids: Vec<NodeId>,
    images: Vec<Image>,
    /// The nodes that loop an animation, each with its frames and the steps since it started.
    loops: HashMap<NodeId, (Vec<Image>, usize)>,
    /// The second of the images.
    editable: EditableImage,
}

const TOP_NODES: usize = 4;
const STEPS_A_FRAME: usize = 2;

impl Editor {
    pub fn new(seed: u64, shape: TreeShape, screen: Vec2) -> Self {
        let scene = Scene::new();
        let model = Model {
            root: scene.root(),
            nodes: HashMap::from([(scene.root(), ModelNode::PLAIN)]),
            filter: Filter::Linear,
            steps: 0,
            glyphs: Default::default(),
        };
        let camera = |size| {
            Camera::new(size).with_center(Vec2::ZERO).with_background(Color::rgb(20, 40, 60))
        };
        let mut editor = Self {
            ids: vec![scene.root()],
            scene,
            model,
            cameras: [camera(screen), camera(screen / 2.0)],
            rng: Rng::with_seed(seed),
            shape,
            images: Vec::new(),
            loops: HashMap::new(),
            editable: EditableImage::new("editable", [8, 3]).unwrap(),
        };
        // The widest takes two quads, and one is clear.
        editor.images = [(3, 255), (8, 200), (17, 255), (2100, 230), (5, 0)]
            .map(|(width, alpha)| editor.solid_image(width, alpha))
            .into();
        editor.images[1] = editor.editable.image().clone();
        editor.change_images();
        editor.refill();
        editor
    }

    /// Lets loops, emitters and animated tiles move on. The state of the last two is copied to the model.
    pub fn advance(&mut self) {
        self.scene.advance(super::model::STEP);
        self.model.steps += 1;
        self.loops.retain(|id, (frames, steps)| {
            *steps += 1;
            let Some(Content::Plain { fill, .. }) =
                self.model.nodes.get_mut(id).and_then(|it| it.content.as_mut())
            else {
                return false;
            };
            let shown = &frames[*steps / STEPS_A_FRAME % frames.len()];
            let drawable = self.scene.node(*id).unwrap().drawable();
            assert!(matches!(drawable, Some(Drawable::Sprite(it)) if it.image() == shown));
            *fill = Ok(shown.clone());
            true
        });
        for (&id, node) in &mut self.model.nodes {
            if let Some(Content::Compound(drawable)) = &mut node.content {
                drawable.clone_from(self.scene.node(id).unwrap().drawable().unwrap());
            }
        }
    }

    /// A tile layer takes on the scene's clock when it is added, and the model's copy must too.
    pub fn copy_tile_layers(&mut self) {
        for (&id, node) in &mut self.model.nodes {
            if let Some(Content::Compound(drawable @ Drawable::TileLayer(_))) = &mut node.content {
                let present = self.scene.node(id).unwrap().drawable().unwrap();
                assert_eq!(present, drawable);
                drawable.clone_from(present);
            }
        }
    }

    /// Grows the tree back to its size.
    pub fn refill(&mut self) {
        while self.model.nodes.len() < self.shape.nodes {
            self.add();
        }
    }

    pub fn edit(&mut self) {
        let id = self.pick();
        match self.rng.u8(..32) {
            0..=2 => self.add(),
            3 | 4 => self.remove(id),
            5 | 6 => self.reparent(id),
            7 => self.move_camera(),
            8 if self.chance(0.3) => self.change_images(),
            9 | 10 => self.change_loop(id),
            11 | 12 => self.swap_image(id),
            30 => self.reshape_compounds(),
            31 if self.chance(0.05) => {
                self.model.filter =
                    [Filter::Linear, Filter::Nearest, Filter::Sharp][self.rng.usize(..3)];
                self.scene.set_default_filter(self.model.filter);
            }
            28 | 29 => self.edit_texts(),
            _ => self.change(id),
        }
    }

    /// Edits about half of the texts in place.
    fn edit_texts(&mut self) {
        for &id in &self.ids {
            if let Some(Content::Compound(Drawable::Text(text))) =
                self.model.nodes.get_mut(&id).and_then(|it| it.content.as_mut())
                && self.rng.bool()
            {
                *text = super::texts::edit(&mut self.rng, self.scene.node_mut(id), text.clone());
                assert_eq!(self.scene.node(id).unwrap().drawable(), Some(&text.clone().into()));
            }
        }
    }

    /// Edits about half of the meshes, ropes, shapes and patterns in place.
    fn reshape_compounds(&mut self) {
        for &id in &self.ids {
            if let Some(Content::Compound(drawable)) =
                self.model.nodes.get_mut(&id).and_then(|it| it.content.as_mut())
                && self.rng.bool()
            {
                compounds::reshape(&mut self.rng, self.scene.node_mut(id), drawable);
                drawable.clone_from(self.scene.node(id).unwrap().drawable().unwrap());
            }
        }
    }

    /// Gives a sprite another image of the same size, and sometimes all its siblings too.
    fn swap_image(&mut self, id: NodeId) {
        let parent = self.model.nodes.get(&id).and_then(|it| it.parent).filter(|_| self.rng.bool());
        let ids = parent.map_or_else(|| vec![id], |it| self.model.nodes[&it].children.clone());
        let twins = [3, 2100].map(|width| self.solid_image(width, 255));
        for id in ids.into_iter().filter(|id| !self.loops.contains_key(id)) {
            if let Some(Content::Plain { fill: Ok(image), .. }) =
                self.model.nodes.get_mut(&id).and_then(|it| it.content.as_mut())
            {
                *image = twins[usize::from(image.size().x > 2000)].clone();
                self.scene.node_mut(id).set_image(image);
            }
        }
    }

    /// Stops the node's loop, and mostly starts another if it shows a sprite or a skeleton.
    fn change_loop(&mut self, id: NodeId) {
        self.scene.stop_actions(id);
        self.loops.remove(&id);
        if let Some(Content::Compound(drawable @ Drawable::Skeleton(_))) =
            self.model.nodes.get_mut(&id).and_then(|it| it.content.as_mut())
        {
            skeletons::play(&mut self.rng, self.scene.animator(id));
            drawable.clone_from(self.scene.node(id).unwrap().drawable().unwrap());
        } else if self.model.nodes.get(&id).is_some_and(ModelNode::is_sprite) && self.chance(0.8) {
            // The last image is clear, which a flipbook cannot show.
            let (first, count) = (self.rng.usize(..3), self.rng.usize(1..4));
            let frames = self.images[first..][..count].to_vec();
            self.scene.loop_animation(id, &Animation::new(&frames, 20.0 / STEPS_A_FRAME as f32));
            self.loops.insert(id, (frames, 0));
        }
    }

    /// Paints the editable image anew, and replaces another, which is freed once no node shows it.
    fn change_images(&mut self) {
        let color = self.color().with_alpha(200).to_array();
        self.editable.write([0, 0], [8, 3], &color.repeat(24)).unwrap();
        let width = self.rng.u32(5..40);
        self.images[2] = self.solid_image(width, 255);
    }

    /// Nudges `id`, as an animation would.
    pub fn nudge(&mut self, id: NodeId) {
        let by = self.vector(3.0);
        self.scene.node_mut(id).translate(by);
        if let Some(node) = self.model.nodes.get_mut(&id) {
            node.position += by;
        }
    }

    /// Nudges, or reorders, all the children of one of the first nodes.
    pub fn edit_children(&mut self) {
        let top = self.ids[self.rng.usize(..TOP_NODES.min(self.ids.len()))];
        let reorder = self.chance(0.2);
        for child in self.model.nodes.get(&top).map(|top| top.children.clone()).unwrap_or_default()
        {
            self.nudge(child);
            if reorder {
                let z = self.rng.i32(-1..2);
                self.scene.node_mut(child).set_z(z);
                self.model.nodes.get_mut(&child).unwrap().z = z;
            }
        }
    }

    /// Nudges or turns nearly every node, as an animation does: mostly parents first.
    pub fn sweep(&mut self) {
        let mut ids = self.ids.clone();
        if self.chance(0.2) {
            ids.reverse();
        } else if self.chance(0.3) {
            self.rng.shuffle(&mut ids);
        }
        let [skipped, turned] = [0.02, 1.0].map(|most| [0.0, 0.0, 0.01, most][self.rng.usize(..4)]);
        for id in ids {
            if self.chance(turned) {
                let rotation = self.rng.f32();
                self.scene.node_mut(id).set_rotation(rotation);
                self.model.nodes.entry(id).and_modify(|node| node.rotation = rotation);
            } else if !self.chance(skipped) {
                self.nudge(id);
            }
        }
    }

    pub fn pick(&mut self) -> NodeId {
        let among = if self.chance(0.1) { TOP_NODES.min(self.ids.len()) } else { self.ids.len() };
        self.ids[self.rng.usize(..among)]
    }

    pub fn move_camera(&mut self) {
        let reach = if self.chance(0.5) { self.shape.spread } else { 20.0 };
        let (center, turn) = (self.vector(reach) * Vec2::new(1.0, 0.2), self.or_zero(0.7, 3.0));
        let culling = [Culling::X, Culling::Both, Culling::Both][self.rng.usize(..3)];
        let index = usize::from(self.chance(0.25));
        let (offset, mask) = (self.vector(4.0), [u32::MAX, u32::MAX, 1, 3, 2][self.rng.usize(..5)]);
        self.cameras[index]
            .set_offset(offset)
            .set_mask(mask)
            .set_center(center)
            .set_zoom(0.5 + self.rng.f32())
            .set_rotation(turn)
            .set_culling(culling);
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.rng.f32() < share
    }

    fn add(&mut self) {
        let in_crowd = self.chance(self.shape.crowd);
        let parent = if in_crowd {
            self.ids[self.rng.usize(..TOP_NODES.min(self.ids.len()))]
        } else if self.chance(self.shape.chain) {
            self.ids[self.ids.len() - 1]
        } else {
            self.pick()
        };
        let mut node = ModelNode { parent: Some(parent), ..ModelNode::PLAIN };
        if self.ids.len() >= TOP_NODES && self.chance(0.8) {
            node.position = if in_crowd {
                self.vector(self.shape.spread) * Vec2::new(1.0, 0.2)
            } else {
                self.vector(12.0)
            };
            node.position = if self.chance(0.3) { node.position.round() } else { node.position };
            node.rotation = self.or_zero(0.7, 3.0);
            node.z = if self.chance(0.2) { self.rng.i32(-2..3) } else { 0 };
        }
        node.y_sort = self.chance(0.25);
        if self.chance(0.03) {
            self.change_clips(&mut node);
        }
        if self.chance(0.04) {
            self.change_rare_property(&mut node);
        }
        node.content = self.chance(0.8).then(|| self.content());
        self.insert(parent, node);
    }

    /// Adds a long row of plain leaves, with a few of them under another parent.
    pub fn add_row_of_leaves(&mut self) {
        let parents = [self.pick(), self.pick()];
        for _ in 0..150 {
            let parent = parents[usize::from(self.chance(0.005))];
            let content =
                Content::Plain { size: Vec2::ONE, anchor: Vec2::ZERO, fill: Err(Color::WHITE) };
            let (position, content) = (self.vector(30.0), Some(content));
            self.insert(
                parent,
                ModelNode { parent: Some(parent), position, content, ..ModelNode::PLAIN },
            );
        }
    }

    fn insert(&mut self, parent: NodeId, node: ModelNode) {
        let id = self.scene.add(parent, node.node());
        assert_eq!(self.scene.contains(id), self.model.nodes.contains_key(&parent));
        if let Some(parent) = self.model.nodes.get_mut(&parent) {
            let is_skeleton =
                matches!(node.content, Some(Content::Compound(Drawable::Skeleton(_))));
            parent.children.push(id);
            self.model.nodes.insert(id, node);
            self.ids.push(id);
            if is_skeleton || self.chance(0.1) {
                self.change_loop(id);
            }
        }
    }

    fn remove(&mut self, id: NodeId) {
        if self.ids[1..].iter().take(TOP_NODES - 1).any(|&top| top == id) && self.chance(0.9) {
            return;
        }
        let removable = self.model.nodes.get(&id).is_some_and(|node| node.parent.is_some());
        assert_eq!(self.scene.remove(id), removable);
        if removable {
            self.unlink(id);
            let mut doomed = vec![id];
            while let Some(id) = doomed.pop() {
                doomed.extend(self.model.nodes.remove(&id).unwrap().children);
            }
        }
        if self.ids.len() > 2 * self.model.nodes.len() {
            self.ids.retain(|id| self.model.nodes.contains_key(id));
        }
    }

    fn reparent(&mut self, id: NodeId) {
        let parent = self.pick();
        let nodes = &self.model.nodes;
        let live = nodes.contains_key(&id) && nodes.contains_key(&parent);
        let cycle =
            live && std::iter::successors(Some(parent), |at| nodes[at].parent).any(|at| at == id);
        assert_eq!(self.scene.reparent(id, parent).is_err(), cycle);
        if live && !cycle {
            self.unlink(id);
            self.model.nodes.get_mut(&id).unwrap().parent = Some(parent);
            self.model.nodes.get_mut(&parent).unwrap().children.push(id);
        }
    }

    fn unlink(&mut self, id: NodeId) {
        let parent = self.model.nodes[&id].parent.unwrap();
        self.model.nodes.get_mut(&parent).unwrap().children.retain(|&child| child != id);
    }

    /// Changes one property, and then sets them all: the others must count as unchanged.
    fn change(&mut self, id: NodeId) {
        let mut node = self.model.nodes.remove(&id).unwrap_or(ModelNode::PLAIN);
        // Whatever blanks a subtree is mostly undone by the node's next edit.
        if self.chance(0.7) {
            node.visible = true;
            node.opacity = if node.opacity == 0.0 { 0.8 } else { node.opacity };
            node.tint = node.tint.with_alpha(node.tint.alpha().max(200));
            node.scale = if node.scale.element_product() == 0.0 { Vec2::ONE } else { node.scale };
        }
        match self.rng.u8(..25) {
            0..=3 => node.position += self.vector(15.0),
            4 => node.position.x = self.or_zero(0.8, 6000.0),
            5 => node.rotation = self.or_zero(0.2, 3.0),
            6 => {
                node.scale = Vec2::new(
                    self.or_zero(0.2, 1.3),
                    if self.chance(0.5) { 1.0 } else { self.or_zero(0.2, 1.3) },
                )
            }
            7 => node.skew = Vec2::new(self.or_zero(0.5, 0.4), self.or_zero(0.5, 0.4)),
            8 => node.opacity = self.or_zero(0.3, 1.0).abs().sqrt(),
            9 => node.tint = self.color(),
            10 => node.visible = self.chance(0.3),
            11 | 12 => node.z = self.rng.i32(-2..3),
            13 => node.y_sort = !node.y_sort,
            14 => {
                node.blend =
                    [Blend::Add, Blend::Normal, Blend::Multiply, Blend::Screen][self.rng.usize(..4)]
            }
            15 | 16 => self.change_clips(&mut node),
            22 | 23 => {
                node.flash = if self.chance(0.4) {
                    Color::TRANSPARENT
                } else {
                    self.color().with_alpha(self.rng.u8(..))
                }
            }
            24 => node.saturation = [0.0, 0.5, 1.0, 1.0, 1.2][self.rng.usize(..5)],
            17..=19 => self.change_rare_property(&mut node),
            _ => node.content = self.chance(0.8).then(|| self.content()),
        }
        let mut edit = self.scene.node_mut(id);
        edit.set_position(node.position)
            .set_rotation(node.rotation)
            .set_scale(node.scale)
            .set_skew(node.skew);
        edit.set_opacity(node.opacity).set_tint(node.tint).set_visible(node.visible);
        edit.set_z(node.z).set_y_sort(node.y_sort).set_blend(node.blend);
        edit.set_clip(node.clip).set_mask(node.mask.clone());
        edit.set_parallax(node.parallax).set_material(node.dimming.map(Dimming::material));
        edit.set_flash(node.flash)
            .set_saturation(node.saturation)
            .set_camera_mask(node.camera_mask);
        edit.set_occluder(node.occluder.clone());
        match &node.content {
            Some(content) => edit.set_drawable(content.drawable()),
            None => edit.clear_drawable(),
        };
        if !node.is_sprite() {
            self.scene.stop_actions(id);
            self.loops.remove(&id);
        }
        if self.scene.contains(id) {
            self.model.nodes.insert(id, node);
        }
    }

    /// Gives a node a layer or a backdrop, changes it or takes it away.
    pub fn change_pictures(&mut self) {
        let (id, count) = (self.pick(), self.rng.usize(..3));
        let effects = Vec::from_iter((0..count).map(|_| match self.rng.u8(..4) {
            0 => Effect::blur(self.rng.f32() * 5.0),
            1 => Effect::shadow(self.vector(6.0), self.or_zero(0.5, 3.0).abs(), self.color()),
            2 => Effect::outline(self.rng.f32() * 4.0, self.color()),
            _ => Effect::bloom(0.3, self.rng.f32() * 5.0, 0.5),
        }));
        let (choice, mut edit) = (self.rng.u8(..8), self.scene.node_mut(id));
        let Some(node) = self.model.nodes.get_mut(&id) else { return };
        match choice {
            0..=3 => node.layer = Some(effects),
            4 | 5 => node.layer = None,
            _ => node.backdrop = effects,
        }
        match node.layer.clone() {
            Some(effects) => edit.set_layer(effects),
            None => edit.clear_layer(),
        };
        edit.set_backdrop(node.backdrop.clone());
    }

    /// Changes the parallax, the material, the camera mask or the occluder.
    fn change_rare_property(&mut self, node: &mut ModelNode) {
        let factors = [[1.0, 1.0], [0.0, 0.0], [0.5, 0.5], [0.25, 1.0], [1.5, 0.0]];
        match self.rng.u8(..7) {
            0 | 1 => node.parallax = factors[self.rng.usize(..factors.len())].into(),
            2 | 3 => {
                let (padding, inherited) = (self.or_zero(0.7, 3.0).abs(), self.chance(0.3));
                node.dimming =
                    self.chance(0.7).then_some(Dimming { factor: 0.5, padding, inherited });
            }
            4 => node.dimming.iter_mut().for_each(|it| it.factor = 0.5 + self.rng.f32() / 2.0),
            5 => node.camera_mask = [None, None, Some(2), Some(3), Some(4)][self.rng.usize(..5)],
            _ => node.occluder = self.chance(0.7).then(|| Occluder::rect([4.0; 2]).unwrap()),
        }
    }

    fn change_clips(&mut self, node: &mut ModelNode) {
        let (min, size) = (self.vector(15.0) - 20.0, self.vector(20.0) + 45.0);
        node.clip = self.chance(0.6).then_some(Rect { min, max: min + size });
        let image = self.images[self.rng.usize(..4)].clone();
        node.mask = self.chance(0.3).then(|| Sprite::from(image).with_size(size));
    }

    fn content(&mut self) -> Content {
        if self.chance(self.shape.compounds) {
            let (image, color) = (self.images[self.rng.usize(..3)].clone(), self.color());
            return Content::Compound(compounds::random(
                &mut self.rng,
                &image,
                color.with_alpha(220),
            ));
        }
        let size = if self.chance(0.03) { Vec2::ZERO } else { self.vector(6.0) + 10.0 };
        let fill = match self.chance(0.7) {
            true => Ok(self.images[self.rng.usize(..self.images.len())].clone()),
            false => Err(self.color()),
        };
        Content::Plain { size, anchor: self.vector(0.5) + 0.5, fill }
    }

    fn solid_image(&mut self, width: u32, alpha: u8) -> Image {
        let color = self.color().with_alpha(alpha);
        let image = Image::from_rgba(
            "solid_image",
            [width, 4],
            color.to_array().repeat(width as usize * 4),
        );
        image.unwrap()
    }

    fn color(&mut self) -> Color {
        let alpha = if self.chance(0.1) { 0 } else { self.rng.u8(150..) };
        Color::rgba(self.rng.u8(60..), self.rng.u8(60..), self.rng.u8(60..), alpha)
    }

    fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.or_zero(0.0, reach), self.or_zero(0.0, reach))
    }

    /// 0 with the chance `zero`, and otherwise a number within `reach` of it.
    fn or_zero(&mut self, zero: f32, reach: f32) -> f32 {
        if self.chance(zero) { 0.0 } else { (self.rng.f32() * 2.0 - 1.0) * reach }
    }
}
