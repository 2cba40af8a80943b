//! The names that a scene file gives its other files, when it is saved.

use std::collections::HashMap;
use std::path::{Component, Path};
use std::sync::Arc;

use super::error::ValueError;
use super::image_source::ImageSource;
use super::totals::Totals;
use crate::image::AtlasIndex;
use crate::image::Origin;
use crate::motion::AnimationClip;
use crate::skeleton::Rig;
use crate::storage::{Holder, Location};
use crate::{Files, Image, Tileset, limits, reader};

/// Names assets relative to the file being saved, and refuses any that would not load again.
pub(super) struct AssetNames<'a> {
    /// What the scene will be loaded from.
    pub source: &'a Files,
    /// The canonical path of the folder there that the scene is saved in.
    folder: &'a Path,
    written: HashMap<Location, String>,
    /// The atlases that the scene's `atlases` will list.
    pub atlases: Vec<Arc<AtlasIndex>>,
    /// The render textures that have been declared so far.
    pub render_textures: Vec<Image>,
    /// The clips that the scene's `clips` will list, after their names there.
    pub clips: Vec<(String, AnimationClip)>,
    /// The tilesets that the scene's `tilesets` will list.
    pub tilesets: Vec<Tileset>,
    /// By a tileset's address: its place there.
    tileset_indices: HashMap<usize, usize>,
    /// That of the node whose keys are being written.
    pub own_rig: Option<Arc<Rig>>,
    pub totals: Totals,
    pixels: u64,
}

impl<'a> AssetNames<'a> {
    pub fn new(source: &'a Files, folder: &'a Path) -> Self {
        Self {
            source,
            folder,
            written: HashMap::new(),
            atlases: Vec::new(),
            render_textures: Vec::new(),
            clips: Vec::new(),
            tilesets: Vec::new(),
            tileset_indices: HashMap::new(),
            own_rig: None,
            totals: Totals::default(),
            pixels: 0,
        }
    }

    pub fn file(&mut self, file: &Location) -> Result<String, ValueError> {
        if !self.written.contains_key(file) {
            self.check_source(file)?;
            let written = relative_path(self.folder, &file.path).ok_or_else(|| {
                format!("the path {} is not Unicode, or has a \\ in a name", file.path.display())
            })?;
            self.written.insert(file.clone(), written);
        }
        Ok(self.written[file].clone())
    }

    pub fn image(&mut self, image: &Image) -> Result<ImageSource, ValueError> {
        let ImageSource { normal_map, emissive_map, .. } = self.maps(image)?;
        Ok(ImageSource { normal_map, emissive_map, ..self.bare_image(image)? })
    }

    /// Only the keys for the maps of `image`.
    pub fn maps(&mut self, image: &Image) -> Result<ImageSource, ValueError> {
        let [normal, emissive] =
            image.given_maps().map(|map| map.map(|it| self.map(it)).transpose());
        Ok(ImageSource { normal_map: normal?, emissive_map: emissive?, ..ImageSource::default() })
    }

    /// Lists `tileset` unless it is listed, and returns its place in the list.
    pub fn list_tileset(&mut self, tileset: &Tileset) -> usize {
        *self.tileset_indices.entry(tileset.address()).or_insert_with(|| {
            self.tilesets.push(tileset.clone());
            self.tilesets.len() - 1
        })
    }

    pub fn list_atlas(&mut self, atlas: Arc<AtlasIndex>) {
        if self.atlases.iter().all(|listed| listed.file != atlas.file) {
            self.atlases.push(atlas);
        }
    }

    /// The name by which the node plays `clip`, and its armature if that is a nested one.
    pub fn clip(&mut self, clip: &AnimationClip) -> Result<(String, Option<String>), ValueError> {
        let (name, rig) = (clip.name(), self.own_rig.as_ref());
        if let Some(own) = &clip.0.skeletal {
            let rig = rig
                .filter(|it| it.shows(&own.library, own.armature))
                .ok_or_else(|| format!("the clip {name:?} is not one of its skeleton's"))?;
            if *clip != AnimationClip::skeletal(&own.library, own.armature, own.animation) {
                return Err(format!(
                    "the clip {name:?} differs from the one in its skeleton's file"
                )
                .into());
            }
            return Ok((
                name.to_owned(),
                (own.armature != rig.index())
                    .then(|| own.library.armatures[own.armature].name.clone()),
            ));
        }
        // A skeleton's own animation would come first when it is loaded.
        let is_free = |name: &str| {
            rig.is_none_or(|it| it.armature().animations.iter().all(|it| it.name != name))
        };
        if let Some((listed, _)) = self.clips.iter().find(|it| it.1 == *clip && is_free(&it.0)) {
            return Ok((listed.clone(), None));
        }
        let is_plain =
            is_free(name) && !name.contains('#') && self.clips.iter().all(|it| it.0 != name);
        let listed =
            if is_plain { name.to_owned() } else { format!("{name}#{}", self.clips.len() + 1) };
        self.clips.push((listed.clone(), clip.clone()));
        Ok((listed, None))
    }

    fn map(&mut self, map: &Image) -> Result<String, ValueError> {
        let unnamed = || format!("the map {:?} has no image file of its own", map.name()).into();
        self.bare_image(map)?.image.ok_or_else(unnamed)
    }

    fn bare_image(&mut self, image: &Image) -> Result<ImageSource, ValueError> {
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
                self.list_atlas(Arc::clone(own));
                let first = self.atlases.iter().find(|listed| listed.names.contains_key(name));
                let is_shadowed = first.is_none_or(|first| first.file != own.file);
                let atlas = Some(self.file(&own.file)?).filter(|_| is_shadowed);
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

    /// Fails unless loading the saved scene would find `file`, and not another of the same name.
    fn check_source(&self, file: &Location) -> Result<(), ValueError> {
        let storage = self.source.storage();
        let cause = match (file.holder, storage.locate(&file.path).holder) {
            (Holder::Files(_), Holder::Disk) => {
                "came from a `Files` and not from the disk; use `SceneFile::encode`"
            }
            (Holder::Disk, Holder::Files(_)) => {
                "came from the disk and not from these `Files`; use `SceneFile::save`"
            }
            (own, found) if own != found => {
                "came from other `Files`, or has been replaced in these"
            }
            _ if !storage.is_file(&file.path) => "no longer exists",
            _ => return Ok(()),
        };
        Err(format!("the file {} {cause}", file.path.display()).into())
    }
}

/// Returns the relative path from `folder` to `file`, with `/` between names. Both are absolute,
/// or both start at the top of a `Files`.
fn relative_path(folder: &Path, file: &Path) -> Option<String> {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 && file.is_absolute() {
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
