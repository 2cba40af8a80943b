//! Making pipelines, and drawing once with each. Some drivers finish compiling only at the first draw.

use std::sync::Arc;

use hitofude_scene::Blend;
use rustc_hash::FxHashSet;

use super::features::Features;
use super::passes::{ComputeQueue, DrawCall};
use super::pipelines::{Pipelines, Variant};
use super::scene_buffers::SceneBuffers;
use super::view_buffers::ViewBuffers;
use crate::atlas::TextureArray;
use crate::device::{Gpu, extent};
use crate::retained::BatchKey;
use crate::target::Attachments;
use crate::{FrameStats, RenderError};

/// An empty scene, and a target of one pixel.
pub(crate) struct Rehearsal<'a> {
    gpu: &'a Gpu,
    textures: &'a TextureArray,
    attachments: Attachments,
    buffers: SceneBuffers,
    view: ViewBuffers,
    color: wgpu::TextureView,
    depth_stencil: Option<wgpu::TextureView>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(
        gpu: &'a Gpu,
        textures: &'a TextureArray,
        attachments: Attachments,
    ) -> Result<Self, RenderError> {
        let attachment = |format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("hitofude warm-up"),
                size: extent(glam::UVec2::ONE, 1),
                mip_level_count: 1,
                sample_count: attachments.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        };
        let made = gpu
            .catch(|| (attachment(attachments.color), attachments.depth_stencil.map(attachment)));
        let (color, depth_stencil) =
            made.map_err(|error| RenderError::target(format!("{attachments:?}: {error}")))?;
        Ok(Self {
            gpu,
            textures,
            attachments,
            buffers: SceneBuffers::new(gpu),
            view: ViewBuffers::new(gpu),
            color,
            depth_stencil,
        })
    }

    /// Makes the pipelines that views with `sets` of features need for `keys`, and uses those that are new.
    pub fn run(
        &mut self,
        pipelines: &mut Pipelines,
        sets: &[Features],
        keys: &FxHashSet<BatchKey>,
    ) -> Result<(), RenderError> {
        let new = pipelines.compile_all(self.gpu, self.attachments, sets);
        sets.iter().try_for_each(|it| self.run_one(pipelines, (*it, new.contains(it)), keys))
    }

    fn run_one(
        &mut self,
        pipelines: &mut Pipelines,
        (features, is_new): (Features, bool),
        keys: &FxHashSet<BatchKey>,
    ) -> Result<(), RenderError> {
        let (gpu, mut compute, mut calls) = (self.gpu, ComputeQueue::default(), Vec::new());
        let made_before = gpu.pipelines_made();
        for BatchKey { blend, material } in keys {
            let (variant, made_before) =
                (Variant::new(self.attachments, features, *blend), gpu.pipelines_made());
            let pipeline = match material {
                None => Some(pipelines.plain(gpu, variant)?),
                Some(it) => features
                    .contains(Features::LOOKS)
                    .then(|| pipelines.material(gpu, it, variant).ok())
                    .flatten(),
            };
            if let Some(pipeline) = pipeline.filter(|_| gpu.pipelines_made() > made_before) {
                calls.push(DrawCall { pipeline, quads: 0..1 });
            }
        }
        let plain =
            pipelines.plain(gpu, Variant::new(self.attachments, features, Blend::Normal))?;
        let tables = (gpu, &self.buffers, self.textures);
        let mut draw = self.view.empty_draw(tables, features, plain, pipelines, &mut compute)?;
        if !is_new && gpu.pipelines_made() == made_before {
            return Ok(());
        }
        draw.later_calls = Arc::new(calls);
        gpu.checked(|| {
            let mut encoder = gpu.encoder();
            compute.record(gpu, &mut encoder, None);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &self.color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                depth_stencil_attachment: self.depth_stencil.as_ref().map(|view| {
                    let format = view.texture().format();
                    wgpu::RenderPassDepthStencilAttachment {
                        view,
                        depth_ops: format.has_depth_aspect().then(Default::default),
                        stencil_ops: format.has_stencil_aspect().then(Default::default),
                    }
                }),
                ..Default::default()
            });
            draw.record(&mut pass, &mut FrameStats::default());
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
        })
    }
}
