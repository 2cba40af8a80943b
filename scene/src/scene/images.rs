//! Listing the images that a scene shows.

use rustc_hash::FxHashSet;

use super::state::Scene;
use crate::{Drawable, Image};

/// # Images
impl Scene {
    /// Every image that a node shows or is masked by, each once, for `Renderer::preload`.
    ///
    /// Hidden nodes, tile maps, images in text, those of materials and the scenes of render textures count. Glyphs do not, and neither do
    /// the frames that an animation has yet to show. It visits every node.
    pub fn images(&self) -> Vec<Image> {
        let (mut scenes, mut seen, mut images) = (vec![self], FxHashSet::default(), Vec::new());
        while let Some(scene) = scenes.pop() {
            scenes.extend(scene.render_textures().iter().map(|texture| &texture.scene));
            for node in scene.nodes.all() {
                let shown = scene.nodes.drawable(node).into_iter().flat_map(Drawable::images);
                let mask = scene.nodes.extras(node).mask.as_ref().map(|mask| mask.image());
                let all = shown.chain(mask);
                let all = all.chain(
                    scene
                        .nodes
                        .extras(node)
                        .material
                        .iter()
                        .flat_map(|it| it.images().map(|it| it.1)),
                );
                images.extend(all.filter(|it| seen.insert(it.address())).cloned());
            }
        }
        images
    }
}
