//! Render textures. Each is drawn to a texture of its own and then stored in the texture array like
//! any image, so showing one never splits a draw.

use std::sync::Weak;

use bytemuck::{Pod, Zeroable};
use hitofude_scene::raw::{self, MIP_LEVELS, NodeIndex, Tile};
use hitofude_scene::{Camera, Drawable, Image, NodeId, Scene};

use super::{Gpu, TextureArray, extent, readable_texture};
use crate::{FrameStats, RenderError};

/// Redraws between searches for a node that shows the image, while there is none.
const SEARCH_PAUSE: u32 = 256;

/// The shader's `Job`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    pub corner: [i32; 2],
    pub size: [u32; 2],
    pub starts: [u32; 4],
    pub strides: [u32; 4],
}

/// What became of a render texture in the latest frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Redraw {
    Skipped,
    First,
    Again,
}

pub(crate) struct Canvas {
    image: Weak<dyn Send + Sync>,
    pub view: wgpu::TextureView,
    /// The batch's version and the camera that it was last drawn with.
    pub holds: Option<(u64, Camera)>,
    pub redraw: Redraw,
    user: Option<NodeIndex>,
    pause: u32,
}

impl Canvas {
    /// A node that shows `image`, or else the root.
    pub fn user(&mut self, scene: &Scene, image: &Image) -> NodeId {
        let tables = raw::tables(scene);
        let shows = |&node: &NodeIndex| {
            let own = match tables.drawables.get(node.row()) {
                Some(Some(Drawable::Sprite(sprite))) => Some(sprite.image()),
                Some(Some(Drawable::NineSlice(panel))) => Some(panel.image()),
                Some(Some(Drawable::Mesh(mesh))) => mesh.image(),
                Some(Some(Drawable::Particles(particles))) => particles.emitter().image.as_ref(),
                _ => None,
            };
            own == Some(image)
                || tables.extras(node).mask.as_ref().is_some_and(|mask| mask.image() == image)
        };
        self.pause = self.pause.saturating_sub(1);
        self.user = self.user.filter(shows);
        if self.user.is_none() && self.pause == 0 {
            self.user = (0..tables.heads.len() as u32).map(NodeIndex).find(shows);
            self.pause = if self.user.is_none() { SEARCH_PAUSE } else { 0 };
        }
        raw::node_id(scene, self.user.unwrap_or(NodeIndex::ROOT))
    }
}

#[derive(Default)]
pub(crate) struct RenderTextures {
    canvases: Vec<Canvas>,
    storer: Option<Storer>,
}

impl RenderTextures {
    /// The texture to draw `image` in. Those of dropped images are freed on the way.
    pub fn canvas(&mut self, gpu: &Gpu, image: &Image) -> Result<&mut Canvas, RenderError> {
        self.canvases.retain(|canvas| canvas.image.strong_count() > 0);
        let identity = raw::identity(image);
        let index = self.canvases.iter().position(|canvas| canvas.image.ptr_eq(&identity));
        if let Some(index) = index {
            return Ok(&mut self.canvases[index]);
        }
        let view = readable_texture(gpu, image.size())?.create_view(&Default::default());
        Ok(self.canvases.push_mut(Canvas {
            image: identity,
            view,
            holds: None,
            redraw: Redraw::Skipped,
            user: None,
            pause: 0,
        }))
    }

    /// What became of `image` in the latest frame, and the node that was last seen to show it.
    pub fn latest(&self, image: &Image) -> Option<(Redraw, Option<NodeIndex>)> {
        let identity = raw::identity(image);
        let canvas = self.canvases.iter().find(|canvas| canvas.image.ptr_eq(&identity))?;
        Some((canvas.redraw, canvas.user))
    }

    /// Copies a finished picture into the place of `image` in the texture array.
    pub fn store(
        &mut self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        image: &Image,
        textures: &mut TextureArray,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        // With no room, the nodes that show it report that.
        let tiles = textures.images.packer.tiles(image, false).unwrap_or_default().to_vec();
        textures.upload(gpu, stats)?;
        let storer = self.storer.get_or_insert_with(|| Storer::new(gpu));
        tiles.iter().for_each(|tile| storer.store(gpu, picture, tile, &textures.texture, stats));
        Ok(())
    }
}

struct Storer {
    pipeline: wgpu::ComputePipeline,
    job: wgpu::Buffer,
    texels: wgpu::Buffer,
}

impl Storer {
    fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: gpu.compute_pipeline("hitofude store", hitofude_shaders::STORE),
            job: gpu.buffer("hitofude store", size_of::<Job>() as u64, wgpu::BufferUsages::UNIFORM),
            texels: texel_buffer(gpu, 256),
        }
    }

    fn store(
        &mut self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        tile: &Tile,
        array: &wgpu::Texture,
        stats: &mut FrameStats,
    ) {
        let (corner, origin, size) = tile.stored();
        let mut job = Job { corner: corner.into(), size: size.into(), ..Job::default() };
        let mut texels = 0;
        for level in 0..MIP_LEVELS as usize {
            job.starts[level] = texels;
            job.strides[level] =
                (size.x >> level).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
            texels += job.strides[level] * (size.y >> level);
        }
        if u64::from(texels) * 4 > self.texels.size() {
            self.texels = texel_buffer(gpu, u64::from(texels) * 4);
        }
        gpu.write(&self.job, 0, bytemuck::bytes_of(&job), stats);
        let picture = wgpu::BindingResource::TextureView(picture);
        let resources = [self.job.as_entire_binding(), picture, self.texels.as_entire_binding()];
        let bindings = gpu.bind_group(&self.pipeline.get_bind_group_layout(0), resources);

        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), MIP_LEVELS);
        drop(pass);
        for mip_level in 0..MIP_LEVELS {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: u64::from(job.starts[mip_level as usize]) * 4,
                bytes_per_row: Some(job.strides[mip_level as usize] * 4),
                rows_per_image: None,
            };
            let origin = wgpu::Origin3d {
                x: origin.x >> mip_level,
                y: origin.y >> mip_level,
                z: tile.layer,
            };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &self.texels, layout },
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..array.as_image_copy() },
                extent(size >> mip_level, 1),
            );
        }
        // Each tile has its own submission, since the next one's job overwrites this one's.
        gpu.queue.submit([encoder.finish()]);
    }
}

fn texel_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    gpu.buffer("hitofude store", bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
}
