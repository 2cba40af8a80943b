//! What the GPU must be sent, or must make, to match the store.

use hitofude_scene::Image;
use hitofude_scene::sync::ImageData;

use super::{ImageStore, Upload};
use crate::atlas::allocator::Place;
use crate::atlas::area::Area;
use crate::atlas::frames::StaleFrame;
use crate::atlas::packer::{BlockId, Packer};
use crate::atlas::pieces::Piece;
use crate::dirty_table::DirtyTable;
use crate::layout::GpuFrame;

impl ImageStore {
    /// For the image at `address`: a number that is above every earlier one of any image once its
    /// texels have changed.
    pub fn last_edit_of(&self, address: usize) -> u64 {
        self.stored.get(&address).map_or(0, |it| it.last_edit)
    }

    /// A number that changes with the texels of any of the images at `addresses`, even before those are sent.
    pub fn stamp_of(&self, addresses: impl Iterator<Item = usize>) -> u64 {
        let stamp = |stored: &super::StoredImage| match stored.image.upgrade() {
            Some(image) if !ImageData(&image).is_on_gpu() => {
                ImageData(&image).changes_since(stored.version, |_, _| {})
            }
            _ => stored.last_edit,
        };
        addresses.filter_map(|it| self.stored.get(&it)).map(stamp).fold(0, u64::wrapping_add)
    }

    /// Whether any editable image has changed since it was sent.
    #[cfg(feature = "window")]
    pub fn has_unsent_edits(&self) -> bool {
        self.editable.iter().filter_map(|key| self.stored.get(key)).any(|stored| {
            let version = |image| ImageData(&image).changes_since(stored.version, |_, _| {});
            stored.image.upgrade().is_some_and(|image| version(image) != stored.version)
        })
    }

    /// Appends the new pieces, and the parts of editable images that have changed.
    #[inline]
    pub(in crate::atlas) fn take_uploads(&mut self, uploads: &mut Vec<Upload>) {
        let mut add =
            |(image, user): (&Image, _), &(piece, block): &(Piece, BlockId), area: Area| {
                let area = area.intersection(piece.stored);
                let to = self.packer.place(block).shifted(area.min - piece.stored.min);
                uploads.extend((!area.is_empty()).then(|| Upload {
                    image: image.clone(),
                    area,
                    to,
                    user,
                }));
            };
        for key in &self.editable {
            let Some(stored) = self.stored.get_mut(key) else { continue };
            let Some(image) = stored.image.upgrade() else { continue };
            let mut changed = None::<Area>;
            let version = ImageData(&image).changes_since(stored.version, |min, max| {
                let area = Area { min: min.as_ivec2(), max: max.as_ivec2() };
                changed = Some(changed.map_or(area, |known| known.union(area)));
                let is_new = |at: &usize| self.unsent.contains(&(*key, *at));
                let sent = (0..stored.sent).filter(|at| !is_new(at));
                sent.for_each(|at| add((&image, stored.user), &stored.pieces[at], area));
            });
            if std::mem::replace(&mut stored.version, version) != version {
                stored.outdate_mips(&mut self.frames, changed);
                self.edits += 1;
                stored.last_edit = self.edits;
            }
        }
        for (key, at) in self.unsent.drain(..) {
            if let Some(stored) = self.stored.get(&key)
                && let Some(image) = stored.image.upgrade()
            {
                add((&image, stored.user), &stored.pieces[at], stored.pieces[at].0.stored);
            }
        }
    }

    /// Whether all the pieces of `image` have been sent, or will be by the next update.
    pub(in crate::atlas) fn is_sent(&self, image: &Image) -> bool {
        self.stored.get(&ImageData(image).address()).is_some_and(|it| it.sent == it.pieces.len())
    }

    /// The parts of a stored image and their places, for the caller to overwrite them all.
    pub(in crate::atlas) fn overwrite(
        &mut self,
        image: &Image,
    ) -> impl Iterator<Item = (Area, Place)> {
        let stored = self.stored.get_mut(&ImageData(image).address()).map(|stored| {
            stored.outdate_mips(&mut self.frames, None);
            self.edits += 1;
            stored.last_edit = self.edits;
            &*stored
        });
        let pieces = stored.into_iter().flat_map(|it| &it.pieces);
        pieces.map(|(piece, block)| (piece.stored, self.packer.place(*block)))
    }

    pub(in crate::atlas) fn any_stale_mips(&self) -> bool {
        self.frames.any_stale()
    }

    /// Call it after [`place`](Self::place) with mips, and after the uploads.
    pub(in crate::atlas) fn take_stale_mips(&mut self) -> impl Iterator<Item = StaleFrame> {
        self.frames.take_stale(&self.packer)
    }

    pub(in crate::atlas) fn table(&mut self) -> &mut DirtyTable<GpuFrame> {
        &mut self.frames.table
    }

    pub(in crate::atlas) fn packer(&self) -> &Packer {
        &self.packer
    }

    /// Each image that lives, with the texels that it has in the array.
    pub fn images(&self) -> impl Iterator<Item = (Image, u64)> {
        self.stored.values().filter_map(|it| Some((it.image.upgrade()?, it.texels())))
    }

    /// The number of images that live.
    pub(in crate::atlas) fn image_count(&self) -> usize {
        self.stored.values().filter(|it| !it.image.is_dropped()).count()
    }

    /// Does the store's share of a draw with no GPU, and checks its invariants.
    #[cfg(test)]
    pub fn place_and_validate(&mut self) {
        assert!(self.place(true).is_ok());
        self.take_uploads(&mut Vec::new());
        self.take_stale_mips().for_each(drop);
        self.packer.debug_validate();
        assert_eq!(self.stored.values().map(super::StoredImage::texels).sum::<u64>(), self.texels);
        let regions = self.stored.values().flat_map(super::StoredImage::all_regions);
        assert_eq!(regions.map(|it| it.parts.len()).sum::<usize>(), self.frames.count());
    }

    /// Whether `frame` shows a part of `image`.
    #[cfg(test)]
    pub fn shows(&self, frame: crate::layout::FrameId, image: &Image) -> bool {
        let regions = self.stored.get(&ImageData(image).address()).into_iter();
        regions
            .flat_map(super::StoredImage::all_regions)
            .flat_map(|it| &it.parts)
            .any(|it| it.frame == frame)
    }
}
