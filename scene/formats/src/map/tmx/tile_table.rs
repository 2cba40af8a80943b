//! Builds a map's lists of tiles and sheets. A tileset's file and image are opened when one of its
//! tiles is first used, so an unused tileset may be missing.

use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::Node;

use super::gid::{GidRanges, TileKey};
use super::links::{self, LinkedFiles};
use super::properties;
use super::tileset::{DrawOptions, TileEntry, Tileset};
use crate::error::Context;
use crate::map::{Sheet, Tile};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::xml;
use crate::{Error, limits};

/// A tile that has been added to the table, with what is needed to place it.
#[derive(Clone, Copy)]
pub struct ResolvedTile {
    /// An index into [`TileTable::tiles`].
    pub tile: u32,
    /// The tile's size in texels. Both sides are above 0.
    pub size: [f64; 2],
    pub options: DrawOptions,
    /// Whether its own animation has been added. A tile that is only a frame of another needs none.
    has_animation: bool,
}

enum Slot {
    Unread(String),
    Read(Rc<Tileset>),
}

pub struct TileTable<'a> {
    pub links: LinkedFiles<'a>,
    pub sheets: Vec<Sheet>,
    pub tiles: Vec<Tile>,
    slots: Vec<Slot>,
    slot_by_path: HashMap<String, usize>,
    /// Each sheet's index and size, by its path and colour key.
    images: HashMap<(String, Option<[u8; 3]>), SizedSheet>,
    resolved_tiles: HashMap<TileKey, ResolvedTile>,
}

type SizedSheet = (usize, [u32; 2]);

impl<'a> TileTable<'a> {
    pub fn new(links: LinkedFiles<'a>) -> Self {
        Self {
            links,
            sheets: Vec::new(),
            tiles: Vec::new(),
            slots: Vec::new(),
            slot_by_path: HashMap::new(),
            images: HashMap::new(),
            resolved_tiles: HashMap::new(),
        }
    }

    /// Lists the tilesets of `owner`, which is in the file at `path`.
    pub fn gid_ranges(&mut self, owner: Node, path: &str) -> Result<GidRanges, Error> {
        let mut firsts = Vec::new();
        for node in xml::children(owner, "tileset") {
            let place = || format!("{}: <tileset>", xml::line(node));
            let mut slot = self.slots.len();
            limits::check(slot + 1, limits::TILESETS, "tilesets").at(place)?;
            if let Some(source) = node.attribute("source") {
                let source = links::resolve(path, source).at(place)?;
                slot = *self.slot_by_path.entry(source.clone()).or_insert_with(|| {
                    self.slots.push(Slot::Unread(source));
                    slot
                });
            } else {
                self.slots.push(Slot::Read(Rc::new(Tileset::read(node, path)?)));
            }
            firsts.push((node.or("firstgid", 1).at(place)?, slot));
        }
        Ok(GidRanges::new(firsts))
    }

    /// Adds a tile and the frames of its animation to the table, unless they are already there.
    pub fn resolve(&mut self, key: TileKey) -> Result<ResolvedTile, Error> {
        let resolved = self.resolve_static(key)?;
        if !resolved.has_animation {
            let tileset = self.tileset(key.slot)?;
            for &(id, seconds) in tileset.entries.get(&key.id).iter().flat_map(|e| &e.animation) {
                let frame = self
                    .resolve_static(TileKey { id, ..key })
                    .at(|| format!("the animation of tile {}", key.id))?;
                self.tiles[resolved.tile as usize].animation.push((frame.tile as usize, seconds));
            }
            self.resolved_tiles.insert(key, ResolvedTile { has_animation: true, ..resolved });
        }
        Ok(resolved)
    }

    /// Returns the tileset's entry for a tile that has been resolved, if it has one.
    pub fn entry(&self, key: TileKey) -> Option<&TileEntry> {
        match &self.slots[key.slot] {
            Slot::Read(tileset) => tileset.entries.get(&key.id),
            Slot::Unread(_) => None,
        }
    }

    /// Adds an image layer's whole image as a tile, and returns the tile's index and size.
    pub fn whole_image(&mut self, sheet: &Sheet) -> Result<(u32, [f64; 2]), Error> {
        let (sheet, size) = self.sheet(sheet)?;
        Ok((self.add(sheet, None)?, size.map(f64::from)))
    }

    fn resolve_static(&mut self, key: TileKey) -> Result<ResolvedTile, Error> {
        if let Some(&resolved) = self.resolved_tiles.get(&key) {
            return Ok(resolved);
        }
        let tileset = self.tileset(key.slot)?;
        let (sheet, region, size) =
            self.locate(&tileset, key.id).at(|| format!("tileset {}", quote(&tileset.name)))?;
        let tile = self.add(sheet, region)?;
        if let Some(entry) = tileset.entries.get(&key.id) {
            let added = &mut self.tiles[tile as usize];
            added.class.clone_from(&entry.class);
            added.properties = properties::merge([&entry.properties].into_iter());
        }
        let resolved = ResolvedTile {
            tile,
            size: size.map(f64::from),
            options: tileset.options,
            has_animation: false,
        };
        self.resolved_tiles.insert(key, resolved);
        Ok(resolved)
    }

    /// Returns a tile's sheet, its region if that is not the whole sheet, and its size.
    fn locate(&mut self, tileset: &Tileset, id: u32) -> Result<Located, Error> {
        let outside = |sheet: &Sheet, [width, height]: [u32; 2]| {
            Error::Damaged(format!(
                "tile {id} lies outside {}, which is {width} × {height}",
                sheet.path
            ))
        };
        if let Some(sheet) = &tileset.sheet {
            let (index, image) = self.sheet(sheet)?;
            let region = tileset.region_of(id, image).ok_or_else(|| outside(sheet, image))?;
            return Ok((index, Some(region), [region[2], region[3]]));
        }
        let Some(TileEntry { sheet: Some(sheet), region, .. }) = tileset.entries.get(&id) else {
            return Err(Error::Damaged(format!("it has no image for tile {id}")));
        };
        let sheet = Sheet { path: links::resolve(&tileset.path, &sheet.path)?, ..*sheet };
        let (index, image) = self.sheet(&sheet)?;
        // The image may have shrunk since the region was set.
        let size =
            [0, 1].map(|axis| match (region[axis + 2], image[axis].saturating_sub(region[axis])) {
                (0, remaining) => remaining,
                (side, remaining) => side.min(remaining),
            });
        if size.contains(&0) {
            return Err(outside(&sheet, image));
        }
        Ok((index, (size != image).then_some([region[0], region[1], size[0], size[1]]), size))
    }

    fn add(&mut self, sheet: usize, region: Option<[u32; 4]>) -> Result<u32, Error> {
        limits::check(self.tiles.len() + 1, limits::TILES, "distinct tiles")?;
        self.tiles.push(Tile { sheet, region, ..Tile::default() });
        Ok(self.tiles.len() as u32 - 1)
    }

    fn sheet(&mut self, sheet: &Sheet) -> Result<SizedSheet, Error> {
        let key = (sheet.path.clone(), sheet.color_key);
        if let Some(&known) = self.images.get(&key) {
            return Ok(known);
        }
        limits::check(self.sheets.len() + 1, limits::TILESETS, "images")?;
        let found = (self.sheets.len(), self.links.image_size(&sheet.path)?);
        self.sheets.push(sheet.clone());
        self.images.insert(key, found);
        Ok(found)
    }

    fn tileset(&mut self, slot: usize) -> Result<Rc<Tileset>, Error> {
        let tileset = match &self.slots[slot] {
            Slot::Read(tileset) => return Ok(Rc::clone(tileset)),
            Slot::Unread(path) => {
                let bytes = self.links.read(path)?;
                let source = self.links.decode(path, &bytes);
                Rc::new(links::open(path, &source, "tileset", |node| Tileset::read(node, path))?)
            }
        };
        self.slots[slot] = Slot::Read(Rc::clone(&tileset));
        Ok(tileset)
    }
}

type Located = (usize, Option<[u32; 4]>, [u32; 2]);
