//! Hitofude's font and the art of its shooter, embedded so that installed programs need no files.
//!
//! This crate holds bytes and knows nothing about the engine. Each PNG is made from the SVG beside
//! it by `scripts/draw-art`. The art changes freely between releases.
//!
//! ```
//! assert!(hitofude_assets::duel::TREE.bytes.starts_with(b"\x89PNG"));
//! ```

/// Texels of art for each pixel that it is meant to cover, so that it stays sharp on HiDPI displays.
pub const DENSITY: f32 = 2.0;

/// An embedded file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// Its path below `art/`, for messages.
    pub name: &'static str,
    /// Its contents.
    pub bytes: &'static [u8],
}

/// M PLUS 1 Medium, with Latin and Japanese. It is under the SIL Open Font License: see `fonts/OFL.txt`.
pub static FONT: &[u8] = include_bytes!("../fonts/Mplus1-Medium.otf");

/// The part of Noto Sans CJK JP that holds symbols and full-width forms, under the same licence.
pub static SYMBOLS: &[u8] = include_bytes!("../fonts/NotoSansCJKjp-Symbols.otf");

macro_rules! art {
    ($folder:literal: $($constant:ident = $file:literal,)+) => {$(
        #[doc = concat!("`", $folder, "/", $file, ".png`")]
        pub const $constant: crate::Asset = crate::Asset {
            name: concat!($folder, "/", $file, ".png"),
            bytes: include_bytes!(concat!("../art/", $folder, "/", $file, ".png")),
        };
    )+};
}

/// The Santa duel. Grey parts are meant to be tinted with a player's colour.
pub mod duel {
    art! {
        "duel":
        BOX = "box",
        CABIN = "cabin",
        CLOUD = "cloud",
        CROSSHAIR = "crosshair",
        CROWN = "crown",
        DISC = "disc",
        GAUGE = "gauge",
        GLOW = "glow",
        GROUND = "ground",
        HEAD = "head",
        HILLS = "hills",
        MOON = "moon",
        MOUNTAINS = "mountains",
        PANEL = "panel",
        RIBBON = "ribbon",
        SACK = "sack",
        SANTA = "santa",
        SANTA_NORMAL = "santa-normal",
        SKY = "sky",
        SPARKLE = "sparkle",
        TREE = "tree",
        TREE_NORMAL = "tree-normal",
    }

    /// The atlas of [`SANTA`].
    pub const SANTA_ATLAS: crate::Asset =
        crate::Asset { name: "duel/santa.atlas", bytes: include_bytes!("../art/duel/santa.atlas") };

    /// A Santa's skeleton and clips, in DragonBones' format, with a skin for each player.
    pub const SANTA_SKELETON: crate::Asset = crate::Asset {
        name: "duel/santa_ske.json",
        bytes: include_bytes!("../art/duel/santa_ske.json"),
    };
}

/// What Snowfield adds to that.
pub mod snowfield {
    art! {
        "snowfield":
        LANTERN = "lantern",
        LANTERN_GLOW = "lantern-glow",
        TILES = "tiles",
        TILES_NORMAL = "tiles-normal",
        WALL = "wall",
        WALL_NORMAL = "wall-normal",
    }
}

/// Ricochet's rink and ships. The hull is meant to be tinted.
pub mod ricochet {
    art! {
        "ricochet":
        BLOCK = "block",
        HULL = "hull",
        ICE = "ice",
        TRIM = "trim",
    }
}
