//! The parameters of materials. Each node that has a material has a block of them in the track table, with a
//! texel for each value and then one for each image. Its palette entry leads the shader there.

use hitofude_scene::sync::{ImageData, MaterialData, NodeIndex, SceneView};
use hitofude_scene::{Filter, Rect};
use rustc_hash::FxHashSet;

use super::geometry::{NodeBlocks, Output, TrackTable};
use super::transforms::Palette;
use crate::layout::{FrameId, TableTexel, sampling};

/// # Invariants
/// A node has a block exactly if it is attached and has a material with a parameter or an image.
#[derive(Debug, Default)]
pub(super) struct Parameters {
    blocks: NodeBlocks,
    texels: Vec<TableTexel>,
    changing_images: FxHashSet<usize>,
}

impl Parameters {
    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.changing_images.iter().copied()
    }

    pub fn release(&mut self, detached: &[NodeIndex], table: &mut TrackTable) {
        for &node in if self.blocks.any() { detached } else { &[] } {
            self.blocks.store(node, &[], table);
        }
    }

    /// Writes the parameters of nodes whose material is new, has changed or is gone.
    pub fn write<S>(
        &mut self,
        scene: SceneView<'_>,
        nodes: &[NodeIndex],
        (palette, table): (&mut Palette, &mut TrackTable),
        out: &mut Output<'_, S>,
    ) {
        for &node in nodes {
            self.texels.clear();
            if let Some(material) = scene.material(node) {
                self.texels
                    .extend(MaterialData(material).values().map(bytemuck::cast::<_, TableTexel>));
                for (name, image, filter) in material.images() {
                    self.changing_images
                        .extend((!ImageData(image).is_fixed()).then(|| ImageData(image).address()));
                    let (size, area) = (
                        image.size(),
                        Rect { min: Default::default(), max: image.size().as_vec2() },
                    );
                    let part =
                        out.images.parts(image, area, Filter::Nearest).and_then(<[_]>::first);
                    let bits = if filter == Filter::Linear { 0 } else { sampling::NEAREST };
                    self.texels.push(part.map_or([1, 1, FrameId::WHITE.0, 0], |it| {
                        [size.x, size.y, it.frame.0, bits]
                    }));
                    if part.is_none() {
                        out.diagnostics.warn(node, || {
                            format!(
                                "its material's image {name:?} is white: the texture array is full"
                            )
                        });
                    }
                }
                if !material.is_inherited() && scene.drawable(node).is_none() {
                    out.diagnostics.advise(node, UNUSED_MATERIAL);
                }
            }
            palette.set_parameters(node, self.blocks.store(node, &self.texels, table));
        }
    }

    #[cfg(test)]
    pub fn blocks(&self) -> &NodeBlocks {
        &self.blocks
    }
}

const UNUSED_MATERIAL: &str = "its material has no effect, because it shows nothing itself; make the material `inherited` to colour its children";
