//! What the renderer keeps for each scene, and for each camera that looks at it.

use std::sync::{Arc, Weak};

use glam::UVec2;
use hitofude_scene::Rect;
use hitofude_scene::raw::Tables;

use super::tables::SceneBuffers;
use super::{Draw, Gpu, Lens, Pipelines, TextureArray};
use crate::FrameStats;
use crate::batch::layout::{PageId, ViewUniform};
use crate::batch::{Batch, DrawList};

/// Viewports that a scene remembers. Past that, the one unused for longest is taken over.
const MAX_VIEWPORTS: usize = 8;

/// How a camera is recognised from one frame to the next.
#[derive(Debug)]
pub(crate) enum ViewKey {
    /// By its viewport and its target's size. Cameras that share both also share their state, which
    /// is correct since each is submitted before the next is prepared.
    Viewport(Rect, UVec2),
    /// By the application's [`View`](crate::View).
    Owned(Weak<()>),
}

impl PartialEq for ViewKey {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Viewport(a, a_size), Self::Viewport(b, b_size)) => a == b && a_size == b_size,
            (Self::Owned(a), Self::Owned(b)) => a.ptr_eq(b),
            _ => false,
        }
    }
}

pub(crate) struct Retained {
    scene: Weak<()>,
    /// The scene's revision that this reflects.
    pub revision: u64,
    pub batch: Batch,
    pub buffers: SceneBuffers,
    pub views: Vec<ViewState>,
}

impl Retained {
    /// The state of the scene with these tables: new, unless what is kept has seen every change.
    /// The state of dropped scenes is freed on the way.
    pub fn find<'a>(all: &'a mut Vec<Self>, gpu: &Gpu, tables: &Tables) -> &'a mut Self {
        let is_it = |kept: &Self| kept.scene.as_ptr() == Arc::as_ptr(&tables.identity);
        all.retain(|kept| {
            kept.scene.strong_count() > 0 && (!is_it(kept) || kept.revision == tables.revision)
        });
        let index = all.iter().position(is_it).unwrap_or_else(|| {
            all.push(Self {
                scene: Arc::downgrade(&tables.identity),
                revision: tables.revision,
                batch: Batch::new(),
                buffers: SceneBuffers::new(gpu),
                views: Vec::new(),
            });
            all.len() - 1
        });
        &mut all[index]
    }

    /// The index in `views` for `key`. The state of dropped views is freed on the way.
    pub fn view(&mut self, gpu: &Gpu, key: ViewKey) -> usize {
        let dropped = |view: &mut ViewState| matches!(&view.key, ViewKey::Owned(owner) if owner.strong_count() == 0);
        for mut view in self.views.extract_if(.., dropped) {
            self.batch.retire(&mut view.list);
        }
        let is_viewport = |key: &ViewKey| matches!(key, ViewKey::Viewport(..));
        let viewports = || self.views.iter().enumerate().filter(|(_, view)| is_viewport(&view.key));
        let index = self.views.iter().position(|view| view.key == key).or_else(|| {
            let oldest = viewports().min_by_key(|(_, view)| view.last_used).map(|(index, _)| index);
            oldest.filter(|_| is_viewport(&key) && viewports().count() >= MAX_VIEWPORTS)
        });
        match index {
            Some(index) => {
                (self.views[index].key, self.views[index].last_used) = (key, self.revision);
                index
            }
            None => {
                self.views.push(ViewState::new(gpu, key, self.revision));
                self.views.len() - 1
            }
        }
    }
}

pub(crate) struct ViewState {
    key: ViewKey,
    last_used: u64,
    pub list: DrawList,
    uniform_buffer: wgpu::Buffer,
    list_buffer: wgpu::Buffer,
    /// What the two buffers hold.
    sent_uniform: Option<ViewUniform>,
    sent_list: Vec<PageId>,
    /// With the generations of the scene's buffers and of the texture array that it binds.
    bindings: Option<([u32; 2], wgpu::BindGroup)>,
}

impl ViewState {
    fn new(gpu: &Gpu, key: ViewKey, last_used: u64) -> Self {
        Self {
            key,
            last_used,
            list: DrawList::default(),
            uniform_buffer: gpu.buffer(
                "hitofude camera",
                size_of::<ViewUniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            ),
            list_buffer: list_buffer(gpu, 1024),
            sent_uniform: None,
            sent_list: Vec::new(),
            bindings: None,
        }
    }

    /// Sends the camera if it changed, and the part of the list that did.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        uniform: &ViewUniform,
        relisted: bool,
        stats: &mut FrameStats,
    ) {
        if self.sent_uniform.replace(*uniform) != Some(*uniform) {
            gpu.write(&self.uniform_buffer, 0, bytemuck::bytes_of(uniform), stats);
        }
        let pages = &self.list.pages[..];
        if !relisted || self.sent_list.starts_with(pages) {
            return;
        }
        if size_of_val(pages) as u64 > self.list_buffer.size() {
            self.list_buffer = list_buffer(gpu, size_of_val(pages).next_power_of_two());
            self.sent_list.clear();
        }
        let differs = |at: &usize| self.sent_list.get(*at) != Some(&pages[*at]);
        if let (Some(first), Some(last)) =
            ((0..pages.len()).find(differs), (0..pages.len()).rfind(differs))
        {
            gpu.write(
                &self.list_buffer,
                first * size_of::<PageId>(),
                bytemuck::cast_slice(&pages[first..=last]),
                stats,
            );
        }
        self.sent_list.clear();
        self.sent_list.extend_from_slice(pages);
    }

    /// The draw call, unless it would draw nothing.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        lens: &Lens,
        pipeline: wgpu::RenderPipeline,
        shared: &Pipelines,
        buffers: &SceneBuffers,
        textures: &TextureArray,
    ) -> Option<Draw> {
        let skipped = usize::from(!lens.backdrop);
        let pages = (self.list.pages.len() - skipped) as u32;
        let scissor = lens.scissor.filter(|_| pages > 0)?;
        let generations = [buffers.generation, textures.generation];
        self.bindings.take_if(|(made_for, _)| *made_for != generations);
        let (_, bindings) = self.bindings.get_or_insert_with(|| {
            let [quads, offsets, bases, pages] = buffers.bindings();
            let layers = wgpu::BindingResource::TextureView(&textures.view);
            let sampler = wgpu::BindingResource::Sampler(&shared.sampler);
            let resources = [
                self.uniform_buffer.as_entire_binding(),
                quads,
                offsets,
                bases,
                pages,
                layers,
                sampler,
            ];
            (generations, gpu.bind_group(&shared.bindings, resources))
        });
        Some(Draw {
            pipeline,
            bindings: bindings.clone(),
            indices: shared.indices.clone(),
            list: self.list_buffer.clone(),
            list_start: (skipped * size_of::<PageId>()) as u64,
            pages,
            quads: self.list.quads,
            scissor,
            target_size: lens.target_size,
        })
    }
}

fn list_buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("hitofude draw list", bytes as u64, wgpu::BufferUsages::VERTEX)
}
