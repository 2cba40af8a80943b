//! Cutting effects into steps, each of which fills one patch from one or two others.
//!
//! The steps of a job take turns between two textures. In both it has two *lanes*: one for the picture itself, and one
//! at the side for what is made from it, such as its shadow. A step can read both only from the same texture, so an
//! even number of steps run at the side before the two are joined.

use glam::{DVec2, Mat4, Vec2, Vec4};
use hitofude_scene::limits::{EFFECT_PIXELS, EFFECTS};
use hitofude_scene::sync::{EffectData, EffectKind};
use hitofude_scene::{Effect, Image, Material, Rect};

use super::patch::Patch;
use crate::atlas::ImageStore;
use crate::bounds::{grown, translated};

/// Smooth edges, glyphs that snap and small mip levels reach this many pixels beyond their quads' bounds.
pub(super) const MARGIN: f32 = 2.0;

/// A blur is done on texels so large that its standard deviation is only a few of them, but at least this many.
const BLUR_TEXELS: f32 = 2.0;

/// A blur of fewer pixels changes no level.
const LEAST_BLUR: f32 = 0.25;

/// One step shrinks a picture by at most this much.
const MOST_SHRINKING: i32 = 8;

/// An outline starts with a disc of at most this radius. Each ring around that makes it at most this many times wider,
/// which leaves no gaps between the ring's samples.
const DISC_RADIUS: f32 = 3.0;
const RING_GROWTH: f32 = 2.5;

/// The squares of a dissolve repeat after this many.
const DISSOLVE_CELLS: f32 = 1024.0;

/// In the order of [`hitofude_shaders::EFFECTS`]. Each says what the vectors of its `values` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StepKind {
    Clear,
    Copy,
    /// The samples along a side of a texel, and the brightness that is taken away from each.
    Shrink,
    /// The way from one texel to the next, and the standard deviation in texels.
    Blur,
    /// The offset, 0 and 1; the colour.
    Shadow,
    /// The radius, 0, 0 and whether it is its outline's last step; the colour.
    Disc,
    /// As a disc.
    Ring,
    /// The intensity.
    Bloom,
    /// The five columns.
    ColorMatrix,
    /// The table's frame, its entries along a side, its squares in a row, and the amount.
    Lookup,
    /// A corner of a square, and its side.
    Pixelate,
    /// The same, and the progress.
    Dissolve,
    /// The middle, and the factors that put the corners at 1; the colour; the radius and one over the softness.
    Vignette,
    /// The three factors that give the alpha from a pixel's place and 1.
    Wipe,
    /// The map's frame, its size and its texels for each pixel; the strength, and the map's place at pixel 0.
    Displace,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct InLane {
    pub patch: Patch,
    /// 0 for the picture's own, and 1 for that at the side.
    pub lane: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub kind: StepKind,
    /// It takes the place of `kind`. The values are then its frame and its size.
    pub material: Option<Material>,
    pub result: InLane,
    pub sources: [InLane; 2],
    pub values: [Vec4; 5],
}

/// Where a picture lies on the target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    /// Its node's origin, and the pixels in each of that node's units.
    pub origin: Vec2,
    pub unit: f32,
    /// A box around its contents.
    pub frame: Rect,
    /// If it is not clear beyond that: the box whose edge pixels it repeats.
    pub repeats: Option<Rect>,
}

/// An effect on the target.
#[derive(Clone, Copy)]
struct Sized<'a> {
    data: EffectData<'a>,
    /// These three are in pixels.
    length: f32,
    reach: f32,
    offset: Vec2,
}

impl Sized<'_> {
    /// A box around all the pixels that one in `area` affects, or with a `sign` of -1 depends on.
    fn spread(self, area: Rect, sign: f32) -> Rect {
        area.union(translated(grown(area, self.reach), self.offset * sign))
    }
}

fn sized(
    effects: &[Effect],
    unit: f32,
) -> impl DoubleEndedIterator<Item = Sized<'_>> + ExactSizeIterator {
    effects.iter().take(EFFECTS).map(EffectData).map(move |data| {
        let length = (data.length() * unit).min(EFFECT_PIXELS);
        Sized { data, length, reach: length * data.spread(), offset: data.offset() * unit }
    })
}

/// Whether any of them tells one place in its picture's frame from another.
pub(super) fn reads_frame(effects: &[Effect]) -> bool {
    let kinds = || effects.iter().map(|it| EffectData(it).kind());
    kinds()
        .any(|it| matches!(it, EffectKind::Vignette | EffectKind::Wipe | EffectKind::Material(_)))
}

impl Placed {
    /// A box around the finished picture.
    pub fn extent(&self, effects: &[Effect]) -> Rect {
        let spread = || sized(effects, self.unit).fold(self.frame, |all, it| it.spread(all, 1.0));
        self.repeats.unwrap_or_else(|| grown(spread(), MARGIN))
    }

    /// A box around what the `wanted` part of the finished picture is made from.
    pub fn source(&self, effects: &[Effect], wanted: Rect) -> Rect {
        sized(effects, self.unit).rev().fold(wanted, |all, it| it.spread(all, -1.0))
    }
}

/// Appends the steps that make the `wanted` part of a picture, of which there is at least one. No patch reaches
/// beyond `most`. Returns the patch that its contents must be drawn to.
pub(super) fn push_steps(
    effects: &[Effect],
    (placed, wanted, most): (Placed, Rect, Rect),
    images: &mut ImageStore,
    steps: &mut Vec<Step>,
) -> Patch {
    let area = |placed: &Placed, done: usize| {
        let needed = placed.source(&effects[done..effects.len().min(EFFECTS)], wanted);
        needed.intersection(placed.extent(&[])).intersection(most)
    };
    let contents = Patch::around(area(&placed, 0));
    let (first, picture) = (steps.len(), InLane { patch: contents, lane: 0 });
    let mut chain = Chain { steps, images, picture, placed, most };
    for (index, effect) in sized(effects, placed.unit).enumerate() {
        let mut after = chain.placed;
        after.frame =
            if placed.repeats.is_some() { after.frame } else { effect.spread(after.frame, 1.0) };
        chain.apply(effect, area(&after, index + 1));
        chain.placed = after;
    }
    if chain.steps.len() == first {
        chain.push(StepKind::Copy, (picture, picture), &[]);
    }
    contents
}

struct Chain<'a> {
    steps: &'a mut Vec<Step>,
    images: &'a mut ImageStore,
    /// These two are as of the effects so far.
    picture: InLane,
    placed: Placed,
    most: Rect,
}

impl Chain<'_> {
    /// Makes `area` of the picture after one more effect.
    fn apply(&mut self, effect: Sized<'_>, area: Rect) {
        let (Placed { origin, unit, frame, .. }, picture) = (self.placed, self.picture);
        let ([first, second, third], length) = (effect.data.values(), effect.length);
        let (result, side_start) =
            (InLane { patch: Patch::around(area), lane: 0 }, self.steps.len());
        let (kind, source, values): (_, _, &[Vec4]) = match effect.data.kind() {
            EffectKind::Blur => return self.picture = self.blur(length, 0.0, (area, 0)),
            EffectKind::Outline => return self.outline(length, second, result),
            EffectKind::Shadow => {
                let blurred = self.blur(length, 0.0, (translated(area, -effect.offset), 1));
                let values = [Vec4::from((effect.offset, 0.0, 1.0)), third];
                (StepKind::Shadow, self.evened(side_start, blurred), &{ values })
            }
            EffectKind::Bloom => {
                let blurred = self.blur(length, first.x.clamp(0.0, 1.0), (area, 1));
                (StepKind::Bloom, self.evened(side_start, blurred), &[third.max(Vec4::ZERO)])
            }
            EffectKind::ColorMatrix(rows) => {
                (StepKind::ColorMatrix, picture, &columns(rows, first.x.clamp(0.0, 1.0)))
            }
            EffectKind::Lookup(table, side) => {
                let Some(id) = self.frame_of(table) else { return };
                let squares = (table.size().x / side) as f32;
                (
                    StepKind::Lookup,
                    picture,
                    &[Vec4::new(id, *side as f32, squares, first.x.clamp(0.0, 1.0))],
                )
            }
            EffectKind::Pixelate if length <= 1.0 => return,
            EffectKind::Pixelate => {
                (StepKind::Pixelate, picture, &[(remainder(origin, length), length, 0.0).into()])
            }
            EffectKind::Dissolve => {
                let side = (second.x * unit).clamp(1.0, EFFECT_PIXELS);
                (
                    StepKind::Dissolve,
                    picture,
                    &[(remainder(origin, side * DISSOLVE_CELLS), side, first.x).into()],
                )
            }
            EffectKind::Vignette => {
                let scale = std::f32::consts::SQRT_2 / frame.size().max(Vec2::ONE);
                let slope = second.x.max(1e-4).recip();
                (
                    StepKind::Vignette,
                    picture,
                    &[(frame.center(), scale).into(), third, Vec4::new(first.x, slope, 0.0, 0.0)],
                )
            }
            EffectKind::Wipe => {
                (StepKind::Wipe, picture, &[wipe(grown(frame, MARGIN), [first, second, third])])
            }
            EffectKind::Displacement(map) => {
                let Some(id) = self.frame_of(map).filter(|_| length > 0.0) else { return };
                let (size, [strength, offset]) =
                    (map.size().as_vec2(), [first, second].map(|it| it.truncate().truncate()));
                let start = (-origin.as_dvec2() / f64::from(unit) - offset.as_dvec2())
                    .rem_euclid(size.as_dvec2());
                let strength = strength * (length / strength.abs().max_element());
                (
                    StepKind::Displace,
                    picture,
                    &[
                        Vec4::new(id, size.x, size.y, unit.recip()),
                        (strength, start.as_vec2()).into(),
                    ],
                )
            }
            EffectKind::Material(material) => {
                let values =
                    [(frame.min, frame.max).into(), (frame.size() / unit, Vec2::ZERO).into()];
                self.push(StepKind::Copy, (picture, result), &values).material =
                    Some(material.clone());
                return self.picture = result;
            }
        };
        self.push(kind, (source, result), values);
        self.picture = result;
    }

    /// Blurs what is brighter than `threshold`, as far as `area` needs it. The cost hardly depends on `blur`, since a
    /// wider one is done on larger texels.
    fn blur(&mut self, blur: f32, threshold: f32, (area, lane): (Rect, usize)) -> InLane {
        let texel = 1 << (blur / BLUR_TEXELS).max(1.0).log2() as u32;
        // Large texels would show as creases, and halving them costs little.
        let texel = if texel >= MOST_SHRINKING { texel / 2 } else { texel };
        let (side, Placed { origin, repeats, .. }, most) = (texel as f32, self.placed, self.most);
        let on_grid = |area: Rect, texel| InLane {
            patch: Patch::on_grid(area.intersection(most), texel, origin),
            lane,
        };
        // A further texel holds only the edge pixels, so that it is those which repeat.
        let border = if repeats.is_some() && texel > 1 { side } else { 0.0 };
        let present = grown(self.picture.patch.area(), border);
        let area = grown(area, side)
            .intersection(grown(present, if repeats.is_some() { 0.0 } else { 3.0 * blur }));
        let needed = grown(area, 3.0 * blur).intersection(present);

        let (mut source, mut threshold) = (self.picture, threshold);
        while source.patch.texel != texel && blur >= LEAST_BLUR || threshold > 0.0 {
            // A sample is the mean of two texels a side, but a threshold must see each by itself.
            let per_sample = if threshold > 0.0 { 1 } else { 2 };
            let shrunk =
                on_grid(needed, texel.min(source.patch.texel * MOST_SHRINKING / 2 * per_sample));
            let samples = (shrunk.patch.texel / source.patch.texel / per_sample).max(1);
            let kind =
                if samples == 1 && threshold == 0.0 { StepKind::Copy } else { StepKind::Shrink };
            self.push(kind, (source, shrunk), &[Vec4::new(samples as f32, threshold, 0.0, 0.0)]);
            (source, threshold) = (shrunk, 0.0);
        }
        if blur < LEAST_BLUR {
            return source;
        }
        // Shrinking the picture and enlarging it again blur it too.
        let spent = if texel > 1 { side * side / 4.0 } else { 0.0 };
        let deviation = (blur * blur - spent).sqrt() / side;
        let rows = Rect { min: area.min.with_y(needed.min.y), max: area.max.with_y(needed.max.y) };
        for (area, way) in [(rows, Vec2::X), (area, Vec2::Y)] {
            let blurred = on_grid(area, texel);
            self.push(StepKind::Blur, (source, blurred), &[(way * side, deviation, 0.0).into()]);
            source = blurred;
        }
        source
    }

    fn outline(&mut self, width: f32, color: Vec4, result: InLane) {
        if width == 0.0 {
            return;
        }
        let rings = 2 * ((width / DISC_RADIUS).log(RING_GROWTH) / 2.0).ceil().max(0.0) as i32;
        let (mut source, mut grown_by) = (self.picture, 0.0);
        for ring in 0..=rings {
            let total = width.min(DISC_RADIUS)
                * (width / DISC_RADIUS).powf(ring as f32 / rings.max(1) as f32);
            let area = grown(result.patch.area(), width - total + 1.0).intersection(self.most);
            let side = InLane {
                patch: Patch::around(
                    area.intersection(grown(self.picture.patch.area(), total + 1.0)),
                ),
                lane: 1,
            };
            let (kind, made) = (
                if ring == 0 { StepKind::Disc } else { StepKind::Ring },
                if ring == rings { result } else { side },
            );
            self.push(
                kind,
                (source, made),
                &[Vec4::new(total - grown_by, 0.0, 0.0, (ring == rings).into()), color],
            );
            (source, grown_by) = (made, total);
        }
        self.picture = result;
    }

    /// `side`, after an even number of steps from `start` on.
    fn evened(&mut self, start: usize, side: InLane) -> InLane {
        if (self.steps.len() - start) % 2 == 1 {
            self.push(StepKind::Copy, (side, side), &[]);
        }
        side
    }

    fn frame_of(&mut self, image: &Image) -> Option<f32> {
        self.images.whole_frame(image).map(|frame| frame.0 as f32)
    }

    fn push(
        &mut self,
        kind: StepKind,
        (source, result): (InLane, InLane),
        values: &[Vec4],
    ) -> &mut Step {
        let values = std::array::from_fn(|at| values.get(at).copied().unwrap_or_default());
        self.steps.push_mut(Step {
            kind,
            material: None,
            result,
            sources: [source, self.picture],
            values,
        })
    }
}

/// The point nearest to 0 that lies a whole number of periods from `point`, so that it keeps its precision.
fn remainder(point: Vec2, period: f32) -> Vec2 {
    (point.as_dvec2() % DVec2::splat(period.into())).as_vec2()
}

/// The columns of a matrix that lies `amount` of the way from the identity to `rows`.
fn columns(rows: &[[f32; 5]; 4], amount: f32) -> [Vec4; 5] {
    let unchanged = |column| if column < 4 { Mat4::IDENTITY.col(column) } else { Vec4::ZERO };
    std::array::from_fn(|column| unchanged(column).lerp(rows.map(|row| row[column]).into(), amount))
}

fn wipe(frame: Rect, [progress, direction, softness]: [Vec4; 3]) -> Vec4 {
    let direction = direction.truncate().truncate().normalize_or(Vec2::X);
    let span = direction.abs().dot(frame.size());
    let edge = (softness.x * span).max(1.0);
    let start = direction.dot(frame.center()) - span / 2.0 - edge
        + progress.x.clamp(0.0, 1.0) * (span + edge);
    Vec4::from((direction, -start, 0.0)) / edge
}
