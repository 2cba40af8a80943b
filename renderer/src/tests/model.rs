//! A naive scene: a recursive tree, flattened from nothing on every frame.

use std::collections::HashMap;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};
use hitofude_scene::sync::{
    self, GlyphCache, ImageData, PatternRect, PrimitiveSink, ShapePrimitive, ShapeRow,
    TexturedRect, Triangle,
};
use hitofude_scene::{
    Blend, Camera, Color, Drawable, Effect, Filter, Image, Material, Node, NodeId, Occluder, Rect,
    Rectangle, Scene, Sprite,
};

use super::skeletons::SHARED_POSE_SLACK;
use crate::layout::FRINGE;

/// A corner may be off by this share of its quad's `magnitude`.
pub const ROUNDING: f32 = 2e-5;

/// Where the first piece of an image that is cut in two ends.
const TILE_WIDTH: f32 = 2040.0;

/// In seconds.
pub const STEP: f32 = 0.05;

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
#[derive(Clone, Copy, Debug)]
pub struct Dimming {
    pub factor: f32,
    pub padding: f32,
    pub inherited: bool,
}

impl Dimming {
    pub fn material(self) -> Material {
        let wgsl = "fn material(in: Fragment) -> vec4f { return in.color * parameters.factor; }";
        let material = Material::new("dimming", wgsl).with_parameter("factor", self.factor);
        material.with_padding(self.padding).with_inherited(self.inherited)
    }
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
    pub dimming: Option<Dimming>,
    pub flash: Color,
    pub saturation: f32,
    pub camera_mask: Option<u32>,
    pub occluder: Option<Occluder>,
    /// The model draws neither of these. It only passes them on to a rebuilt scene.
    pub layer: Option<Vec<Effect>>,
    pub backdrop: Vec<Effect>,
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
        flash: Color::TRANSPARENT,
        saturation: 1.0,
        camera_mask: None,
        occluder: None,
        layer: None,
        backdrop: Vec::new(),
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
        let node = self.dimming.map(Dimming::material).into_iter().fold(node, Node::with_material);
        let node = self.camera_mask.into_iter().fold(node, Node::with_camera_mask);
        let node = self.occluder.iter().cloned().fold(node, Node::with_occluder);
        let node = self.layer.iter().cloned().fold(node, Node::with_layer);
        node.with_position(self.position)
            .with_backdrop(self.backdrop.clone())
            .with_parallax(self.parallax)
            .with_rotation(self.rotation)
            .with_scale(self.scale)
            .with_skew(self.skew)
            .with_z(self.z)
            .with_y_sort(self.y_sort)
            .with_visible(self.visible)
            .with_opacity(self.opacity)
            .with_tint(self.tint)
            .with_flash(self.flash)
            .with_saturation(self.saturation)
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
    /// What the texel is multiplied by before the saturation applies, and after it.
    pub color: Vec4,
    pub tint: Vec4,
    /// Premultiplied.
    pub flash: Vec4,
    pub saturation: f32,
    pub image: Option<Image>,
    /// It is `Linear` without an image.
    pub filter: Filter,
    pub blend: Blend,
    /// The factor of its material.
    pub dimming: Option<f32>,
    /// Whether it is drawn larger than `corners`, for its material.
    pub is_padded: bool,
    /// A shape's or a pattern's.
    pub row: Option<ShapeRow>,
    /// A triangle's smooth edges, and whether it is a fringe.
    pub edges: u32,
    pub camera_mask: u32,
    /// The clips and masks over it, outermost first: three corners of each, and its alpha.
    pub clips: Vec<([Vec2; 3], f32)>,
    /// The largest number that went into the corners, which their rounding error follows.
    pub magnitude: f32,
    /// How far a glyph's corners may be off, since they depend on the size that it was rasterised at.
    pub glyph_slack: f32,
}

impl WorldQuad {
    /// What becomes of a texel, before any material or flash.
    pub fn colored(&self, texel: Vec4) -> Vec4 {
        let own = texel * self.color;
        let luma = own.truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722));
        (luma + (own - luma) * self.saturation).clamp(Vec4::ZERO, Vec4::splat(own.w)).with_w(own.w)
            * self.tint
    }
}

/// What a node inherits.
#[derive(Clone)]
struct Context {
    camera: Vec2,
    matrix: Affine2,
    /// From 1 up: each ancestor's sine adds to the matrix's error.
    drift: f32,
    quad: WorldQuad,
    /// The material that it passes down.
    dimming: Option<Dimming>,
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
            color,
            image: image.cloned(),
            filter: image.map_or(Filter::Linear, |_| self.quad.filter),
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
        let filter = rect.filter.filter(|_| quad.image.is_some()).unwrap_or(quad.filter);
        self.1.push(WorldQuad { glyph_slack, filter, ..quad });
    }

    fn pattern(&mut self, pattern: PatternRect<'_>) {
        self.rect(pattern.rect);
        self.1.last_mut().unwrap().row = Some(pattern.row);
    }

    fn shape(&mut self, shape: ShapePrimitive<'_>) {
        self.rect(TexturedRect::new(None, shape.bounds().min, shape.bounds().max));
        self.1.last_mut().unwrap().row = Some(shape.row);
    }

    fn triangle(&mut self, Triangle { vertices, image, smooth_edges, .. }: Triangle<'_>) {
        let fringes =
            (0..3).filter(|edge| smooth_edges >> edge & 1 == 1).map(|edge| (edge, FRINGE | 1));
        for (first, edges) in [(0, smooth_edges.into())].into_iter().chain(fringes) {
            let corners = [0, 1, 2, 2].map(|at| vertices[(first + at) % 3].position);
            let quad = self.0.quad(corners, vertices[first].color.premultiplied(), image);
            self.1.push(WorldQuad { is_triangle: true, edges, ..quad });
        }
    }
}

/// The flag says whether the drawable is a text.
struct QuadCollector<'a>(Context, &'a mut Vec<WorldQuad>, bool);

pub struct Model {
    pub root: NodeId,
    pub nodes: HashMap<NodeId, ModelNode>,
    pub filter: Filter,
    /// How often the scene has advanced by [`STEP`].
    pub steps: u32,
    pub glyphs: std::cell::RefCell<GlyphCache>,
}

impl Model {
    /// Every quad that the mask of `camera` chooses, back to front, where that camera sees it.
    pub fn flatten(&self, camera: &Camera) -> Vec<WorldQuad> {
        let quad = WorldQuad {
            source: (self.root, 0),
            corners: [Vec2::ZERO; 4],
            is_triangle: false,
            color: Vec4::ONE,
            tint: Vec4::ONE,
            flash: Vec4::ZERO,
            saturation: 1.0,
            image: None,
            filter: self.filter,
            blend: Blend::Normal,
            dimming: None,
            is_padded: false,
            row: None,
            edges: 0,
            camera_mask: 1,
            clips: Vec::new(),
            magnitude: 0.0,
            glyph_slack: 0.0,
        };
        let mut quads = Vec::new();
        self.visit(
            self.root,
            Context {
                camera: camera.center() + camera.offset(),
                matrix: Affine2::IDENTITY,
                drift: 1.0,
                quad,
                dimming: None,
            },
            &mut quads,
        );
        quads.retain(|quad| quad.camera_mask & camera.mask() != 0);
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
        here.quad.tint *= node.tint.premultiplied() * node.opacity;
        here.quad.flash += node.flash.premultiplied() * (1.0 - here.quad.flash.w);
        here.quad.saturation *= node.saturation;
        here.quad.camera_mask = node.camera_mask.unwrap_or(here.quad.camera_mask);
        let dimming = node.dimming.or(here.dimming);
        here.dimming = dimming.filter(|it| it.inherited);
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
            own.quad.dimming = dimming.map(|it| it.factor);
            own.quad.is_padded = dimming.is_some_and(|it| it.padding > 0.0)
                && matches!(content, Content::Plain { .. });
            own.quad.blend = if is_additive { Blend::Add } else { node.blend };
            let first = quads.len();
            self.draw(content, own, quads);
            quads[first..].iter_mut().enumerate().for_each(|(at, quad)| quad.source = (id, at));
        }
        in_front.iter().for_each(|&child| self.visit(child, here.clone(), quads));
    }

    fn draw(&self, content: &Content, mut here: Context, quads: &mut Vec<WorldQuad>) {
        let (size, anchor, image, color) = match content {
            Content::Compound(drawable) => {
                if let Drawable::Skeleton(_) = drawable {
                    here.quad.magnitude += SHARED_POSE_SLACK / ROUNDING
                        * (here.matrix.matrix2.abs() * Vec2::ONE).max_element();
                }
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
        scene.set_default_filter(self.filter);
        // Animated tiles follow the scene's own clock.
        (0..self.steps).for_each(|_| scene.advance(STEP));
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
