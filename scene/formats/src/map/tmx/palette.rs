//! Turns a map's tile ids into its tables of tiles and sheets. Tileset files and images are opened
//! when a tile of theirs is first used, so one that is listed and unused may be missing.

use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::Node;

use super::links::{self, Links};
use super::properties;
use super::quad::FLAGS;
use super::tileset::{Entry, Style, Tileset};
use crate::map::{Sheet, Tile};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::xml;
use crate::{At, Error, limits};

/// A tile of a tileset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileKey {
    slot: usize,
    id: u32,
}

/// The tilesets of a map or a template: the first id of each, ascending, and its slot.
pub struct Catalogue(Vec<(u32, usize)>);

impl Catalogue {
    pub fn find(&self, gid: u32) -> Result<TileKey, Error> {
        let gid = gid & !FLAGS;
        match self.0[..self.0.partition_point(|&(first, _)| first <= gid)].last() {
            Some(&(first, slot)) => Ok(TileKey { slot, id: gid - first }),
            None => Err(Error::Damaged(format!("no tileset holds the tile id {gid}"))),
        }
    }
}

/// All that placing a tile needs.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// An index into the tiles.
    pub tile: u32,
    /// In texels; above 0.
    pub size: [f64; 2],
    pub style: Style,
    /// Whether it was placed itself, and so has its animation; else it is only a frame so far.
    placed: bool,
}

enum Slot {
    Unread(String),
    Read(Rc<Tileset>),
}

pub struct Palette<'a> {
    pub links: Links<'a>,
    pub sheets: Vec<Sheet>,
    pub tiles: Vec<Tile>,
    slots: Vec<Slot>,
    slot_by_path: HashMap<String, usize>,
    /// Each sheet's index and size, by its path and colour key.
    images: HashMap<(String, Option<[u8; 3]>), SizedSheet>,
    stamps: HashMap<TileKey, Stamp>,
}

type SizedSheet = (usize, [u32; 2]);

impl<'a> Palette<'a> {
    pub fn new(links: Links<'a>) -> Self {
        Self {
            links,
            sheets: Vec::new(),
            tiles: Vec::new(),
            slots: Vec::new(),
            slot_by_path: HashMap::new(),
            images: HashMap::new(),
            stamps: HashMap::new(),
        }
    }

    /// Lists the tilesets of `owner`, which is in the file at `path`.
    pub fn catalogue(&mut self, owner: Node, path: &str) -> Result<Catalogue, Error> {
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
        firsts.sort_by_key(|&(first, _)| first);
        Ok(Catalogue(firsts))
    }

    /// A tile that is about to be placed.
    pub fn stamp(&mut self, key: TileKey) -> Result<Stamp, Error> {
        let stamp = self.still(key)?;
        if !stamp.placed {
            let tileset = self.tileset(key.slot)?;
            for &(id, seconds) in tileset.entries.get(&key.id).iter().flat_map(|e| &e.animation) {
                let frame = self
                    .still(TileKey { id, ..key })
                    .at(|| format!("the animation of tile {}", key.id))?;
                self.tiles[stamp.tile as usize].animation.push((frame.tile as usize, seconds));
            }
            self.stamps.insert(key, Stamp { placed: true, ..stamp });
        }
        Ok(stamp)
    }

    /// What its tileset says of a tile that has been stamped.
    pub fn entry(&self, key: TileKey) -> Option<&Entry> {
        match &self.slots[key.slot] {
            Slot::Read(tileset) => tileset.entries.get(&key.id),
            Slot::Unread(_) => None,
        }
    }

    /// The tile and the size of an image layer's picture.
    pub fn whole_image(&mut self, sheet: &Sheet) -> Result<(u32, [f64; 2]), Error> {
        let (sheet, size) = self.sheet(sheet)?;
        Ok((self.add(sheet, None)?, size.map(f64::from)))
    }

    fn still(&mut self, key: TileKey) -> Result<Stamp, Error> {
        if let Some(&stamp) = self.stamps.get(&key) {
            return Ok(stamp);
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
        let stamp = Stamp { tile, size: size.map(f64::from), style: tileset.style, placed: false };
        self.stamps.insert(key, stamp);
        Ok(stamp)
    }

    /// A tile's sheet, its region if that is not the whole sheet, and its size.
    fn locate(&mut self, tileset: &Tileset, id: u32) -> Result<Located, Error> {
        let outside = |sheet: &Sheet, [width, height]: [u32; 2]| {
            Error::Damaged(format!(
                "tile {id} lies outside {}, which is {width} × {height}",
                sheet.path
            ))
        };
        if let Some(sheet) = &tileset.sheet {
            let (index, image) = self.sheet(sheet)?;
            let region = tileset.cut(id, image).ok_or_else(|| outside(sheet, image))?;
            return Ok((index, Some(region), [region[2], region[3]]));
        }
        let Some(Entry { sheet: Some(sheet), region, .. }) = tileset.entries.get(&id) else {
            return Err(Error::Damaged(format!("it has no image for tile {id}")));
        };
        let sheet = Sheet { path: links::resolve(&tileset.path, &sheet.path)?, ..*sheet };
        let (index, image) = self.sheet(&sheet)?;
        // The image may have shrunk since the region was set.
        let size =
            [0, 1].map(|axis| match (region[axis + 2], image[axis].saturating_sub(region[axis])) {
                (0, room) => room,
                (side, room) => side.min(room),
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
                Rc::new(links::open(path, &bytes, "tileset", |node| Tileset::read(node, path))?)
            }
        };
        self.slots[slot] = Slot::Read(Rc::clone(&tileset));
        Ok(tileset)
    }
}

type Located = (usize, Option<[u32; 4]>, [u32; 2]);
