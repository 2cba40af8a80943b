//! Loads the files that a scene file names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitofude_formats::encoding::lossy_name;

use super::checks::at_most_one;
use super::error::ValueError;
use super::fonts::FontSource;
use super::image_source::ImageSource;
use super::totals::Totals;
use crate::motion::{Animation, AnimationClip};
use crate::reader::{self, Reader};
use crate::{
    Armature, Atlas, Emitter, Error, Font, Image, Material, TileMap, Tileset, image, limits,
};

/// The assets of the scene being loaded, by the name that it gives them. Each is loaded once.
pub(super) struct AssetCache<'a> {
    path: &'a Path,
    reader: &'a mut Reader,
    /// The atlases in the scene's `atlases`, in that order.
    listed: Vec<Arc<Atlas>>,
    /// The render textures that have been declared so far.
    pub render_textures: Vec<Image>,
    pub totals: Totals,
    /// Those of the scene's `clips`.
    pub clips: HashMap<String, AnimationClip>,
    /// Those of the scene's `tilesets`.
    pub tilesets: HashMap<String, Tileset>,
    /// That of the node whose keys are being read.
    pub own_armature: Option<Armature>,
    /// By their file, their atlas, its two maps and their name.
    armatures: HashMap<[Option<String>; 5], Armature>,
    images: HashMap<String, Image>,
    /// By the address of an image that the other tables hold, and the files of its maps.
    mapped: HashMap<(usize, [Option<String>; 2]), Image>,
    atlases: HashMap<String, Arc<Atlas>>,
    font_files: HashMap<String, Font>,
    /// By all the keys that name one.
    fonts: HashMap<String, Font>,
    emitters: HashMap<String, Emitter>,
    maps: HashMap<String, TileMap>,
    tileset_files: HashMap<String, TileMap>,
    shaders: HashMap<String, Material>,
}

/// Returns the asset that the scene names as `written`, and calls `read` if it is not yet `known`.
fn cached<T: Clone>(
    known: &mut HashMap<String, T>,
    (owner, reader): (&Path, &mut Reader),
    written: &str,
    read: impl FnOnce(&Path, &mut Reader) -> Result<T, Error>,
) -> Result<T, ValueError> {
    if !known.contains_key(written) {
        known.insert(written.to_owned(), read(&locate(owner, written)?, reader)?);
    }
    Ok(known[written].clone())
}

fn locate(owner: &Path, written: &str) -> Result<PathBuf, ValueError> {
    if written.is_empty() {
        Err("a file's name is empty".into())
    } else {
        Ok(reader::beside(owner, written))
    }
}

impl<'a> AssetCache<'a> {
    pub fn new(path: &'a Path, reader: &'a mut Reader) -> Self {
        Self {
            path,
            reader,
            listed: Vec::new(),
            render_textures: Vec::new(),
            totals: Totals::default(),
            clips: HashMap::new(),
            tilesets: HashMap::new(),
            own_armature: None,
            armatures: HashMap::new(),
            images: HashMap::new(),
            mapped: HashMap::new(),
            atlases: HashMap::new(),
            font_files: HashMap::new(),
            fonts: HashMap::new(),
            emitters: HashMap::new(),
            maps: HashMap::new(),
            tileset_files: HashMap::new(),
            shaders: HashMap::new(),
        }
    }

    /// Fails if the images exceed the limit on pixels. It parses only their headers, since
    /// decoding them takes seconds.
    pub fn check_pixels(&self, images: &HashSet<String>) -> Result<(), ValueError> {
        if images.len() as u64 * limits::IMAGE_PIXELS <= limits::FILE_IMAGE_PIXELS {
            return Ok(());
        }
        let (storage, mut seen, mut pixels) = (self.reader.source.storage(), HashSet::new(), 0);
        let paths = BTreeSet::from_iter(images.iter().map(|it| reader::beside(self.path, it)));
        for path in paths.iter().filter(|it| storage.is_file(it) && seen.insert(storage.locate(it)))
        {
            // Loading will stop at a bad file, and can say which node names it.
            let Some(size) = storage.read(path).ok().and_then(|it| image::stated_size(&it)) else {
                break;
            };
            pixels += u64::from(size.element_product());
            if pixels > limits::FILE_IMAGE_PIXELS {
                return Err(reader::too_many_pixels().into());
            }
        }
        Ok(())
    }

    pub fn list_atlas(&mut self, written: &str) -> Result<(), ValueError> {
        let atlas = self.atlas(written)?;
        self.listed.push(atlas);
        Ok(())
    }

    pub fn declare_render_texture(&mut self, image: Image) -> Result<(), ValueError> {
        self.reader.count_pixels(self.path, image.size())?;
        self.render_textures.push(image);
        Ok(())
    }

    pub fn optional_image(&mut self, source: ImageSource) -> Result<Option<Image>, ValueError> {
        match (self.bare_image(&source)?, [source.normal_map, source.emissive_map]) {
            (image, [None, None]) => Ok(image),
            (Some(image), maps) => self.with_maps(&image, maps).map(Some),
            (None, _) => {
                Err("a `normal_map` or an `emissive_map` needs an `image` or a `frame`".into())
            }
        }
    }

    /// The copy of `image` with the normal map and the emissive map in these files.
    pub fn with_maps(
        &mut self,
        image: &Image,
        maps: [Option<String>; 2],
    ) -> Result<Image, ValueError> {
        let key = (image.address(), maps);
        if !self.mapped.contains_key(&key) {
            let mut mapped = image.clone();
            for (written, add) in
                key.1.iter().zip([Image::with_normal_map, Image::with_emissive_map])
            {
                if let Some(written) = written {
                    self.reader.count_pixels(self.path, image.size())?;
                    mapped = add(&mapped, &self.image_file(written)?)?;
                }
            }
            self.mapped.insert(key.clone(), mapped);
        }
        Ok(self.mapped[&key].clone())
    }

    fn image_file(&mut self, written: &str) -> Result<Image, ValueError> {
        cached(&mut self.images, (self.path, self.reader), written, |path, reader| {
            reader.image(path)
        })
    }

    fn bare_image(&mut self, source: &ImageSource) -> Result<Option<Image>, ValueError> {
        let ImageSource { image, frame, atlas, render_texture, .. } = source;
        let names = [("image", image), ("frame", frame), ("render_texture", render_texture)];
        at_most_one(names.map(|(key, value)| (key, value.as_ref())), "keep one")?;
        Ok(match (image, frame, atlas, render_texture) {
            (_, None, Some(_), _) => return Err("`atlas` needs a `frame`".into()),
            (_, Some(frame), Some(atlas), _) => Some(self.atlas(atlas)?.frame(frame)?),
            (_, Some(frame), ..) => Some(self.frame(frame)?),
            (Some(written), ..) => Some(self.image_file(written)?),
            (.., Some(name)) => {
                let known = || self.render_textures.iter();
                let missing = || {
                    Error::not_found(
                        "no earlier render texture is called",
                        name,
                        known().map(Image::name),
                    )
                };
                Some(known().find(|image| image.name() == name).ok_or_else(missing)?.clone())
            }
            _ => None,
        })
    }

    pub fn image(&mut self, source: ImageSource) -> Result<Image, ValueError> {
        self.optional_image(source)?
            .ok_or_else(|| "it needs an `image`, a `frame` or a `render_texture`".into())
    }

    pub fn animation(&self, name: &str) -> Result<Animation, ValueError> {
        let tags = self.listed.iter().flat_map(|atlas| atlas.animation_names());
        let found = self.listed.iter().find_map(|atlas| atlas.animation(name).ok());
        Ok(found.ok_or_else(|| Error::not_found("no atlas has the animation", name, tags))?)
    }

    /// The clip of this name: one of the node's armature or of its sibling `armature`, or of `clips`, or an animation of an atlas.
    pub fn clip(&self, name: &str, armature: Option<&str>) -> Result<AnimationClip, ValueError> {
        let own = self.own_armature.as_ref();
        if let Some(sibling) = armature {
            return Ok(own
                .ok_or("`armature` needs a node with a `skeleton`")?
                .sibling(sibling)?
                .clip(name)?);
        }
        let found = own
            .filter(|it| it.clips().any(|it| it == name))
            .and_then(|it| it.clip(name).ok())
            .or_else(|| self.clips.get(name).cloned());
        let found = found.or_else(|| self.listed.iter().find_map(|atlas| atlas.clip(name).ok()));
        let known =
            own.into_iter().flat_map(Armature::clips).chain(self.clips.keys().map(String::as_str));
        let known = known.chain(self.listed.iter().flat_map(|atlas| atlas.animation_names()));
        Ok(found.ok_or_else(|| Error::not_found("there is no clip", name, known))?)
    }

    /// An armature of `file`, or its first. Its images come from `atlas`, and then from the scene's `atlases`.
    pub fn armature(
        &mut self,
        file: String,
        atlas: Option<String>,
        [normal, emissive]: [Option<String>; 2],
        name: Option<String>,
    ) -> Result<Armature, ValueError> {
        let mut key = [Some(file.clone()), atlas, normal, emissive, None];
        if !self.armatures.contains_key(&key) {
            let mut own = key[1].as_ref().map(|written| self.atlas(written)).transpose()?;
            for (written, add) in
                key[2..4].iter().zip([Atlas::with_normal_map, Atlas::with_emissive_map])
            {
                if let Some(written) = written {
                    let map = self.image_file(written)?;
                    self.reader.count_pixels(self.path, map.size())?;
                    own = Some(
                        add(
                            &*own.ok_or("a `normal_map` or an `emissive_map` needs an `atlas`")?,
                            &map,
                        )?
                        .into(),
                    );
                }
            }
            let atlases = Vec::from_iter(own.iter().chain(&self.listed).map(|it| &**it));
            self.armatures.insert(
                key.clone(),
                Armature::read(&locate(self.path, &file)?, &atlases, self.reader)?,
            );
        }
        let first = self.armatures[&key].clone();
        key[4] = name;
        if let Some(name) = key[4].as_ref().filter(|_| !self.armatures.contains_key(&key)) {
            self.armatures.insert(key.clone(), first.sibling(name)?);
        }
        Ok(self.armatures[&key].clone())
    }

    /// Texts that name the same font get the same one, and so share their glyphs.
    pub fn font(&mut self, source: &FontSource) -> Result<Font, ValueError> {
        let key = format!("{source:?}");
        if !self.fonts.contains_key(&key) {
            let load = |written: &str| {
                cached(&mut self.font_files, (self.path, self.reader), written, Font::read)
            };
            let font = source.read(load)?;
            self.fonts.insert(key.clone(), font);
        }
        Ok(self.fonts[&key].clone())
    }

    pub fn emitter(&mut self, written: &str) -> Result<Emitter, ValueError> {
        cached(&mut self.emitters, (self.path, self.reader), written, Emitter::read)
    }

    pub fn map(&mut self, written: &str) -> Result<TileMap, ValueError> {
        cached(&mut self.maps, (self.path, self.reader), written, TileMap::read)
    }

    /// The tileset at `index` of a tileset's file or of a map's.
    pub fn file_of_tilesets(&mut self, written: &str) -> Result<TileMap, ValueError> {
        cached(
            &mut self.tileset_files,
            (self.path, self.reader),
            written,
            TileMap::read_for_tilesets,
        )
    }

    pub fn shader(&mut self, written: &str) -> Result<Material, ValueError> {
        cached(&mut self.shaders, (self.path, self.reader), written, Material::read)
    }

    fn atlas(&mut self, written: &str) -> Result<Arc<Atlas>, ValueError> {
        let read = |path: &Path, reader: &mut Reader| {
            Atlas::read(path, &Vec::from_iter(self.listed.iter().map(|it| &**it)), reader)
                .map(Arc::new)
        };
        cached(&mut self.atlases, (self.path, self.reader), written, read)
    }

    fn frame(&self, name: &str) -> Result<Image, Error> {
        let get = |name: &str| self.listed.iter().find_map(|atlas| atlas.get(name));
        let found = get(name).or_else(|| get(&lossy_name(name)?)).cloned();
        let known = self.listed.iter().flat_map(|atlas| atlas.frames()).map(Image::name);
        let what = if self.listed.is_empty() {
            "`atlases` lists no file to hold the frame"
        } else {
            "no atlas has the frame"
        };
        found.ok_or_else(|| Error::not_found(what, name, known))
    }
}
