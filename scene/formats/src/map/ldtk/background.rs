//! A level's background: its colour, and its picture.

use super::state::Project;
use super::tiles::pair;
use super::tilesets::Tilesets;
use crate::Error;
use crate::map::{Layer, Picture, Placement, Sheet, links};
use crate::syntax::fields::Fields;
use crate::syntax::tree::Value;

impl Project<'_, '_> {
    /// Adds the layer `background` to a level of `size`.
    pub(super) fn background(
        &mut self,
        level: &Value,
        group: usize,
        size: [f64; 2],
        color: Option<[u8; 4]>,
    ) -> Result<(), Error> {
        let mut layer = Layer {
            tileset: Tilesets::BACKGROUNDS,
            ..Layer::new("background".to_owned(), Some(group))
        };
        if let Some(color) = color {
            let tile = self.tilesets.add_other(layer.tileset, Picture::Color(color), [1; 2])?;
            layer.placements.push(Placement::upright(tile, [0.0; 2], size));
        }
        if let (Some(written), Some(place)) =
            (level.optional::<String>("bgRelPath")?, level.get("__bgPos"))
        {
            let sheet = Sheet { path: links::resolve("", &written)?, color_key: None };
            let (sheet, image) = self.tilesets.links.sheet(&sheet)?;
            let areas = match &*level.or("bgPos", String::new())? {
                "Repeat" => self.repeated(image, size)?,
                _ => vec![cropped(place)?],
            };
            for Area { texels: [start, end], corner, size } in areas {
                let start = [0, 1].map(|axis| (start[axis].round() as u32).min(image[axis] - 1));
                let texels = [0, 1].map(|axis| {
                    (end[axis].round() as u32).clamp(start[axis] + 1, image[axis]) - start[axis]
                });
                let tile =
                    self.tilesets.add_other(layer.tileset, Picture::Sheet(sheet, start), texels)?;
                layer.placements.push(Placement::upright(tile, corner, size));
            }
        }
        self.add(layer).map(drop)
    }

    /// Covers a level of `size` with copies of an image.
    fn repeated(&mut self, image: [u32; 2], size: [f64; 2]) -> Result<Vec<Area>, Error> {
        let image = image.map(f64::from);
        let [columns, rows] = [0, 1].map(|axis| (size[axis] / image[axis]).ceil() as usize);
        self.count_tiles(columns.saturating_mul(rows))?;
        let copy = |index: usize| {
            let corner = [(index % columns) as f64 * image[0], (index / columns) as f64 * image[1]];
            let size = [0, 1].map(|axis| image[axis].min(size[axis] - corner[axis]));
            Area { texels: [[0.0; 2], size], corner, size }
        };
        Ok((0..columns * rows).map(copy).collect())
    }
}

/// A part of the picture, and where it lies in the level.
struct Area {
    /// Its top left and its bottom right on the image.
    texels: [[f64; 2]; 2],
    corner: [f64; 2],
    size: [f64; 2],
}

fn cropped(place: &Value) -> Result<Area, Error> {
    let wrong = |_| Error::Damaged("`cropRect` must hold four numbers".to_owned());
    let [x, y, width, height]: [f64; 4] = place.scalars("cropRect")?.try_into().map_err(wrong)?;
    let (corner, scale) = (pair(place, "topLeftPx")?, pair(place, "scale")?);
    Ok(Area {
        texels: [[x, y], [x + width, y + height]],
        corner,
        size: [width * scale[0], height * scale[1]],
    })
}
