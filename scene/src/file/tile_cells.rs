//! Reads and writes the `cells` of a tile layer, whose rows are text such as `3 3h .*20 4+9#ff0000`.

use std::fmt::Write;

use glam::IVec2;
use hitofude_formats::map::flips;

use super::error::ValueError;
use super::totals::Totals;
use super::values::{Integer, List, Object};
use crate::tile_map::CellRange;
use crate::{Color, Tile, TileLayer, limits};

keys! { CellKeys { rows: Vec<String>; at: List<Integer, 2> } }

const FLIPS: [(char, u32); 4] = [
    ('h', flips::HORIZONTAL),
    ('v', flips::VERTICAL),
    ('d', flips::DIAGONAL),
    ('r', flips::ROTATE_120),
];

impl CellKeys {
    pub fn add_to(self, layer: &mut TileLayer, totals: &mut Totals) -> Result<(), ValueError> {
        let corner = self.at.map_or(IVec2::ZERO, |at| at.0.map(|it| it.0).into());
        let mut stack = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let mut start = corner.saturating_add(IVec2::new(0, index as i32));
            for word in row.split([' ', ',', '\t']).filter(|word| !word.is_empty()) {
                let placed = read_word(word, &mut stack).and_then(|count| {
                    place(layer, start, count, &stack, totals)?;
                    start.x = start.x.saturating_add(count);
                    Ok(())
                });
                placed.map_err(|cause| {
                    let shown: String = word.chars().take(40).collect();
                    format!("{shown:?} in row {} of those at {corner}: {cause}", index + 1)
                })?;
            }
        }
        Ok(())
    }

    /// Each square of cells is one entry, without the empty cells that end a row or the empty rows that end it.
    pub fn write_all(
        layer: &TileLayer,
        totals: &mut Totals,
    ) -> Result<Vec<Object<Self>>, ValueError> {
        totals.add_chunks(layer.chunk_count())?;
        let mut all = Vec::new();
        for CellRange { min, max } in layer.chunks_in(CellRange::ALL) {
            let mut rows: Vec<_> = (min.y..=max.y)
                .map(|y| write_row(layer, min.with_y(y), max.x, totals))
                .collect::<Result<_, _>>()?;
            while rows.pop_if(|row| row.is_empty()).is_some() {}
            all.push(Self { at: Some(List(min.to_array().map(Integer))), rows }.into());
        }
        Ok(all)
    }
}

/// Fills `stack` with the tiles of one word, and returns the number of cells that it stands for.
fn read_word(word: &str, stack: &mut Vec<Tile>) -> Result<i32, ValueError> {
    let (tiles, count) = word.split_once('*').unwrap_or((word, "1"));
    let count = count
        .parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or_else(|| format!("what follows `*` must be a count from 1 to {}", i32::MAX))?;
    stack.clear();
    for text in tiles.split('+').filter(|_| tiles != ".").take(limits::CELL_TILES + 1) {
        let (text, tint) = text.split_at(text.find('#').unwrap_or(text.len()));
        let digits = text.trim_end_matches(FLIPS.map(|it| it.0));
        let id = digits.parse().map_err(|_| "a cell must be `.`, or a tile's id with any of the flips h, v, d and r, and then any `#` tint")?;
        let tile =
            Tile::new(id).with_tint(if tint.is_empty() { Color::WHITE } else { tint.parse()? });
        stack.push(
            FLIPS
                .into_iter()
                .fold(tile, |tile, (letter, bit)| tile.with_bit(bit, text.contains(letter))),
        );
    }
    Ok(count)
}

/// An empty `stack` leaves its cells as they are.
fn place(
    layer: &mut TileLayer,
    start: IVec2,
    count: i32,
    stack: &[Tile],
    totals: &mut Totals,
) -> Result<(), ValueError> {
    let Some((&bottom, above)) = stack.split_first() else { return Ok(()) };
    totals.add_listed(count as usize, above.len())?;
    let columns = start.x..start.x.saturating_add(count);
    totals.add_chunks(layer.missing_chunks(CellRange::new(columns.clone(), start.y..=start.y)))?;
    match count {
        1 => layer.set(start, bottom)?,
        _ => layer.fill(columns.clone(), start.y..=start.y, bottom)?,
    }
    Ok(above
        .iter()
        .try_for_each(|&tile| columns.clone().try_for_each(|x| layer.push([x, start.y], tile)))?)
}

fn write_row(
    layer: &TileLayer,
    mut start: IVec2,
    last: i32,
    totals: &mut Totals,
) -> Result<String, ValueError> {
    let mut row = String::new();
    while start.x <= last {
        let count = 1
            + (start.x + 1..=last)
                .take_while(|&x| layer.stack([x, start.y]).eq(layer.stack(start)))
                .count();
        let (end, height) = (start.x + count as i32, layer.stack(start).count());
        if height == 0 && end > last {
            break;
        }
        row.push_str(if row.is_empty() { "" } else { " " });
        match height.checked_sub(1) {
            Some(above) => totals.add_listed(count, above)?,
            None => row.push('.'),
        }
        for (level, tile) in layer.stack(start).enumerate() {
            _ = write!(row, "{}{}", if level > 0 { "+" } else { "" }, tile.id());
            row.extend(FLIPS.into_iter().filter(|it| tile.word() & it.1 != 0).map(|it| it.0));
            if tile.tint() != Color::WHITE {
                _ = write!(row, "{}", tile.tint());
            }
        }
        if count > 1 {
            _ = write!(row, "*{count}");
        }
        start.x = end;
    }
    Ok(row)
}
