//! A naive scene: a recursive tree, flattened and painted from nothing on every frame.

use std::collections::HashMap;

use glam::{Affine2, Mat2, UVec2, Vec2, Vec4};
use hitofude_scene::{Blend, Camera, Color, Image, Node, NodeId, Rectangle, Scene, Sprite};

/// The widest piece of an image that fits a layer.
const TILE_WIDTH: f32 = 2040.0;

/// An image of one colour.
#[derive(Clone, Debug)]
pub struct Swatch {
    pub image: Image,
    pub color: Color,
}

#[derive(Clone, Debug)]
pub struct Look {
    pub size: Vec2,
    pub anchor: Vec2,
    pub fill: Result<Swatch, Color>,
}

impl Look {
    pub fn drawable(&self) -> hitofude_scene::Drawable {
        match &self.fill {
            Ok(swatch) => {
                Sprite::new(&swatch.image).with_size(self.size).with_anchor(self.anchor).into()
            }
            Err(color) => Rectangle::new(self.size, *color).with_anchor(self.anchor).into(),
        }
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
    pub look: Option<Look>,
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
    };

    pub fn node(&self) -> Node {
        let node = self.look.as_ref().map_or_else(Node::group, |look| Node::new(look.drawable()));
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

/// A quad in the world.
#[derive(Clone, Debug)]
pub struct Flat {
    /// Top left, top right, bottom left, bottom right.
    pub corners: [Vec2; 4],
    /// What the texel is multiplied by. Alpha is 0 if it is additive.
    pub color: Vec4,
    pub texel: Color,
    /// The largest number that went into the corners, which their rounding error follows.
    pub magnitude: f32,
}

pub struct Model {
    pub root: NodeId,
    pub nodes: HashMap<NodeId, ModelNode>,
}

impl Model {
    /// Every quad, back to front.
    pub fn flatten(&self) -> Vec<Flat> {
        let mut flats = Vec::new();
        self.visit(self.root, Affine2::IDENTITY, Vec4::ONE, 0.0, &mut flats);
        flats
    }

    fn visit(&self, id: NodeId, above: Affine2, tint: Vec4, magnitude: f32, flats: &mut Vec<Flat>) {
        let node = &self.nodes[&id];
        if !node.visible || node.opacity == 0.0 || node.tint.alpha() == 0 {
            return;
        }
        let skew =
            Mat2::from_cols(Vec2::new(1.0, node.skew.y.tan()), Vec2::new(node.skew.x.tan(), 1.0));
        let linear = Mat2::from_angle(node.rotation) * skew * Mat2::from_diagonal(node.scale);
        let matrix = above * Affine2::from_mat2_translation(linear, node.position);
        let magnitude = magnitude + (above.matrix2.abs() * node.position.abs()).max_element();
        let tint = tint * node.tint.premultiplied() * node.opacity;

        let mut children = node.children.clone();
        let key = |id: &NodeId| {
            (self.nodes[id].z, if node.y_sort { self.nodes[id].position.y } else { 0.0 })
        };
        children.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
        let (behind, in_front) =
            children.split_at(children.partition_point(|id| self.nodes[id].z < 0));
        behind.iter().for_each(|&child| self.visit(child, matrix, tint, magnitude, flats));
        if let Some(look) = &node.look {
            let (texel, fill, width) = match &look.fill {
                Ok(swatch) => (swatch.color, Color::WHITE, swatch.image.size().x as f32),
                Err(color) => (Color::WHITE, *color, 1.0),
            };
            let color = tint * fill.premultiplied();
            let color = if node.blend == Blend::Add { color.with_w(0.0) } else { color };
            let blank = texel.alpha() == 0 || fill.alpha() == 0 || look.size.min_element() <= 0.0;
            let tiles = if blank { 0 } else { (width / TILE_WIDTH).ceil() as u8 };
            for tile in 0..tiles {
                let [left, right] =
                    [tile, tile + 1].map(|edge| (f32::from(edge) * TILE_WIDTH / width).min(1.0));
                let corners = [[left, 0.0], [right, 0.0], [left, 1.0], [right, 1.0]].map(|share| {
                    matrix.transform_point2((Vec2::from(share) - look.anchor) * look.size)
                });
                let magnitude = magnitude + (matrix.matrix2.abs() * look.size).max_element();
                flats.push(Flat { corners, color, texel, magnitude });
            }
        }
        in_front.iter().for_each(|&child| self.visit(child, matrix, tint, magnitude, flats));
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

/// Each pixel's colour from 0 to 255; `None` where it is so near an edge that rasterisers may differ.
pub fn paint(flats: &[Flat], camera: &Camera, size: UVec2) -> Vec<Option<Vec4>> {
    let mut pixels =
        vec![Some(camera.background().premultiplied()); size.element_product() as usize];
    for flat in flats {
        let [origin, right, down, _] = flat.corners.map(|corner| camera.world_to_screen(corner));
        let (across, down) = (right - origin, down - origin);
        let area = across.perp_dot(down);
        let source = flat.texel.premultiplied() * flat.color;
        let doubt = 0.05 + flat.magnitude * camera.zoom() * 4e-6;
        for (index, pixel) in (0..).zip(&mut pixels).filter(|_| area != 0.0) {
            let at = UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5 - origin;
            let share = Vec2::new(at.perp_dot(down), across.perp_dot(at)) / area;
            let depth = (share.min(1.0 - share) * area.abs()
                / Vec2::new(down.length(), across.length()))
            .min_element();
            if depth.abs() < doubt {
                *pixel = None;
            } else if depth > 0.0 {
                *pixel = pixel.map(|behind| (source + behind * (1.0 - source.w)).min(Vec4::ONE));
            }
        }
    }
    pixels.into_iter().map(|pixel| pixel.map(|color| color * 255.0)).collect()
}
