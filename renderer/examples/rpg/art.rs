//! Everything is loaded and looked up here, so that nothing can fail during a game.

use std::collections::HashMap;
use std::error::Error;

use hitofude::motion::{Animation, AnimationClip};
use hitofude::{Armature, Atlas, Color, Files, Image, Markup, Span, TextStyle, TileLayer, TileMap};

pub const INK: Color = Color::rgb(34, 28, 53);
pub const GOLD: Color = Color::rgb(255, 220, 104);
pub const RED: Color = Color::rgb(240, 76, 76);
pub const CYAN: Color = Color::rgb(96, 224, 212);

const SPEECH: [&str; 2] = [
    "A [key]golem[/key] has woken in the ruins to the north-east, and the vale is crawling with \
     its creatures.",
    "Cross the bridge and follow the path. When it lifts its fists, [key]leave the red \
     circle[/key], and then strike!",
];

/// The hero's animations for one direction.
pub struct Moves {
    pub idle: Animation,
    pub walk: Animation,
    pub attack: Animation,
}

pub struct Art {
    pub map: TileMap,
    pub collision: TileLayer,
    pub down: Moves,
    pub up: Moves,
    pub side: Moves,
    /// The tags are named after the level's entities and its kinds of enemy.
    pub creatures: HashMap<String, Animation>,
    pub golem: Armature,
    pub sleep: AnimationClip,
    pub walk: AnimationClip,
    pub slam: AnimationClip,
    pub fall: AnimationClip,
    pub heart: Image,
    pub speech: Vec<Vec<Span>>,
}

impl Art {
    pub fn load() -> Result<Self, Box<dyn Error>> {
        let files = Files::new()
            .with_bytes("vale.ldtk", include_bytes!("art/vale.ldtk"))
            .with_bytes("tiles.png", include_bytes!("art/tiles.png"))
            .with_bytes("hero.aseprite", include_bytes!("art/hero.aseprite"))
            .with_bytes("creatures.aseprite", include_bytes!("art/creatures.aseprite"))
            .with_bytes("golem_ske.json", include_bytes!("art/golem_ske.json"))
            .with_bytes("golem_tex.json", include_bytes!("art/golem_tex.json"))
            .with_bytes("golem_tex.png", include_bytes!("art/golem_tex.png"));

        let map = TileMap::load_from(&files, "vale.ldtk")?.level("Vale")?;
        let mut collision = map.layer("Collision/values").ok_or("the level has no Collision")?;
        // These values are walls, water and trees. The others only colour the minimap.
        collision.set_solid_tiles([1, 2, 3]);

        let hero = Atlas::load_from(&files, "hero.aseprite")?;
        let moves = |direction| -> Result<Moves, hitofude::Error> {
            let tag = |name| hero.animation(&format!("{name}_{direction}"));
            Ok(Moves { idle: tag("idle")?, walk: tag("walk")?, attack: tag("attack")? })
        };
        let sheet = Atlas::load_from(&files, "creatures.aseprite")?;
        let creatures = sheet.tags().map(|tag| sheet.animation(tag).map(|it| (tag.into(), it)));
        let parts = Atlas::load_from(&files, "golem_tex.json")?;
        let golem = Armature::load_from(&files, "golem_ske.json", [&parts])?;
        let markup = Markup::new().with_style("key", TextStyle::new().with_color(GOLD));
        Ok(Self {
            map,
            collision,
            down: moves("down")?,
            up: moves("up")?,
            side: moves("side")?,
            creatures: creatures.collect::<Result<_, _>>()?,
            sleep: golem.clip("sleep")?,
            walk: golem.clip("walk")?,
            slam: golem.clip("slam")?,
            fall: golem.clip("fall")?,
            golem,
            heart: Image::decode("heart.png", include_bytes!("art/heart.png"))?,
            speech: SPEECH.iter().map(|page| markup.parse(page, &[])).collect::<Result<_, _>>()?,
        })
    }
}
