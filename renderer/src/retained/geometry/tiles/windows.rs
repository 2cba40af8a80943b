//! Which parts of a layer need quads.

use glam::{Affine2, IVec2, Vec2};
use hitofude_scene::Rect;
use hitofude_scene::sync::{BlockLayout, CellRange, OverviewPainter, Overviews, TilePlace};

use super::cuts::Target;
use crate::bounds::enclose;
use crate::retained::geometry::viewers::Viewers;

/// A layer with no more tiles than this has quads for all of them or for none.
const FEW_TILES: usize = 1024;

/// A line of blocks that a steady pan will reach within this many frames is built ahead, one block in each frame.
const LEAD_FRAMES: f32 = 16.0;

/// Some blocks of cells, or some pieces of one overview.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    /// See [`TilePlace::level`].
    pub level: u8,
    pub range: CellRange,
    /// For a part of the next line of blocks, which is being built ahead of a camera: the axis on which it lies ahead.
    lead: Option<usize>,
}

/// Where the middle of a camera's view lay in the layer, and how far it had just moved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pan {
    center: Vec2,
    step: Vec2,
}

impl Pan {
    /// Returns the step that it has now made twice in the same direction. A camera that trembles makes none.
    fn follow(&mut self, center: Vec2) -> Vec2 {
        let step = center - self.center;
        let steady = Vec2::select((step * self.step).cmpgt(Vec2::ZERO), step, Vec2::ZERO);
        *self = Self { center, step };
        steady
    }
}

#[inline]
pub(super) fn any_has(windows: &[Window], level: u8, block: IVec2) -> bool {
    windows.iter().any(|it| it.level == level && it.range.contains(block))
}

/// Whether a camera sees any of the layer. One that `was_seen` counts for as long as it is near.
pub(super) fn is_seen<S>(to: &Target<'_, '_, S>, viewers: &Viewers<'_>, was_seen: bool) -> bool {
    let local = to.space.enclose(to.data.bounds());
    viewers.rects.iter().any(|rect| {
        let world = to.source.palette.apparent_bounds(&local, rect.center());
        if was_seen { rect.approaches(world) } else { !rect.misses(world) }
    })
}

/// Appends a window for each camera, whichever axes it culls on. Each keeps a rim of the `old` ones, so that a camera
/// which trembles builds nothing. Returns the layer's overviews if the cameras need different levels.
pub(super) fn choose<S>(
    to: &Target<'_, '_, S>,
    layout: &BlockLayout,
    viewers: &Viewers<'_>,
    (old, pans): (&[Window], &mut Vec<Pan>),
    new: &mut Vec<Window>,
) -> Option<Overviews> {
    let Target { source, node, data, ref space, .. } = *to;
    if data.0.tile_count() <= FEW_TILES {
        new.extend(data.blocks_near(layout, data.bounds()).map(|range| Window {
            level: TilePlace::CELLS,
            range,
            lead: None,
        }));
        return None;
    }
    // The shorter axis sets the scale, or a squeezed layer could have any number of tiles in view.
    let linear = source.palette.basis(space.matrix) * space.transform.matrix2;
    let scale = linear.determinant().abs() / linear.x_axis.length().max(linear.y_axis.length());
    if !scale.is_normal() {
        return None;
    }
    let (overviews, origin) =
        (Overviews::of(data.0, scale), space.enclose(Rect::around([Vec2::ZERO])));
    let (mut first_level, mut is_mixed) = (None, false);
    pans.resize(viewers.rects.len(), Pan::default());
    let cameras = viewers.rects.iter().zip(pans);
    for (rect, pan) in cameras.filter(|it| it.0.chooses_mask(source.attachments.camera_mask(node)))
    {
        let at = source.palette.apparent_bounds(&origin, rect.center()).min;
        let area = enclose(Affine2::from_mat2_translation(linear, at).inverse(), rect.reach());
        let level = overviews.and_then(|it| it.level(rect.pixels_per_unit()));
        is_mixed |= *first_level.get_or_insert(level) != level;
        let needed = match level {
            _ if !(area.min + area.max).is_finite() => None,
            Some(level) => OverviewPainter::pieces_in(data.0, level, area),
            None => data.blocks_near(layout, area),
        };
        let (level, step) = (level.unwrap_or(TilePlace::CELLS), pan.follow(area.center()));
        let Some(needed) = needed else { continue };
        let rims = old.iter().filter(|it| it.level == level && it.lead.is_none());
        let rims = rims.map(|it| it.range.intersection(needed.grown(1)));
        let mut range = rims.filter(|it| it.count() > 0).fold(needed, CellRange::union);
        let ahead = Rect { min: area.min + step * LEAD_FRAMES, max: area.max + step * LEAD_FRAMES };
        if level == TilePlace::CELLS
            && step != Vec2::ZERO
            && (ahead.min + ahead.max).is_finite()
            && let Some(soon) = data.blocks_near(layout, ahead)
        {
            (0..2).for_each(|axis| {
                lead(axis, soon.intersection(needed.grown(1)), &mut range, old, new)
            });
        }
        new.push(Window { level, range, lead: None });
    }
    overviews.filter(|_| is_mixed)
}

/// If `soon` reaches past `range` on `axis`, it takes one more block of that line than the `old` windows have. A whole line joins `range`.
fn lead(
    axis: usize,
    soon: CellRange,
    range: &mut CellRange,
    old: &[Window],
    new: &mut Vec<Window>,
) {
    let ends = [(soon.max[axis], range.max[axis] + 1), (soon.min[axis], range.min[axis] - 1)];
    let Some((at, _)) = ends.into_iter().find(|it| it.0 == it.1) else { return };
    let (mut line, along) = (*range, 1 - axis);
    (line.min[axis], line.max[axis]) = (at, at);
    let built = old.iter().find(|it| it.lead == Some(axis) && it.range.min[axis] == at);
    let last = built.map_or(line.min[along], |it| line.min[along].max(it.range.max[along] + 1));
    if last >= line.max[along] {
        *range = range.union(line);
    } else {
        line.max[along] = last;
        new.push(Window { level: TilePlace::CELLS, range: line, lead: Some(axis) });
    }
}
