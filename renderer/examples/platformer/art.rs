//! The asset files.

use std::path::{Path, PathBuf};

use hitofude::{Atlas, Error, Filter, Image, Sprite, TileMap};

pub struct Art {
    pub map: TileMap,
    pub hero: Atlas,
    pub gem: Sprite,
    pub torch: Sprite,
    pub panel: Image,
}

impl Art {
    pub fn load() -> Result<Self, Error> {
        let image = |name| Image::load(path(name));
        Ok(Self {
            map: TileMap::load(path("cave.tmx"))?.with_filter(Filter::Nearest),
            hero: Atlas::load(path("hero.json"))?,
            gem: Sprite::new(&image("gem.png")?).with_filter(Filter::Nearest),
            torch: Sprite::new(&image("torch.png")?).with_filter(Filter::Nearest),
            panel: image("panel.png")?,
        })
    }
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/platformer/art").join(name)
}
