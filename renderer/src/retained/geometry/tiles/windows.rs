//! Which parts of a layer need quads.

use glam::{Affine2, IVec2, Vec2};
use hitofude_scene::Rect;
use hitofude_scene::sync::{BlockLayout, CellRange, OverviewPainter, Overviews, TilePlace};

use super::cuts::Target;
use crate::bounds::enclose;
use crate::retained::geometry::viewers::Viewers;

/// A layer with no more tiles than this has quads for all of them or for none.
const FEW_TILES: usize = 1024;

/// Some blocks of cells, or some pieces of one overview.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    /// See [`TilePlace::level`].
    pub level: u8,
    pub range: CellRange,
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
    old: &[Window],
    new: &mut Vec<Window>,
) -> Option<Overviews> {
    let Target { source, node, data, ref space, .. } = *to;
    if data.0.tile_count() <= FEW_TILES {
        new.extend(
            data.blocks_near(layout, data.bounds())
                .map(|range| Window { level: TilePlace::CELLS, range }),
        );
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
    for rect in
        viewers.rects.iter().filter(|it| it.chooses_mask(source.attachments.camera_mask(node)))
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
        let level = level.unwrap_or(TilePlace::CELLS);
        new.extend(needed.map(|needed| {
            let rims = old
                .iter()
                .filter(|it| it.level == level)
                .map(|it| it.range.intersection(needed.grown(1)));
            Window { level, range: rims.filter(|it| it.count() > 0).fold(needed, CellRange::union) }
        }));
    }
    overviews.filter(|_| is_mixed)
}
