//! One node's part in one pixel.

use std::fmt;

use glam::Vec2;
use hitofude_scene::sync::{NodeIndex, SceneView, printable};
use hitofude_scene::{Blend, Color, Drawable, NodeId, NodeRef, Scene};

use crate::cull::{Painter, Subject};

/// Something that painted a pixel, from [`Renderer::pixel_history`](crate::Renderer::pixel_history). It prints as two lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contribution {
    /// Its node. Debug marks name the root.
    pub id: NodeId,
    /// The [path](crate::NodeRef::path) of that node.
    pub node: String,
    /// What it shows, and those of its properties that are not the defaults. The wording may change.
    pub description: String,
    /// The pixel's colour after it.
    pub color: Color,
}

impl Contribution {
    pub(crate) fn new(scene: &Scene, painter: Painter, color: Color) -> Self {
        let (id, node, description) = describe(scene, painter);
        Self { id, node, description, color }
    }
}

impl fmt::Display for Contribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (node, description) = (printable(&self.node), printable(&self.description));
        write!(f, "{} after {node}\n    {description}", self.color)
    }
}

/// The node of a painter, its path, and what it is.
pub(crate) fn describe(scene: &Scene, painter: Painter) -> (NodeId, String, String) {
    let (index, what) = match painter {
        Painter::Background => (NodeIndex::ROOT, Some("the camera's background")),
        Painter::DebugMarks => (NodeIndex::ROOT, Some("debug marks")),
        Painter::Drawable(node) => (node, None),
        Painter::Picture(Subject::Backdrop(node)) => (node, Some("a backdrop")),
        Painter::Picture(subject) => (subject.node(), Some("a layer")),
    };
    let (view, has_node) =
        (SceneView::new(scene), matches!(painter, Painter::Drawable(_) | Painter::Picture(_)));
    let node = scene.node(view.id(index)).filter(|_| has_node);
    let what = what.map(str::to_owned).or_else(|| node?.drawable().map(name_of));
    let words = Vec::from_iter(what.into_iter().chain(node.into_iter().flat_map(properties)));
    (view.id(index), view.path(index), words.join(", "))
}

fn name_of(drawable: &Drawable) -> String {
    let name = match drawable {
        Drawable::Sprite(sprite) => return format!("a sprite of {:?}", sprite.image().name()),
        Drawable::Text(text) => {
            return format!("the text {:?}", String::from_iter(text.string().chars().take(24)));
        }
        Drawable::Rectangle(_) => "a rectangle",
        Drawable::NineSlice(_) => "a nine-slice",
        Drawable::Mesh(_) => "a mesh",
        Drawable::Particles(_) => "particles",
        Drawable::TileLayer(_) => "a tile layer",
        Drawable::Shape(_) => "a shape",
        Drawable::Rope(_) => "a rope",
        Drawable::Skeleton(_) => "a skeleton",
        _ => "a drawable",
    };
    name.to_owned()
}

fn properties(node: NodeRef<'_>) -> impl Iterator<Item = String> {
    let pair = |it: Vec2| format!("({}, {})", rounded(it.x), rounded(it.y));
    let all = [
        Some(format!("position {}", pair(node.position()))),
        (node.rotation() != 0.0).then(|| format!("rotation {}", rounded(node.rotation()))),
        (node.scale() != Vec2::ONE).then(|| format!("scale {}", pair(node.scale()))),
        (node.skew() != Vec2::ZERO).then(|| format!("skew {}", pair(node.skew()))),
        (node.z() != 0).then(|| format!("z {}", node.z())),
        (node.opacity() != 1.0).then(|| format!("opacity {}", rounded(node.opacity()))),
        (node.tint() != Color::WHITE).then(|| format!("tint {}", node.tint())),
        (node.flash().alpha() > 0).then(|| format!("flash {}", node.flash())),
        (node.saturation() != 1.0).then(|| format!("saturation {}", rounded(node.saturation()))),
        (node.blend() != Blend::Normal).then(|| format!("blend {:?}", node.blend()).to_lowercase()),
        (node.parallax() != Vec2::ONE).then(|| format!("parallax {}", pair(node.parallax()))),
        node.material().map(|it| format!("material {:?}", it.name())),
        node.clip().map(|it| format!("clip from {} to {}", pair(it.min), pair(it.max))),
        node.mask().map(|it| format!("mask {:?}", it.image().name())),
        node.lit().map(|it| format!("lit {it}")),
    ];
    all.into_iter().flatten()
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3
}
