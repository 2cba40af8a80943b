//! What a renderer would be given for a scene.

use hitofude_scene::sync::{self, GlyphCache, PrimitiveSink, TexturedRect, Triangle};
use hitofude_scene::{Filter, Image, NodeId, Scene};

struct Textures(Vec<(Image, Filter)>);

impl PrimitiveSink for Textures {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        self.0.extend(rect.image.map(|image| (image.clone(), rect.filter.unwrap_or_default())));
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        self.0.extend(
            triangle.image.map(|image| (image.clone(), triangle.filter.unwrap_or_default())),
        );
    }
}

/// The image and the filter of each textured primitive of `scene`, parents first.
pub fn textures(scene: &Scene) -> Vec<(Image, Filter)> {
    fn visit(scene: &Scene, id: NodeId, textures: &mut Textures) {
        let node = scene.node(id).unwrap();
        if let Some(drawable) = node.drawable() {
            sync::primitives(drawable, &mut GlyphCache::default(), 1.0, textures);
        }
        node.children().for_each(|child| visit(scene, child, textures));
    }
    let mut textures = Textures(Vec::new());
    visit(scene, scene.root(), &mut textures);
    textures.0
}
