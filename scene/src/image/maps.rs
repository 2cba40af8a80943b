//! The normal map and the emissive map that an image may carry.

use std::sync::Arc;

use super::texels::Texels;
use super::{Image, Map, Origin, Pixels};
use crate::Error;

/// # Maps for lights
impl Image {
    /// A copy with a normal map, which says which way each texel faces. Red is to the right, green is up and blue is
    /// towards the viewer, so a flat texel is `#8080ff`. Lights then shine on it from their
    /// [`height`](crate::Light::height). Make the copy once, and share it.
    ///
    /// The map has the image's size. For a frame of an [`Atlas`](crate::Atlas) it may instead be a sheet that is laid
    /// out as the frame's page is.
    ///
    /// # Errors
    /// If the map has another size, or either image can change, as an editable one or a render texture can.
    pub fn with_normal_map(&self, map: &Self) -> Result<Self, Error> {
        self.with_map(0, "normal", map)
    }

    /// A copy with an emissive map, whose colour is added to it however dark the scene is. It is given as a
    /// [normal map](Self::with_normal_map) is.
    ///
    /// # Errors
    /// As [`with_normal_map`](Self::with_normal_map).
    pub fn with_emissive_map(&self, map: &Self) -> Result<Self, Error> {
        self.with_map(1, "emissive", map)
    }

    /// Its normal map, at its own size.
    #[inline]
    pub fn normal_map(&self) -> Option<&Self> {
        Some(&self.0.maps.as_ref()?[0].as_ref()?.own)
    }

    /// Its emissive map, at its own size.
    #[inline]
    pub fn emissive_map(&self) -> Option<&Self> {
        Some(&self.0.maps.as_ref()?[1].as_ref()?.own)
    }

    /// Those two as the application gave them.
    pub(crate) fn given_maps(&self) -> [Option<&Self>; 2] {
        [0, 1].map(|at| Some(&self.0.maps.as_ref()?[at].as_ref()?.given))
    }

    fn with_map(&self, index: usize, kind: &str, given: &Self) -> Result<Self, Error> {
        let refuse = |cause: String| Error::Image {
            name: given.name().to_owned(),
            cause: format!("it cannot be the {kind} map of {:?}: {cause}", self.name()),
        };
        let (Texels::Fixed(texels), true) = (&self.0.texels, given.is_fixed()) else {
            return Err(refuse("one of the two can change".to_owned()));
        };
        let Pixels { size, stored, trimmed, frame_info, .. } = *self.0;
        let own = match self.cut_from_sheet(given) {
            Some(own) => own,
            None if given.size() == size => given.clone(),
            None => {
                let cutout = frame_info.cutout;
                let sides = |size: glam::UVec2| format!("{} × {}", size.x, size.y);
                let page = cutout.map(|it| format!(" or its page's {}", sides(it.page_size)));
                let (own, wanted) = (sides(given.size()), sides(size) + &page.unwrap_or_default());
                return Err(refuse(format!("its size is {own}, and not {wanted}")));
            }
        };
        let mut maps = self.0.maps.clone().unwrap_or_default();
        maps[index] = Some(Map { own, given: given.clone() });
        Ok(Self(Arc::new(Pixels {
            name: self.0.name.clone(),
            origin: self.0.origin.clone(),
            size,
            stored,
            texels: Texels::Fixed(texels.clone()),
            trimmed,
            frame_info,
            maps: Some(maps),
            repainted: Default::default(),
        }))
        .registered())
    }

    /// The part of `sheet` that lies where this frame lay on its page, if the two pages have one size.
    pub(super) fn cut_from_sheet(&self, sheet: &Self) -> Option<Self> {
        let cutout = self.0.frame_info.cutout.filter(|it| it.page_size == sheet.size())?;
        let (name, texel) = (sheet.name().to_owned(), |at| sheet.texel(cutout.on_page(at)));
        let Pixels { size, stored, .. } = *self.0;
        Some(Self::from_fn(name, Origin::Memory, size, stored, Default::default(), texel))
    }
}
