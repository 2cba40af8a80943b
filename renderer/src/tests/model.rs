//! A naive scene: a recursive tree, flattened from nothing on every frame.

use std::collections::HashMap;

use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::sync::{self, GlyphCache, ImageData, PrimitiveSink, TexturedRect, Triangle};
use hitofude_scene::{
    Blend, Color, Drawable, Image, Material, Node, NodeId, Occluder, Rect, Rectangle, Scene, Sprite,
};

/// Where the first piece of an image that is cut in two ends.
const TILE_WIDTH: f32 = 2040.0;

/// Every image here is of one colour.
#[derive(Clone, Debug)]
pub enum Content {
    Plain {
        size: Vec2,
        anchor: Vec2,
        fill: Result<Image, Color>,
    },
    /// Its primitives are taken on trust. What is tested is that they are kept up to date.
    Compound(Drawable),
}

impl Content {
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
    ImageData(image).texel(image.size() / 2).map(f32::from).map(|channel| channel / 255.0).into()
}

/// A material that multiplies its drawable's colour and alpha by `factor`.
pub fn dimming(factor: f32) -> Material {
    let wgsl = "fn material(in: Fragment) -> vec4f { return in.color * parameters.factor; }";
    Material::new("dimming", wgsl).with_parameter("factor", factor)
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
    pub content: Option<Content>,
    pub clip: Option<Rect>,
    pub mask: Option<Sprite>,
    pub parallax: Vec2,
    /// The parameter of its [`dimming`] material, if it has one.
    pub dimming: Option<f32>,
    pub occluder: Option<Occluder>,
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
        content: None,
        clip: None,
        mask: None,
        parallax: Vec2::ONE,
        dimming: None,
        occluder: None,
    };

    pub fn is_sprite(&self) -> bool {
        matches!(self.content, Some(Content::Plain { fill: Ok(_), .. }))
    }

    pub fn node(&self) -> Node {
        let node =
            self.content.as_ref().map_or_else(Node::group, |content| Node::new(content.drawable()));
        let node = self
            .mask
            .iter()
            .cloned()
            .fold(self.clip.into_iter().fold(node, Node::with_clip), Node::with_mask);
        let node = self.dimming.map(dimming).into_iter().fold(node, Node::with_material);
        let node = self.occluder.iter().cloned().fold(node, Node::with_occluder);
        node.with_position(self.position)
            .with_parallax(self.parallax)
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
pub struct WorldQuad {
    /// Its node, and its position among the quads of that node.
    pub source: (NodeId, usize),
    /// Top left, top right, bottom left, bottom right. A triangle repeats its third.
    pub corners: [Vec2; 4],
    pub is_triangle: bool,
    /// What the texel is multiplied by. Alpha is 0 if it is additive.
    pub color: Vec4,
    pub image: Option<Image>,
    /// It is `Add` only with a material. Otherwise the colour has an alpha of 0.
    pub blend: Blend,
    pub dimming: Option<f32>,
    /// The clips and masks over it, outermost first: three corners of each, and its alpha.
    pub clips: Vec<([Vec2; 3], f32)>,
    /// The largest number that went into the corners, which their rounding error follows.
    pub magnitude: f32,
    /// How far a glyph's corners may be off, since they depend on the size that it was rasterised at.
    pub glyph_slack: f32,
}

/// What a node inherits.
#[derive(Clone)]
struct Context {
    camera: Vec2,
    matrix: Affine2,
    /// From 1 up: each ancestor's sine adds to the matrix's error.
    drift: f32,
    quad: WorldQuad,
}

impl Context {
    /// Shifts this space by (1 − `parallax`) × the camera's centre in it.
    fn shift(&mut self, parallax: Vec2) {
        let (linear, from_origin) = (self.matrix.matrix2, self.camera - self.matrix.translation);
        let size = linear.x_axis.length_squared() + linear.y_axis.length_squared();
        let condition = size / linear.determinant().abs();
        if condition < 1e6 {
            // In `f32`, going through the inverse of a nearly flat space would lose too much.
            let (linear, share) = (linear.as_dmat2(), (1.0 - parallax).as_dvec2());
            self.matrix.translation +=
                (linear * (share * (linear.inverse() * from_origin.as_dvec2()))).as_vec2();
            let input = self.quad.magnitude + self.camera.abs().max_element();
            self.quad.magnitude += input * (1.0 + condition * (parallax.x - parallax.y).abs());
        } else {
            // The space is flat or nearly so. What is in it could be anywhere along that line.
            self.quad.magnitude = f32::INFINITY;
        }
    }

    fn clip(&mut self, area: Rect, alpha: f32) {
        let corners = [area.min, area.min.with_x(area.max.x), area.min.with_y(area.max.y)];
        self.quad.clips.push((corners.map(|corner| self.matrix.transform_point2(corner)), alpha));
    }

    fn quad(&self, corners: [Vec2; 4], color: Vec4, image: Option<&Image>) -> WorldQuad {
        let reach = corners.into_iter().fold(Vec2::ZERO, |reach, corner| reach.max(corner.abs()));
        WorldQuad {
            corners: corners.map(|corner| self.matrix.transform_point2(corner)),
            color: self.quad.color * color,
            image: image.cloned(),
            magnitude: self.quad.magnitude
                + (self.matrix.matrix2.abs() * reach).max_element() * self.drift,
            ..self.quad.clone()
        }
    }
}

impl PrimitiveSink for QuadCollector<'_> {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let corners =
            [rect.from, rect.from.with_x(rect.to.x), rect.from.with_y(rect.to.y), rect.to];
        let corners =
            corners.map(|corner| rect.transform.unwrap_or_default().transform_point2(corner));
        let quad = self.0.quad(corners, rect.color, rect.image.filter(|_| !self.2));
        let glyph_slack = if self.2 {
            8.0 * (self.0.matrix.matrix2.abs() * Vec2::ONE).max_element() + 1e-3
        } else {
            0.0
        };
        self.1.push(WorldQuad { glyph_slack, ..quad });
    }

    fn triangle(&mut self, Triangle { vertices: [a, b, c], image, .. }: Triangle<'_>) {
        let quad =
            self.0.quad([a, b, c, c].map(|vertex| vertex.position), a.color.premultiplied(), image);
        self.1.push(WorldQuad { is_triangle: true, ..quad });
    }
}

/// The flag says whether the drawable is a text.
struct QuadCollector<'a>(Context, &'a mut Vec<WorldQuad>, bool);

pub struct Model {
    pub root: NodeId,
    pub nodes: HashMap<NodeId, ModelNode>,
    pub glyphs: std::cell::RefCell<GlyphCache>,
}

impl Model {
    /// Every quad, back to front, where a camera centred on `camera` sees it.
    pub fn flatten(&self, camera: Vec2) -> Vec<WorldQuad> {
        let quad = WorldQuad {
            source: (self.root, 0),
            corners: [Vec2::ZERO; 4],
            is_triangle: false,
            color: Vec4::ONE,
            image: None,
            blend: Blend::Normal,
            dimming: None,
            clips: Vec::new(),
            magnitude: 0.0,
            glyph_slack: 0.0,
        };
        let mut quads = Vec::new();
        self.visit(
            self.root,
            Context { camera, matrix: Affine2::IDENTITY, drift: 1.0, quad },
            &mut quads,
        );
        quads
    }

    fn visit(&self, id: NodeId, mut here: Context, quads: &mut Vec<WorldQuad>) {
        let node = &self.nodes[&id];
        if !node.visible || node.opacity == 0.0 || node.tint.alpha() == 0 {
            return;
        }
        let skew =
            Mat2::from_cols(Vec2::new(1.0, node.skew.y.tan()), Vec2::new(node.skew.x.tan(), 1.0));
        let linear = Mat2::from_angle(node.rotation) * skew * Mat2::from_diagonal(node.scale);
        if node.parallax != Vec2::ONE {
            here.shift(node.parallax);
        }
        here.quad.magnitude += (here.matrix.matrix2.abs() * node.position.abs()).max_element();
        here.drift += if node.rotation == 0.0 { 0.0 } else { 0.01 };
        here.matrix *= Affine2::from_mat2_translation(linear, node.position);
        here.quad.color *= node.tint.premultiplied() * node.opacity;
        if let Some(mask) = &node.mask {
            here.clip(Drawable::from(mask.clone()).bounds(), texel_of(mask.image()).w);
        }
        if let Some(clip) = node.clip {
            here.clip(clip, 1.0);
        }

        let mut children = node.children.clone();
        let key = |id: &NodeId| {
            (self.nodes[id].z, if node.y_sort { self.nodes[id].position.y } else { 0.0 })
        };
        children.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
        let (behind, in_front) =
            children.split_at(children.partition_point(|id| self.nodes[id].z < 0));
        behind.iter().for_each(|&child| self.visit(child, here.clone(), quads));
        if let Some(content) = &node.content {
            let mut own = here.clone();
            let is_additive = node.blend == Blend::Add
                || matches!(content, Content::Compound(Drawable::Particles(it)) if it.emitter().additive);
            own.quad.dimming = node.dimming;
            match (is_additive, node.dimming) {
                (true, None) => own.quad.color.w = 0.0,
                (true, Some(_)) => own.quad.blend = Blend::Add,
                (false, _) => own.quad.blend = node.blend,
            }
            let first = quads.len();
            self.draw(content, own, quads);
            quads[first..].iter_mut().enumerate().for_each(|(at, quad)| quad.source = (id, at));
        }
        in_front.iter().for_each(|&child| self.visit(child, here.clone(), quads));
    }

    fn draw(&self, content: &Content, here: Context, quads: &mut Vec<WorldQuad>) {
        let (size, anchor, image, color) = match content {
            Content::Compound(drawable) => {
                return sync::primitives(
                    drawable,
                    &mut self.glyphs.borrow_mut(),
                    1.0,
                    &mut QuadCollector(here, quads, matches!(drawable, Drawable::Text(_))),
                );
            }
            Content::Plain { size, anchor, fill: Ok(image) } => {
                (*size, *anchor, Some(image), Color::WHITE)
            }
            Content::Plain { size, anchor, fill: Err(color) } => (*size, *anchor, None, *color),
        };
        let width = image.map_or(1.0, |image| image.size().x as f32);
        let blank = image.is_some_and(|image| texel_of(image).w == 0.0)
            || color.alpha() == 0
            || size.min_element() <= 0.0;
        for tile in 0..if blank { 0 } else { (width / TILE_WIDTH).ceil() as u8 } {
            let [left, right] =
                [tile, tile + 1].map(|edge| (f32::from(edge) * TILE_WIDTH / width).min(1.0));
            let shares = [[left, 0.0], [right, 0.0], [left, 1.0], [right, 1.0]];
            quads.push(here.quad(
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
