//! Compiling many pipelines at once, on every core.

use std::sync::Mutex;

use hitofude_scene::Blend;
use hitofude_shaders::EXPAND;

use super::{Pipelines, Variant, plain_programs};
use crate::device::Gpu;
use crate::gpu::features::Features;
use crate::target::Attachments;

impl Pipelines {
    /// Makes the pipelines that views with `sets` of features lack for their plain quads, and returns the sets that got one.
    ///
    /// One that fails is left out here, and reports its error when it is next asked for.
    pub fn compile_all(
        &mut self,
        gpu: &Gpu,
        attachments: Attachments,
        sets: &[Features],
    ) -> Vec<Features> {
        self.is_warmed_up = true;
        let (mut computes, mut draws, mut served) = (Vec::new(), Vec::new(), Vec::new());
        for &features in sets {
            let (expand, tier) = (features.expand_variant(), features.tier());
            let program =
                self.compiled_index(gpu, &plain_programs(gpu)[tier], |it| &it.draws[tier]);
            let draw = (program, Variant::new(attachments, features, Blend::Normal).on(gpu));
            let lacks_compute =
                self.expand[expand as usize].is_none() && !computes.contains(&expand);
            let lacks_draw = self.engine[program].variants.iter().all(|it| it.0 != draw.1)
                && !draws.contains(&draw);
            computes.extend(lacks_compute.then_some(expand));
            draws.extend(lacks_draw.then_some(draw));
            served.extend((lacks_compute || lacks_draw).then_some(features));
        }
        let layout = gpu.pipeline_layout(&[&self.shared.expand]);
        for (variant, pipeline) in
            compile(gpu, computes, |it| gpu.compute_pipeline(&EXPAND, it, Some(&layout)))
        {
            self.expand[variant as usize] = Some(pipeline);
        }
        for ((program, variant), pipeline) in
            compile(gpu, draws, |(at, it)| self.engine[at].create(gpu, it))
        {
            self.engine[program].variants.push((variant, Ok(pipeline)));
        }
        served
    }
}

/// Gives each key whose pipeline could be made, with that pipeline.
fn compile<K: Copy + Send, P: Send>(
    gpu: &Gpu,
    keys: Vec<K>,
    make: impl Fn(K) -> P + Sync,
) -> Vec<(K, P)> {
    // OpenGL has one context, and wgpu panics if a thread waits long for it.
    let threads = match gpu.device.adapter_info().backend {
        wgpu::Backend::Gl => 1,
        _ => std::thread::available_parallelism().map_or(1, usize::from).min(keys.len()),
    };
    let (keys, made) = (Mutex::new(keys), Mutex::new(Vec::new()));
    let work = || {
        while let Some(key) = keys.lock().ok().and_then(|mut it| it.pop()) {
            if let (Ok(pipeline), Ok(mut made)) = (gpu.catch(|| make(key)), made.lock()) {
                made.push((key, pipeline));
            }
        }
    };
    std::thread::scope(|scope| {
        // This thread does the work of any that cannot start.
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    made.into_inner().unwrap_or_default()
}
