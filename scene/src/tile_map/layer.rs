//! A layer of tiles, and its edits.

use std::fmt;
use std::ops::RangeBounds;
use std::sync::Arc;

use glam::IVec2;
use hitofude_formats::map as format;

use super::chunks::{CHUNK_CELLS, CellRange, Chunks};
use super::grid::TileGrid;
use super::journal::{Journal, TileStamp};
use super::looks::{Looks, PlacedTile, with_opacity};
use super::tile::Tile;
use super::tileset::Tileset;
use crate::storage::Location;
use crate::{Color, Error, Filter, Rect, limits};

/// An endless grid of tiles, as a drawable. Its memory follows its tiles, and the cost of drawing it follows the view.
///
/// Once it is in a scene, edit it through [`NodeMut::set_tile`](crate::NodeMut::set_tile) or
/// [`edit_tiles`](crate::NodeMut::edit_tiles). Cloning one is cheap, and a clone shares what neither has edited.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Image, Node, Scene, Tile, TileGrid, TileLayer, Tileset};
///
/// let sheet = Image::from_rgba("sheet", [32, 16], vec![255; 32 * 16 * 4])?;
/// let mut layer = TileLayer::new(&Tileset::new(&sheet, [16, 16])?, TileGrid::orthogonal([16, 16]));
/// layer.fill(-100..100, 0..50, Tile::new(1))?;
///
/// let mut scene = Scene::new();
/// let ground = scene.add(scene.root(), Node::new(layer));
/// scene.node_mut(ground).set_tile([3, 0], None);
/// assert_eq!(scene.node(ground).unwrap().tiles().unwrap().tile_count(), 200 * 50 - 1);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct TileLayer {
    pub(super) state: Arc<State>,
    /// The scene's clock of flipbooks, as of when an animated tile last changed its frame.
    pub(super) clock: u64,
    /// No tile changes its frame for this many nanoseconds after `clock`.
    pub(super) time_left: u64,
}

/// The layer of a file that one was loaded from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LayerSource {
    pub file: Location,
    /// Among all that file's layers and groups.
    pub index: usize,
    /// Its name after those of its groups, which finds it again once the file has been edited.
    pub path: Arc<str>,
    /// Whether its cells may differ from the file's.
    pub is_edited: bool,
}

#[derive(Clone)]
pub(super) struct State {
    pub tileset: Tileset,
    pub grid: TileGrid,
    pub chunks: Chunks,
    /// A file's tiles that are in no cell, from back to front.
    pub loose: Arc<[PlacedTile]>,
    pub looks: Looks,
    /// Around all that its cells have held since they were last all empty, and around the loose tiles.
    pub cell_bounds: Option<Rect>,
    pub loose_bounds: Option<Rect>,
    pub journal: Journal,
    pub filter: Option<Filter>,
    pub y_sort_origin: Option<f32>,
    /// In order. With `None`, the tileset decides.
    pub solid: Option<Arc<[u32]>>,
    source: Option<LayerSource>,
}

/// # Making and reading
impl TileLayer {
    /// An empty layer.
    pub fn new(tileset: &Tileset, grid: TileGrid) -> Self {
        let state = State {
            tileset: tileset.clone(),
            grid,
            chunks: Chunks::default(),
            loose: Arc::default(),
            looks: Looks::default(),
            cell_bounds: None,
            loose_bounds: None,
            journal: Journal::default(),
            filter: None,
            y_sort_origin: None,
            solid: None,
            source: None,
        };
        Self { state: Arc::new(state), clock: 0, time_left: 0 }
    }

    /// What its cells choose from.
    #[inline]
    pub fn tileset(&self) -> &Tileset {
        &self.state.tileset
    }

    /// Where its cells lie.
    #[inline]
    pub fn grid(&self) -> TileGrid {
        self.state.grid
    }

    /// The tiles that it places. A map's tile objects and images count, though they are in no cell.
    #[inline]
    pub fn tile_count(&self) -> usize {
        self.state.chunks.tile_count() + self.state.loose.len()
    }

    /// The top tile of a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<IVec2>) -> Option<Tile> {
        self.state.chunks.top(cell.into())
    }

    /// All the tiles of a cell, from the bottom up. It has several only if they were [pushed](Self::push), as LDtk does.
    pub fn stack(&self, cell: impl Into<IVec2>) -> impl Iterator<Item = Tile> {
        self.state.chunks.stack(cell.into())
    }

    /// Each cell in a range of columns and rows that is not empty, with its top tile. `cells(.., ..)` gives all.
    pub fn cells(
        &self,
        columns: impl RangeBounds<i32>,
        rows: impl RangeBounds<i32>,
    ) -> impl Iterator<Item = (IVec2, Tile)> {
        self.state.chunks.tops(CellRange::new(columns, rows))
    }

    /// The same for the cells that share any area with a rectangle of the node's space.
    pub fn cells_in(&self, area: Rect) -> impl Iterator<Item = (IVec2, Tile)> {
        let grid = self.grid();
        self.state.chunks.tops(grid.cells_over(area)).filter(move |it| grid.overlaps(it.0, area))
    }
}

/// # Editing
impl TileLayer {
    /// Replaces all that a cell holds with a tile, or with `None` empties it.
    ///
    /// # Errors
    /// If the tileset has no such tile, or the cell or the layer's size is past the [limits](crate::limits). Nothing is changed then.
    #[inline]
    pub fn set(
        &mut self,
        cell: impl Into<IVec2>,
        tile: impl Into<Option<Tile>>,
    ) -> Result<(), Error> {
        let (cell, tile) = (cell.into(), tile.into());
        if !self.stack(cell).eq(tile) {
            self.prepare(CellRange::of(cell), tile)?.chunks.set(cell, tile);
            self.finish_edit();
        }
        Ok(())
    }

    /// Puts a tile on top of those that a cell holds.
    ///
    /// # Errors
    /// As [`set`](Self::set), and if the cell is [full](limits::CELL_TILES).
    pub fn push(&mut self, cell: impl Into<IVec2>, tile: Tile) -> Result<(), Error> {
        let cell = cell.into();
        if self.stack(cell).count() >= limits::CELL_TILES {
            return Err(Error::tiles(format!(
                "the cell {cell} cannot hold more than {} tiles",
                limits::CELL_TILES
            )));
        }
        self.prepare(CellRange::of(cell), Some(tile))?.chunks.push(cell, tile);
        Ok(())
    }

    /// [Sets](Self::set) every cell in a range of columns and rows.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn fill(
        &mut self,
        columns: impl RangeBounds<i32>,
        rows: impl RangeBounds<i32>,
        tile: impl Into<Option<Tile>>,
    ) -> Result<(), Error> {
        let (cells, tile) = (CellRange::new(columns, rows), tile.into());
        if cells.count() > 0 {
            self.prepare(cells, tile)?.chunks.fill(cells, tile);
            self.finish_edit();
        }
        Ok(())
    }

    /// Empties every cell in a range of columns and rows, and frees their memory. `clear(.., ..)` empties all cells, and leaves a map's tile objects.
    pub fn clear(&mut self, columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>) {
        // Only adding a tile can fail.
        self.fill(columns, rows, None).ok();
    }

    /// Fails if tiles cannot be added in `cells`.
    #[inline]
    pub(super) fn check_room(&self, cells: CellRange) -> Result<(), Error> {
        let chunks = &self.state.chunks;
        let room = (limits::LAYER_CELLS / CHUNK_CELLS).saturating_sub(chunks.len());
        let cause = if !CellRange::of(IVec2::ZERO).grown(limits::CELL_DISTANCE).holds(cells) {
            format!(
                "a cell cannot lie more than {} columns or rows from the origin",
                limits::CELL_DISTANCE
            )
        } else if (room == 0 || cells.min != cells.max) && chunks.missing(cells, room) > room {
            format!(
                "the squares of 32 × 32 cells that hold a layer's tiles cannot have more than {} cells",
                limits::LAYER_CELLS
            )
        } else {
            return Ok(());
        };
        Err(Error::tiles(cause))
    }

    /// Checks and records an edit that gives `tile` to `cells`, which the caller then makes.
    #[inline]
    fn prepare(&mut self, cells: CellRange, tile: Option<Tile>) -> Result<&mut State, Error> {
        tile.map(|_| self.check_room(cells)).transpose()?;
        let state = Arc::make_mut(&mut self.state);
        if let Some(tile) = tile {
            let before = (state.looks.can_overlap(&state.grid), state.looks.animated.len());
            state.include(cells, tile)?;
            if before.0 != state.looks.can_overlap(&state.grid) {
                state.journal.record_everything();
            }
            if before.1 != state.looks.animated.len() {
                self.time_left = 0;
            }
        }
        state.journal.record(cells);
        state.source.iter_mut().for_each(|it| it.is_edited = true);
        Ok(state)
    }

    #[inline]
    fn finish_edit(&mut self) {
        if self.state.chunks.tile_count() == 0 {
            Arc::make_mut(&mut self.state).cell_bounds = None;
        }
    }
}

/// # Settings
impl TileLayer {
    /// How its tiles are sampled. With `None` their atlas or the scene decides.
    pub fn filter(&self) -> Option<Filter> {
        self.state.filter
    }

    /// Sets the [`filter`](Self::filter). Pixel art wants [`Filter::Nearest`].
    pub fn set_filter(&mut self, filter: impl Into<Option<Filter>>) -> &mut Self {
        self.replace_setting(filter.into(), |state| &state.filter, |state| &mut state.filter)
    }

    /// Where its tiles stand, when its node [sorts by y](crate::NodeRef::y_sort): this many pixels below the middle of their cells, or below
    /// the bottom of a map's tile objects. The node's children of z 0 are then drawn among the tiles. With `None`, which is the default, they are
    /// drawn in front of them all.
    #[inline]
    pub fn y_sort_origin(&self) -> Option<f32> {
        self.state.y_sort_origin
    }

    /// Sets the [`y_sort_origin`](Self::y_sort_origin). One that is not finite counts as 0.
    pub fn set_y_sort_origin(&mut self, origin: impl Into<Option<f32>>) -> &mut Self {
        let origin = origin.into().map(|it| if it.is_finite() { it } else { 0.0 });
        self.replace_setting(origin, |state| &state.y_sort_origin, |state| &mut state.y_sort_origin)
    }

    /// Makes only the tiles with these ids [solid](Self::is_solid).
    pub fn set_solid_tiles(&mut self, ids: impl IntoIterator<Item = u32>) -> &mut Self {
        let ids = std::collections::BTreeSet::from_iter(ids).into_iter().collect();
        self.replace_setting(Some(ids), |state| &state.solid, |state| &mut state.solid)
    }

    /// Whether any tile of a cell counts for [outlines](Self::outlines) and [shadows](crate::NodeRef::tile_shadows). At first every tile does,
    /// unless its file gives it the property `solid` with the value false.
    #[inline]
    pub fn is_solid(&self, cell: impl Into<IVec2>) -> bool {
        self.stack(cell).any(|tile| match &self.state.solid {
            Some(ids) => ids.binary_search(&tile.id()).is_ok(),
            None => self.state.looks.get(tile.word()).is_solid,
        })
    }

    fn replace_setting<T: PartialEq>(
        &mut self,
        value: T,
        get: fn(&State) -> &T,
        edit: fn(&mut State) -> &mut T,
    ) -> &mut Self {
        if *get(&self.state) != value {
            let state = Arc::make_mut(&mut self.state);
            *edit(state) = value;
            state.journal.record_everything();
        }
        self
    }
}

impl TileLayer {
    /// The memory of its cells, which its clones share.
    pub(crate) fn bytes(&self) -> u64 {
        self.state.chunks.bytes()
    }

    /// Takes the tiles of a layer of a file. It may have no more than `room` chunks, which it takes from that.
    pub(crate) fn from_file(
        layer: &mut format::Layer,
        tileset: &Tileset,
        source: LayerSource,
        room: &mut usize,
    ) -> Result<Self, Error> {
        let cells = layer.cells.take();
        let mut made = Self::new(
            tileset,
            cells.as_ref().map_or(TileGrid::orthogonal([1, 1]), |it| TileGrid(it.grid)),
        );
        let (blocks, listed) = cells.map(|it| (it.blocks, it.listed)).unwrap_or_default();
        let check = |chunks: &Chunks| match chunks.len() > *room {
            true => Err(Error::tiles(format!(
                "its tiles are spread over more than {} cells",
                limits::FILE_CELLS
            ))),
            false => Ok(()),
        };
        for format::ListedTile { cell, word, opacity } in listed {
            made.push(cell, Tile::from_word(word, with_opacity(opacity)))?;
            check(&made.state.chunks)?;
        }
        let state = Arc::make_mut(&mut made.state);
        for block in blocks {
            for (y, words) in (block.origin[1]..).zip(block.words.chunks(block.width)) {
                let mut start = IVec2::new(block.origin[0], y);
                state.chunks.write_row(start, words);
                check(&state.chunks)?;
                for run in words.chunk_by(|a, b| a == b) {
                    let end = start + IVec2::X * (run.len() as i32 - 1);
                    if run[0] != 0 {
                        state.include(
                            CellRange { min: start, max: end },
                            Tile::from_word(run[0], Color::WHITE),
                        )?;
                    }
                    start = end + IVec2::X;
                }
            }
        }
        *room -= state.chunks.len();
        state.loose = std::mem::take(&mut layer.placements).iter().map(PlacedTile::of).collect();
        state.loose.iter().for_each(|it| state.looks.add_animated(it.index, tileset));
        state.loose_bounds = state.loose.iter().map(PlacedTile::bounds).reduce(Rect::union);
        (state.source, state.journal) = (Some(source), Journal::default());
        Ok(made)
    }

    pub(crate) fn source(&self) -> Option<&LayerSource> {
        self.state.source.as_ref()
    }

    /// Takes the filter, the origin for sorting and the solid tiles of `other`.
    pub(crate) fn with_settings_of(mut self, other: &Self) -> Self {
        self.set_filter(other.filter()).set_y_sort_origin(other.y_sort_origin());
        other.solid_tiles().into_iter().for_each(|ids| _ = self.set_solid_tiles(ids.to_vec()));
        self
    }

    pub(crate) fn solid_tiles(&self) -> Option<&[u32]> {
        self.state.solid.as_deref()
    }

    #[inline]
    pub(crate) fn stamp(&self) -> TileStamp {
        self.state.journal.stamp()
    }

    #[inline]
    pub(crate) fn edits_since(
        &self,
        known: TileStamp,
    ) -> Option<impl ExactSizeIterator<Item = CellRange>> {
        self.state.journal.since(known)
    }

    /// The parts of `cells` that lie in each square which has tiles, row by row.
    pub(crate) fn chunks_in(&self, cells: CellRange) -> impl Iterator<Item = CellRange> {
        self.state.chunks.touching(cells).map(|it| it.0)
    }

    /// How many more squares it would have with tiles in all of `cells`.
    pub(crate) fn missing_chunks(&self, cells: CellRange) -> usize {
        self.state.chunks.missing(cells, limits::LAYER_CELLS / CHUNK_CELLS)
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.state.chunks.len()
    }

    /// A box around every tile that it has held since its cells were last all empty.
    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        let all = self.state.cell_bounds.into_iter().chain(self.state.loose_bounds);
        all.reduce(Rect::union).unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0))
    }
}

impl State {
    /// Adds the look of `tile`, and grows the bounds to hold it in `cells`.
    #[inline]
    fn include(&mut self, cells: CellRange, tile: Tile) -> Result<(), Error> {
        let own = self.looks.find_or_add(tile, &self.tileset, &self.grid)?.placed.bounds();
        let anchors = self.grid.around_anchors(cells);
        let bounds = Rect { min: anchors.min + own.min, max: anchors.max + own.max };
        self.cell_bounds = Some(self.cell_bounds.map_or(bounds, |it| it.union(bounds)));
        Ok(())
    }
}

/// Two are equal if they have the same tileset, grid, tiles and settings.
impl PartialEq for TileLayer {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.state, &other.state);
        Arc::ptr_eq(a, b)
            || (&a.tileset, a.grid, a.filter, a.y_sort_origin, &a.solid)
                == (&b.tileset, b.grid, b.filter, b.y_sort_origin, &b.solid)
                && (Arc::ptr_eq(&a.loose, &b.loose) || a.loose.is_empty() && b.loose.is_empty())
                && a.chunks == b.chunks
    }
}

impl fmt::Debug for TileLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TileLayer({} tiles)", self.tile_count())
    }
}
