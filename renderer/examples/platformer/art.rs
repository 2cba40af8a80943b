//! The asset files.

use hitofude::{Atlas, Error, Filter, Image, Sprite, TileMap};

/// On a desktop the files are read from the disk, so that saving one changes the running game.
#[cfg(not(target_arch = "wasm32"))]
macro_rules! load {
    ($kind:ty, $name:literal) => {
        <$kind>::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/platformer/art/", $name))
    };
}

/// A browser has no disk, so there they are compiled in.
#[cfg(target_arch = "wasm32")]
macro_rules! load {
    ($kind:ty, $name:literal) => {
        <$kind>::load_from(&embedded(), $name)
    };
}

#[cfg(target_arch = "wasm32")]
fn embedded() -> hitofude::Files {
    macro_rules! embed {
        ($($name:literal),+) => { hitofude::Files::new()$(.with_bytes($name, include_bytes!(concat!("art/", $name))))+ };
    }
    embed!(
        "backdrop.png",
        "cave.tmx",
        "gem.png",
        "hero.json",
        "hero.png",
        "panel.png",
        "tiles.png",
        "torch.png"
    )
}

pub struct Art {
    pub map: TileMap,
    pub hero: Atlas,
    pub gem: Sprite,
    pub torch: Sprite,
    pub panel: Image,
}

impl Art {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            map: load!(TileMap, "cave.tmx")?.with_filter(Filter::Nearest),
            hero: load!(Atlas, "hero.json")?,
            gem: Sprite::new(&load!(Image, "gem.png")?).with_filter(Filter::Nearest),
            torch: Sprite::new(&load!(Image, "torch.png")?).with_filter(Filter::Nearest),
            panel: load!(Image, "panel.png")?,
        })
    }
}
