//! Images whose pixels change.

use glam::UVec2;

use crate::color::premultiply_row;
use crate::image::{self, Texel};
use crate::{Error, Image};

/// An image whose pixels can be replaced: a minimap, fog of war, video or a world of falling sand.
///
/// Every node that shows its [`image`](Self::image) shows an edit in the next frame, and only the
/// part that changed is sent to the GPU. Clones share their pixels, and any thread may write.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{EditableImage, Node, Scene};
///
/// let fog = EditableImage::new("fog", [64, 64])?;
/// let mut scene = Scene::new();
/// scene.add(scene.root(), Node::sprite(fog.image()));
/// fog.write([10, 20], [2, 1], &[255, 0, 0, 255, 0, 0, 255, 128])?;
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditableImage(Image);

impl EditableImage {
    /// A clear image. `name` appears in messages.
    ///
    /// # Errors
    /// If the size is 0 or over the [limits](crate::limits).
    pub fn new(name: &str, size: impl Into<UVec2>) -> Result<Self, Error> {
        let size = size.into();
        image::check_size(name, size)?;
        Ok(Self(Image::editable(name, size, vec![[0; 4]; size.element_product() as usize], None)))
    }

    /// Starts with a copy of the pixels of `image`. It keeps an atlas frame's pivot, insets and filter.
    /// A render texture or a texture's image has no pixels here, so its copy is clear.
    pub fn from_image(image: &Image) -> Self {
        Self(Image::editable(image.name(), image.size(), image.all_texels(), Some(image)))
    }

    /// The image for sprites, meshes and masks to show.
    pub fn image(&self) -> &Image {
        &self.0
    }

    /// Replaces the rectangle of `size` whose top left is `corner`. The pixels are sRGB with
    /// straight alpha: 4 bytes each, in rows from the top.
    ///
    /// # Errors
    /// If the rectangle reaches beyond the image, or its size does not match `rgba`. Nothing is
    /// written then.
    pub fn write(
        &self,
        corner: impl Into<UVec2>,
        size: impl Into<UVec2>,
        rgba: &[u8],
    ) -> Result<(), Error> {
        self.write_with(corner.into(), size.into(), rgba, premultiply_row)
    }

    /// As [`write`](Self::write), for colours that are already multiplied by their alpha. It is
    /// faster where pixels are translucent.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    pub fn write_premultiplied(
        &self,
        corner: impl Into<UVec2>,
        size: impl Into<UVec2>,
        rgba: &[u8],
    ) -> Result<(), Error> {
        self.write_with(corner.into(), size.into(), rgba, <[Texel]>::copy_from_slice)
    }

    fn write_with(
        &self,
        corner: UVec2,
        size: UVec2,
        rgba: &[u8],
        copy: impl Fn(&mut [Texel], &[Texel]),
    ) -> Result<(), Error> {
        let (whole, UVec2 { x: width, y: height }) = (self.0.size(), size);
        let needed = || width as usize * height as usize * 4;
        let cause = if corner.saturating_add(size).cmpgt(whole).any() {
            let (x, y) = corner.into();
            format!("{width}×{height} pixels at {x}, {y} reach beyond its {}×{}", whole.x, whole.y)
        } else if rgba.len() != needed() {
            format!("{width}×{height} pixels need {} bytes, not {}", needed(), rgba.len())
        } else {
            if !rgba.is_empty() {
                self.0.write((corner, size), rgba.as_chunks().0, copy);
            }
            return Ok(());
        };
        Err(Error::Image { name: self.0.name().to_owned(), cause })
    }
}
