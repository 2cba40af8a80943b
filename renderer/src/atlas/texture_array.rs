//! The texture array that holds every image, kept in step with the [`ImageStore`].

use glam::{IVec2, Vec2};
use hitofude_scene::sync::GlyphCache;
use hitofude_scene::{Image, NodeId};

use super::area::texels_in;
use super::packer::{ArrayLimits, Move};
use super::store::{ImageStore, NoRoom, Upload};
use super::transfer::{Textures, Transfers, texels_at};
use crate::device::{Gpu, extent};
use crate::layout::GpuFrame;
use crate::texture_table::TextureTable;
use crate::{FrameStats, RenderError};

/// The texture array that holds every image and glyph of a renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AtlasUse {
    /// Images, atlas frames and glyphs.
    pub images: u64,
    /// Its layers. Their size follows what they hold, up to 8,192² texels.
    pub layers: u64,
    /// Its memory, with the mip levels and the table that says where each image lies.
    pub bytes: u64,
    /// The part that is taken, from 0 to 1.
    pub used_share: f64,
}

pub(crate) struct TextureArray {
    pub images: ImageStore,
    pub glyphs: GlyphCache,
    /// Rises when the array or the frame table is replaced, which outdates bind groups and vertices.
    pub generation: u32,
    /// Rises when every frame is forgotten, which outdates every scene's quads.
    pub epoch: u32,
    view: wgpu::TextureView,
    table: TextureTable,
    transfers: Transfers,
    /// It is empty between calls.
    uploads: Vec<Upload>,
}

impl TextureArray {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Self::with_limits(gpu, ArrayLimits::of(&gpu.device.limits()))
    }

    fn with_limits(gpu: &Gpu, limits: ArrayLimits) -> Result<Self, RenderError> {
        let images = ImageStore::new(limits)?;
        let (view, table) =
            gpu.checked(|| (create(gpu, images.packer().shape()), create_table(gpu, 0)))?;
        Ok(Self {
            images,
            glyphs: GlyphCache::default(),
            generation: 0,
            epoch: 0,
            view,
            table,
            transfers: Transfers::default(),
            uploads: Vec::new(),
        })
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn frame_table(&self) -> &wgpu::TextureView {
        self.table.view()
    }

    /// The width and height of one texel, as a uv.
    pub fn texel_size(&self) -> Vec2 {
        self.images.packer().shape().0.as_vec2().recip()
    }

    pub fn warm_up(&mut self, gpu: &Gpu) {
        self.transfers.warm_up(gpu);
    }

    /// Places and sends all that the store has gained since the last call. `with_mips`, it also brings
    /// the mip levels up to date, which only a draw that shrinks some image needs.
    #[inline]
    pub fn update(
        &mut self,
        gpu: &Gpu,
        with_mips: bool,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        self.update_and_list(gpu, with_mips, stats, |_, _, _| {})
    }

    /// The same. `sent` is told of each image that is sent: the node that first showed it, and the number of texels.
    #[inline]
    pub fn update_and_list(
        &mut self,
        gpu: &Gpu,
        with_mips: bool,
        stats: &mut FrameStats,
        mut sent: impl FnMut(&Image, Option<NodeId>, u64),
    ) -> Result<(), RenderError> {
        self.images.user = None;
        let moves = self.images.place(with_mips);
        if !matches!(moves, Ok(None)) || size_of_val(&self.images.table()[..]) > self.table.bytes()
        {
            self.replace_textures(gpu, moves)?;
        }
        if self.images.table().is_dirty() {
            self.table.send(gpu, self.images.table(), stats);
        }
        let textures = Textures { gpu, array: &self.view, frames: self.table.view() };
        self.transfers.count_draw();
        self.images.take_uploads(&mut self.uploads);
        if !self.uploads.is_empty() {
            self.uploads.iter().for_each(|it| sent(&it.image, it.user, texels_in(it.area.size())));
            self.transfers.upload(textures, &mut self.uploads, stats);
        }
        if with_mips && self.images.any_stale_mips() {
            self.transfers.make_mips(textures, self.images.take_stale_mips(), stats);
        }
        Ok(())
    }

    /// Stores `image` if it is new, and has up to `pieces` more of it sent by the next
    /// [`update`](Self::update). Returns its texels that are then sent, and all that it has.
    pub fn send(&mut self, image: &Image, pieces: usize) -> Result<(u64, u64), RenderError> {
        let name = image.name();
        let full =
            || RenderError::device(format!("the texture array has no room for the image {name:?}"));
        self.images.send_pieces(image, pieces).ok_or_else(full)
    }

    /// Replaces the texels of `image` with those of `picture`, which has its size. If there is no room
    /// for the image, nothing happens, and the nodes that show it give the warning.
    pub fn copy_from(
        &mut self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        image: &Image,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        self.images.send_pieces(image, usize::MAX);
        self.update(gpu, false, stats)?;
        let textures = Textures { gpu, array: &self.view, frames: self.table.view() };
        self.transfers.copy(textures, gpu.encoder(), picture, self.images.overwrite(image), stats);
        Ok(())
    }

    /// Submits `encoder`, which draws `picture`, and then does what [`copy_from`](Self::copy_from) does.
    /// No image may have been stored since the last [`update`](Self::update).
    pub fn draw_and_copy_from(
        &mut self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        image: &Image,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        if !self.images.is_sent(image) {
            // Storing the image may replace the array that the draw binds.
            gpu.queue.submit([encoder.finish()]);
            return self.copy_from(gpu, picture, image, stats);
        }
        let textures = Textures { gpu, array: &self.view, frames: self.table.view() };
        self.transfers.copy(textures, encoder, picture, self.images.overwrite(image), stats);
        Ok(())
    }

    pub fn usage(&self) -> AtlasUse {
        let packer = self.images.packer();
        AtlasUse {
            images: self.images.image_count() as u64,
            layers: packer.shape().1.into(),
            bytes: packer.capacity() * 4 + self.table.bytes() as u64,
            used_share: packer.used() as f64 / packer.capacity() as f64,
        }
    }

    /// Makes a new frame table, and a new array too if there are moves. Draws that were prepared
    /// earlier keep the old ones, which still agree with each other.
    #[cold]
    fn replace_textures(
        &mut self,
        gpu: &Gpu,
        moves: Result<Option<Vec<Move>>, NoRoom>,
    ) -> Result<(), RenderError> {
        let (frames, packer) = (self.images.table().len(), self.images.packer());
        let made = moves.map_err(|NoRoom| "they do not fit the largest one".to_owned()).and_then(
            |moves| {
                let make = || {
                    (moves.map(|it| (create(gpu, packer.shape()), it)), create_table(gpu, frames))
                };
                gpu.checked(make).map_err(|error| match error {
                    RenderError::Device { cause } => cause,
                    other => other.to_string(),
                })
            },
        );
        let (array, table) = match made {
            Ok(made) => made,
            Err(cause) => {
                let mebibytes = (packer.capacity().max(packer.used()) * 4) >> 20;
                // Every image is forgotten, so that scenes which do fit can still be drawn.
                let (generation, epoch) = (self.generation + 1, self.epoch + 1);
                *self = Self { generation, epoch, ..Self::with_limits(gpu, packer.limits())? };
                let needed = format!("the images need a texture array of {mebibytes} MiB");
                return Err(RenderError::device(format!("{needed}: {cause}")));
            }
        };
        if let Some((view, moves)) = array {
            let mut encoder = gpu.encoder();
            for Move { from, to, size } in moves {
                let (from, to) =
                    (texels_at(self.view.texture(), from), texels_at(view.texture(), to));
                encoder.copy_texture_to_texture(from, to, extent(size.as_uvec2(), 1));
            }
            // The copies are submitted at once, or they would overwrite the writes that follow.
            gpu.queue.submit([encoder.finish()]);
            self.view = view;
        }
        self.table = table;
        self.images.table().edit_range(0..frames);
        self.generation += 1;
        Ok(())
    }
}

fn create_table(gpu: &Gpu, frames: usize) -> TextureTable {
    let bytes = (frames + frames / 4).max(512) * size_of::<GpuFrame>();
    TextureTable::new(gpu, "hitofude frames", bytes.min(TextureTable::most_bytes(gpu)))
}

fn create(gpu: &Gpu, (size, layers): (IVec2, u32)) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    // GL cannot tell an array of one layer from a plain texture unless it is told.
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("hitofude images"),
        size: extent(size.as_uvec2(), layers),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        // Not sRGB: texels are filtered and blended as they are stored.
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_DST | Usage::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: dimension,
    });
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

#[cfg(test)]
mod tests {
    use hitofude_scene::{Camera, Color, Image, Node, Scene};

    use super::{ArrayLimits, ImageStore};
    use crate::{RenderError, Renderer};

    #[test]
    fn scenes_that_fit_are_still_drawn_after_the_array_fails_to_grow() {
        // The packer is told of larger layers than the device gives, as when memory runs out.
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
        let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.unwrap().request_device(&descriptor)).unwrap();
        let mut renderer = Renderer::new(&device, &queue).unwrap();
        renderer.resources.textures.images =
            ImageStore::new(ArrayLimits { side: 8192, layers: 8 }).unwrap();

        let filled = |size: [u32; 2], color: Color| {
            let rgba = color.to_array().repeat((size[0] * size[1]) as usize);
            let mut scene = Scene::new();
            scene.add(scene.root(), Node::sprite(Image::from_rgba("fill", size, rgba).unwrap()));
            scene
        };
        let mut corner = |scene: &mut Scene| {
            renderer.capture(scene, &Camera::new([4.0; 2]), [4, 4]).map(|drawn| drawn.0.pixel(0, 0))
        };
        let (red, green) = (Color::rgb(255, 0, 0), Color::rgb(0, 255, 0));
        let mut earlier = filled([8, 8], red);
        assert_eq!(corner(&mut earlier).unwrap(), Some(red));
        let error = corner(&mut filled([6000, 1100], Color::WHITE)).unwrap_err();
        assert!(
            matches!(&error, RenderError::Device { cause } if cause.contains("texture array of")),
            "{error}"
        );
        assert_eq!(corner(&mut filled([8, 8], green)).unwrap(), Some(green));
        assert_eq!(corner(&mut earlier).unwrap(), Some(red));
    }
}
