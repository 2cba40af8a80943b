//! Builds a map's one list of tiles. A tileset's file and image are opened when one of its tiles is first
//! used. The tiles that no layer uses are added last and may fail, so an unused tileset may be missing.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::element::Element;
use super::gid::{GidRanges, TileKey};
use super::properties;
use super::tileset::{TileEntry, Tileset};
use crate::error::Context;
use crate::map::links::{self, LinkedFiles};
use crate::map::{self, Map, Picture, Sheet, TerrainSet, TerrainTile, Tile, flips};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::{Error, limits};

enum Slot {
    Unread(String),
    Read(Rc<Tileset>),
}

pub struct TileTable<'a> {
    pub links: LinkedFiles<'a>,
    pub tiles: Vec<Tile>,
    slots: Vec<Slot>,
    slot_by_path: HashMap<String, usize>,
    /// Each tile's index in `tiles`, and whether its own animation has been added. A tile that is only a frame of another needs none.
    resolved: HashMap<TileKey, (u32, bool)>,
}

impl<'a> TileTable<'a> {
    pub fn new(links: LinkedFiles<'a>) -> Self {
        Self {
            links,
            tiles: Vec::new(),
            slots: Vec::new(),
            slot_by_path: HashMap::new(),
            resolved: HashMap::new(),
        }
    }

    /// Lists the tilesets of `owner`, which is in the file at `path`.
    pub fn gid_ranges(&mut self, owner: Element, path: &str) -> Result<GidRanges, Error> {
        let mut firsts = Vec::new();
        for node in owner.children("tileset")? {
            let place = || node.named_place();
            let mut slot = self.slots.len();
            limits::check(slot + 1, limits::TILESETS, "tilesets").at(place)?;
            if let Some(source) = node.word("source") {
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

    /// Takes a file that is only a tileset. Each of its tiles must be sound.
    pub fn only_tileset(&mut self, root: Element) -> Result<GidRanges, Error> {
        self.slots.push(Slot::Read(Rc::new(Tileset::read(root, "")?)));
        for id in self.all_ids(0, limits::TILES + 1)? {
            self.resolve(TileKey { slot: 0, id })?;
        }
        Ok(GidRanges::new(vec![(1, 0)]))
    }

    /// Adds a tile and the frames of its animation to the table, unless they are already there, and returns its index.
    pub fn resolve(&mut self, key: TileKey) -> Result<u32, Error> {
        let (index, has_animation) = self.resolve_static(key)?;
        if !has_animation {
            let (tileset, mut animation) = (self.tileset(key.slot)?, Vec::new());
            for &(id, seconds) in tileset.entries.get(&key.id).iter().flat_map(|e| &e.animation) {
                let (frame, _) = self
                    .resolve_static(TileKey { id, ..key })
                    .at(|| format!("the animation of tile {}", key.id))?;
                animation.push((frame as usize, seconds));
            }
            self.tiles[index as usize].animation = animation;
            self.resolved.insert(key, (index, true));
        }
        Ok(index)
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
        let (sheet, size) = self.links.sheet(sheet)?;
        Ok((self.add(Tile::new(Picture::Sheet(sheet, [0; 2]), size))?, size.map(f64::from)))
    }

    /// Adds the tiles that no layer uses, and returns a map that has only the sheets and the tileset.
    pub fn finish(mut self, gid_ranges: &GidRanges) -> Map {
        let (mut joined, mut room) = (map::Tileset::default(), limits::UNUSED_TILES);
        let mut slots = HashMap::new();
        for &(first, slot) in &gid_ranges.0 {
            slots.entry(slot).or_insert_with(Vec::new).push(first);
            for id in self.all_ids(slot, room).unwrap_or_default() {
                // One that fails is left out, and a layer that is given its id says so.
                room -= 1;
                self.resolve(TileKey { slot, id }).ok();
            }
        }
        for (&key, &(index, _)) in &self.resolved {
            let gids = slots
                .get(&key.slot)
                .into_iter()
                .flatten()
                .filter_map(|first| first.checked_add(key.id));
            let own = gids.filter(|&gid| {
                gid != 0 && gid & flips::ALL == 0 && gid_ranges.find(gid).ok() == Some(key)
            });
            joined.ids.extend(
                own.take(limits::TILES.saturating_sub(joined.ids.len()))
                    .map(|gid| (gid - 1, index)),
            );
        }
        joined.ids.sort_unstable();
        let mut seen = HashSet::new();
        for &(first, slot) in
            gid_ranges.0.iter().filter(|(first, slot)| *first > 0 && seen.insert(*slot))
        {
            let Slot::Read(tileset) = &self.slots[slot] else { continue };
            joined.first_ids.push((tileset.name.clone(), first - 1));
            let shift = |tile: &TerrainTile| {
                let id = (first - 1).checked_add(tile.id)?;
                let weight = tileset.entries.get(&tile.id).map_or(1.0, |it| it.probability);
                joined.ids.binary_search_by_key(&id, |it| it.0).ok().map(|_| TerrainTile {
                    id,
                    weight,
                    ..*tile
                })
            };
            let sets = tileset.terrain_sets.iter();
            joined.terrain_sets.extend(sets.map(|set| TerrainSet {
                tiles: set.tiles.iter().filter_map(shift).collect(),
                ..set.clone()
            }));
        }
        joined.tiles = self.tiles;
        Map { sheets: self.links.sheets, tilesets: vec![joined], ..Map::default() }
    }

    /// The first `most` ids of a tileset.
    fn all_ids(&mut self, slot: usize, most: usize) -> Result<Vec<u32>, Error> {
        if most == 0 {
            return Ok(Vec::new());
        }
        let tileset = self.tileset(slot)?;
        let Some(sheet) = &tileset.sheet else {
            let mut ids = Vec::from_iter(
                tileset.entries.iter().filter(|it| it.1.sheet.is_some()).map(|it| *it.0),
            );
            ids.sort_unstable();
            ids.truncate(most);
            return Ok(ids);
        };
        let [columns, rows] = tileset.layout.counts(self.links.sheet(sheet)?.1);
        Ok((0..columns.saturating_mul(rows)).take(most).collect())
    }

    fn resolve_static(&mut self, key: TileKey) -> Result<(u32, bool), Error> {
        if let Some(&resolved) = self.resolved.get(&key) {
            return Ok(resolved);
        }
        let tileset = self.tileset(key.slot)?;
        let mut tile =
            self.locate(&tileset, key.id).at(|| format!("tileset {}", quote(&tileset.name)))?;
        tile.options = tileset.options;
        if let Some(entry) = tileset.entries.get(&key.id) {
            tile.class.clone_from(&entry.class);
            tile.properties = properties::merge([&entry.properties].into_iter());
        }
        let resolved = (self.add(tile)?, false);
        self.resolved.insert(key, resolved);
        Ok(resolved)
    }

    /// Returns a tile with only its picture. Like Tiled, this counts columns from the image's real size.
    fn locate(&mut self, tileset: &Tileset, id: u32) -> Result<Tile, Error> {
        let outside = |sheet: &Sheet, [width, height]: [u32; 2]| {
            Error::Damaged(format!(
                "tile {id} lies outside {}, which is {width} × {height}",
                sheet.path
            ))
        };
        if let Some(sheet) = &tileset.sheet {
            let (index, image) = self.links.sheet(sheet)?;
            let corner =
                tileset.layout.corner_of(id, image).ok_or_else(|| outside(sheet, image))?;
            return Ok(Tile::new(Picture::Sheet(index, corner), tileset.layout.tile_size));
        }
        let Some(TileEntry { sheet: Some(sheet), region, .. }) = tileset.entries.get(&id) else {
            return Err(Error::Damaged(format!("it has no image for tile {id}")));
        };
        let sheet = Sheet { path: links::resolve(&tileset.path, &sheet.path)?, ..*sheet };
        let (index, image) = self.links.sheet(&sheet)?;
        // The image may have shrunk since the region was set.
        let size =
            [0, 1].map(|axis| match (region[axis + 2], image[axis].saturating_sub(region[axis])) {
                (0, remaining) => remaining,
                (side, remaining) => side.min(remaining),
            });
        if size.contains(&0) {
            return Err(outside(&sheet, image));
        }
        Ok(Tile::new(Picture::Sheet(index, [region[0], region[1]]), size))
    }

    fn add(&mut self, tile: Tile) -> Result<u32, Error> {
        limits::check(self.tiles.len() + 1, limits::TILES, "distinct tiles")?;
        self.tiles.push(tile);
        Ok(self.tiles.len() as u32 - 1)
    }

    fn tileset(&mut self, slot: usize) -> Result<Rc<Tileset>, Error> {
        let tileset = match &self.slots[slot] {
            Slot::Read(tileset) => return Ok(Rc::clone(tileset)),
            Slot::Unread(path) => {
                let bytes = self.links.read(path)?;
                let source = self.links.decode(path, &bytes);
                Rc::new(links::open(path, &source, |it| {
                    Tileset::read(Element::root(it, "tileset")?, path)
                })?)
            }
        };
        self.slots[slot] = Slot::Read(Rc::clone(&tileset));
        Ok(tileset)
    }
}
