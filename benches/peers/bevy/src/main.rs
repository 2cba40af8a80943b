//! The workloads in Bevy, as a worker for `hitofude-benches --peers`.
//!
//! Every variant has a hand-packed atlas, no multisampling, z from paint order, and hand-written
//! culling in place of Bevy's.
//!
//! - `sprites` has the single-threaded executor.
//! - `parallel` has Bevy's default executor and pipelined rendering. A frame then overlaps the one
//!   before, so it is not run where frames are waited for.

mod characters;
mod device;
mod game;
mod scripts;
mod spawn;
mod sprites;
mod tiles;

use std::sync::{Arc, Mutex};

use bevy::camera::{ManualTextureViewHandle, RenderTarget};
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::texture::ManualTextureViews;
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::sprite_render::RenderMesh2dInstances;
use bevy::window::ExitCondition;
use hitofude_workloads::worker::{self, BenchRenderer, BoxError, Counts, Job};
use hitofude_workloads::{Characters, SCREEN, SceneSpec, Script, Tiles};

use crate::device::Device;
use crate::scripts::Playing;

/// How many updates it takes for the images, meshes, materials and pipelines to reach the GPU.
const LOADING_UPDATES: usize = 4;

/// Counts that are shared with the render world, which fills them in only while they are `Some`.
#[derive(Clone, Default, Resource)]
struct SharedCounts(Arc<Mutex<Option<Counts>>>);

impl SharedCounts {
    fn replace(&self, counts: Option<Counts>) -> Option<Counts> {
        std::mem::replace(&mut *self.0.lock().expect("no system panics"), counts)
    }
}

struct Game {
    app: App,
    device: Device,
    shared_counts: SharedCounts,
    pipelined: bool,
    /// The quads in each item that Bevy draws.
    item_quads: u64,
}

impl BenchRenderer for Game {
    fn first_draw(&mut self) -> Result<(), BoxError> {
        (0..LOADING_UPDATES).try_for_each(|_| self.frame())?;
        self.app.insert_resource(Playing);
        Ok(())
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        self.app.update();
        self.device.wait()
    }

    fn counted_frame(&mut self) -> Result<Counts, BoxError> {
        self.shared_counts.replace(Some(Counts::default()));
        self.frame()?;
        if self.pipelined {
            self.app.world_mut().remove_resource::<Playing>();
            self.frame()?;
            self.app.insert_resource(Playing);
        }
        let counts = self.shared_counts.replace(None).unwrap_or_default();
        Ok(Counts { quads: counts.quads * self.item_quads, ..counts })
    }

    fn picture(&mut self) -> Result<Vec<u8>, BoxError> {
        self.device.read()
    }

    fn adapter(&self) -> String {
        self.device.name()
    }
}

/// Counts the draws and the quads by stepping through the render phase as Bevy does when it draws.
fn count(shared_counts: Res<SharedCounts>, phases: Res<ViewSortedRenderPhases<Transparent2d>>) {
    let mut shared_counts = shared_counts.0.lock().expect("no system panics");
    let Some(counts) = &mut *shared_counts else { return };
    *counts = Counts::default();
    for phase in phases.values() {
        let mut index = 0;
        while let Some((_, item)) = phase.items.get_index(index) {
            counts.draw_calls += u64::from(!item.batch_range.is_empty());
            counts.quads += item.batch_range.len() as u64;
            index += item.batch_range.len().max(1);
        }
    }
}

/// Bevy keeps the z that a sprite had when it was last queued, so a change of z alone does not reorder it. This costs less
/// than having the sprites queued again.
fn renew_sort_keys(
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    meshes: Res<RenderMesh2dInstances>,
) {
    for item in phases.values_mut().flat_map(|phase| phase.items.values_mut()) {
        if let Some(mesh) = meshes.get(&item.entity.1) {
            item.sort_key = FloatOrd(mesh.transforms.world_from_local.translation.z);
        }
    }
}

fn build(job: &Job, spec: SceneSpec) -> Result<Box<dyn BenchRenderer>, BoxError> {
    let pipelined = match job.variant.as_str() {
        "sprites" => false,
        "parallel" => true,
        other => return Err(format!("there is no variant {other:?}").into()),
    };
    let (device, render_creation) = Device::open(job.picture.is_some())?;
    let (has_many_looks, item_quads) = match &spec.script {
        Script::Act(characters) => (false, (characters.members.len() * Characters::QUADS) as u64),
        Script::Dig(_) => (false, (Tiles::VIEW[0] * Tiles::VIEW[1]) as u64),
        script => (spec.textures > 1 || matches!(script, Script::Fountains(_)), 1),
    };
    if has_many_looks && !device.has_texture_arrays() {
        // That many draws can fill a software driver's memory.
        return Err(
            "this adapter has no arrays of textures, so Bevy would draw each sprite by itself"
                .into(),
        );
    }
    let mut plugins = DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() });
    if !pipelined {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }
    let (mut app, shared_counts) = (App::new(), SharedCounts::default());
    app.add_plugins(plugins).add_plugins(scripts::plugin);
    app.sub_app_mut(RenderApp)
        .insert_resource(shared_counts.clone())
        .add_systems(Render, count.after(RenderSystems::Render).before(RenderSystems::Cleanup));
    if spec.y_sort || matches!(spec.script, Script::Survive(_)) {
        let system = renew_sort_keys.after(RenderSystems::Queue).before(RenderSystems::PhaseSort);
        app.sub_app_mut(RenderApp).add_systems(Render, system);
    }
    app.finish();
    app.cleanup();
    if !pipelined {
        for part in app.sub_apps_mut().iter_mut() {
            for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
    }

    let (world, target) = (app.world_mut(), ManualTextureViewHandle(0));
    world.resource_mut::<ManualTextureViews>().insert(target, device.target());
    world.spawn((
        Camera2d,
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::TextureView(target),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled),
        Transform::from_translation(
            sprites::to_translation(SCREEN.map(|side| side / 2.0), 0.0)
                - sprites::to_translation(spec.nodes[0].position, 0.0),
        ),
    ));
    spawn::scene(world, spec);
    Ok(Box::new(Game { app, device, shared_counts, pipelined, item_quads }))
}

fn main() -> Result<(), BoxError> {
    worker::serve(build)
}
