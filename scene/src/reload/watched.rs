//! The assets that are watched, and the newest version of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::image::{Origin, WeakImage};
use crate::material::MaterialProgram;
use crate::reader::Reader;
use crate::storage::{Holder, Location};
use crate::{Atlas, Error, Files, Image, Material, TileMap, Tileset};

/// A file's modification time and length, or `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// For each asset that has changed: its path, or why the old one stays.
pub(super) type Outcomes = Vec<Result<PathBuf, Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Image,
    Atlas,
    Map,
    Shader,
}

#[derive(Debug)]
pub(super) enum Asset {
    Image(Image),
    Atlas(Atlas),
    Map(TileMap),
    Shader(Material),
}

/// An asset as its files now have it, and what has been done with it.
#[derive(Debug)]
pub(super) struct Version {
    pub asset: Asset,
    path: PathBuf,
    /// By their addresses: the images that have been given its texels.
    pub repainted: FxHashMap<usize, WeakImage>,
    /// The programs that have been compiled from it, and whether that worked.
    pub checked: Vec<(MaterialProgram, bool)>,
    /// For a shader: its latest earlier version that did not fail to compile.
    pub fallback: Option<Material>,
    complaints: FxHashSet<String>,
}

impl Version {
    /// Says why something keeps the old version, unless that has been said.
    pub fn complain(&mut self, cause: String, outcomes: &mut Outcomes) {
        if self.complaints.insert(cause.clone()) {
            outcomes.retain(|it| it.as_ref().ok() != Some(&self.path));
            outcomes.push(Err(Error::asset(&self.path, cause)));
        }
    }
}

#[derive(Debug)]
struct Entry {
    stamps: Vec<(PathBuf, Stamp)>,
    /// It is `None` until its files have changed.
    newer: Option<Version>,
}

#[derive(Debug)]
pub(super) struct Watched {
    /// A file that is newer than this may have changed before it was first seen.
    since: SystemTime,
    entries: BTreeMap<Kind, BTreeMap<PathBuf, Entry>>,
}

impl Watched {
    pub fn new() -> Self {
        // A web page has neither files nor this clock.
        let is_web = cfg!(target_arch = "wasm32");
        let since = if is_web { SystemTime::UNIX_EPOCH } else { SystemTime::now() };
        Self { since, entries: BTreeMap::new() }
    }

    /// Watches an asset from now on, if it is on the disk.
    pub fn add(&mut self, kind: Kind, file: &Location) {
        let entries = self.entries.entry(kind).or_default();
        if file.holder != Holder::Disk || entries.contains_key(&file.path) {
            return;
        }
        // Only loading an atlas or a map tells which other files it names.
        let files = match kind {
            Kind::Atlas | Kind::Map => load(kind, &file.path).1,
            Kind::Image | Kind::Shader => vec![file.path.clone()],
        };
        let stamps = files.into_iter().map(|path| {
            let stamp = stamp_of(&path).map(|(time, length)| (time.min(self.since), length));
            (path, stamp)
        });
        entries.insert(file.path.clone(), Entry { stamps: stamps.collect(), newer: None });
    }

    /// Loads each asset whose files have changed.
    pub fn load_changed(&mut self, outcomes: &mut Outcomes) {
        for (&kind, entries) in &mut self.entries {
            for (path, entry) in entries {
                // The stamps are taken before reading, so that the next look sees a save made in between.
                let mut has_changed = false;
                for (file, known) in &mut entry.stamps {
                    let now = stamp_of(file);
                    has_changed |= std::mem::replace(known, now) != now;
                }
                if has_changed {
                    outcomes.push(entry.reload(kind, path).map(|()| path.clone()));
                }
            }
        }
    }

    /// Whether any asset of `kind` has changed since watching began.
    pub fn has_newer(&self, kind: Kind) -> bool {
        self.entries.get(&kind).is_some_and(|all| all.values().any(|it| it.newer.is_some()))
    }

    pub fn newer(&mut self, kind: Kind, file: &Location) -> Option<&mut Version> {
        let entries = self.entries.get_mut(&kind).filter(|_| file.holder == Holder::Disk)?;
        entries.get_mut(&file.path)?.newer.as_mut()
    }
}

impl Entry {
    fn reload(&mut self, kind: Kind, path: &Path) -> Result<(), Error> {
        let (asset, files) = load(kind, path);
        // A failure may not have come as far as some of the files, so those stay watched.
        self.stamps.retain(|(known, _)| asset.is_err() || files.contains(known));
        for file in files {
            if self.stamps.iter().all(|(known, _)| *known != file) {
                self.stamps.push((file.clone(), stamp_of(&file)));
            }
        }
        let (repainted, checked, complaints) = Default::default();
        let (asset, path) = (asset?, path.to_owned());
        let fallback = self.newer.take().and_then(|earlier| match earlier.asset {
            Asset::Shader(shader) if earlier.complaints.is_empty() => Some(shader),
            _ => earlier.fallback,
        });
        self.newer = Some(Version { asset, path, repainted, checked, fallback, complaints });
        Ok(())
    }
}

/// The kind and the file of the asset that `image` belongs to.
pub(super) fn source_of(image: &Image) -> Option<(Kind, &Location)> {
    match image.origin() {
        Origin::File(file) => Some((Kind::Image, file)),
        Origin::Atlas(index) => Some((Kind::Atlas, &index.file)),
        _ => None,
    }
}

fn stamp_of(path: &Path) -> Stamp {
    path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

/// Also gives the files that were read or looked for.
fn load(kind: Kind, path: &Path) -> (Result<Asset, Error>, Vec<PathBuf>) {
    let (mut reader, path) = Reader::start(&Files::disk(), path);
    let asset = match kind {
        Kind::Image => reader.image(&path).map(Asset::Image),
        Kind::Atlas => Atlas::read(&path, &[], &mut reader).map(Asset::Atlas),
        Kind::Map => TileMap::read(&path, &mut reader).map(Asset::Map),
        Kind::Shader => Material::read(&path, &mut reader).map(Asset::Shader),
    };
    let mut files = Vec::from_iter(std::mem::take(&mut reader.files));
    // A map's sheets are watched as images, so that painting one leaves the cells alone.
    if let Ok(Asset::Map(map)) = &asset {
        let sheets = map.tilesets().iter().take(1).flat_map(Tileset::sheets);
        let sheets = FxHashSet::from_iter(sheets.filter_map(|it| Some(source_of(it)?.1)));
        files.retain(|it| !sheets.contains(&reader.locate(it)));
    }
    (asset, files)
}
