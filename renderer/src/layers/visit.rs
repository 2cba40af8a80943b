//! One attempt at a plan: a walk over the pictures in view, from back to front.

use glam::{IVec2, Mat2, Vec2, Vec4};
use hitofude_scene::Rect;
use hitofude_scene::limits::{EFFECT_PIXELS, EFFECTS, LAYER_PIXELS};
use hitofude_scene::sync::{EffectData, NodeIndex};
use rustc_hash::FxHashMap;

use super::key::{Key, Reason};
use super::picture::{Drawn, Picture};
use super::placement::{Inputs, unit_of};
use super::plan::{Job, Plan, lanes_fit, plain_row};
use super::pool::Pool;
use super::steps::{MARGIN, Placed, push_steps, reads_frame};
use crate::atlas::Area;
use crate::bounds::{grown, translated};
use crate::cull::{Item, Section, Shown, Subject};
use crate::layout::{ClipIndex, GpuPicture, Inherited, QuadId, pack_color, sampling};
use crate::retained::{BatchKeyId, Dependencies, LayerId};

/// A large layer that has moved into view is drawn with this part of the view to spare on each side.
const SLACK: f32 = 0.25;

/// A limit that a picture has run into.
#[derive(Clone, Copy, Debug)]
pub(super) enum Excess {
    Room,
    Pixels,
    Effects,
    Length,
}

pub(super) struct Visit<'a, 'i> {
    pub inputs: &'a mut Inputs<'i>,
    pub pictures: &'a mut FxHashMap<Subject, Picture>,
    pub pool: &'a mut Pool,
    pub plan: &'a mut Plan,
    pub excesses: &'a mut Vec<(Subject, Excess)>,
    /// The numbers of this plan, and of its frame.
    pub number: u64,
    pub frame: u64,
    pub viewport: Rect,
    /// What its jobs shade so far.
    pub pixels: u64,
    pub has_evicted: bool,
}

/// The layer whose pictures are being visited.
#[derive(Clone, Copy)]
struct Scope {
    layer: LayerId,
    /// The part of it that is drawn.
    area: Rect,
    /// Whether none of its pictures may be soft.
    is_exact: bool,
    /// The number of jobs before its own.
    first_job: usize,
}

impl Visit<'_, '_> {
    /// `version` stands for the scene and the camera's effects. Returns whether any picture is soft.
    pub fn run(&mut self, version: u64) -> bool {
        let is_soft = self.show_contents(Scope {
            layer: LayerId::NONE,
            area: self.viewport,
            is_exact: false,
            first_job: 0,
        });
        if let Some((_, unit)) = self.inputs.params.effects {
            self.show_camera(version, unit);
        }
        is_soft
    }

    /// Returns whether any picture in it is soft. It recurses as deep as layers nest.
    fn show_contents(&mut self, scope: Scope) -> bool {
        let mut is_soft = false;
        for (index, &item) in self.inputs.contents.items(scope.layer).iter().enumerate() {
            match item {
                Item::Picture(Subject::Layer(node)) => {
                    is_soft |= self.show_layer(node, scope) == Some(true)
                }
                Item::Picture(Subject::Backdrop(node)) => {
                    _ = self.show_backdrop(node, index, scope)
                }
                _ => {}
            }
        }
        is_soft
    }

    /// Returns whether it is soft, unless it is not shown.
    fn show_layer(&mut self, node: NodeIndex, scope: Scope) -> Option<bool> {
        let (parts, subject) = (self.inputs.parts, Subject::Layer(node));
        let (key, placed) = self.inputs.place_layer(node, (self.pictures, self.number))?;
        let (id, extent) = (parts.layer_of(node), placed.extent(self.inputs.effects_of(subject)));
        let (layer, tint) =
            (parts.layers.get(id), parts.palette.tint(parts.palette.entry_of(node)?));
        let visible =
            Some(scope.area.intersection(self.inputs.window(layer.clip)).intersection(extent))
                .filter(|it| !it.is_empty() && tint.w > 0.0)?;
        let picture = self.picture(subject);
        if let Some(reason) = picture.review(&key, (placed.origin, visible), scope.is_exact) {
            let earlier = picture.drawn.map(|it| translated(it.covers, placed.origin - it.origin));
            let wanted = match (reason, earlier) {
                (Reason::Uncovered, _) if extent.size().cmple(self.viewport.size()).all() => extent,
                (Reason::Uncovered, _) => {
                    grown(visible, SLACK * self.viewport.size().min_element())
                }
                (Reason::Settled, Some(covers)) => covers,
                _ => visible,
            };
            let mut job = self.begin(subject, reason, placed, grown(wanted, 1.0))?;
            let (area, is_exact) =
                (job.contents.area(), scope.is_exact || reason == Reason::Settled);
            let inner = Scope { layer: id, area, is_exact, first_job: self.plan.jobs.len() };
            let is_soft = self.show_contents(inner);
            job.section = self.list_contents(inner, self.inputs.contents.items(id).len(), area);
            job.level = self.level_above(inner.first_job, area);
            self.finish(job, (key, placed.origin, is_soft), grown(wanted, 1.0));
        }
        let bits = clip_bits(layer.clip) | sampling::of_blend(self.inputs.scene.blend(node));
        self.show((subject, placed.origin), (tint, bits, layer.batch_key), [QuadId::NONE])
    }

    /// It is the item at `index` of its scope.
    fn show_backdrop(&mut self, node: NodeIndex, index: usize, scope: Scope) -> Option<bool> {
        let Inputs { scene, parts, params, stamps, .. } = *self.inputs;
        let (subject, backdrop) = (Subject::Backdrop(node), parts.layers.backdrop(node));
        let (entry, transform @ (axes, origin)) = self.inputs.transform_of(node)?;
        let (effects, frame) = (self.inputs.effects_of(subject), self.inputs.around_drawable(node));
        let visible = scope
            .area
            .intersection(self.inputs.window(backdrop.clip))
            .intersection(grown(frame, MARGIN));
        let opacity = parts.palette.tint(entry).w;
        let is_chosen = params.cull_rect.chooses(parts.audience_of(parts.quads.first(node).get()?));
        if visible.is_empty() || opacity == 0.0 || !is_chosen || !scene.takes_backdrop(node) {
            return None;
        }
        let placed = Placed { origin, unit: unit_of(axes), frame, repeats: Some(scope.area) };
        let mut key = Key::new(backdrop.version, transform, Dependencies::all(), (params, stamps));
        key.frame = reads_frame(effects).then_some(frame);
        let level = self.level_above(scope.first_job, placed.source(effects, visible));
        // A backdrop in a layer is visited only when that is drawn again.
        let is_covered_anew = level > 0 || scope.layer != LayerId::NONE;
        let reason = self.picture(subject).review(&key, (origin, visible), false);
        if let Some(reason) = reason.or(is_covered_anew.then_some(Reason::Edited)) {
            let job = self.begin(subject, reason, placed, visible)?;
            // Each backdrop below it is drawn once more.
            self.pixels += job.contents.texels() * u64::from(level);
            let section = self.list_contents(scope, index, job.contents.area());
            self.finish(Job { section, level, ..job }, (key, origin, false), visible);
        }
        // What is translucent would show twice if the result were blended over it. But a target that was not
        // cleared holds more than the backdrop has seen.
        let is_cleared = matches!(params.load, wgpu::LoadOp::Clear(_));
        let replaces =
            scope.layer != LayerId::NONE || is_cleared && params.uniform.background[3] < 255;
        let bits = clip_bits(backdrop.clip) | if replaces { sampling::REPLACES } else { 0 };
        self.show(
            (subject, origin),
            (Vec4::splat(opacity), bits, BatchKeyId::PLAIN),
            parts.quads.of_node(node),
        )
    }

    fn show_camera(&mut self, version: u64, unit: f32) -> Option<()> {
        let (subject, area @ Rect { min: origin, .. }) = (Subject::Camera, self.viewport);
        let placed = Placed { origin, unit, frame: area, repeats: Some(area) };
        let transform = (Mat2::IDENTITY * unit, origin);
        let mut key = Key::new(
            version,
            transform,
            Dependencies::all(),
            (self.inputs.params, self.inputs.stamps),
        );
        key.frame = Some(area);
        let level = self.level_above(0, area);
        let reason = self.picture(subject).review(&key, (origin, area), false);
        if let Some(reason) = reason.or((level > 0).then_some(Reason::Edited)) {
            let job = self.begin(subject, reason, placed, area)?;
            self.finish(Job { level, ..job }, (key, origin, false), area);
        }
        self.show((subject, origin), (Vec4::ONE, 0, BatchKeyId::PLAIN), [QuadId::NONE])?;
        let (row, _) = self.plan.listing.shown[&subject].rows;
        self.plan.camera_section = Some(self.plan.push_section(Section::Picture(row)));
        Some(())
    }

    fn picture(&mut self, subject: Subject) -> &mut Picture {
        let picture = self.pictures.entry(subject).or_default();
        (picture.seen_in, picture.shown_in) = (self.number, self.number);
        picture
    }

    /// The least level of a job that shows, within `area`, the jobs from `first` on.
    fn level_above(&self, first: usize, area: Rect) -> u32 {
        let below =
            self.plan.jobs[first..].iter().filter(|job| job.area.intersects(grown(area, MARGIN)));
        below.map(|job| job.level + 1).max().unwrap_or(0)
    }

    fn list_contents(&mut self, scope: Scope, items: usize, area: Rect) -> usize {
        let has_background =
            scope.layer == LayerId::NONE && self.inputs.params.uniform.background[3] > 0;
        let view = self.inputs.view_of(area);
        self.plan.push_section(Section::Contents {
            layer: scope.layer,
            items,
            area,
            view,
            has_background,
        })
    }

    /// Makes the steps of a job and finds room for its result. Its section and level are left at 0.
    fn begin(
        &mut self,
        subject: Subject,
        reason: Reason,
        placed: Placed,
        wanted: Rect,
    ) -> Option<Job> {
        let (effects, limit, first) =
            (self.inputs.effects_of(subject), self.inputs.limit, self.plan.steps.len());
        let is_too_long =
            effects.iter().any(|it| EffectData(it).length() * placed.unit > EFFECT_PIXELS);
        self.excesses.extend((effects.len() > EFFECTS).then_some((subject, Excess::Effects)));
        self.excesses.extend(is_too_long.then_some((subject, Excess::Length)));
        let visible = wanted.intersection(placed.extent(effects));
        let corner = (visible.center() - limit as f32 / 2.0).round().as_ivec2();
        let most = Area { min: corner, max: corner + limit }.to_rect();
        let contents =
            push_steps(effects, (placed, wanted, most), self.inputs.images, &mut self.plan.steps);

        let (steps, mut lanes) = (&self.plan.steps[first..], [contents.size, IVec2::ZERO]);
        steps
            .iter()
            .for_each(|it| lanes[it.result.lane] = lanes[it.result.lane].max(it.result.patch.size));
        let pixels =
            contents.texels() + steps.iter().map(|it| it.result.patch.texels()).sum::<u64>();
        let result = steps[steps.len() - 1].result.patch;
        self.picture(subject).drawn = None;
        let corner =
            if !lanes_fit(lanes, limit) || visible.size().max_element() > limit as f32 + 2.0 {
                Err(Excess::Room)
            } else if self.pixels + pixels > LAYER_PIXELS {
                Err(Excess::Pixels)
            } else {
                self.find_slot(subject, result.size).ok_or(Excess::Room)
            };
        let corner = corner.inspect_err(|&excess| self.excesses.push((subject, excess))).ok()?;
        self.pixels += pixels;
        let (steps, is_clear_beyond) = (first..self.plan.steps.len(), placed.repeats.is_none());
        Some(Job {
            subject,
            reason,
            level: 0,
            section: 0,
            contents,
            steps,
            is_clear_beyond,
            corner,
            area: result.area(),
            lanes,
            pixels,
        })
    }

    fn find_slot(&mut self, subject: Subject, size: IVec2) -> Option<IVec2> {
        match self.picture(subject).slot.take() {
            Some(slot) if slot.suits(size) => {
                return Some(self.picture(subject).slot.insert(slot).corner);
            }
            Some(slot) => self.pool.release(slot),
            None => {}
        }
        let mut slot = self.pool.take(size);
        if slot.is_none() && !std::mem::replace(&mut self.has_evicted, true) {
            // One that the last plan showed may still be waiting for its turn in this one.
            let unused = self.pictures.values_mut().filter(|it| it.shown_in + 1 < self.number);
            unused.for_each(|it| it.evict(self.pool));
            slot = self.pool.take(size);
        }
        if slot.is_none() {
            self.pool.note_lack(size);
        }
        self.picture(subject).slot = slot;
        slot.map(|it| it.corner)
    }

    fn finish(&mut self, job: Job, (key, origin, is_soft): (Key, Vec2, bool), covers: Rect) {
        let (patch, frame) = (self.plan.steps[job.steps.end - 1].result.patch, self.frame);
        self.picture(job.subject).set_drawn(Drawn { key, origin, patch, covers, is_soft }, frame);
        self.plan.jobs.push(job);
    }

    /// Writes a row for each of `quads`, and returns whether the picture is soft.
    fn show(
        &mut self,
        (subject, origin): (Subject, Vec2),
        (tint, bits, batch_key): (Vec4, u32, BatchKeyId),
        quads: impl IntoIterator<Item = QuadId>,
    ) -> Option<bool> {
        let (drawn, slot) = self.pictures.get(&subject).and_then(|it| it.drawn.zip(it.slot))?;
        let (shift, _) = drawn.shift_to(origin);
        let shift =
            if self.inputs.params.uniform.snap_scale == 0.0 { shift } else { shift.round() };
        let area = translated(drawn.patch.area(), shift);
        let row = GpuPicture {
            area: [area.min, area.max],
            patch: drawn.patch.stored(slot.corner, shift, matches!(subject, Subject::Layer(_))),
            color: pack_color(tint),
            sampling: bits | sampling::UNLIT,
            ..plain_row()
        };
        let mut rows =
            quads.into_iter().map(|quad| self.plan.push_row(&GpuPicture { quad, ..row }));
        let rows = (rows.next()?, 1 + rows.count() as u32);
        self.plan.listing.shown.insert(subject, Shown { rows, area, batch_key });
        Some(drawn.is_soft_at(origin))
    }
}

fn clip_bits(clip: ClipIndex) -> u32 {
    let mut bits = Inherited::default();
    bits.set_clip(clip);
    bits.0
}
