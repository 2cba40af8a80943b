//! What a game's rules read from a map: its objects and its tiles.

use glam::Vec2;
use hitofude_formats::map as format;
#[doc(inline)]
pub use hitofude_formats::map::MapShape;

use super::map::{Contents, TileMap};
use crate::tile_map::TileLayer;
use crate::tile_map::{MapValue, pairs, text_of};
use crate::{Image, Rect};

/// Something that a level's author marked in an object layer, such as a spawn point, or an entity in LDtk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// What other objects' properties refer to it by.
    pub id: u32,
    /// It may be empty. That of an entity is its iid.
    pub name: String,
    /// Its class, or in older files its type. That of an entity is its identifier.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// The name of its LDtk level. It is empty in a Tiled map.
    pub level: String,
    /// Its origin in the map's space: the top left of a rectangle, or the pivot of an entity.
    pub position: Vec2,
    /// As the file states it.
    pub size: Vec2,
    /// Clockwise radians about its position.
    pub rotation: f32,
    /// What its points stand for.
    pub shape: MapShape,
    /// Its outline in the map's space, turned as it is in Tiled.
    pub points: Vec<Vec2>,
    /// The picture of a tile object, or the tile that LDtk shows for an entity.
    pub image: Option<Image>,
    /// What a text object says.
    pub text: Option<String>,
    properties: Vec<format::Property>,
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
    properties: &'a [format::Property],
}

impl MapObject {
    /// The box around its points.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.points.iter().copied())
    }

    /// The fraction of its size that lies at its position, such as an entity's pivot. Give it to a sprite of its image.
    pub fn anchor(&self) -> Vec2 {
        let unturn = Vec2::from_angle(-self.rotation);
        let area = Rect::around(self.points.iter().map(|&it| unturn.rotate(it - self.position)));
        Vec2::select(area.size().cmpgt(Vec2::ZERO), -area.min / area.size(), Vec2::ZERO)
    }

    /// The names and values of its custom properties, as text. A colour's parses as a
    /// [`Color`](crate::Color), and a member of a class is named `outer.inner`.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        pairs(&self.properties)
    }

    /// The value of one of its [properties](Self::properties).
    pub fn property(&self, name: &str) -> Option<&str> {
        text_of(&self.properties, name)
    }

    /// The same with the type that its file gives it.
    pub fn value(&self, name: &str) -> Option<MapValue<'_>> {
        MapValue::find(&self.properties, name)
    }
}

impl<'a> MapTile<'a> {
    /// The custom properties that its tileset gives it, as [an object's](MapObject::properties).
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        pairs(self.properties)
    }

    /// The value of one of its [properties](Self::properties).
    pub fn property(self, name: &str) -> Option<&'a str> {
        text_of(self.properties, name)
    }

    /// The same with the type that its file gives it.
    pub fn value(self, name: &str) -> Option<MapValue<'a>> {
        MapValue::find(self.properties, name)
    }
}

impl TileMap {
    /// The objects of every object layer, or the entities of every entity layer.
    pub fn objects(&self) -> impl Iterator<Item = MapObject> {
        self.placed_layers().flat_map(move |(layer, _, offset)| {
            let Contents { parts, layers, tilesets, .. } = &*self.contents;
            let group = layer.parent.filter(|_| !parts[0].name.is_empty());
            layer.objects.iter().map(move |object| MapObject {
                id: object.id,
                name: object.name.clone(),
                class: object.class.clone(),
                layer: layer.name.clone(),
                level: group.map(|group| layers[group].0.name.clone()).unwrap_or_default(),
                position: offset + Vec2::from(object.position),
                size: object.size.into(),
                rotation: object.rotation,
                shape: object.shape,
                points: object.points.iter().map(|&point| offset + Vec2::from(point)).collect(),
                image: object
                    .tile
                    .and_then(|(tileset, index)| tilesets[tileset].image_at(index))
                    .cloned(),
                text: object.text.clone(),
                properties: object.properties.clone(),
            })
        })
    }

    /// Every tile that a layer places, hidden layers included. Tile objects, the pictures of image layers and the numbers
    /// of integer grids count as tiles.
    pub fn tiles(&self) -> impl Iterator<Item = MapTile<'_>> {
        let layers =
            self.placed_layers().filter_map(|(layer, tiles, offset)| Some((layer, tiles?, offset)));
        layers.flat_map(|(layer, tiles, offset)| {
            tiles.all_placed().map(move |placed| {
                let (tile, Rect { min, max }) =
                    (tiles.tileset().tile_at(placed.index), placed.bounds());
                MapTile {
                    layer: &layer.name,
                    bounds: Rect { min: min + offset, max: max + offset },
                    class: &tile.class,
                    properties: &tile.properties,
                }
            })
        })
    }

    /// Each layer with its tiles, and its origin in the map's space.
    fn placed_layers(&self) -> impl Iterator<Item = (&format::Layer, Option<&TileLayer>, Vec2)> {
        let (layers, first) =
            (&self.contents.layers, self.layer_tree().next().map_or(0, |it| it.0));
        self.layer_tree().map(move |(index, layer, _)| {
            let outer = |at: &&format::Layer| {
                at.parent.filter(|&group| group >= first).map(|group| &layers[group].0)
            };
            (
                layer,
                layers[index].1.as_ref(),
                std::iter::successors(Some(layer), outer).map(|at| Vec2::from(at.offset)).sum(),
            )
        })
    }
}
