//! Fails if modules of one crate import each other in a circle.
//!
//! The arguments are the crates' `lib.rs` and `main.rs` files. An import counts against the module
//! that defines the item, whatever re-exports it goes through. A folder counts as one module among
//! its siblings, so two folders may not use each other even through different files.

mod modules;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;

use modules::{ModulePath, Modules};

/// For each module, the siblings that it uses, each with one pair of files that shows it.
type Graph = BTreeMap<ModulePath, BTreeMap<ModulePath, String>>;

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for root in std::env::args().skip(1) {
        for problem in circular_imports(Path::new(&root)).unwrap_or_else(|error| vec![error]) {
            eprintln!("{root}: {problem}");
            status = ExitCode::FAILURE;
        }
    }
    status
}

/// A sentence for each import that is part of a circle.
fn circular_imports(root: &Path) -> Result<Vec<String>, String> {
    let mut levels = BTreeMap::<ModulePath, Graph>::new();
    for (user, owner) in Modules::read(root)?.dependencies() {
        let depth = user.iter().zip(&owner).take_while(|(a, b)| a == b).count();
        let [from, to] = [&user, &owner].map(|path| path[..path.len().min(depth + 1)].to_vec());
        let example = format!("crate::{} uses crate::{}", user.join("::"), owner.join("::"));
        let graph = levels.entry(user[..depth].to_vec()).or_default();
        graph.entry(from).or_default().entry(to).or_insert(example);
    }
    let mut problems = Vec::new();
    for graph in levels.values() {
        for (from, uses) in graph {
            let circular = uses.iter().filter(|(to, _)| leads_to(graph, to, from));
            problems.extend(circular.map(|(_, example)| format!("{example}, in a circle")));
        }
    }
    Ok(problems)
}

fn leads_to(graph: &Graph, start: &ModulePath, goal: &ModulePath) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        let uses = graph.get(module).into_iter().flat_map(BTreeMap::keys);
        waiting.extend(uses.filter(|next| seen.insert(*next)));
    }
    seen.contains(goal)
}

#[cfg(test)]
mod tests {
    fn count(source: &str) -> usize {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, source).unwrap();
        super::circular_imports(file.path()).unwrap().len()
    }

    #[test]
    fn a_circle_is_found_through_re_exports_and_across_folders() {
        let a = "pub use a::A; pub use b::B; mod a { use crate::B; pub struct A; }";
        assert_eq!(count(&format!("{a} mod b {{ pub struct B; }}")), 0);
        assert_eq!(count(&format!("{a} mod b {{ pub struct B(crate::A); }}")), 2);
        assert_eq!(count(&format!("{a} mod b {{ pub struct B; mod c {{ use crate::A; }} }}")), 2);
    }

    #[test]
    fn a_parent_and_its_child_may_not_use_each_other() {
        assert_eq!(count("struct A(b::B); mod b { use super::A; pub struct B; }"), 2);
        assert_eq!(count("struct A(b::B); #[cfg(test)] mod b { use super::A; }"), 0);
    }
}
