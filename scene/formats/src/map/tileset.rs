//! The plain data that tilesets are read into.

/// An image file.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The path, absolute or relative to the map, with `/` between names.
    pub path: String,
    /// The RGB that stands for transparency.
    pub color_key: Option<[u8; 3]>,
}

/// The tiles that some layers choose from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tileset {
    /// The pictures of image layers and of templates are among these, but have no id.
    pub tiles: Vec<Tile>,
    /// Each id that a cell may hold, with a valid index into `tiles`.
    pub ids: Vec<(u32, u32)>,
    /// The name and the first id of each of the editor's tilesets that it joins.
    pub first_ids: Vec<(String, u32)>,
    /// Tiled's Wang sets.
    pub terrain_sets: Vec<TerrainSet>,
}

/// A picture that layers place.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// What it shows.
    pub picture: Picture,
    /// In texels. Both sides are above 0.
    pub size: [u32; 2],
    /// How it is placed.
    pub options: DrawOptions,
    /// The frames to show in the tile's place: a valid index into [`Tileset::tiles`], and seconds above
    /// 0. It is empty if the tile is not animated.
    pub animation: Vec<(usize, f32)>,
    /// Its class in its tileset.
    pub class: String,
    /// The custom properties that its tileset gives it.
    pub properties: Vec<super::object::Property>,
}

impl Tile {
    /// A still tile with no class.
    pub fn new(picture: Picture, size: [u32; 2]) -> Self {
        let (options, class) = Default::default();
        Self { picture, size, options, animation: Vec::new(), class, properties: Vec::new() }
    }
}

/// What a tile shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Picture {
    /// A valid index into [`Map::sheets`](super::Map::sheets), and the tile's top left there. What lies beyond the sheet is clear.
    Sheet(usize, [u32; 2]),
    /// RGBA with straight alpha. A tile that is wholly clear is not drawn at all.
    Color([u8; 4]),
}

/// How a tileset's tiles are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawOptions {
    /// The offset at which tiles are drawn, in the tile's own texels.
    pub offset: [f64; 2],
    /// Whether a cell draws its tile at the cell's size, and not at the tile's own.
    pub fills_cell: bool,
    /// Whether a tile keeps its proportions when it is drawn at another size.
    pub keeps_aspect: bool,
    /// The fraction of a tile object's size that lies at its position. If `None`, the map's
    /// orientation decides.
    pub alignment: Option<[f64; 2]>,
}

/// Tiles that join some terrains to each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainSet {
    /// The set's own name.
    pub name: String,
    /// The terrains' names. A tile refers to the first as 1.
    pub terrains: Vec<String>,
    /// The tiles.
    pub tiles: Vec<TerrainTile>,
}

/// A tile of a [`TerrainSet`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TerrainTile {
    /// One of [`Tileset::ids`].
    pub id: u32,
    /// The terrain at each of its sides and corners, clockwise from the top side. 0 is none.
    pub terrains: [u8; 8],
    /// How often it is chosen among tiles with the same terrains. It is not below 0.
    pub weight: f32,
}

/// How tiles of one size lie on a sheet, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetLayout {
    /// Both sides are above 0.
    pub tile_size: [u32; 2],
    /// The texels before the first tile.
    pub margin: u32,
    /// The texels between two tiles.
    pub spacing: u32,
}

impl SheetLayout {
    /// The columns and the rows of whole tiles on a sheet of `size`.
    pub fn counts(&self, size: [u32; 2]) -> [u32; 2] {
        let room = |axis: usize| {
            (u64::from(size[axis]) + u64::from(self.spacing)).saturating_sub(self.margin.into())
        };
        [0, 1].map(|axis| (room(axis) / self.pitch(axis)) as u32)
    }

    /// The top left of a tile on a sheet of `size`, or `None` if it lies outside.
    pub fn corner_of(&self, id: u32, size: [u32; 2]) -> Option<[u32; 2]> {
        let [columns, rows] = self.counts(size);
        let cell = [id.checked_rem(columns)?, Some(id / columns).filter(|&row| row < rows)?];
        Some([0, 1].map(|axis| self.margin + (u64::from(cell[axis]) * self.pitch(axis)) as u32))
    }

    fn pitch(&self, axis: usize) -> u64 {
        u64::from(self.tile_size[axis]) + u64::from(self.spacing)
    }
}
