//! The phases of a frame, from a scene's changes to a draw that is ready to record.

use hitofude_scene::sync::{self, Activity, Changes, Dirty, NodeFlags, NodeIndex, SceneView};
use hitofude_scene::{Scene, limits};

use crate::atlas::TextureArray;
use crate::camera::{Enlargement, ViewParams};
use crate::charges::{charge, open_ledger, send_images};
use crate::cull::{DrawList, Pictures, Turn, ViewKey};
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::gpu::{
    ComputeQueue, Draw, DrawInputs, Features, GpuTimer, LightPass, LightPipelines, Pipelines,
    Scratch, Uploader, ViewBuffers, ViewPictures, draw_pass,
};
use crate::layers::{Inputs, Stamps};
use crate::layout::ViewUniform;
use crate::retained::{Output, RetainedScene};
use crate::scene_state::SceneState;
use crate::timing::{Phase, Stopwatch};
use crate::{FrameStats, RenderError, Split, SplitReason};

/// What all the scenes of one renderer share.
pub(crate) struct Resources {
    pub gpu: Gpu,
    pub textures: TextureArray,
    pub pipelines: Pipelines,
    pub compute: ComputeQueue,
    pub stopwatch: Stopwatch,
    pub timer: GpuTimer,
    pub light_pipelines: LightPipelines,
    pub scratch: Scratch,
    uploader: Uploader,
    /// These two are empty between frames.
    pub diagnostics: Diagnostics,
    splits: Vec<(NodeIndex, SplitReason)>,
}

/// A scene that is ready to be drawn through one camera.
pub(crate) struct Prepared {
    /// `None` if there is nothing to draw.
    pub draw: Option<Draw>,
    /// What the scene's own quads are drawn with.
    pub features: Features,
    /// The light pass, which must be submitted before the draw.
    pub lighting: Option<wgpu::CommandBuffer>,
    /// If it is the same as an earlier frame's and nothing was sent, so is the scene's picture.
    pub version: u64,
    /// The writes that went to the texture array. They may be for images that only other scenes show.
    pub texture_writes: u64,
    /// Whether the whole scene had to be built.
    pub is_first: bool,
    is_main_camera: bool,
}

/// Runs the phases for one camera, and hands the scene its warnings whether or not they succeed.
pub(crate) fn prepare(
    resources: &mut Resources,
    state: &mut SceneState,
    scene: &mut Scene,
    params: &mut ViewParams,
    key: ViewKey,
    stats: &mut FrameStats,
    splits: &mut Vec<Split>,
) -> Result<Prepared, RenderError> {
    let Resources { gpu, textures, stopwatch, diagnostics, .. } = resources;
    open_ledger(&mut diagnostics.ledger, scene, stopwatch, (gpu, textures));
    let ambient = scene.ambient();
    let frame = FrameInputs { key, params, ambient, seconds: scene.seconds() };
    let prepared = resources.run_phases(state, Changes::take(scene), frame, stats);

    let nodes = SceneView::new(scene);
    splits.extend(
        resources.splits.drain(..).map(|(at, reason)| Split { node: nodes.id(at), reason }),
    );
    // After a failure the two revisions differ, so the next frame rebuilds the scene.
    if prepared.is_ok() {
        state.revision = nodes.revision();
    }
    let is_main_camera = prepared.as_ref().is_ok_and(|it| it.is_main_camera);
    let main_camera_center = is_main_camera.then_some(params.uniform.center);
    sync::finish_frame(scene, resources.diagnostics.drain(), main_camera_center);
    for (node, character) in resources.diagnostics.missing.drain(..) {
        sync::warn_of_missing(scene, node, character);
    }
    for (node, message) in resources.diagnostics.advice.drain(..) {
        sync::advise(scene, node, message);
    }
    prepared
}

struct FrameInputs<'a> {
    key: ViewKey,
    params: &'a mut ViewParams,
    ambient: hitofude_scene::Color,
    seconds: f64,
}

impl Resources {
    pub fn new(gpu: Gpu) -> Result<Self, RenderError> {
        let (pipelines, uploader) = gpu.checked(|| (Pipelines::new(&gpu), Uploader::new(&gpu)))?;
        Ok(Self {
            textures: TextureArray::new(&gpu)?,
            gpu,
            pipelines,
            compute: ComputeQueue::default(),
            uploader,
            stopwatch: Stopwatch::default(),
            timer: GpuTimer::default(),
            light_pipelines: LightPipelines::default(),
            scratch: Scratch::default(),
            diagnostics: Diagnostics::default(),
            splits: Vec::new(),
        })
    }

    fn run_phases(
        &mut self,
        state: &mut SceneState,
        mut changes: Changes<'_>,
        FrameInputs { key, params, ambient, seconds }: FrameInputs<'_>,
        stats: &mut FrameStats,
    ) -> Result<Prepared, RenderError> {
        let SceneState {
            retained,
            page_bounds,
            layer_contents,
            lights,
            buffers,
            views,
            animated,
            ..
        } = state;
        let Turn { view, viewers, is_main } =
            views.begin_turn(key, params, retained.pages_mut(), || ViewBuffers::new(&self.gpu));

        // 1. The profiler and the lights read the changes first, because the next phase clears them.
        list_animated(changes.view(), self.stopwatch.is_examined, animated);
        self.diagnostics.ledger.split();
        let (is_first, earlier_pipelines) = (retained.version() == 0, self.gpu.pipelines_made());
        let has_lighting =
            changes.view().flags(NodeIndex::ROOT).contains(NodeFlags::SUBTREE_LIGHTING)
                || !lights.is_empty()
                || view.gpu.lighting.is_some();
        let Self {
            gpu,
            textures,
            pipelines,
            light_pipelines,
            scratch,
            uploader,
            compute,
            stopwatch,
            timer,
            diagnostics,
            splits,
        } = self;
        if has_lighting {
            stopwatch.time(Phase::Lights, || {
                lights.update(changes.view(), params.uniform.center, diagnostics);
                lights.cover(changes.view(), params.cull_rect.reach(), diagnostics);
            });
            diagnostics.ledger.lap(Activity::ShadowMaps);
        }
        scratch.count_draw();

        // 2. The changes become matrices, quads and pages. New quads go straight into the upload.
        let mut upload = uploader.begin(gpu, buffers, compute, stats);
        let TextureArray { images, glyphs, .. } = textures;
        let mut out = Output { images, glyphs, quads: &mut upload, diagnostics };
        let visited = retained.update(&mut changes, &viewers, &mut out, stopwatch);
        let [posed, tile_blocks] = retained.take_counts();
        view.shown_marks = changes.show_debug_marks(view.shown_marks);
        retained.update_marks(changes.view(), params.screen_scale, &mut out);

        // 3. Culling lists the lights, the pictures and the pages that this camera sees.
        let mut of_lights = FrameStats::default();
        if has_lighting {
            let pass = LightPass { gpu, pipelines: light_pipelines, stats: &mut of_lights };
            let (slot, lights) = (&mut view.gpu.lighting, (&*lights, retained.needs().maps()));
            stopwatch.time(Phase::Lights, || {
                pass.prepare(slot, lights, params, (images, diagnostics))
            })?;
            charge(&mut diagnostics.ledger, gpu, Activity::ShadowMaps, of_lights.bytes_uploaded);
        }
        params.apply_lighting(ambient, view.gpu.has_lights());
        let lap = stopwatch.start(Phase::Cull);
        let clock = if retained.has_flipbooks() { changes.view().flipbook_clock() } else { 0 };
        page_bounds.invalidate(retained.parts(), retained.outdated_bounds());
        layer_contents.update(retained.parts(), retained.outdated_bounds());
        let has_pictures = retained.parts().layers.any() || params.effects.is_some();
        view.gpu.pictures.take_if(|_| !has_pictures);
        let pictures = has_pictures.then(|| {
            let lights = view.gpu.lighting.as_ref().map_or(0, |it| it.stamp());
            let planner = &mut view
                .gpu
                .pictures
                .get_or_insert_with(|| Box::new(ViewPictures::new(gpu)))
                .planner;
            let is_new = planner.update(Inputs {
                scene: changes.view(),
                parts: retained.parts(),
                version: retained.version(),
                contents: layer_contents,
                bounds: page_bounds,
                stamps: Stamps {
                    clock,
                    seconds,
                    images: images.stamp_of(retained.changing_images()),
                    lights,
                },
                images,
                diagnostics,
                params,
                limit: gpu.device.limits().max_texture_dimension_2d.min(limits::PICTURE_SIDE)
                    as i32,
            });
            Pictures { contents: layer_contents, listing: &planner.plan.listing, is_new }
        });
        let ledger = &mut diagnostics.ledger;
        ledger.lap(if has_pictures { Activity::Layers } else { Activity::Culling });
        let is_new_list = view.list.update(retained, page_bounds, &params.cull_rect, pictures);
        let list = &view.list;
        let tested = if is_new_list { retained.quad_count() as u64 } else { 0 };
        ledger.note(Activity::Culling, NodeIndex::ROOT, tested);
        ledger.lap(Activity::Culling);

        // 4. The changed rows, the new texels and the camera go to the GPU.
        let lap = stopwatch.switch(lap, Phase::Upload);
        upload.finish(retained.gpu_tables(), ledger)?;
        *stats += of_lights;
        stats.glyphs_rasterised += textures.glyphs.take_count();
        let features = features_of(retained, list, params);
        let earlier_writes = stats.writes;
        let with_mips = features.contains(Features::MIPS);
        send_images((gpu, textures, with_mips), (changes.view(), ledger), stats)?;
        let texture_writes = stats.writes - earlier_writes;
        let reads_time = list.materials(retained.parts().batch_keys).any(|it| it.reads_time())
            || view.gpu.pictures.as_ref().is_some_and(|it| it.planner.plan.reads_time());
        let seconds = if reads_time { seconds } else { 0.0 };
        let clock = [clock as u32, (clock >> 32) as u32];
        let uniform = ViewUniform {
            seconds: seconds as f32,
            looped_seconds: (seconds % 3600.0) as f32,
            clock,
            texel_size: textures.texel_size(),
            ..params.uniform
        };
        let earlier_bytes = stats.bytes_uploaded;
        view.gpu.upload(gpu, &uniform, is_new_list.then_some(list), stats);
        charge(ledger, gpu, Activity::Culling, stats.bytes_uploaded - earlier_bytes);

        // 5. The list becomes a dispatch that makes the vertices, and the calls that draw them.
        let (mut lap, mut lighting) = (lap, None);
        if let Some(buffer) = &mut view.gpu.lighting {
            lap = stopwatch.switch(lap, Phase::Lights);
            lighting = LightPass { gpu, pipelines: light_pipelines, stats }.draw(
                buffer,
                (textures, pipelines),
                timer,
            )?;
            charge(ledger, gpu, Activity::Submitting, 0);
        }
        let lap = stopwatch.switch(lap, Phase::Draw);
        let quads_shown = if params.scissor.is_some() { list.shown_quads() } else { 0 };
        stats.quads_culled += retained.quad_count() as u64 - quads_shown;
        stats.nodes_visited += visited;
        stats.skeletons_posed += posed;
        stats.tile_blocks_built += tile_blocks;
        let earlier_bytes = stats.bytes_uploaded;
        let draw = view.gpu.draw(DrawInputs {
            gpu,
            params,
            list,
            retained,
            buffers,
            textures,
            features,
            pipelines,
            compute,
            diagnostics,
            splits,
            scratch,
            timer,
            lighting: &mut lighting,
            stats,
        })?;
        let ledger = &mut diagnostics.ledger;
        let drew_layers = ledger.account(Activity::Layers).amount() > 0;
        let activity = if drew_layers { Activity::Layers } else { Activity::Submitting };
        charge(ledger, gpu, activity, stats.bytes_uploaded - earlier_bytes);
        let of_materials = ledger.account(Activity::Pipelines).amount();
        let own = (gpu.pipelines_made() - earlier_pipelines).saturating_sub(of_materials);
        ledger.note(Activity::Pipelines, NodeIndex::NONE, own);
        let version = retained.version();
        let mut prepared = Prepared {
            draw,
            lighting,
            features,
            version,
            texture_writes,
            is_first,
            is_main_camera: is_main,
        };
        if let Some(enlargement) = params.enlargement {
            self.draw_small_picture(&mut prepared, &mut view.gpu, (params, enlargement), stats)?;
        }
        self.stopwatch.stop(lap);
        Ok(prepared)
    }

    /// Submits a low-resolution camera's draw, and puts in its place the one that enlarges the result.
    #[cold]
    fn draw_small_picture(
        &mut self,
        prepared: &mut Prepared,
        view: &mut ViewBuffers,
        (params, enlargement): (&ViewParams, Enlargement),
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        let Self { gpu, pipelines, compute, timer, splits, .. } = self;
        let (picture, enlarging) = view.enlarge((gpu, pipelines), (params, enlargement), stats)?;
        let (mut encoder, draw) = (gpu.encoder(), prepared.draw.replace(enlarging));
        compute.record(gpu, &mut encoder, Some(timer));
        draw_pass(&mut encoder, &picture, params.load, timer.timestamps(gpu), draw.as_ref(), stats);
        timer.resolve(&mut encoder);
        gpu.queue.submit(prepared.lighting.take().into_iter().chain([encoder.finish()]));
        splits.push((NodeIndex::ROOT, SplitReason::LowResolution));
        Ok(())
    }
}

/// The least that the shaders must do to draw `list`.
#[inline]
fn features_of(retained: &RetainedScene, list: &DrawList, params: &ViewParams) -> Features {
    let (needs, parts, mut features) = (retained.needs(), retained.parts(), Features::empty());
    let has_materials = list.materials(parts.batch_keys).next().is_some();
    let has_looks = parts.palette.has_looks() || needs.looks(parts.batch_keys.has_dual_source());
    features.set(Features::GENERAL, needs.general_shader());
    features.set(Features::LOOKS, has_looks || has_materials);
    features.set(Features::SHAPES, needs.shapes() || parts.marks.were_drawn());
    features.set(Features::PATHS, needs.paths());
    features.set(Features::MIPS, needs.mips(params.pixels_per_unit));
    features.set(Features::SQUEEZES, needs.squeezes(params.pixels_per_unit));
    features.set(Features::CLIPS, retained.has_clips());
    features.set(Features::LIGHTS, params.lit);
    features.set(Features::SHIFTS, parts.palette.has_parallax() || needs.shifts());
    features.set(Features::SNAPPING, params.uniform.snap_scale != 0.0);
    features.set(Features::FLIPBOOKS, retained.has_flipbooks() || retained.has_fitted_quads());
    features.set(Features::PARTICLES, retained.has_particles());
    features.set(Features::SKELETONS, retained.has_skeletons());
    features.set(Features::LAYERS, parts.layers.any() || params.effects.is_some());
    features.set(Features::MAPS, needs.maps());
    features.completed()
}

/// Lists the nodes that moved or faded in this frame, if it is being profiled.
fn list_animated(scene: SceneView<'_>, is_profiled: bool, animated: &mut Vec<NodeIndex>) {
    let is_animated = |&&node: &&NodeIndex| {
        scene.dirty(node).intersects(Dirty::TRANSLATION | Dirty::LINEAR | Dirty::COLOR)
            && !scene.dirty(node).intersects(Dirty::SUBTREE | Dirty::REMOVED)
    };
    animated.clear();
    if is_profiled {
        animated.extend(scene.changed().iter().filter(is_animated));
    }
}
