//! The two textures in which pictures are made. All cameras share them, since no frame reads what an earlier one left.

use glam::UVec2;

use super::shared::PICTURE_FORMAT;
use crate::RenderError;
use crate::device::Gpu;

const SIZE_STEP: u32 = 128;

/// They are freed once this many draws running have needed less than a quarter of them.
const SHRINK_DELAY: u32 = 600;

#[derive(Default)]
pub(crate) struct Scratch {
    textures: Option<[wgpu::TextureView; 2]>,
    sparse_draws: u32,
}

/// A texture for pictures.
pub(super) fn picture_texture(gpu: &Gpu, label: &str, size: UVec2) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    gpu.texture(label, size, PICTURE_FORMAT, usage).create_view(&Default::default())
}

pub(super) fn size_of_view(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

impl Scratch {
    /// Call it for every draw.
    #[inline]
    pub fn count_draw(&mut self) {
        self.sparse_draws = self.sparse_draws.saturating_add(1);
        self.textures.take_if(|_| self.sparse_draws > SHRINK_DELAY);
    }

    pub fn bytes(&self) -> u64 {
        self.textures
            .iter()
            .flatten()
            .map(|it| 4 * u64::from(size_of_view(it).element_product()))
            .sum()
    }

    /// Two textures of at least `size`.
    pub(super) fn fit(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
    ) -> Result<[wgpu::TextureView; 2], RenderError> {
        let (size, present) = (
            size.map(|it| it.next_multiple_of(SIZE_STEP)),
            self.textures.as_ref().map(|it| size_of_view(&it[0])),
        );
        let wanted = present.unwrap_or_default().max(size);
        self.textures.take_if(|_| present != Some(wanted));
        if 4 * size.element_product() >= wanted.element_product() || self.textures.is_none() {
            self.sparse_draws = 0;
        }
        let create = || [(); 2].map(|()| picture_texture(gpu, "hitofude scratch", wanted));
        match &self.textures {
            Some(textures) => Ok(textures.clone()),
            None => Ok(self.textures.insert(gpu.checked(create)?).clone()),
        }
    }
}
