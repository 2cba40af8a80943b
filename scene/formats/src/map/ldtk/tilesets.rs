//! A project's tilesets. Each is opened when a layer or an entity first names it.

use std::collections::{BTreeSet, HashMap};

use crate::error::Context;
use crate::map::color::Color;
use crate::map::links::{self, LinkedFiles, SizedSheet};
use crate::map::{Map, Picture, Property, PropertyKind, Sheet, SheetLayout, Tile, Tileset};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Error, limits};

/// A tileset that has an image. Its first tiles are those of its grid, in order.
#[derive(Clone, Copy)]
struct Opened {
    index: usize,
    sheet: SizedSheet,
    layout: SheetLayout,
}

pub struct Tilesets<'a, 'f> {
    pub links: LinkedFiles<'f>,
    /// By uid.
    definitions: HashMap<i64, &'a Value>,
    /// By uid. It is `None` for the editor's own icons, which are not shipped with a project.
    opened: HashMap<i64, Option<Opened>>,
    /// By the uid of a layer, and whether it is drawn: the index of the tileset of its integer grid, and that grid's numbers.
    of_values: HashMap<(i64, bool), (usize, BTreeSet<u32>)>,
    /// The tiles that are not on a grid: by the index of their tileset, their picture and their size.
    others: HashMap<(usize, Picture, [u32; 2]), u32>,
    list: Vec<Tileset>,
    tile_count: usize,
}

impl<'a, 'f> Tilesets<'a, 'f> {
    /// The index of the tileset that holds the levels' backgrounds.
    pub const BACKGROUNDS: usize = 0;

    pub fn new(definitions: HashMap<i64, &'a Value>, links: LinkedFiles<'f>) -> Self {
        let (opened, of_values, others) = Default::default();
        Self {
            links,
            definitions,
            opened,
            of_values,
            others,
            list: vec![Tileset::default()],
            tile_count: 0,
        }
    }

    /// Returns a map that has only the sheets and the tilesets.
    pub fn finish(self) -> Map {
        Map { sheets: self.links.sheets, tilesets: self.list, ..Map::default() }
    }

    /// Returns the index of a tileset, unless it has no image.
    pub fn open(&mut self, uid: i64) -> Result<Option<usize>, Error> {
        if !self.opened.contains_key(&uid) {
            let unknown = || Error::Damaged(format!("no tileset has the uid {uid}"));
            let definition = *self.definitions.get(&uid).ok_or_else(unknown)?;
            let name = definition.or("identifier", String::new())?;
            let opened = self.read(definition, &name).at(|| format!("tileset {}", quote(&name)))?;
            self.opened.insert(uid, opened);
        }
        Ok(self.opened[&uid].map(|it| it.index))
    }

    /// The tile of an open tileset whose top left is at `corner`: its index, its id if it lies on the grid, and its side.
    pub fn tile_at(
        &mut self,
        uid: i64,
        corner: [f64; 2],
    ) -> Result<(u32, Option<u32>, f64), Error> {
        let opened = self.opened.get(&uid).copied().flatten();
        let Opened { index, sheet, layout } =
            opened.ok_or_else(|| Error::Damaged("its tileset has no image".to_owned()))?;
        let (corner, side) = (corner.map(|n| n as u32), layout.tile_size[0]);
        let [column, row] =
            corner.map(|n| n.saturating_sub(layout.margin) / side.saturating_add(layout.spacing));
        let id = row.saturating_mul(layout.counts(sheet.1)[0]).saturating_add(column);
        if layout.corner_of(id, sheet.1) == Some(corner) {
            return Ok((id, Some(id), side.into()));
        }
        // The editor offers a last column and row that the image may only begin.
        Ok((
            self.add_other(index, Picture::Sheet(sheet.0, corner), layout.tile_size)?,
            None,
            side.into(),
        ))
    }

    /// The index of a tileset and that of a tile there, for a rectangle that an entity names. It is `None` if there is no image for it.
    pub fn rectangle(&mut self, rectangle: &Value) -> Result<Option<(usize, u32)>, Error> {
        let (uid, [x, y, width, height]) =
            (rectangle.or("tilesetUid", -1)?, rectangle.each_or(["x", "y", "w", "h"], 0u32)?);
        let opened = self.open(uid).ok().and_then(|_| self.opened[&uid]);
        let Some(Opened { index, sheet: (sheet, size), .. }) = opened else { return Ok(None) };
        let size = [width.min(size[0].saturating_sub(x)), height.min(size[1].saturating_sub(y))];
        let tile = (!size.contains(&0))
            .then(|| self.add_other(index, Picture::Sheet(sheet, [x, y]), size));
        Ok(tile.transpose()?.map(|tile| (index, tile)))
    }

    /// Returns the index of a tile that has no id.
    pub fn add_other(
        &mut self,
        tileset: usize,
        picture: Picture,
        size: [u32; 2],
    ) -> Result<u32, Error> {
        if let Some(&known) = self.others.get(&(tileset, picture, size)) {
            return Ok(known);
        }
        let index = self.push(tileset, Tile::new(picture, size))?;
        self.others.insert((tileset, picture, size), index);
        Ok(index)
    }

    /// Returns the index of a tileset that has a tile for each number of an integer grid, with the number as its id and the number's
    /// name as its class. They have the editor's colours if the grid `is_drawn`.
    pub fn of_values(
        &mut self,
        (uid, definition): (i64, &Value),
        words: &[u32],
        is_drawn: bool,
    ) -> Result<usize, Error> {
        let (index, mut known) = self.of_values.remove(&(uid, is_drawn)).unwrap_or_else(|| {
            self.list.push(Tileset::default());
            (self.list.len() - 1, BTreeSet::new())
        });
        let declared = if known.is_empty() { definition.list("intGridValues")? } else { &[] };
        let declared =
            (1..).zip(declared).map(|(position, it)| Ok((it.or("value", position)?, it)));
        let used = words.iter().filter_map(|word| Some(Ok((word.checked_sub(1)?, &Value::Null))));
        for entry in declared.chain(used) {
            let (value, entry): (u32, &Value) = (entry as Result<_, Error>)?;
            if value < 1 << 24 && known.insert(value) {
                let Color(color) = entry.or("color", Color([255, 0, 255, 255]))?;
                let mut tile =
                    Tile::new(Picture::Color(if is_drawn { color } else { [0; 4] }), [1; 2]);
                (tile.class, tile.options.fills_cell) =
                    (entry.or("identifier", String::new())?, true);
                let tile = self.push(index, tile)?;
                self.list[index].ids.push((value, tile));
            }
        }
        self.of_values.insert((uid, is_drawn), (index, known));
        Ok(index)
    }

    fn read(&mut self, definition: &Value, name: &str) -> Result<Option<Opened>, Error> {
        let Some(written) = definition.optional::<String>("relPath")? else { return Ok(None) };
        let [side, margin, spacing] =
            definition.each_or(["tileGridSize", "padding", "spacing"], 0)?;
        if side == 0 {
            return Err(Error::Damaged("`tileGridSize` must be above 0".to_owned()));
        }
        let sheet =
            self.links.sheet(&Sheet { path: links::resolve("", &written)?, color_key: None })?;
        let (layout, index) =
            (SheetLayout { tile_size: [side; 2], margin, spacing }, self.list.len());
        self.list.push(Tileset { first_ids: vec![(name.to_owned(), 0)], ..Tileset::default() });
        for (id, corner) in (0..).map_while(|id| Some((id, layout.corner_of(id, sheet.1)?))) {
            self.push(index, Tile::new(Picture::Sheet(sheet.0, corner), layout.tile_size))?;
            self.list[index].ids.push((id, id));
        }
        describe(&mut self.list[index].tiles, definition, layout.counts(sheet.1)[0])?;
        Ok(Some(Opened { index, sheet, layout }))
    }

    fn push(&mut self, tileset: usize, tile: Tile) -> Result<u32, Error> {
        self.tile_count += 1;
        limits::check(self.tile_count, limits::TILES, "distinct tiles")?;
        self.list[tileset].tiles.push(tile);
        Ok(self.list[tileset].tiles.len() as u32 - 1)
    }
}

/// Gives each tile its tags as properties that are true, the first of them as its class, and its custom data as the property `data`.
fn describe(tiles: &mut [Tile], definition: &Value, columns: u32) -> Result<(), Error> {
    // The editor counts a last column that the image only begins.
    let counted = definition.or("__cWid", columns)?.max(1);
    let index_of = |id: u32| {
        (id % counted < columns)
            .then(|| (id / counted) as usize * columns as usize + (id % counted) as usize)
    };
    for tag in definition.list("enumTags")? {
        let name: String = tag.or("enumValueId", String::new())?;
        limits::check(name.len(), 256, "bytes in a tag")?;
        for index in tag.scalars("tileIds")?.into_iter().filter_map(index_of) {
            let Some(tile) = tiles.get_mut(index) else { continue };
            if tile.class.is_empty() {
                tile.class.clone_from(&name);
            }
            tile.properties.push(Property {
                name: name.clone(),
                text: "true".to_owned(),
                kind: PropertyKind::Bool,
            });
        }
    }
    for entry in definition.list("customData")? {
        let data = Property {
            name: "data".to_owned(),
            text: entry.or("data", String::new())?,
            kind: PropertyKind::Text,
        };
        let tile = index_of(entry.required("tileId")?).and_then(|index| tiles.get_mut(index));
        tile.into_iter().for_each(|tile| tile.properties.push(data.clone()));
    }
    Ok(())
}
