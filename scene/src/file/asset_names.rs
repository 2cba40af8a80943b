//! The names that a scene file gives its other files, when it is saved.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::error::ValueError;
use super::image_source::ImageSource;
use super::totals::Totals;
use crate::image::AtlasIndex;
use crate::image::Origin;
use crate::{Image, limits, reader};

/// Names assets relative to the file being saved, and refuses any that would not load again.
pub(super) struct AssetNames<'a> {
    /// The canonical path of the folder that the scene is saved in.
    folder: &'a Path,
    written: HashMap<PathBuf, String>,
    /// The atlases that the scene's `atlases` will list.
    pub atlases: Vec<Arc<AtlasIndex>>,
    /// The render textures that have been declared so far.
    pub render_textures: Vec<Image>,
    pub totals: Totals,
    pixels: u64,
}

impl<'a> AssetNames<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            written: HashMap::new(),
            atlases: Vec::new(),
            render_textures: Vec::new(),
            totals: Totals::default(),
            pixels: 0,
        }
    }

    pub fn file(&mut self, file: &Path) -> Result<String, ValueError> {
        if !self.written.contains_key(file) {
            if !file.is_file() {
                return Err(format!("the file {} no longer exists", file.display()).into());
            }
            let unwritable =
                || format!("the path {} is not Unicode, or has a \\ in a name", file.display());
            self.written
                .insert(file.to_owned(), relative_path(self.folder, file).ok_or_else(unwritable)?);
        }
        Ok(self.written[file].clone())
    }

    pub fn image(&mut self, image: &Image) -> Result<ImageSource, ValueError> {
        let name = image.name();
        match image.origin() {
            Origin::File(file) => {
                if !self.written.contains_key(file) {
                    self.pixels += u64::from(image.size().element_product());
                }
                if self.pixels > limits::FILE_IMAGE_PIXELS {
                    return Err(reader::too_many_pixels().into());
                }
                Ok(ImageSource { image: Some(self.file(file)?), ..ImageSource::default() })
            }
            Origin::Atlas(own) => {
                if self.atlases.iter().all(|listed| listed.path != own.path) {
                    self.atlases.push(Arc::clone(own));
                }
                let first = self.atlases.iter().find(|listed| listed.names.contains_key(name));
                let is_shadowed = first.is_none_or(|first| first.path != own.path);
                let atlas = Some(self.file(&own.path)?).filter(|_| is_shadowed);
                Ok(ImageSource { frame: Some(name.to_owned()), atlas, ..ImageSource::default() })
            }
            Origin::RenderTexture if self.render_textures.contains(image) => {
                Ok(ImageSource { render_texture: Some(name.to_owned()), ..ImageSource::default() })
            }
            Origin::RenderTexture => {
                Err(format!("the render texture {name:?} is not an earlier one of this scene")
                    .into())
            }
            Origin::Memory | Origin::Emitter(_) => Err(format!(
                "the image {name:?} has no file; save it as a PNG and use `Image::load`"
            )
            .into()),
        }
    }
}

/// Returns the relative path from `folder` to `file`, with `/` between names. Both are absolute.
fn relative_path(folder: &Path, file: &Path) -> Option<String> {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // The file is on another Windows drive. The canonical prefix is removed, since it is not
        // valid with forward slashes.
        let file = file.to_str()?;
        let plain = file.strip_prefix(r"\\?\UNC").map(|share| format!("/{share}"));
        return Some(
            plain.unwrap_or_else(|| file.trim_start_matches(r"\\?\").to_owned()).replace('\\', "/"),
        );
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let names = up.chain(file.components().skip(shared));
    let names = names.map(|name| name.as_os_str().to_str().filter(|name| !name.contains('\\')));
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}
