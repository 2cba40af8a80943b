//! Counting a renderer's memory, by owner.

use hitofude_scene::Scene;
use hitofude_scene::sync::{self, GLYPH_NAME, ImageData};

use super::api::Renderer;
use crate::profile::MemoryUse;

/// This many images are listed by name, if they are this large.
const NAMED_IMAGES: usize = 5;
const LARGE_IMAGE_BYTES: u64 = 1 << 18;

impl Renderer {
    /// The memory of `scene`, and of all that the renderer keeps for any scene. The largest owner comes first.
    pub(super) fn memory(&self, scene: &Scene) -> Vec<MemoryUse> {
        let (mut owners, resources) = (Vec::<MemoryUse>::new(), &self.resources);
        let mut add = |owner: &str, [cpu_bytes, gpu_bytes]: [u64; 2]| match owners
            .iter_mut()
            .find(|it| it.owner == owner)
        {
            Some(it) => {
                (it.cpu_bytes, it.gpu_bytes) = (it.cpu_bytes + cpu_bytes, it.gpu_bytes + gpu_bytes)
            }
            None => owners.push(MemoryUse { owner: owner.to_owned(), cpu_bytes, gpu_bytes }),
        };
        let mut scenes = vec![scene];
        while let Some(scene) = scenes.pop() {
            for (owner, bytes) in ["nodes", "actions", "tiles"].into_iter().zip(sync::memory(scene))
            {
                add(owner, [bytes, 0]);
            }
            scenes.extend(scene.render_textures().iter().map(|it| &it.scene));
        }
        for state in self.scenes.iter() {
            let retained = state.retained.bytes() + state.page_bounds.bytes();
            add("quads and matrices", [retained, state.buffers.bytes()]);
            for view in state.views.iter().map(|it| &it.gpu) {
                add("vertices", [0, view.bytes()]);
                add("lights", view.lighting.as_ref().map_or([0; 2], |it| it.bytes()));
                add("layers", [0, view.pictures.as_ref().map_or(0, |it| it.bytes())]);
            }
        }
        add("vertices", [0, resources.pipelines.index_bytes()]);
        add("layers", [0, resources.scratch.bytes()]);
        add("render textures", [0, self.render_textures.bytes()]);

        let mut images = Vec::from_iter(resources.textures.images.images());
        images.sort_by_key(|(_, texels)| std::cmp::Reverse(*texels));
        let mut spare = resources.textures.usage().bytes;
        for (rank, (image, texels)) in images.iter().enumerate() {
            let bytes = [ImageData(image).read(|rows| size_of_val(rows.texels)) as u64, 4 * texels];
            spare = spare.saturating_sub(bytes[1]);
            match image.name() {
                GLYPH_NAME => add("glyphs", bytes),
                name if rank < NAMED_IMAGES && bytes[1] >= LARGE_IMAGE_BYTES => {
                    add(&format!("image {name}"), bytes)
                }
                _ => add("other images", bytes),
            }
        }
        add("mip levels and free atlas room", [0, spare]);
        owners.retain(|it| it.cpu_bytes + it.gpu_bytes > 0);
        owners.sort_by_key(|it| std::cmp::Reverse(it.cpu_bytes + it.gpu_bytes));
        owners
    }
}
