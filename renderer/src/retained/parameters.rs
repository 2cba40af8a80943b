//! The parameters of materials. Each node that has a material has a block of them in the track table, with a
//! texel for each value and then one for each image. Its palette entry leads the shader there.

use hitofude_scene::sync::{ImageData, MaterialData, NodeIndex, SceneView};
use hitofude_scene::{Filter, Material};
use rustc_hash::FxHashSet;

use super::geometry::{NodeBlocks, Output, TrackTable};
use super::transforms::Palette;
use crate::atlas::ImageStore;
use crate::diagnostics::Diagnostics;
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
                push_parameters(node, material, (out.images, out.diagnostics), &mut self.texels);
                let images = material.images().map(|it| ImageData(it.1));
                self.changing_images
                    .extend(images.filter(|it| !it.is_fixed()).map(ImageData::address));
                if !material.inherited() && scene.drawable(node).is_none() {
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

/// Appends the texels for the parameters of `material`, which `node` has.
pub(crate) fn push_parameters(
    node: NodeIndex,
    material: &Material,
    (images, diagnostics): (&mut ImageStore, &mut Diagnostics),
    texels: &mut Vec<TableTexel>,
) {
    texels.extend(MaterialData(material).values().map(bytemuck::cast::<_, TableTexel>));
    for (name, image, filter) in material.images() {
        let (size, bits) =
            (image.size(), if filter == Filter::Linear { 0 } else { sampling::NEAREST });
        texels.push(
            images.whole_frame(image).map(|it| [size.x, size.y, it.0, bits]).unwrap_or_else(|| {
                diagnostics.warn(node, || {
                    format!("its material's image {name:?} is white: the texture array is full")
                });
                [1, 1, FrameId::WHITE.0, 0]
            }),
        );
    }
}

const UNUSED_MATERIAL: &str = "its material has no effect, because it shows nothing itself; make the material `inherited` to colour its children";
