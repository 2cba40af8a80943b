//! A naive scene: a recursive tree, flattened from nothing on every frame.

use std::collections::HashMap;

use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::raw::{self, GlyphCache, Patch, ShapeSink, Triangle};
use hitofude_scene::{Blend, Color, Drawable, Image, Node, NodeId, Rect, Rectangle, Scene, Sprite};

/// The widest piece of an image that fits a layer.
const TILE_WIDTH: f32 = 2040.0;

/// Every image here is of one colour.
#[derive(Clone, Debug)]
pub enum Look {
    Plain {
        size: Vec2,
        anchor: Vec2,
        fill: Result<Image, Color>,
    },
    /// Its shapes are taken on trust. What is tested is that they are kept up to date.
    Compound(Drawable),
}

impl Look {
    pub fn drawable(&self) -> Drawable {
        match self.clone() {
            Self::Plain { size, anchor, fill: Ok(image) } => {
                Sprite::from(image).with_size(size).with_anchor(anchor).into()
            }
            Self::Plain { size, anchor, fill: Err(color) } => {
                Rectangle::new(size, color).with_anchor(anchor).into()
            }
            Self::Compound(drawable) => drawable,
        }
    }
}

/// The premultiplied colour of an image.
pub fn texel_of(image: &Image) -> Vec4 {
    raw::texel(image, image.size() / 2).map(f32::from).map(|channel| channel / 255.0).into()
}

#[derive(Clone, Debug)]
pub struct ModelNode {
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub skew: Vec2,
    pub z: i32,
    pub y_sort: bool,
    pub visible: bool,
    pub opacity: f32,
    pub tint: Color,
    pub blend: Blend,
    pub look: Option<Look>,
    pub clip: Option<Rect>,
    pub mask: Option<Sprite>,
}

impl ModelNode {
    pub const PLAIN: Self = Self {
        parent: None,
        children: Vec::new(),
        position: Vec2::ZERO,
        rotation: 0.0,
        scale: Vec2::ONE,
        skew: Vec2::ZERO,
        z: 0,
        y_sort: false,
        visible: true,
        opacity: 1.0,
        tint: Color::WHITE,
        blend: Blend::Normal,
        look: None,
        clip: None,
        mask: None,
    };

    pub fn node(&self) -> Node {
        let node = self.look.as_ref().map_or_else(Node::group, |look| Node::new(look.drawable()));
        let node = self
            .mask
            .iter()
            .cloned()
            .fold(self.clip.into_iter().fold(node, Node::with_clip), Node::with_mask);
        node.with_position(self.position)
            .with_rotation(self.rotation)
            .with_scale(self.scale)
            .with_skew(self.skew)
            .with_z(self.z)
            .with_y_sort(self.y_sort)
            .with_visible(self.visible)
            .with_opacity(self.opacity)
            .with_tint(self.tint)
            .with_blend(self.blend)
    }
}

/// A quad or a triangle in the world.
#[derive(Clone, Debug)]
pub struct Flat {
    /// Top left, top right, bottom left, bottom right. A triangle repeats its third.
    pub corners: [Vec2; 4],
    pub is_triangle: bool,
    /// What the texel is multiplied by. Alpha is 0 if it is additive.
    pub color: Vec4,
    pub image: Option<Image>,
    /// Never `Add`.
    pub blend: Blend,
    /// The clips and masks over it, outermost first: three corners of each, and its alpha.
    pub windows: Vec<([Vec2; 3], f32)>,
    /// The largest number that went into the corners, which their rounding error follows.
    pub magnitude: f32,
    /// How far a glyph's corners may be off, since they depend on the size that it was rasterised at.
    pub leeway: f32,
}

/// What a node inherits.
#[derive(Clone)]
struct Context {
    matrix: Affine2,
    /// From 1 up: each ancestor's sine adds to the matrix's error.
    drift: f32,
    flat: Flat,
}

impl Context {
    fn window(&mut self, area: Rect, alpha: f32) {
        let corners = [area.min, area.min.with_x(area.max.x), area.min.with_y(area.max.y)];
        self.flat.windows.push((corners.map(|corner| self.matrix.transform_point2(corner)), alpha));
    }

    fn flat(&self, corners: [Vec2; 4], color: Vec4, image: Option<&Image>) -> Flat {
        let reach = corners.into_iter().fold(Vec2::ZERO, |reach, corner| reach.max(corner.abs()));
        Flat {
            corners: corners.map(|corner| self.matrix.transform_point2(corner)),
            color: self.flat.color * color,
            image: image.cloned(),
            magnitude: self.flat.magnitude
                + (self.matrix.matrix2.abs() * reach).max_element() * self.drift,
            ..self.flat.clone()
        }
    }
}

impl ShapeSink for Flattener<'_> {
    fn patch(&mut self, patch: Patch<'_>) {
        let corners =
            [patch.from, patch.from.with_x(patch.to.x), patch.from.with_y(patch.to.y), patch.to];
        let corners =
            corners.map(|corner| patch.transform.unwrap_or_default().transform_point2(corner));
        let flat = self.0.flat(corners, patch.color, patch.image.filter(|_| !patch.snaps));
        let leeway = if patch.snaps {
            8.0 * (self.0.matrix.matrix2.abs() * Vec2::ONE).max_element() + 1e-3
        } else {
            0.0
        };
        self.1.push(Flat { leeway, ..flat });
    }

    fn triangle(&mut self, Triangle { vertices: [a, b, c], image, .. }: Triangle<'_>) {
        let flat =
            self.0.flat([a, b, c, c].map(|vertex| vertex.position), a.color.premultiplied(), image);
        self.1.push(Flat { is_triangle: true, ..flat });
    }
}

struct Flattener<'a>(Context, &'a mut Vec<Flat>);

pub struct Model {
    pub root: NodeId,
    pub nodes: HashMap<NodeId, ModelNode>,
    pub glyphs: std::cell::RefCell<GlyphCache>,
}

impl Model {
    /// Every quad, back to front.
    pub fn flatten(&self) -> Vec<Flat> {
        let flat = Flat {
            corners: [Vec2::ZERO; 4],
            is_triangle: false,
            color: Vec4::ONE,
            image: None,
            blend: Blend::Normal,
            windows: Vec::new(),
            magnitude: 0.0,
            leeway: 0.0,
        };
        let mut flats = Vec::new();
        self.visit(self.root, Context { matrix: Affine2::IDENTITY, drift: 1.0, flat }, &mut flats);
        flats
    }

    fn visit(&self, id: NodeId, mut here: Context, flats: &mut Vec<Flat>) {
        let node = &self.nodes[&id];
        if !node.visible || node.opacity == 0.0 || node.tint.alpha() == 0 {
            return;
        }
        let skew =
            Mat2::from_cols(Vec2::new(1.0, node.skew.y.tan()), Vec2::new(node.skew.x.tan(), 1.0));
        let linear = Mat2::from_angle(node.rotation) * skew * Mat2::from_diagonal(node.scale);
        here.flat.magnitude += (here.matrix.matrix2.abs() * node.position.abs()).max_element();
        here.drift += if node.rotation == 0.0 { 0.0 } else { 0.01 };
        here.matrix *= Affine2::from_mat2_translation(linear, node.position);
        here.flat.color *= node.tint.premultiplied() * node.opacity;
        if let Some(mask) = &node.mask {
            here.window(Drawable::from(mask.clone()).bounds(), texel_of(mask.image()).w);
        }
        if let Some(clip) = node.clip {
            here.window(clip, 1.0);
        }

        let mut children = node.children.clone();
        let key = |id: &NodeId| {
            (self.nodes[id].z, if node.y_sort { self.nodes[id].position.y } else { 0.0 })
        };
        children.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
        let (behind, in_front) =
            children.split_at(children.partition_point(|id| self.nodes[id].z < 0));
        behind.iter().for_each(|&child| self.visit(child, here.clone(), flats));
        if let Some(look) = &node.look {
            let mut own = here.clone();
            match node.blend {
                _ if matches!(look, Look::Compound(Drawable::Particles(it)) if it.emitter().additive) => {
                    own.flat.color.w = 0.0
                }
                Blend::Add => own.flat.color.w = 0.0,
                blend => own.flat.blend = blend,
            }
            self.draw(look, own, flats);
        }
        in_front.iter().for_each(|&child| self.visit(child, here.clone(), flats));
    }

    fn draw(&self, look: &Look, here: Context, flats: &mut Vec<Flat>) {
        let (size, anchor, image, color) = match look {
            Look::Compound(drawable) => {
                return raw::shapes(
                    drawable,
                    &mut self.glyphs.borrow_mut(),
                    1.0,
                    &mut Flattener(here, flats),
                );
            }
            Look::Plain { size, anchor, fill: Ok(image) } => {
                (*size, *anchor, Some(image), Color::WHITE)
            }
            Look::Plain { size, anchor, fill: Err(color) } => (*size, *anchor, None, *color),
        };
        let width = image.map_or(1.0, |image| image.size().x as f32);
        let blank = image.is_some_and(|image| texel_of(image).w == 0.0)
            || color.alpha() == 0
            || size.min_element() <= 0.0;
        for tile in 0..if blank { 0 } else { (width / TILE_WIDTH).ceil() as u8 } {
            let [left, right] =
                [tile, tile + 1].map(|edge| (f32::from(edge) * TILE_WIDTH / width).min(1.0));
            let shares = [[left, 0.0], [right, 0.0], [left, 1.0], [right, 1.0]];
            flats.push(here.flat(
                shares.map(|share| (Vec2::from(share) - anchor) * size),
                color.premultiplied(),
                image,
            ));
        }
    }

    /// The same tree as a scene that has never been drawn or edited.
    pub fn rebuild(&self) -> Scene {
        let mut scene = Scene::new();
        let mut waiting = vec![(scene.root(), vec![self.root])];
        while let Some((parent, children)) = waiting.pop() {
            for child in children {
                let node = &self.nodes[&child];
                waiting.push((scene.add(parent, node.node()), node.children.clone()));
            }
        }
        scene
    }
}
