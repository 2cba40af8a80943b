//! The renderers that are built into this program: Hitofude, the floor and the rungs of the ladder.

mod engine;
mod floor;
mod ladder;
mod offscreen;
mod quad_pipeline;

pub use engine::Engine;
use hitofude_workloads::SceneSpec;
use hitofude_workloads::worker::{BenchRenderer, BoxError, Job};
pub(crate) use ladder::RUNGS;
pub(crate) use offscreen::Offscreen;

pub(crate) const HITOFUDE: &str = "hitofude";
pub(crate) const PROFILED: &str = "profiled";
pub(crate) const FLOOR: &str = "floor";

pub(crate) fn build(job: &Job, spec: SceneSpec) -> Result<Box<dyn BenchRenderer>, BoxError> {
    let real_adapter = job.picture.is_some();
    Ok(match job.variant.as_str() {
        HITOFUDE => Box::new(Engine::new(spec, real_adapter)?),
        PROFILED => Box::new(Engine::new(spec, real_adapter)?.with_recording()),
        FLOOR => Box::new(floor::Floor::new(spec, real_adapter)?),
        name => {
            let rung = RUNGS.into_iter().find(|rung| rung.name == name);
            Box::new(ladder::Recursive::new(
                spec,
                rung.ok_or("there is no such variant")?,
                real_adapter,
            )?)
        }
    })
}
