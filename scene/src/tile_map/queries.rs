//! What a game's rules read from a map: its objects and its tiles.

use glam::Vec2;
use hitofude_formats::map as format;

use super::{TileMap, corners};
use crate::Rect;

/// Something that a level's author marked in an object layer, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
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
    /// Its custom properties, each value as text. A colour parses as a [`Color`](crate::Color).
    pub properties: Vec<(String, String)>,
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
    /// The custom properties that its tileset gives it, as a [`MapObject`] has them.
    pub properties: &'a [(String, String)],
}

impl MapObject {
    /// The value of one of its properties.
    pub fn property(&self, name: &str) -> Option<&str> {
        value(&self.properties, name)
    }
}

impl<'a> MapTile<'a> {
    /// The value of one of its properties.
    pub fn property(&self, name: &str) -> Option<&'a str> {
        value(self.properties, name)
    }
}

impl TileMap {
    /// The objects of every object layer.
    pub fn objects(&self) -> impl Iterator<Item = MapObject> {
        self.placed_layers().flat_map(|(layer, offset)| {
            layer.objects.iter().map(move |object| MapObject {
                name: object.name.clone(),
                class: object.class.clone(),
                layer: layer.name.clone(),
                position: offset + Vec2::from(object.position),
                size: object.size.into(),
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

fn value<'a>(properties: &'a [(String, String)], name: &str) -> Option<&'a str> {
    properties.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
}
