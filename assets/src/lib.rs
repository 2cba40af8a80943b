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
        BOOT = "boot",
        BOX = "box",
        CABIN = "cabin",
        CLOUD = "cloud",
        COAT_TRIM = "coat-trim",
        COAT = "coat",
        CROSSHAIR = "crosshair",
        CROWN = "crown",
        DISC = "disc",
        GAUGE = "gauge",
        GLOW = "glow",
        GROUND = "ground",
        HAT_TRIM = "hat-trim",
        HAT = "hat",
        HEAD = "head",
        HILLS = "hills",
        MITTEN = "mitten",
        MOON = "moon",
        MOUNTAINS = "mountains",
        PANEL = "panel",
        RIBBON = "ribbon",
        SACK = "sack",
        SKY = "sky",
        SLEEVE = "sleeve",
        SPARKLE = "sparkle",
        TREE = "tree",
    }
}

/// What Snowfield adds to that.
pub mod snowfield {
    art! {
        "snowfield":
        LANTERN = "lantern",
        PLAIN = "plain",
        WALL = "wall",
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
