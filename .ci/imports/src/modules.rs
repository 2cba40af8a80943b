//! Reads a crate's source, and finds which module uses an item of which other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// A module's names from the crate root down. The root's is empty.
pub type ModulePath = Vec<String>;

/// What one module's source says, with its paths as they are written.
#[derive(Default)]
struct Module {
    /// Each name that a `use` brings in, and the path that it stands for.
    imports: BTreeMap<String, Vec<String>>,
    /// The paths in its code and its private imports. A re-export alone uses nothing.
    mentions: Vec<Vec<String>>,
}

/// The modules of one crate, without those that only tests compile.
#[derive(Default)]
pub struct Modules(BTreeMap<ModulePath, Module>);

impl Modules {
    /// Reads the crate whose `lib.rs` or `main.rs` is `root`.
    pub fn read(root: &Path) -> Result<Self, String> {
        let mut modules = Self::default();
        modules.read_file(root, root.parent().unwrap_or(root), Vec::new())?;
        Ok(modules)
    }

    /// Each pair of a module and another module that defines an item which the first uses.
    pub fn dependencies(&self) -> BTreeSet<(ModulePath, ModulePath)> {
        let pairs = self.0.iter().flat_map(|(user, module)| {
            module.mentions.iter().filter_map(|path| Some((user.clone(), self.owner(user, path)?)))
        });
        pairs.filter(|(user, owner)| user != owner).collect()
    }

    fn read_file(&mut self, file: &Path, folder: &Path, path: ModulePath) -> Result<(), String> {
        let text = std::fs::read_to_string(file).map_err(|error| error.to_string());
        let parsed = text.and_then(|text| syn::parse_file(&text).map_err(|it| it.to_string()));
        let parsed = parsed.map_err(|cause| format!("{}: {cause}", file.display()))?;
        self.read_items(&parsed.items, folder, path)
    }

    fn read_items(
        &mut self,
        items: &[Item],
        folder: &Path,
        path: ModulePath,
    ) -> Result<(), String> {
        let mut module = Module::default();
        for item in items {
            let Item::Mod(child) = item else {
                module.visit_item(item);
                continue;
            };
            let name = child.ident.to_string();
            let (inner, flat) = (folder.join(&name), folder.join(format!("{name}.rs")));
            let child_path = [&path[..], &[name]].concat();
            match &child.content {
                _ if child.attrs.iter().any(is_cfg_test) => {}
                Some((_, items)) => self.read_items(items, &inner, child_path)?,
                None if flat.exists() => self.read_file(&flat, &inner, child_path)?,
                None => self.read_file(&inner.join("mod.rs"), &inner, child_path)?,
            }
        }
        self.0.insert(path, module);
        Ok(())
    }

    /// The module that defines what `path` names in `start`. `None` if that is a module itself, or
    /// lies in another crate.
    fn owner(&self, start: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let mut at = start.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) && index + 1 < path.len() => at = child,
                _ => {
                    return match self.0.get(&at)?.imports.get(name) {
                        // `use image::image` would otherwise lead to itself.
                        Some(full) if full[0] == *name && full.len() == 1 => None,
                        Some(full) => self.owner(&at, &[full, &path[index + 1..]].concat()),
                        None if self.0.contains_key(&child) => None,
                        None => (index > 0).then_some(at),
                    };
                }
            }
        }
        None
    }
}

fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Vec<String>, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(it, path.clone(), is_private));
            }
            UseTree::Glob(_) => ("*".to_owned(), None),
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
        };
        path.extend((name != "self").then_some(name));
        self.mentions.extend(is_private.then(|| path.clone()));
        self.imports.extend(alias.or(path.last().cloned()).map(|name| (name, path)));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !item.attrs.iter().any(is_cfg_test) {
            self.import(&item.tree, Vec::new(), matches!(item.vis, Visibility::Inherited));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(in crate::a)` uses nothing of `a`.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
