//! The tiles that a layer chooses from.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2};
use hitofude_formats::map::{self as format, Picture, SheetLayout, TerrainSet, TerrainTile};
use rustc_hash::FxHashMap;

use super::terrain::TerrainRules;
use super::tile::Tile;
use super::values::MapValue;
use crate::loop_timing::LoopTiming;
use crate::storage::Location;
use crate::{Error, Filter, Image};

/// Pictures with ids, for the cells of a [`TileLayer`](crate::TileLayer). Cloning one is cheap, and two are equal if one is a clone of the other.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Image, Tileset};
///
/// let sheet = Image::from_rgba("sheet", [64, 32], vec![255; 64 * 32 * 4])?;
/// let tileset = Tileset::new(&sheet, [16, 16])?.with_animation(4, [(4, 0.2), (5, 0.2)])?;
/// assert_eq!(tileset.ids().count(), 8);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct Tileset(Arc<Contents>);

/// What a tileset was made from, which is how a scene file names it.
#[derive(Clone, Debug)]
pub(crate) enum TilesetSource {
    /// A tileset's file or a map's, and its index among the tilesets there.
    File(Location, usize),
    Sheet(Image, SheetLayout),
    Images(Vec<Image>),
}

/// What the application has added to a tileset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub offset: Option<Vec2>,
    pub animations: Vec<(u32, Vec<(u32, f32)>)>,
    pub terrains: Vec<(String, Vec<(u32, u8)>)>,
}

/// An image, and the RGB that stands for transparency in it.
pub(crate) type Sheet = (Image, Option<[u8; 3]>);

#[derive(Clone)]
struct Contents {
    source: TilesetSource,
    additions: Additions,
    sheets: Arc<[Sheet]>,
    tiles: Vec<format::Tile>,
    /// By tile, once it is needed: its picture. Each is an image of its own, so filtering leaves no seams.
    images: Vec<OnceLock<Image>>,
    /// The same for its timing, if it is animated.
    timings: Vec<OnceLock<Box<LoopTiming>>>,
    /// Each id with its index in `tiles`, in order of id.
    ids: Vec<(u32, u32)>,
    by_id: FxHashMap<u32, u32>,
    first_ids: Vec<(String, u32)>,
    terrains: Vec<TerrainRules>,
}

impl Tileset {
    /// Cuts `sheet` into tiles of one size. Their ids count from 0, row by row. A normal map or an emissive map of the sheet is cut up too.
    ///
    /// # Errors
    /// If no whole tile fits or more than a million do, or if the sheet's pixels can change.
    pub fn new(sheet: &Image, tile_size: impl Into<UVec2>) -> Result<Self, Error> {
        Self::spaced(sheet, tile_size, 0, 0)
    }

    /// As [`new`](Self::new), for a sheet with `margin` texels before its first tile and `spacing` texels between tiles.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn spaced(
        sheet: &Image,
        tile_size: impl Into<UVec2>,
        margin: u32,
        spacing: u32,
    ) -> Result<Self, Error> {
        if !sheet.is_fixed() {
            let name = sheet.name();
            return Err(Error::tiles(format!(
                "{name} cannot be cut into tiles, since its pixels can change; use `Tileset::from_images`"
            )));
        }
        let (size, tile_size): (UVec2, UVec2) = (sheet.size(), tile_size.into());
        let layout = SheetLayout { tile_size: tile_size.into(), margin, spacing };
        let count = if tile_size.min_element() == 0 {
            0
        } else {
            UVec2::from(layout.counts(size.into())).element_product()
        };
        if !(1..=hitofude_formats::limits::TILES).contains(&(count as usize)) {
            let (name, limit) = (sheet.name(), hitofude_formats::limits::TILES);
            return Err(Error::tiles(format!(
                "{name}, which is {}×{}, holds {count} tiles of {}×{}; a tileset needs from 1 to {limit}",
                size.x, size.y, tile_size.x, tile_size.y
            )));
        }
        let corners = (0..count).filter_map(|id| layout.corner_of(id, size.into()));
        let tiles =
            corners.map(|corner| format::Tile::new(Picture::Sheet(0, corner), layout.tile_size));
        Ok(Self::in_order(
            TilesetSource::Sheet(sheet.clone(), layout),
            vec![(sheet.clone(), None)],
            tiles.collect(),
        ))
    }

    /// Has a tile for each image, such as the frames of an [`Atlas`](crate::Atlas). Their ids count from 0, and their sizes may differ.
    pub fn from_images<'a>(images: impl IntoIterator<Item = &'a Image>) -> Self {
        let images = Vec::from_iter(images.into_iter().cloned());
        let tiles = images
            .iter()
            .enumerate()
            .map(|(at, it)| format::Tile::new(Picture::Sheet(at, [0; 2]), it.size().into()));
        let (tiles, sheets) =
            (tiles.collect(), images.iter().map(|it| (it.clone(), None)).collect());
        Self::in_order(TilesetSource::Images(images), sheets, tiles)
    }

    /// Draws every tile this many texels away. Otherwise the bottom left of a tile lies at that of its cell's box.
    /// An offset that is not finite counts as 0.
    #[must_use]
    pub fn with_offset(mut self, offset: impl Into<Vec2>) -> Self {
        let offset = Some(offset.into())
            .filter(|it| it.is_finite())
            .unwrap_or_default()
            .clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        let contents = Arc::make_mut(&mut self.0);
        contents.tiles.iter_mut().for_each(|tile| tile.options.offset = offset.as_dvec2().into());
        contents.additions.offset = Some(offset);
        self
    }

    /// Has the tile `id` show `frames` in a loop. Each is an id, and its seconds.
    ///
    /// # Errors
    /// If an id is unknown, or a time is not above 0.
    pub fn with_animation(
        mut self,
        id: u32,
        frames: impl IntoIterator<Item = (u32, f32)>,
    ) -> Result<Self, Error> {
        let (index, frames) = (self.index_of(id)? as usize, Vec::from_iter(frames));
        let checked =
            frames.iter().map(|&(frame, seconds)| match seconds > 0.0 && seconds.is_finite() {
                true => Ok((self.index_of(frame)? as usize, seconds)),
                false => Err(Error::tiles(format!(
                    "a frame of tile {id} lasts {seconds} seconds, which is not above 0"
                ))),
            });
        let animation = checked.collect::<Result<_, _>>()?;
        let contents = Arc::make_mut(&mut self.0);
        (contents.tiles[index].animation, contents.timings[index]) = (animation, OnceLock::new());
        contents.additions.animations.push((id, frames));
        Ok(self)
    }

    /// Adds a terrain, for [`TileLayer::paint`](crate::TileLayer::paint). Each of `tiles` is an id, and a bit for each place where the terrain
    /// goes on into the neighbour. The bits run clockwise: 1 is the top side, 2 the top right corner, 4 the right side, and so on to 128.
    ///
    /// Sixteen tiles cover every choice of sides, and 47 those of sides and corners. Tiles with the same bits are chosen at random.
    ///
    /// # Errors
    /// If an id is unknown, or there are no tiles.
    pub fn with_terrain(
        mut self,
        name: &str,
        tiles: impl IntoIterator<Item = (u32, u8)>,
    ) -> Result<Self, Error> {
        let listed = Vec::from_iter(tiles);
        let tiles = listed.iter().map(|&(id, bits)| {
            self.index_of(id).map(|_| TerrainTile {
                id,
                terrains: std::array::from_fn(|at| bits >> at & 1),
                weight: 1.0,
            })
        });
        let tiles: Vec<_> = tiles.collect::<Result<_, _>>()?;
        if tiles.is_empty() {
            return Err(Error::tiles(format!("the terrain {name:?} has no tiles")));
        }
        let contents = Arc::make_mut(&mut self.0);
        let set = TerrainSet { name: name.to_owned(), terrains: vec![name.to_owned()], tiles };
        contents.terrains.insert(0, TerrainRules::new(set));
        contents.additions.terrains.push((name.to_owned(), listed));
        Ok(self)
    }

    /// The ids of its tiles, in order.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.0.ids.iter().map(|it| it.0)
    }

    /// A Tiled map joins all its tilesets into one. This is what to add to an id that Tiled shows in the tileset `name`.
    pub fn first_id(&self, name: &str) -> Option<u32> {
        self.0.first_ids.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The picture of a tile, such as for an inventory. A tile of an LDtk integer grid has none.
    pub fn image(&self, id: u32) -> Option<&Image> {
        self.image_at(*self.0.by_id.get(&id)?)
    }

    /// The class that its file gives a tile. It is empty if there is none.
    pub fn class(&self, id: u32) -> &str {
        self.0.by_id.get(&id).map_or("", |&index| &self.tile_at(index).class)
    }

    /// A custom property that its file gives a tile.
    pub fn value(&self, id: u32, name: &str) -> Option<MapValue<'_>> {
        MapValue::find(&self.tile_at(*self.0.by_id.get(&id)?).properties, name)
    }

    /// The names of its terrains: those of the colours of Tiled's terrain sets, and those that were [added](Self::with_terrain).
    pub fn terrains(&self) -> impl Iterator<Item = &str> {
        self.0.terrains.iter().flat_map(|rules| &rules.set.terrains).map(String::as_str)
    }

    pub(crate) fn assemble(
        source: TilesetSource,
        sheets: Arc<[Sheet]>,
        mut data: format::Tileset,
    ) -> Self {
        data.ids.retain(|it| it.0 < Tile::new(u32::MAX).word() - 1);
        data.ids.sort_unstable();
        for set in &mut data.terrain_sets {
            // Tiled's colours have no name at first, and most sets with one colour leave it so.
            set.terrains
                .iter_mut()
                .take(1)
                .filter(|it| it.is_empty())
                .for_each(|it| it.clone_from(&set.name));
        }
        Self(Arc::new(Contents {
            source,
            additions: Additions::default(),
            sheets,
            images: vec![OnceLock::new(); data.tiles.len()],
            timings: vec![OnceLock::new(); data.tiles.len()],
            tiles: data.tiles,
            by_id: data.ids.iter().copied().collect(),
            ids: data.ids,
            first_ids: data.first_ids,
            terrains: data.terrain_sets.into_iter().map(TerrainRules::new).collect(),
        }))
    }

    fn in_order(source: TilesetSource, sheets: Vec<Sheet>, tiles: Vec<format::Tile>) -> Self {
        let ids = (0..tiles.len() as u32).map(|id| (id, id)).collect();
        Self::assemble(
            source,
            sheets.into(),
            format::Tileset { tiles, ids, ..format::Tileset::default() },
        )
    }

    /// The names that its file gives it, or the tilesets that it joins.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.first_ids.iter().map(|it| it.0.as_str())
    }

    pub(crate) fn source(&self) -> (&TilesetSource, &Additions) {
        (&self.0.source, &self.0.additions)
    }

    /// The number of its tiles, with those that have no id.
    pub(crate) fn len(&self) -> usize {
        self.0.tiles.len()
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The place among its tiles of the one with `id`.
    pub(super) fn index_of(&self, id: u32) -> Result<u32, Error> {
        self.0.by_id.get(&id).copied().ok_or_else(|| {
            let ends = self.0.ids.first().zip(self.0.ids.last());
            let known =
                ends.map(|(first, last)| format!("; its ids run from {} to {}", first.0, last.0));
            Error::tiles(format!("the tileset has no tile {id}{}", known.unwrap_or_default()))
        })
    }

    #[inline]
    pub(crate) fn tile_at(&self, index: u32) -> &format::Tile {
        &self.0.tiles[index as usize]
    }

    /// It is `None` for a tile of one colour.
    pub(crate) fn image_at(&self, index: u32) -> Option<&Image> {
        let &format::Tile { picture: Picture::Sheet(sheet, corner), size, .. } =
            self.tile_at(index)
        else {
            return None;
        };
        Some(
            self.0.images[index as usize]
                .get_or_init(|| cut_out(&self.0.sheets[sheet], corner.into(), size.into())),
        )
    }

    /// The images that its tiles are cut from.
    pub(crate) fn sheets(&self) -> impl Iterator<Item = &Image> {
        self.0.sheets.iter().map(|it| &it.0)
    }

    /// Cuts out again each tile that has been needed, because its sheet has been repainted.
    pub(crate) fn repaint(&self) {
        for (tile, image) in self.0.tiles.iter().zip(&self.0.images) {
            if let (Picture::Sheet(sheet, corner), Some(image)) = (&tile.picture, image.get()) {
                let newer = cut_out(&self.0.sheets[*sheet], (*corner).into(), tile.size.into());
                let maps = |it: &Image| [it.normal_map().cloned(), it.emissive_map().cloned()];
                let pairs = maps(image).into_iter().zip(maps(&newer));
                pairs.filter_map(|(old, new)| old.zip(new)).for_each(|it| _ = it.0.repaint(&it.1));
                image.repaint(&newer);
                image.renew_with_maps();
            }
        }
    }

    /// The filter that the atlas of a tile's sheet asks for.
    pub(super) fn filter_at(&self, index: u32) -> Option<Filter> {
        let Picture::Sheet(sheet, _) = self.tile_at(index).picture else { return None };
        Filter::of_atlas(&self.0.sheets[sheet].0)
    }

    /// The timing of an animated tile. Its frames are in the order of the tile's own list.
    pub(super) fn timing_at(&self, index: u32) -> Option<&LoopTiming> {
        let animation = Some(&self.tile_at(index).animation).filter(|it| !it.is_empty())?;
        let timing = || LoopTiming::of_any_length(animation.iter().map(|it| it.1)).into();
        Some(self.0.timings[index as usize].get_or_init(timing))
    }

    /// The set that has the terrain `name`, and that terrain's number there. A set's own name stands for its first terrain.
    pub(super) fn find_terrain(&self, name: &str) -> Result<(&TerrainRules, u8), Error> {
        let mut sets = self.0.terrains.iter();
        let by_terrain = sets
            .clone()
            .find_map(|it| Some((it, it.set.terrains.iter().position(|it| it == name)? as u8 + 1)));
        let found = by_terrain.or_else(|| Some((sets.find(|it| it.set.name == name)?, 1)));
        found.ok_or_else(|| Error::not_found("the tileset has no terrain", name, self.terrains()))
    }

    /// The first set that `tile` is in.
    pub(super) fn rules_of(&self, tile: Tile) -> Option<&TerrainRules> {
        self.0.terrains.iter().find(|rules| rules.border_of(tile).is_some())
    }
}

fn cut_out((sheet, key): &Sheet, corner: UVec2, size: UVec2) -> Image {
    if (corner, size, *key) == (UVec2::ZERO, sheet.size(), None) {
        return sheet.clone();
    }
    let part = |image: &Image, key: Option<[u8; 3]>| {
        Image::generated(image.name(), size, |at| match image.texel(at.saturating_add(corner)) {
            [red, green, blue, 255] if key == Some([red, green, blue]) => [0; 4],
            texel => texel,
        })
    };
    let mut tile = part(sheet, *key);
    for (map, add) in [sheet.normal_map(), sheet.emissive_map()]
        .into_iter()
        .zip([Image::with_normal_map, Image::with_emissive_map])
    {
        // Both are fixed and of one size, so adding it cannot fail.
        tile = map.and_then(|map| add(&tile, &part(map, None)).ok()).unwrap_or(tile);
    }
    tile
}

impl PartialEq for Tileset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Tileset {}

impl fmt::Debug for Tileset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tileset({} tiles)", self.0.ids.len())
    }
}
