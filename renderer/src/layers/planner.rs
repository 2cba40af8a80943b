//! Deciding in each frame which of a camera's pictures to draw.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use hitofude_scene::limits::{EFFECT_PIXELS, EFFECTS, LAYER_PIXELS};
use hitofude_scene::sync::{Activity, EffectData, ImageData, MaterialData};
use hitofude_scene::{Effect, Rect};
use rustc_hash::FxHashMap;

use super::key::{Reason, Stamps};
use super::picture::Picture;
use super::placement::Inputs;
use super::plan::Plan;
use super::pool::Pool;
use super::visit::{Excess, Visit};
use crate::cull::Subject;
use crate::layout::ViewUniform;
use crate::retained::{Dependencies, LayerId};

/// A picture that no plan has shown in this many is forgotten.
const KEPT_PLANS: u64 = 128;

/// All that a plan depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Purpose {
    version: u64,
    camera: (ViewUniform, u32, Option<(UVec2, UVec2)>),
    stamps: Stamps,
}

/// What one picture in view cost in the latest frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PictureCost {
    pub subject: Subject,
    /// If it was drawn: why, and in how many frames in a row.
    pub drawn: Option<(Reason, u32)>,
    pub passes: u64,
    pub pixels: u64,
    pub kept_pixels: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Planner {
    pub plan: Plan,
    pictures: FxHashMap<Subject, Picture>,
    pool: Pool,
    made_for: Option<Purpose>,
    /// Whether a picture is soft, and so waits to be drawn again.
    is_settling: bool,
    /// The camera's effects with their unit.
    effects: Option<(Arc<[Effect]>, f32)>,
    /// How often those have changed.
    effects_version: u64,
    plans: u64,
    frames: u64,
    excesses: Vec<(Subject, Excess)>,
}

impl Planner {
    /// The size of the texture that holds its pictures. All of them are drawn again when it changes.
    pub fn pool_size(&self) -> IVec2 {
        self.pool.size()
    }

    /// Plans a frame. Returns false if it shows the same as the last one, and draws nothing.
    pub fn update(&mut self, mut inputs: Inputs<'_>) -> bool {
        let params = inputs.params;
        self.frames += 1;
        self.plan.clear_work();
        if self.effects != params.effects {
            (self.effects, self.effects_version) =
                (params.effects.clone(), self.effects_version + 1);
        }
        inputs.stamps = stamps_in_use(&inputs);
        let (version, camera) = (
            inputs.version + self.effects_version,
            (params.uniform, params.cull_rect.mask(), params.scissor),
        );
        let purpose = Purpose { version, camera, stamps: inputs.stamps };
        if self.made_for.replace(purpose) == Some(purpose) && !self.is_settling {
            return false;
        }
        self.plans += 1;
        let (corner, size) = params.scissor.unwrap_or_default();
        for attempt in 0.. {
            self.plan.clear();
            self.excesses.clear();
            let Self { plan, pictures, pool, excesses, .. } = self;
            let mut visit = Visit {
                inputs: &mut inputs,
                pictures,
                pool,
                plan,
                excesses,
                number: self.plans,
                frame: self.frames,
                viewport: Rect { min: corner.as_vec2(), max: (corner + size).as_vec2() },
                pixels: 0,
                has_evicted: false,
            };
            self.is_settling = params.scissor.is_some() && visit.run(version);
            if !self.pool.refit(inputs.limit, attempt == 0) {
                break;
            }
            self.pictures.values_mut().for_each(|it| (it.slot, it.drawn) = (None, None));
        }
        self.plan.schedule(inputs.limit, inputs.images, inputs.diagnostics);
        let (jobs, ledger) = (&self.plan.jobs, &mut inputs.diagnostics.ledger);
        ledger.note_all(Activity::Layers, jobs, jobs.len(), |job| Some(job.subject.node()));
        for &(subject, excess) in &self.excesses {
            inputs.diagnostics.warn(subject.node(), || message(subject, excess, inputs.limit));
        }
        if self.plans.is_multiple_of(KEPT_PLANS / 4) {
            self.forget_unused();
        }
        true
    }

    /// One for each picture that the latest frame showed, in the order of their rows.
    pub fn costs(&self) -> Vec<PictureCost> {
        let jobs = FxHashMap::from_iter(self.plan.jobs.iter().map(|job| (job.subject, job)));
        let mut shown = Vec::from_iter(&self.plan.listing.shown);
        shown.sort_by_key(|(_, it)| it.rows);
        let cost = |(&subject, _)| {
            let (picture, job) = (self.pictures.get(&subject)?, jobs.get(&subject));
            Some(PictureCost {
                subject,
                drawn: job.map(|it| (it.reason, picture.streak.1)),
                passes: job.map_or(0, |it| 1 + it.steps.len() as u64),
                pixels: job.map_or(0, |it| it.pixels),
                kept_pixels: picture.drawn?.patch.texels(),
            })
        };
        shown.into_iter().filter_map(cost).collect()
    }

    /// Where the picture of `subject` lies in the pool, in texels.
    #[cfg(feature = "window")]
    pub fn place_of(&self, subject: Subject) -> Option<Rect> {
        let picture = self.pictures.get(&subject)?;
        let (corner, size) = (picture.slot.as_ref()?.corner, picture.drawn?.patch.size);
        Some(Rect { min: corner.as_vec2(), max: (corner + size).as_vec2() })
    }

    fn forget_unused(&mut self) {
        self.pictures.retain(|_, picture| {
            if picture.shown_in + KEPT_PLANS < self.plans {
                picture.evict(&mut self.pool);
            }
            picture.seen_in + KEPT_PLANS >= self.plans
        });
    }
}

/// The stamps without the time if nothing reads that, and with the images of the camera's effects.
fn stamps_in_use(inputs: &Inputs<'_>) -> Stamps {
    let (parts, all) = (inputs.parts, inputs.stamps);
    let effects = || inputs.effects_of(Subject::Camera).iter().map(EffectData);
    let reads_time = parts.batch_keys.any_reads_time()
        || parts.layers.get(LayerId::NONE).dependencies().contains(Dependencies::TIME)
        || effects()
            .filter_map(EffectData::material)
            .any(|it| MaterialData(it).program().reads_time());
    let own = inputs
        .images
        .stamp_of(effects().flat_map(EffectData::images).map(|it| ImageData(it).address()));
    Stamps {
        seconds: if reads_time { all.seconds } else { 0.0 },
        images: all.images.wrapping_add(own),
        ..all
    }
}

fn message(subject: Subject, excess: Excess, limit: i32) -> String {
    let (whose, is_left_out) = match subject {
        Subject::Layer(_) => ("its layer's", "its layer is left out"),
        Subject::Backdrop(_) => ("its backdrop's", "its backdrop is left out"),
        Subject::Camera => ("the camera's", "the camera's effects are left out"),
    };
    match excess {
        Excess::Room => {
            format!("{is_left_out}: one camera's pictures must fit in {limit} × {limit} pixels")
        }
        Excess::Pixels => format!(
            "{is_left_out}: one camera's pictures may shade {LAYER_PIXELS} pixels in a frame"
        ),
        Excess::Effects => format!("{whose} effects after the first {EFFECTS} are left out"),
        Excess::Length => format!("one of {whose} effects is cut down to {EFFECT_PIXELS} pixels"),
    }
}
