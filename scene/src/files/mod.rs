//! Files that a user gives the loaders in place of the disk.

mod tree;

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tree::Tree;

use crate::Error;
use crate::disk::Disk;
use crate::storage::{Storage, read_within_limit};

/// Named files to load assets from in place of the disk: embedded bytes, downloads or an archive.
/// Cloning one is cheap.
///
/// Each type's `load_from` takes it, and finds in it the files that an asset names. Those calls never
/// touch the disk. A name is a path with `/` or `\` between its parts, and a later file replaces an
/// earlier one of the same name.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Atlas, Files};
///
/// let files = Files::new()
///     .with_bytes("art/ui.atlas", "../pages/ui.png\npanel\nbounds: 0, 0, 16, 16\n")
///     .with_bytes("pages/ui.png", hitofude_assets::duel::PANEL.bytes);
/// let panel = Atlas::load_from(&files, "art/ui.atlas")?.frame("panel")?;
/// assert_eq!(panel.size().to_array(), [16, 16]);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Files {
    tree: Arc<Tree>,
    /// Whether it stands for the disk, as it does inside each `load`. Its tree is then unused.
    is_disk: bool,
}

impl Files {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, such as `include_bytes!` gives or a `Vec<u8>`. The bytes are not copied until
    /// they are loaded.
    #[must_use]
    pub fn with_bytes(
        mut self,
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Self {
        Arc::make_mut(&mut self.tree).insert(name, move || {
            let bytes = bytes.as_ref();
            read_within_limit(bytes, Some(bytes.len() as u64))
        });
        self
    }

    /// Adds a file by reading `reader` to its end now. This suits a stream that can be read only once.
    ///
    /// # Errors
    /// If the reader fails, or gives more than [`limits::FILE_BYTES`](crate::limits::FILE_BYTES).
    pub fn with_reader(self, name: &str, reader: impl Read) -> Result<Self, Error> {
        match read_within_limit(reader, None) {
            Ok(bytes) => Ok(self.with_bytes(name, bytes)),
            Err(cause) => Err(Error::Io { path: name.into(), cause }),
        }
    }

    /// Adds the files that `names` lists, to be read only when a loader needs them. A name that ends
    /// in a slash is a folder, and is skipped.
    ///
    /// `open` receives `archive` and one of `names`, spelt as it was listed. It may be asked for the
    /// same file again. Its errors and its reader's become the loader's, with the file's name, and
    /// no more than [`limits::FILE_BYTES`](crate::limits::FILE_BYTES) and one byte are read.
    ///
    /// ```
    /// # use hitofude_scene as hitofude;
    /// use std::collections::HashMap;
    ///
    /// use hitofude::{Files, Image};
    ///
    /// let pack = HashMap::from([("art/tree.png", hitofude_assets::duel::TREE.bytes)]);
    /// let names = Vec::from_iter(pack.keys().copied());
    /// let files = Files::new().with_archive(pack, names, |pack, name| Ok(Box::new(pack[name])));
    /// let tree = Image::load_from(&files, "art/tree.png")?;
    /// # Ok::<(), hitofude::Error>(())
    /// ```
    #[must_use]
    pub fn with_archive<A, F>(
        mut self,
        archive: A,
        names: impl IntoIterator<Item = impl Into<String>>,
        open: F,
    ) -> Self
    where
        A: Send + 'static,
        F: for<'a> FnMut(&'a mut A, &str) -> io::Result<Box<dyn Read + 'a>> + Send + 'static,
    {
        let (tree, shared) = (Arc::make_mut(&mut self.tree), Arc::new(Mutex::new((archive, open))));
        for name in names.into_iter().map(Into::into).filter(|name| !name.ends_with(['/', '\\'])) {
            let (shared, listed) = (Arc::clone(&shared), name.clone());
            tree.insert(&name, move || {
                // A panic over one file is no reason to refuse the others.
                let (archive, open) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                read_within_limit(open(archive, &listed)?, None)
            });
        }
        self
    }

    pub(crate) fn disk() -> Self {
        Self { is_disk: true, ..Self::default() }
    }

    pub(crate) fn storage(&self) -> &dyn Storage {
        if self.is_disk { &Disk } else { &*self.tree }
    }

    /// Spells a caller's `path` so that `Path` can tell its folder. On the disk, a backslash may be
    /// a part of a name.
    pub(crate) fn spell(&self, path: &Path) -> PathBuf {
        match self.is_disk {
            true => path.to_owned(),
            false => path.to_string_lossy().replace('\\', "/").into(),
        }
    }

    /// Reads a whole file of at most [`limits::FILE_BYTES`](crate::limits::FILE_BYTES).
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        self.storage().read(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.tree.names()).finish()
    }
}
