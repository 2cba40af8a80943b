//! Giving an image and all its clones the texels of a newer version of its file.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use glam::UVec2;

use super::{AtlasIndex, Image, Origin, Texel, WeakImage};
use crate::storage::Location;

impl AtlasIndex {
    pub fn new(file: Location, names: HashMap<String, usize>) -> Self {
        Self { file, names, frames: Default::default() }
    }

    /// Those that have not been dropped.
    pub fn frames(&self) -> Vec<Image> {
        self.lock_frames().iter().filter_map(WeakImage::upgrade).collect()
    }

    fn lock_frames(&self) -> MutexGuard<'_, Vec<WeakImage>> {
        self.frames.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Image {
    /// The image whose texels it shows, which is itself until it is repainted.
    #[inline]
    pub(crate) fn current(&self) -> &Self {
        self.0.repainted.get().unwrap_or(self)
    }

    /// Takes the texels of `newer`, which has its size, and returns whether they differed. A renderer must then
    /// rebuild the scenes that show it.
    pub(crate) fn repaint(&self, newer: &Self) -> bool {
        let (size, texels) = (self.size(), newer.all_texels());
        let differs = texels != self.all_texels();
        if differs {
            self.canvas().write((UVec2::ZERO, size), &texels, <[Texel]>::copy_from_slice);
        }
        differs
    }

    fn canvas(&self) -> &Self {
        self.0
            .repainted
            .get_or_init(|| Self::editable(self.name(), self.size(), self.all_texels(), None))
    }

    /// A renderer links an image to its maps only when it first meets it. So once one of them has been
    /// repainted, and has a new address, all must have.
    pub(crate) fn renew_with_maps(&self) {
        let all = [Some(self), self.normal_map(), self.emissive_map()].into_iter().flatten();
        if all.clone().any(|it| it.0.repainted.get().is_some()) {
            all.for_each(|it| _ = it.canvas());
        }
    }

    /// Cuts a frame's maps from their sheets again. `newest` is that frame as its atlas now has it.
    pub(crate) fn repaint_maps(&self, newest: &Self) {
        for map in self.0.maps.iter().flat_map(|all| all.iter().flatten()) {
            if let Some(own) = newest.cut_from_sheet(&map.given)
                && map.own != map.given
                && own.size() == map.own.size()
            {
                map.own.repaint(&own);
            }
        }
        self.renew_with_maps();
    }

    /// Those of its whole area, in rows from the top.
    pub(crate) fn all_texels(&self) -> Vec<Texel> {
        let size = self.size();
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        self.read(|rows| places.map(|at| rows.get(at)).collect())
    }

    /// Makes a frame known to its atlas.
    pub(super) fn registered(self) -> Self {
        if let Origin::Atlas(index) = self.origin() {
            let mut frames = index.lock_frames();
            if frames.len() == frames.capacity() {
                frames.retain(|it| !it.is_dropped());
                let room = frames.len();
                frames.reserve(room);
            }
            frames.push(self.downgrade());
        }
        self
    }
}
