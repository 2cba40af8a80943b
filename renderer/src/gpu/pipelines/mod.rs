//! The pipelines that make and draw vertices, each in several variants.

mod parallel;

use hitofude_scene::Blend;
use hitofude_scene::sync::Activity;
use hitofude_scene::sync::{MaterialProgram, NodeIndex, WeakShader};
use hitofude_shaders::{
    ENLARGE, EXPAND, GENERAL, LOOKS, LOOKS_DUAL_SOURCE, PROJECT_CLIPS, Program, SPRITES, Stages,
};
use rustc_hash::FxHashMap;

use super::effect_pipelines::EffectPipelines;
use super::features::Features;
use super::materials;
use super::shared::Shared;
use crate::RenderError;
use crate::cull::Run;
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::retained::BatchKeys;
use crate::target::Attachments;

/// How many compiled materials are kept after their last use has been dropped, in case they come back.
const SPARE_MATERIALS: usize = 256;

/// Only the vertices of `looks.wgsl` have the last two.
const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Uint32x2, 4 => Uint32x4, 5 => Uint32];

/// What, besides its shader, tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub attachments: Attachments,
    pub features: Features,
    pub blend: wgpu::BlendState,
}

impl Variant {
    /// The variant for the quads of a view that have `blend`.
    pub fn new(attachments: Attachments, features: Features, blend: Blend) -> Self {
        Self { attachments, features: features.of_draw(), blend: blend_state(blend) }
    }

    /// The same with dual-source blending, if it has looks and the device can do that. Such a device's batch
    /// keys have no other blending.
    fn on(self, gpu: &Gpu) -> Self {
        let component =
            |dst_factor| wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::OVER };
        let [color, alpha] =
            [wgpu::BlendFactor::OneMinusSrc1, wgpu::BlendFactor::OneMinusSrc1Alpha].map(component);
        match gpu.has_dual_source && self.features.contains(Features::LOOKS) {
            true => Self { blend: wgpu::BlendState { color, alpha }, ..self },
            false => self,
        }
    }
}

/// A compiled shader, and the pipelines that have been made of it.
struct Compiled {
    program: Program,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    variants: Vec<(Variant, Result<wgpu::RenderPipeline, String>)>,
}

struct CompiledMaterial {
    /// It shares nothing with the application's material, which may therefore be dropped.
    text: materials::ProgramText,
    /// The material that last used it, and [`Pipelines::uses`] then.
    user: (WeakShader, u64),
    compiled: Result<Compiled, String>,
}

pub(crate) struct Pipelines {
    pub(super) shared: Shared,
    /// These two are by variant.
    expand: [Option<wgpu::ComputePipeline>; 1 << EXPAND.switches.len()],
    project_clips: [Option<wgpu::ComputePipeline>; 1 << PROJECT_CLIPS.switches.len()],
    engine: Vec<Compiled>,
    effects: EffectPipelines,
    /// By the hash of their text.
    materials: FxHashMap<u64, Vec<CompiledMaterial>>,
    /// How many times a material has been asked for.
    uses: u64,
    /// After a warm-up, a frame would rather use a wider pipeline than wait for its own.
    is_warmed_up: bool,
}

impl Pipelines {
    /// The memory of the indices that all draws share.
    pub fn index_bytes(&self) -> u64 {
        self.shared.bytes()
    }

    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shared: Shared::new(gpu),
            expand: [const { None }; _],
            project_clips: Default::default(),
            engine: Vec::new(),
            effects: EffectPipelines::default(),
            materials: FxHashMap::default(),
            uses: 0,
            is_warmed_up: false,
        }
    }

    /// The pipeline that makes a view's vertices.
    #[inline]
    pub fn expand(
        &mut self,
        gpu: &Gpu,
        features: Features,
    ) -> Result<wgpu::ComputePipeline, RenderError> {
        let [exact, wide] = [features, features.widened()].map(Features::expand_variant);
        let is_made = |variant: u32| self.expand[variant as usize].is_some();
        let variant =
            if self.is_warmed_up && !is_made(exact) && is_made(wide) { wide } else { exact };
        cached(gpu, &mut self.expand, (&EXPAND, variant), &self.shared.expand)
    }

    /// The pipeline that makes a view's table of clips.
    pub fn project_clips(
        &mut self,
        gpu: &Gpu,
        features: Features,
    ) -> Result<wgpu::ComputePipeline, RenderError> {
        let variant = (&PROJECT_CLIPS, features.contains(Features::MIPS).into());
        cached(gpu, &mut self.project_clips, variant, &self.shared.project_clips)
    }

    /// The pipeline for quads with no material.
    #[inline]
    pub fn plain(
        &mut self,
        gpu: &Gpu,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        self.engine(gpu, &plain_programs(gpu), variant.on(gpu))
    }

    /// A pipeline of the program for the [tier](Features::tier) of `variant`.
    #[inline]
    pub(super) fn engine(
        &mut self,
        gpu: &Gpu,
        programs: &[Program; 3],
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let tier = variant.features.tier();
        self.pipeline_of(gpu, &programs[tier], |shared| &shared.draws[tier], variant)
    }

    /// The pipeline that enlarges a low-resolution camera's picture.
    pub fn enlarge(
        &mut self,
        gpu: &Gpu,
        attachments: Attachments,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let variant = Variant::new(attachments, Features::empty(), Blend::Normal);
        self.pipeline_of(gpu, &ENLARGE, |shared| &shared.enlarge, variant)
    }

    /// The pipeline for the steps of the kind at this place in [`hitofude_shaders::EFFECTS`].
    pub fn effect(&mut self, gpu: &Gpu, kind: usize) -> Result<wgpu::RenderPipeline, RenderError> {
        self.effects.get(gpu, kind, &self.shared.draws[Features::all().tier()])
    }

    /// The pipeline for quads with `material`, which `node` has. If that does not compile, it is the plain one.
    pub fn for_material(
        &mut self,
        gpu: &Gpu,
        (material, node): (Option<&MaterialProgram>, NodeIndex),
        variant: Variant,
        diagnostics: &mut Diagnostics,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let custom = material.and_then(|material| {
            let earlier = gpu.pipelines_made();
            let refuse = |cause| format!("the material {} was left out: {cause}", material.name());
            let made = self.material(gpu, material, variant);
            diagnostics.ledger.note(Activity::Pipelines, node, gpu.pipelines_made() - earlier);
            made.map_err(|cause| diagnostics.warn(node, || refuse(cause))).ok()
        });
        custom.map_or_else(|| self.plain(gpu, variant), Ok)
    }

    /// The same for a run of a draw list, or with `None` for the quads before its first run.
    pub fn for_run(
        &mut self,
        gpu: &Gpu,
        (keys, run): (&BatchKeys, Option<&Run>),
        (attachments, features): (Attachments, Features),
        diagnostics: &mut Diagnostics,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let key = run.and_then(|run| keys.get(run.batch_key));
        let variant =
            Variant::new(attachments, features, key.map_or(Blend::Normal, |key| key.blend));
        let material = (
            key.and_then(|key| key.material.as_ref()),
            run.map_or(NodeIndex::ROOT, |run| run.node),
        );
        self.for_material(gpu, material, variant, diagnostics)
    }

    fn pipeline_of(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        bindings: impl FnOnce(&Shared) -> &wgpu::BindGroupLayout,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let index = self.compiled_index(gpu, program, bindings);
        let unusable = |cause| RenderError::target(format!("{:?}: {cause}", variant.attachments));
        self.engine[index].pipeline(gpu, variant).map_err(unusable)
    }

    /// The place of `program` among the engine's shaders, to which it is added if it is new.
    fn compiled_index(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        bindings: impl FnOnce(&Shared) -> &wgpu::BindGroupLayout,
    ) -> usize {
        self.engine.iter().position(|it| it.program.name == program.name).unwrap_or_else(|| {
            self.engine.push(Compiled {
                program: *program,
                module: gpu.shader(program.name, program.source),
                layout: gpu.pipeline_layout(&[bindings(&self.shared)]),
                variants: Vec::new(),
            });
            self.engine.len() - 1
        })
    }

    /// Fails with the compiler's message.
    pub fn material(
        &mut self,
        gpu: &Gpu,
        material: &MaterialProgram,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, String> {
        let hash = material.text_hash();
        let known = self
            .materials
            .get(&hash)
            .and_then(|all| all.iter().position(|it| it.text.is_of(material)));
        if known.is_none() {
            self.forget_unused_materials();
        }
        self.uses += 1;
        let user = (material.downgrade(), self.uses);
        let all = self.materials.entry(hash).or_default();
        let entry = match known {
            Some(index) => &mut all[index],
            None => {
                let compile = |(wgsl, program): (String, Program)| {
                    Ok(Compiled {
                        program,
                        module: materials::compile(gpu, material, &wgsl)?,
                        layout: gpu.pipeline_layout(&[&self.shared.draws[Features::all().tier()]]),
                        variants: Vec::new(),
                    })
                };
                let (text, compiled) = (
                    materials::ProgramText::of(material),
                    materials::compose(material, gpu.has_dual_source).and_then(compile),
                );
                all.push_mut(CompiledMaterial { text, user: user.clone(), compiled })
            }
        };
        entry.user = user;
        entry.compiled.as_mut().map_err(|cause| cause.clone())?.pipeline(gpu, variant.on(gpu))
    }

    fn forget_unused_materials(&mut self) {
        let unused = self.materials.values().flatten().filter(|it| it.user.0.is_dropped());
        let mut uses = Vec::from_iter(unused.map(|it| it.user.1));
        if let Some(excess) = uses.len().checked_sub(SPARE_MATERIALS + 1) {
            let newest_to_go = *uses.select_nth_unstable(excess).1;
            self.materials.retain(|_, all| {
                all.retain(|it| !it.user.0.is_dropped() || it.user.1 > newest_to_go);
                !all.is_empty()
            });
        }
    }
}

/// The programs for quads with no material, by [tier](Features::tier).
#[inline]
fn plain_programs(gpu: &Gpu) -> [Program; 3] {
    [SPRITES, GENERAL, if gpu.has_dual_source { LOOKS_DUAL_SOURCE } else { LOOKS }]
}

#[inline]
fn cached(
    gpu: &Gpu,
    variants: &mut [Option<wgpu::ComputePipeline>],
    (program, variant): (&Program, u32),
    bindings: &wgpu::BindGroupLayout,
) -> Result<wgpu::ComputePipeline, RenderError> {
    let make = || gpu.compute_pipeline(program, variant, Some(&gpu.pipeline_layout(&[bindings])));
    match &mut variants[variant as usize] {
        Some(pipeline) => Ok(pipeline.clone()),
        slot => Ok(slot.insert(gpu.checked(make)?).clone()),
    }
}

/// Why a wgpu call failed. The error's first source only names the call, so it is left out.
fn cause_of(error: wgpu::Error) -> String {
    use std::error::Error;
    let causes = std::iter::successors(error.source(), |&cause| cause.source()).skip(1);
    let causes = causes.map(ToString::to_string).reduce(|all, next| all + ": " + &next);
    causes.unwrap_or_else(|| error.to_string())
}

/// The blend state for premultiplied colour. With the normal one, a source whose alpha is 0 is added.
pub(super) fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let component = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        ..wgpu::BlendComponent::OVER
    };
    let over = wgpu::BlendComponent::OVER;
    match blend {
        // Only the profiler adds in this way.
        Blend::Add => wgpu::BlendState { color: component(One, One), alpha: component(Zero, One) },
        Blend::Multiply => wgpu::BlendState {
            color: component(Dst, OneMinusSrcAlpha),
            alpha: component(Zero, One),
        },
        Blend::Screen => wgpu::BlendState { color: component(One, OneMinusSrc), alpha: over },
        _ => wgpu::BlendState { color: over, alpha: over },
    }
}

impl Compiled {
    fn pipeline(&mut self, gpu: &Gpu, variant: Variant) -> Result<wgpu::RenderPipeline, String> {
        if let Some((_, pipeline)) = self.variants.iter().find(|(known, _)| *known == variant) {
            return pipeline.clone();
        }
        let pipeline = gpu.catch(|| self.create(gpu, variant)).map_err(cause_of);
        self.variants.push((variant, pipeline.clone()));
        pipeline
    }

    fn create(
        &self,
        gpu: &Gpu,
        Variant { attachments, features, blend }: Variant,
    ) -> wgpu::RenderPipeline {
        let (Stages::Render(vertex, fragment) | Stages::Compute(vertex @ fragment)) =
            self.program.stages;
        let variant = features.draw_variant(attachments.color.has_srgb_suffix());
        let constants = &Vec::from_iter(self.program.constants(variant));
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.program.variant_name(variant)),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: features.vertex_bytes(),
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &ATTRIBUTES
                        [..if features.contains(Features::LOOKS) { 6 } else { 4 }],
                })],
            },
            primitive: Default::default(),
            depth_stencil: attachments.depth_stencil.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: attachments.samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: attachments.color,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
