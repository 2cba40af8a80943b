//! What a game's rules read from a map: its objects and its tiles.

use glam::Vec2;
use hitofude_formats::map as format;
#[doc(inline)]
pub use hitofude_formats::map::Shape as MapShape;

use super::TileMap;
use super::contents::corners;
use crate::Rect;

/// Something that a level's author marked in an object layer, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// What other objects' properties refer to it by.
    pub id: u32,
    /// It may be empty.
    pub name: String,
    /// Its class, or in older files its type.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// Its origin in the map's space: the top left of a rectangle.
    pub position: Vec2,
    /// As the file states it.
    pub size: Vec2,
    /// Clockwise radians about its position.
    pub rotation: f32,
    /// What its points stand for.
    pub shape: MapShape,
    /// Its outline in the map's space, turned as it is in Tiled.
    pub points: Vec<Vec2>,
    properties: Vec<(String, String)>,
}

/// A tile where the map places it, from [`TileMap::tiles`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapTile<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    /// The box around its picture, in the map's space.
    pub bounds: Rect,
    /// The class that its tileset gives it. It may be empty.
    pub class: &'a str,
    properties: &'a [(String, String)],
}

impl MapObject {
    /// The box around its points.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.points.iter().copied())
    }

    /// The names and values of its custom properties, as text. A colour's parses as a
    /// [`Color`](crate::Color), and a member of a class is named `outer.inner`.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        pairs(&self.properties)
    }

    /// The value of one of its [properties](Self::properties).
    pub fn property(&self, name: &str) -> Option<&str> {
        value_of(&self.properties, name)
    }
}

impl<'a> MapTile<'a> {
    /// The custom properties that its tileset gives it, as [an object's](MapObject::properties).
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        pairs(self.properties)
    }

    /// The value of one of its [properties](Self::properties).
    pub fn property(self, name: &str) -> Option<&'a str> {
        value_of(self.properties, name)
    }
}

impl TileMap {
    /// The objects of every object layer.
    pub fn objects(&self) -> impl Iterator<Item = MapObject> {
        self.placed_layers().flat_map(|(layer, offset)| {
            layer.objects.iter().map(move |object| MapObject {
                id: object.id,
                name: object.name.clone(),
                class: object.class.clone(),
                layer: layer.name.clone(),
                position: offset + Vec2::from(object.position),
                size: object.size.into(),
                rotation: object.rotation,
                shape: object.shape,
                points: object.points.iter().map(|&point| offset + Vec2::from(point)).collect(),
                properties: object.properties.clone(),
            })
        })
    }

    /// Every tile that a layer places, hidden layers included, for building collisions or
    /// occluders. Tile objects and the pictures of image layers count as tiles.
    pub fn tiles(&self) -> impl Iterator<Item = MapTile<'_>> {
        self.placed_layers().flat_map(move |(layer, offset)| {
            layer.placements.iter().map(move |placement| {
                let tile = &self.contents.map.tiles[placement.tile as usize];
                MapTile {
                    layer: &layer.name,
                    bounds: Rect::around(corners(placement).map(|corner| corner + offset)),
                    class: &tile.class,
                    properties: &tile.properties,
                }
            })
        })
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.contents.map.layers.iter().map(|layer| layer.placements.len()).sum()
    }

    /// Each layer, and its origin in the map's space.
    fn placed_layers(&self) -> impl Iterator<Item = (&format::Layer, Vec2)> {
        let layers = &self.contents.map.layers;
        layers.iter().map(move |layer| {
            let groups =
                std::iter::successors(Some(layer), |at| at.parent.map(|group| &layers[group]));
            (layer, groups.map(|at| Vec2::from(at.offset)).sum())
        })
    }
}

fn pairs(properties: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    properties.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

fn value_of<'a>(properties: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs(properties).find_map(|(known, value)| (known == name).then_some(value))
}
