//! Loading skeleton files, and the characters and clips in them.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use hitofude_formats::encoding::lossy_name;
use hitofude_formats::{Document, skeleton as format};

use crate::motion::AnimationClip;
use crate::reader::Reader;
use crate::skeleton::{Library, Picture, Rig};
use crate::{Atlas, Drawable, Error, Files, Skeleton};

/// The bones, slots, skins and clips of a character, from a DragonBones file. Cloning one is cheap, and any number of
/// [`Skeleton`]s share it.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Armature, Atlas, Node, Scene, Skeleton};
///
/// let armature = Armature::load("battle/party_ske.json", [&Atlas::load("battle/sheet.atlas")?])?;
/// let mut scene = Scene::new();
/// let hero = scene.add(scene.root(), Node::new(Skeleton::new(&armature).with_skin("iwao")?));
/// scene.animator(hero).play(armature.clip("attack")?).queue(armature.clip("idle")?);
/// scene.advance(0.6);
/// assert_eq!(scene.take_clip_events()[0].name(), Some("hit"));
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct Armature {
    rig: Arc<Rig>,
    warnings: Arc<[String]>,
}

impl Armature {
    /// Loads the first armature of a file, which may be JSON or binary. Its images are the frames of the same names
    /// in the first of `atlases` that has each, and those may be of any format.
    ///
    /// # Errors
    /// If the file is missing, damaged, unsupported or over the [limits](crate::limits), or the atlases have none of its images.
    pub fn load<'a>(
        path: impl AsRef<Path>,
        atlases: impl IntoIterator<Item = &'a Atlas>,
    ) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path, atlases)
    }

    /// As [`load`](Self::load), with the file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from<'a>(
        files: &Files,
        path: impl AsRef<Path>,
        atlases: impl IntoIterator<Item = &'a Atlas>,
    ) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let armature = Self::read(&path, &Vec::from_iter(atlases), &mut reader)?;
        Ok(Self { warnings: reader.warnings.into(), ..armature })
    }

    /// Another armature of the same file.
    ///
    /// # Errors
    /// If there is none of that name, or it is over the [limits](crate::limits).
    pub fn sibling(&self, name: &str) -> Result<Self, Error> {
        let file = &self.rig.library.file.path;
        let missing = || {
            Error::not_found(format!("{} has no armature", file.display()), name, self.siblings())
        };
        match self.siblings().position(|it| it == name).ok_or_else(missing)? {
            index if index == self.rig.index() => Ok(self.clone()),
            index => Ok(Self { rig: rig_of(file, &self.rig.library, index)?, ..self.clone() }),
        }
    }

    /// The names of all the armatures of its file, its own too.
    pub fn siblings(&self) -> impl Iterator<Item = &str> {
        self.rig.library.armatures.iter().map(|it| &*it.name)
    }

    /// Its name in the file.
    pub fn name(&self) -> &str {
        &self.rig.armature().name
    }

    /// One of its animations, which repeats and fades in as the file says.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn clip(&self, name: &str) -> Result<AnimationClip, Error> {
        let animations = self.rig.armature().animations.iter().map(|it| &*it.name);
        let animation = self.rig.find("animation", name, animations).map_err(|error| match self
            .rig
            .library
            .armatures
            .iter()
            .find(|it| it.animations.iter().any(|it| it.name == name))
        {
            Some(other) => Error::not_found(
                format!(
                    "only the armature {:?}, and not {:?}, has the animation",
                    other.name,
                    self.name()
                ),
                name,
                [],
            ),
            None => error,
        })?;
        Ok(AnimationClip::skeletal(&self.rig.library, self.rig.index(), animation))
    }

    /// The names of its clips.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.rig.armature().animations.iter().map(|it| &*it.name)
    }

    /// The names of its skins. A new skeleton wears the first.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.rig.armature().skins.iter().map(String::as_str)
    }

    /// The names of its bones, and then those of the armatures that it shows.
    pub fn bones(&self) -> impl Iterator<Item = &str> {
        self.rig.bone_names()
    }

    /// The names of its slots, likewise.
    pub fn slots(&self) -> impl Iterator<Item = &str> {
        self.rig.slot_names()
    }

    /// What loading left out, such as a feature that is not supported or an image that no atlas has.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The clip that the file has it start on.
    pub(crate) fn default_clip(&self) -> Option<AnimationClip> {
        Some(AnimationClip::skeletal(
            &self.rig.library,
            self.rig.index(),
            self.rig.armature().default_animation?,
        ))
    }

    pub(crate) fn read(
        path: &Path,
        atlases: &[&Atlas],
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        reader.read_document(path, |path, document, reader| {
            Self::from_document(path, document, atlases, reader)
        })
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        atlases: &[&Atlas],
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let file = format::read(document).map_err(|error| Error::format(path, error))?;
        file.warnings.iter().for_each(|warning| reader.warn(path, warning));
        let exactly = |name: &str| {
            atlases
                .iter()
                .find_map(|atlas| Some(Picture(atlas.get(name)?.clone(), atlas.scale().recip())))
        };
        // Other packers keep the ending of each image's file.
        let find = |name: &str| {
            exactly(name)
                .or_else(|| exactly(&format!("{name}.png")))
                .or_else(|| exactly(&lossy_name(name)?))
        };
        let indices = atlases.iter().map(|atlas| Arc::clone(atlas.index())).collect();
        let (library, missing) = Library::new(reader.locate(path), indices, file.armatures, find);
        if let (Some(name), None) = (missing.first(), library.images().next()) {
            return Err(Error::asset(
                path,
                format!("its atlas has none of its images, such as {name:?}"),
            ));
        }
        missing.iter().take(100).for_each(|name| {
            reader.warn(
                path,
                format!("{name:?} is no frame of its atlas and no armature, so it is left out"),
            )
        });
        Ok(Self { rig: rig_of(path, &Arc::new(library), 0)?, warnings: Arc::default() })
    }
}

fn rig_of(path: &Path, library: &Arc<Library>, index: usize) -> Result<Arc<Rig>, Error> {
    let refusal = |cause| {
        Error::asset(path, format!("armature {:?}: {cause}", library.armatures[index].name))
    };
    Rig::new(library, index).map(Arc::new).map_err(refusal)
}

impl fmt::Debug for Armature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Armature").field(&self.name()).finish()
    }
}

impl Skeleton {
    /// A character in its set-up pose.
    pub fn new(armature: &Armature) -> Self {
        Self::of_rig(&armature.rig)
    }

    /// What it is made from, without the warnings of its loading.
    pub fn armature(&self) -> Armature {
        Armature { rig: Arc::clone(self.rig()), warnings: Arc::default() }
    }
}

impl From<&Armature> for Drawable {
    fn from(armature: &Armature) -> Self {
        Skeleton::new(armature).into()
    }
}
