//! A map as its editor saved it: its layers, and for LDtk its worlds and levels.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use hitofude_formats::map as format;

use crate::storage::Location;
use crate::tile_map::MapValue;
use crate::tile_map::TileGrid;
use crate::tile_map::TileLayer;
use crate::tile_map::Tileset;
use crate::{Color, Error, Filter, Rect};

/// A Tiled map, or a world or a level of an LDtk project. Cloning one is cheap.
///
/// It never changes. [`Scene::add_tile_map`](crate::Scene::add_tile_map) gives each of its layers a node, and those can be edited.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Scene, TileMap};
///
/// let map = TileMap::load("meadow/meadow.tmx")?;
/// let mut scene = Scene::new();
/// let level = scene.add_tile_map(scene.root(), &map);
/// assert!(scene.node(level).unwrap().find("ground").is_some());
/// assert_eq!(map.tiles().filter(|tile| tile.layer == "ground").count(), 48 * 28);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct TileMap {
    pub(super) contents: Arc<Contents>,
    /// Its index in [`Contents::parts`].
    pub(super) part: usize,
    pub(super) filter: Option<Filter>,
    pub(super) warnings: Arc<[String]>,
}

/// What all the maps from one file share.
pub(super) struct Contents {
    pub file: Location,
    pub parts: Vec<format::Part>,
    pub tilesets: Vec<Tileset>,
    /// Their tiles have been moved to the drawables beside them.
    pub layers: Vec<(format::Layer, Option<TileLayer>)>,
}

impl TileMap {
    /// Sets how tiles are sampled. Pixel art wants [`Filter::Nearest`].
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// The name of an LDtk level or world. It is empty for a Tiled map.
    pub fn name(&self) -> &str {
        &self.part().name
    }

    /// The area of its grid, in pixels.
    pub fn bounds(&self) -> Rect {
        let [x, y, width, height] = self.part().bounds;
        Rect::new(x, y, width, height)
    }

    /// Where the top left of an LDtk level lies in its world.
    pub fn world_position(&self) -> Vec2 {
        self.part().position.into()
    }

    /// The background that the file states, for a camera to use.
    pub fn background(&self) -> Option<Color> {
        self.part().background.map(Color::from_array)
    }

    /// What had to be guessed or left out, such as an image whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The levels of an LDtk world. Each has its top left at its own origin.
    pub fn levels(&self) -> impl Iterator<Item = Self> {
        self.part().levels.clone().map(|part| Self { part, ..self.clone() })
    }

    /// The level of an LDtk project that has this name, or another of its worlds. A level of this world is found first.
    ///
    /// # Errors
    /// If there is none.
    pub fn level(&self, name: &str) -> Result<Self, Error> {
        let parts = &self.contents.parts;
        let found =
            self.part().levels.clone().chain(0..parts.len()).find(|&at| parts[at].name == name);
        let what = format!(
            "{} has no level",
            self.contents.file.path.file_name().unwrap_or_default().display()
        );
        let part = found.ok_or_else(|| {
            Error::not_found(&what, name, parts.iter().map(|it| it.name.as_str()))
        })?;
        Ok(Self { part, ..self.clone() })
    }

    /// A custom property of a Tiled map, or a field of an LDtk level.
    pub fn value(&self, name: &str) -> Option<MapValue<'_>> {
        MapValue::find(&self.part().properties, name)
    }

    /// The tiles of a layer as the file has them. `path` is that of its node below the map's own, such as `walls` or `cave/walls`.
    pub fn layer(&self, path: &str) -> Option<TileLayer> {
        self.layer_at(self.find(path)?)
    }

    /// A custom property of the [layer](Self::layer) at `path`, which may be of any kind.
    pub fn layer_value(&self, path: &str, name: &str) -> Option<MapValue<'_>> {
        MapValue::find(&self.contents.layers[self.find(path)?].0.properties, name)
    }

    fn find(&self, path: &str) -> Option<usize> {
        let step = |parent: Option<usize>, name: &str| {
            self.layer_tree()
                .find(|&(_, layer, own)| own == parent && layer.name == name)
                .map(|it| Some(it.0))
        };
        step(None, path).or_else(|| path.split('/').try_fold(None, step))?
    }

    /// The tiles of the file's layer at `index`, counting groups too.
    pub(crate) fn layer_at(&self, index: usize) -> Option<TileLayer> {
        let mut layer = self.contents.layers.get(index)?.1.clone()?;
        layer.set_filter(self.filter);
        Some(layer)
    }

    /// The same, but a layer or a group that has no tiles gives an empty layer.
    pub(crate) fn any_layer_at(&self, index: usize) -> Option<TileLayer> {
        let empty = || TileLayer::new(&self.contents.tilesets[0], TileGrid::orthogonal([1, 1]));
        self.contents.layers.get(index).map(|_| self.layer_at(index).unwrap_or_else(empty))
    }

    /// The file's layer of tiles with the [path](crate::tile_map::LayerSource::path) `path`. The one at `index` is tried first.
    pub(crate) fn layer_called(&self, path: &str, index: usize) -> Option<&TileLayer> {
        let layers = &self.contents.layers;
        let mut candidates = layers.get(index).into_iter().chain(layers).flat_map(|it| &it.1);
        candidates.find(|it| it.source().is_some_and(|source| &*source.path == path))
    }

    /// The file's tilesets.
    pub(crate) fn tilesets(&self) -> &[Tileset] {
        &self.contents.tilesets
    }

    /// Its layers and groups with parents first. Each comes with its index in the file, and that of its parent if it has one here.
    pub(crate) fn layer_tree(
        &self,
    ) -> impl Iterator<Item = (usize, &format::Layer, Option<usize>)> {
        let indices = self.part().layers.clone();
        indices.clone().map(move |index| {
            let layer = &self.contents.layers[index].0;
            (index, layer, layer.parent.filter(|parent| indices.contains(parent)))
        })
    }

    fn part(&self) -> &format::Part {
        &self.contents.parts[self.part]
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TileMap").field(&self.contents.file.path).field(&self.name()).finish()
    }
}
