//! One sample's map: for each bin of angles, the ids of the edges that a ray there may cross.
//!
//! Angles run from 0 to 4 around a square about the sample, and depth is the larger of a point's
//! two coordinates. No bin holds a corner of that square, so within one, an edge is nearest and
//! farthest at its two ends there.

use std::ops::Range;

use glam::Vec2;

/// An edge also joins the bins within this part of a turn of its ends, and depths are widened by
/// this share, since the GPU rounds differently.
const ANGLE_SLACK: f32 = 4e-6;
const DEPTH_SLACK: f32 = 1e-4;

/// Which of a polygon's edges can cast its shadow, from a sample outside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Casting {
    /// Those that face the sample, which have it on the side where `perp_dot` has this sign.
    Facing(f32),
    /// Those that face away from it, so that the polygon itself is lit. The sign means the same.
    Averted(f32),
    /// All its edges, because it has no well-defined inside.
    Always,
    /// All its edges, but they cast no shadow on its own inside. So none of them can end a bin's list.
    NoSelfShadow,
}

#[derive(Clone, Debug)]
pub(super) struct Polygon {
    /// In the list of all points. An edge's id is the place of its first point there.
    pub points: Range<usize>,
    pub casting: Casting,
}

/// An edge in a bin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub bin: u32,
    /// Its ends' places among the points, in order of angle.
    pub ends: [u32; 2],
    /// Its least depth in this bin.
    pub nearest: f32,
    /// The index of its polygon, if that is [`Casting::NoSelfShadow`].
    pub no_self_shadow: Option<u16>,
}

/// Its lists keep their capacity between samples.
#[derive(Debug, Default)]
pub(super) struct Sweep {
    /// Where each bin starts on the unit square around the light, and then where the last one ends.
    borders: Vec<Vec2>,
    /// By bin: the depth past which every ray is blocked.
    pub farthest: Vec<f32>,
    /// After [`run`](Self::run): sorted by bin. Within a bin, the edges of
    /// [`Casting::NoSelfShadow`] polygons come last, and the others have the nearest first.
    pub candidates: Vec<Candidate>,
    unsorted: Vec<Candidate>,
    starts: Vec<u32>,
}

/// Consecutive edges that turn the same way about the sample, and so leave no gap between them.
#[derive(Clone, Copy, Default)]
struct Chain {
    turn: f32,
    /// The bin that it has reached, if it came in over that bin's border, and its greatest depth there.
    open: Option<(i32, f32)>,
}

fn depth_of(point: Vec2) -> f32 {
    point.abs().max_element()
}

pub(super) fn angle_of(point: Vec2) -> f32 {
    let steep = point.y.abs() > point.x.abs();
    let (side, facing) = if steep { (1.5, Vec2::new(point.y, -point.x)) } else { (0.5, point) };
    side + if facing.x < 0.0 { 2.0 } else { 0.0 } + 0.5 * facing.y / facing.x
}

/// The places of each edge's ends.
pub(super) fn edges(points: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
    points.clone().map(move |at| [at, if at + 1 == points.end { points.start } else { at + 1 }])
}

impl Sweep {
    /// `bins` is a multiple of 4.
    pub fn set_bins(&mut self, bins: usize) {
        let border = |at: usize| {
            let on_first_side = Vec2::new(1.0, (at % (bins / 4) * 8) as f32 / bins as f32 - 1.0);
            (0..at / (bins / 4)).fold(on_first_side, |point, _| point.perp())
        };
        if self.borders.len() != bins + 1 {
            self.borders.clear();
            self.borders.extend((0..=bins).map(border));
        }
    }

    /// Gives up, and returns false, once it has found `limit` candidates.
    pub fn run(
        &mut self,
        sample: Vec2,
        points: &[Vec2],
        polygons: &[Polygon],
        limit: usize,
    ) -> bool {
        self.farthest.clear();
        self.farthest.resize(self.borders.len() - 1, f32::MAX);
        self.unsorted.clear();
        for (index, polygon) in polygons.iter().enumerate() {
            let ends = |ids: [usize; 2]| ids.map(|id| points[id] - sample);
            let all = || edges(polygon.points.clone());
            let side = match polygon.casting {
                Casting::Facing(side) | Casting::Averted(side)
                    if !may_hold_origin(all().map(ends)) =>
                {
                    side
                }
                _ => 0.0,
            };
            let no_self_shadow = (polygon.casting == Casting::NoSelfShadow).then_some(index as u16);
            let turn_of = |ids| ends(ids)[0].perp_dot(ends(ids)[1]);
            // Starting where the turn changes keeps a chain from being cut at the first point.
            let count = polygon.points.len();
            let first_turn = all().next().map_or(0.0, turn_of);
            let skip = all().position(|ids| turn_of(ids) * first_turn <= 0.0).unwrap_or(0);
            let mut chain = Chain::default();
            for ids in all().chain(all()).skip(skip).take(count) {
                let turn = turn_of(ids);
                if turn == 0.0 || turn * side < 0.0 || turn.is_nan() {
                    chain = Chain::default();
                } else if self.unsorted.len() > limit {
                    return false;
                } else {
                    self.add_edge(ids, ends(ids), turn, no_self_shadow, &mut chain);
                }
            }
        }
        self.gather();
        true
    }

    /// Walks an edge through its bins in its own direction, which `turn` gives.
    fn add_edge(
        &mut self,
        ids: [usize; 2],
        [from, to]: [Vec2; 2],
        turn: f32,
        no_self_shadow: Option<u16>,
        chain: &mut Chain,
    ) {
        let (bins, sign) = (self.farthest.len() as i32, turn.signum());
        let (start, step) = (angle_of(from), sign as i32);
        let mut end = angle_of(to);
        // No edge spans over half a turn, so anything much larger is a tiny step back, from rounding.
        end += sign * 4.0 * f32::from((end - start) * sign < -1.0);
        end -= sign * 4.0 * f32::from((end - start) * sign > 3.0);
        let bin_at = |angle: f32| (angle * (bins / 4) as f32).floor() as i32;
        let (first, last) = (bin_at(start), bin_at(end));
        let last = if (last - first) * step < 0 { first } else { last };
        let ends =
            if step > 0 { [ids[0] as u32, ids[1] as u32] } else { [ids[1] as u32, ids[0] as u32] };
        let mut join = |bin: i32, nearest: f32| {
            let (bin, nearest) = (bin.rem_euclid(bins) as u32, nearest * (1.0 - DEPTH_SLACK));
            self.unsorted.push(Candidate { bin, ends, nearest, no_self_shadow });
        };
        let slack = sign * 4.0 * ANGLE_SLACK;
        if bin_at(start - slack) != first {
            join(first - step, depth_of(from));
        }
        if (bin_at(end + slack) - last) * step > 0 {
            join(last + step, depth_of(to));
        }

        let continues =
            |&(bin, _): &(i32, f32)| chain.turn == sign && bin == first.rem_euclid(bins);
        let mut open = chain.open.filter(continues).map(|(_, depth)| depth);
        let (mut entry, deepest) = (depth_of(from), depth_of(from).max(depth_of(to)));
        for bin in (0..(last - first).abs()).map(|count| first + count * step) {
            let row = bin.rem_euclid(bins) as usize;
            let border = self.borders[row + usize::from(step > 0)];
            let exit = (turn / border.perp_dot(to - from)).abs().min(deepest);
            join(bin, entry.min(exit));
            if let Some(before) = open.filter(|_| no_self_shadow.is_none()) {
                let across = before.max(entry).max(exit) * (1.0 + DEPTH_SLACK);
                self.farthest[row] = self.farthest[row].min(across);
            }
            (entry, open) = (exit, Some(0.0));
        }
        join(last, entry.min(depth_of(to)));
        let open = open.map(|before| (last.rem_euclid(bins), before.max(entry).max(depth_of(to))));
        *chain = Chain { turn: sign, open };
    }

    /// Sorts by bin, and drops the edges that lie wholly in the dark.
    fn gather(&mut self) {
        let Self { farthest, candidates, unsorted, starts, .. } = self;
        unsorted.retain(|it| it.nearest <= farthest[it.bin as usize]);
        starts.clear();
        starts.resize(farthest.len() + 1, 0);
        unsorted.iter().for_each(|it| starts[it.bin as usize + 1] += 1);
        (1..starts.len()).for_each(|bin| starts[bin] += starts[bin - 1]);
        candidates.clone_from(unsorted);
        for candidate in &*unsorted {
            let place = &mut starts[candidate.bin as usize];
            candidates[*place as usize] = *candidate;
            *place += 1;
        }
        for list in candidates.chunk_by_mut(|a, b| a.bin == b.bin) {
            list.sort_unstable_by_key(|it| (it.no_self_shadow, it.nearest.to_bits()));
        }
    }
}

/// Whether a polygon has the origin inside it, or may have it on an edge.
fn may_hold_origin(edges: impl Iterator<Item = [Vec2; 2]>) -> bool {
    let (mut inside, mut touches) = (false, false);
    for [from, to] in edges {
        let turn = from.perp_dot(to);
        inside ^= (from.y > 0.0) != (to.y > 0.0) && (turn > 0.0) == (to.y > from.y);
        touches |= turn == 0.0 && from.dot(to) <= 0.0;
    }
    inside || touches
}
