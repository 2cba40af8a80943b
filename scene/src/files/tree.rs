//! The files that a user gave, as a tree of folders.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::storage::{EntryKind, Holder, Location, Storage, not_a_file};

/// Files by their [plain names](plain_name). A folder exists if a file lies below it.
#[derive(Clone, Default)]
pub(super) struct Tree(BTreeMap<String, Entry>);

#[derive(Clone)]
struct Entry {
    /// No other entry has it, except this one's copies in clones of its tree.
    id: u64,
    read: Arc<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>,
}

impl Tree {
    /// Adds or replaces a file. `read` must keep to the limit on a file's size.
    pub fn insert(
        &mut self,
        name: &str,
        read: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let entry = Entry { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), read: Arc::new(read) };
        self.0.insert(plain_name(Path::new(name)), entry);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files at any depth below `folder`, in order, by their names from there.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &str> {
        let mut start = plain_name(folder);
        if !start.is_empty() {
            start.push('/');
        }
        self.0.range(start.clone()..).map_while(move |(name, _)| name.strip_prefix(&start))
    }
}

impl Storage for Tree {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.0.get(&plain_name(path)) {
            Some(entry) => (entry.read)(),
            None if self.kind(path).is_some() => Err(not_a_file()),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "No such file or directory")),
        }
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        match self.0.contains_key(&plain_name(path)) {
            true => Some(EntryKind::File),
            false => self.below(path).next().map(|_| EntryKind::Folder),
        }
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> =
            self.below(folder).filter_map(|name| name.split('/').next()).collect();
        names.dedup();
        names.into_iter().map(OsString::from).collect()
    }

    fn locate(&self, path: &Path) -> Location {
        let name = plain_name(path);
        let id = self.0.get(&name).map(|entry| entry.id);
        Location { path: name.into(), holder: Holder::Files(id) }
    }
}

/// Spells `path` from the top, with `/` between names and with `.` and `..` resolved. A `..` that
/// leaves the top is kept, so such a path never finds a file that lies inside.
fn plain_name(path: &Path) -> String {
    let (path, mut names) = (path.to_string_lossy(), Vec::new());
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names.join("/")
}
