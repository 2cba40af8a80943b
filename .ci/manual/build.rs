//! Turns each Rust block of the README and the manual into a module for `lib.rs` to include.

use std::fmt::Write;
use std::path::{Path, PathBuf};

/// What a block may use without declaring it: any public name, and these values.
const BEFORE: &str = "use hitofude::{motion::*, window::*, *};
fn block(
    mut scene: Scene,
    stage: &mut Stage,
    renderer: &mut Renderer,
    mut camera: Camera,
    inner_scene: Scene,
    map: TileMap,
    [root, hero, title, ground]: [NodeId; 4],
    [image, barrel, circle, face, hills]: [Image; 5],
) -> Result<(), Box<dyn std::error::Error>> {
";

fn main() -> std::io::Result<()> {
    let root = Path::new("../..");
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    // A packaged copy of this crate has no manual beside it. Its test then fails, but it builds.
    let pages = root.join("docs").read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let mut pages = Vec::from_iter(pages.chain([root.join("README.md")]));
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|it| it == "md"));
    pages.sort();

    let (mut code, mut count) = (String::new(), 0);
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.replace('-', "_").to_lowercase();
        let text = std::fs::read_to_string(&page)?;
        let mut lines = (1..).zip(text.lines());
        while let Some((number, _)) = lines.find(|(_, line)| line.trim().starts_with("```rust")) {
            let block = lines.by_ref().map(|(_, line)| line).take_while(|it| it.trim() != "```");
            let block = Vec::from_iter(block).join("\n");
            // A whole program must bring its own imports. Any other block is a function's body.
            let items = match block.contains("fn main(") {
                true => block,
                false => format!("{BEFORE}{block}\n;Ok(()) }}"),
            };
            _ = writeln!(code, "mod {name}_line_{number} {{\n{items}\n}}");
            count += 1;
        }
    }
    _ = writeln!(code, "const BLOCKS: usize = {count};");
    std::fs::write(PathBuf::from_iter(std::env::var_os("OUT_DIR")).join("blocks.rs"), code)
}
