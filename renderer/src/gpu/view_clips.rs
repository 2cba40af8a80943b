//! Where a scene's clips and masks lie on one camera's target. A compute shader works that out once for
//! each of them, so that a pixel only has to look it up.

use super::passes::ComputeQueue;
use super::pipelines::Pipelines;
use super::scene_buffers::Table;
use super::vertices::Source;
use crate::RenderError;
use crate::layout::{CLIP_TEXELS, TEXEL_BYTES};
use crate::texture_table::TextureTable;

const WORKGROUP_SIZE: u32 = 64;

#[derive(Default)]
pub(super) struct ViewClips {
    /// The table and the bindings that fill it, after the generations of the scene's buffers and of the
    /// texture array that they were made for.
    made: Option<([u32; 2], TextureTable, wgpu::BindGroup)>,
}

impl ViewClips {
    pub fn table(&self) -> Option<&wgpu::TextureView> {
        self.made.as_ref().map(|(_, table, _)| table.view())
    }

    /// Queues the filling of the table.
    pub fn update(
        &mut self,
        source: &Source<'_>,
        pipelines: &mut Pipelines,
        compute: &mut ComputeQueue,
    ) -> Result<(), RenderError> {
        use wgpu::BindingResource::TextureView;
        let Source { gpu, uniform, buffers, textures, features, .. } = *source;
        let (generations, rows) =
            ([buffers.generation, textures.generation], buffers.capacity(Table::Clips));
        self.made.take_if(|(made_for, ..)| *made_for != generations);
        let (.., bindings) = match &mut self.made {
            Some(made) => made,
            slot => {
                let bytes = rows * CLIP_TEXELS * TEXEL_BYTES;
                let table = gpu.checked(|| TextureTable::new(gpu, "hitofude clips", bytes))?;
                let [_, offsets, bases, tints, _, clips, parallax, ..] = buffers.bindings();
                let (uniform, frames) =
                    (uniform.as_entire_binding(), TextureView(textures.frame_table()));
                let resources = [
                    uniform,
                    frames,
                    offsets,
                    bases,
                    tints,
                    parallax,
                    clips,
                    TextureView(table.view()),
                ];
                let bindings = gpu.bind_group(&pipelines.shared.project_clips, resources);
                slot.insert((generations, table, bindings))
            }
        };
        let workgroups = [(rows as u32).div_ceil(WORKGROUP_SIZE), 1];
        compute.push(pipelines.project_clips(gpu, features)?, bindings.clone(), workgroups);
        Ok(())
    }
}
