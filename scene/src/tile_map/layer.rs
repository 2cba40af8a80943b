//! One layer of a map, as a drawable.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use super::contents::{Contents, unit_square_to_layer};
use crate::primitive::TexturedRect;
use crate::storage::Location;
use crate::{Filter, Image, Rect};

/// The tiles of one layer of a map, from [`Scene::add_tile_map`](crate::Scene::add_tile_map).
#[derive(Clone)]
pub struct TileLayer {
    pub(super) contents: Arc<Contents>,
    pub(super) index: usize,
    pub(super) filter: Option<Filter>,
    /// The moment that its animated tiles show.
    pub(super) seconds: f64,
}

impl TileLayer {
    /// The tiles that it places.
    pub fn tile_count(&self) -> usize {
        self.contents.map.layers[self.index].placements.len()
    }

    /// Its map's file, its index there, and its filter.
    pub(crate) fn source(&self) -> (&Location, usize, Option<Filter>) {
        (&self.contents.file, self.index, self.filter)
    }

    /// The tiles of its whole map.
    pub(crate) fn images(&self) -> &[Image] {
        &self.contents.images
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.contents.layers[self.index].0
    }

    pub(crate) fn is_animated(&self) -> bool {
        !self.contents.layers[self.index].1.is_empty()
    }

    /// Moves its animations to a moment, and says whether any tile changed.
    pub(crate) fn seek(&mut self, seconds: f64) -> bool {
        let before = std::mem::replace(&mut self.seconds, seconds);
        let animated = &self.contents.layers[self.index].1;
        animated.iter().any(|&tile| self.shown(tile, before) != self.shown(tile, seconds))
    }

    pub(crate) fn primitive(&self, index: usize) -> TexturedRect<'_> {
        let placement = &self.contents.map.layers[self.index].placements[index];
        let frame = self.shown(placement.tile, self.seconds);
        let image = &self.contents.images[frame.unwrap_or(placement.tile as usize)];
        TexturedRect {
            transform: Some(unit_square_to_layer(placement)),
            filter: self.filter,
            animated_tile: frame.map(|_| index as u32),
            ..TexturedRect::new(Some(image), Vec2::ZERO, Vec2::ONE)
        }
    }

    /// The tile that an animated tile shows at a moment; `None` if it is not animated.
    fn shown(&self, tile: u32, seconds: f64) -> Option<usize> {
        let frames = &self.contents.map.tiles[tile as usize].animation;
        let (last, _) = *frames.last()?;
        let mut left = seconds % frames.iter().map(|frame| f64::from(frame.1)).sum::<f64>();
        let current = frames.iter().find(|frame| {
            left -= f64::from(frame.1);
            left < 0.0
        });
        Some(current.map_or(last, |frame| frame.0))
    }
}

impl PartialEq for TileLayer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents, &other.contents)
            && (self.index, self.filter, self.seconds) == (other.index, other.filter, other.seconds)
    }
}

impl fmt::Debug for TileLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TileLayer").field(&self.contents.file.path).field(&self.index).finish()
    }
}
