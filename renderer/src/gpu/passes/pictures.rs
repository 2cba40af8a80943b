//! The passes that draw the pictures of a plan.

use hitofude_scene::Blend;

use super::draw::{Draw, begin_pass, draw_quads};
use crate::cull::DrawList;
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::gpu::pipelines::{Pipelines, Variant};
use crate::gpu::shared::PICTURE_FORMAT;
use crate::gpu::timer::GpuTimer;
use crate::gpu::view_pictures::{Destinations, ViewPictures};
use crate::layers::{Task, Work};
use crate::retained::BatchKeys;
use crate::target::Attachments;
use crate::{FrameStats, RenderError};

const ATTACHMENTS: Attachments =
    Attachments { color: PICTURE_FORMAT, depth_stencil: None, samples: 1 };

pub(in crate::gpu) struct PicturePasses<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut Pipelines,
    pub diagnostics: &'a mut Diagnostics,
    pub list: &'a DrawList,
    pub keys: &'a BatchKeys,
    /// The view's own draw, whose buffers and bindings its sections share.
    pub draw: &'a Draw,
    /// Whether the list's first section starts with its background.
    pub draws_background: bool,
    /// For the steps that read each scratch texture.
    pub step_bindings: [wgpu::BindGroup; 2],
}

impl PicturePasses<'_> {
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (pictures, destinations): (&ViewPictures, &Destinations),
        timer: &mut GpuTimer,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        let (plan, own, mut first_step) = (&pictures.planner.plan, &mut FrameStats::default(), 0);
        for works in plan.work.chunk_by(|a, b| a.pass == b.pass) {
            let view = destinations.get(works[0].destination());
            let mut pass =
                begin_pass(encoder, view, wgpu::LoadOp::Load, timer.timestamps(self.gpu), own);
            let kind = |work: &Work| {
                if let Task::Step(kind, _) = work.task { Some((kind, work.reads)) } else { None }
            };
            let (steps, sections) = works.split_at(works.partition_point(|it| kind(it).is_some()));
            pass.set_vertex_buffer(0, pictures.steps.slice(..));
            for alike in steps.chunk_by(|a, b| kind(a) == kind(b)) {
                let (Some((kind, reads)), count) = (kind(&alike[0]), alike.len() as u32) else {
                    continue;
                };
                pass.set_pipeline(&self.pipelines.effect(self.gpu, kind as usize)?);
                pass.set_bind_group(0, &self.step_bindings[reads], &[]);
                pass.draw(0..4, first_step..first_step + count);
                (first_step, own.draw_calls) = (first_step + count, own.draw_calls + 1);
            }
            if !sections.is_empty() {
                self.draw_sections(&mut pass, sections, own)?;
            }
        }
        let (drawn, pixels) = plan.cost();
        (stats.layers_drawn, stats.layer_pixels) =
            (stats.layers_drawn + drawn, stats.layer_pixels + pixels);
        stats.layer_passes += own.render_passes;
        stats.layer_draw_calls += own.draw_calls;
        Ok(())
    }

    fn draw_sections(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        sections: &[Work],
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        let Self { gpu, list, keys, draw, .. } = *self;
        pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, draw.vertices.slice(..));
        for work in sections {
            let Task::Section { index, scissor, placement, ref material, .. } = work.task else {
                continue;
            };
            let (corner, size) = (scissor.min.as_uvec2(), scissor.size().as_uvec2());
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.set_bind_group(
                0,
                if material.is_some() { &self.step_bindings[work.reads] } else { &draw.bindings },
                &[],
            );
            for (run, quads) in list.calls(index) {
                let quads = quads.start.max(u32::from(!self.draws_background))..quads.end;
                if quads.is_empty() {
                    continue;
                }
                pass.set_pipeline(&match material {
                    Some((program, node)) => {
                        let variant = Variant::new(ATTACHMENTS, draw.features, Blend::Normal);
                        self.pipelines.for_material(
                            gpu,
                            (Some(program), *node),
                            variant,
                            self.diagnostics,
                        )?
                    }
                    None => self.pipelines.for_run(
                        gpu,
                        (keys, run),
                        (ATTACHMENTS, draw.features),
                        self.diagnostics,
                    )?,
                });
                draw_quads(pass, quads, placement);
                stats.draw_calls += 1;
            }
        }
        Ok(())
    }
}
