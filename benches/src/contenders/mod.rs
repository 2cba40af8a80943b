//! What this program can draw with: the engine, the floor, and the rungs of the ladder.

mod bare;
mod engine;
mod floor;
mod ladder;
mod screen;

pub use engine::Engine;
use hitofude_workloads::Plan;
use hitofude_workloads::worker::{Contender, Failure, Job};
pub(crate) use ladder::RUNGS;

pub(crate) const HITOFUDE: &str = "hitofude";
pub(crate) const FLOOR: &str = "floor";

pub(crate) fn build(job: &Job, plan: Plan) -> Result<Box<dyn Contender>, Failure> {
    let real = job.picture.is_some();
    Ok(match job.variant.as_str() {
        HITOFUDE => Box::new(Engine::new(plan, real)?),
        FLOOR => Box::new(floor::Floor::new(plan, real)?),
        name => {
            let rung = RUNGS.into_iter().find(|rung| rung.name == name);
            Box::new(ladder::Recursive::new(plan, rung.ok_or("there is no such variant")?, real)?)
        }
    })
}
