//! Wang sets, and the terrains of files from before Tiled 1.5.

use super::element::Element;
use crate::Error;
use crate::error::Context;
use crate::map::{TerrainSet, TerrainTile};
use crate::syntax::fields::{Fields, Scalar};

/// Reads those of a `<tileset>`. Their ids are those within it, and each weight is 1.
pub fn read(tileset: Element) -> Result<Vec<TerrainSet>, Error> {
    let mut sets = Vec::new();
    for set in tileset.children("wangset")? {
        let mut tiles = Vec::new();
        let terrains = names(set, "wangcolor")?;
        // A set from before 1.5 has two other lists of colours, and is left out.
        for tile in set.children("wangtile")?.into_iter().filter(|_| !terrains.is_empty()) {
            let read = || Ok((tile.required("tileid")?, numbers(tile, "wangid")?));
            let (id, numbers) = read().at(|| tile.named_place())?;
            let known = |number: Option<u8>| {
                number.filter(|&it| usize::from(it) <= terrains.len()).unwrap_or(0)
            };
            tiles.push(TerrainTile { id, terrains: numbers.map(known), weight: 1.0 });
        }
        sets.push(TerrainSet { name: set.or("name", String::new())?, terrains, tiles });
    }
    let mut old = TerrainSet { terrains: names(tileset, "terrain")?, ..TerrainSet::default() };
    for tile in tileset.children("tile")?.into_iter().filter(|it| it.scalar("terrain").is_some()) {
        let read = || Ok((tile.required("id")?, numbers(tile, "terrain")?));
        let (id, corners) = read().at(|| tile.named_place())?;
        let known = |number: Option<u8>| {
            number.filter(|&it| usize::from(it) < old.terrains.len()).map_or(0, |it| it + 1)
        };
        let [top_left, top_right, bottom_left, bottom_right] = corners.map(known);
        let terrains = [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left];
        old.tiles.push(TerrainTile { id, terrains, weight: 1.0 });
    }
    sets.push(old);
    sets.retain(|set| !set.tiles.is_empty());
    Ok(sets)
}

fn names(owner: Element, tag: &'static str) -> Result<Vec<String>, Error> {
    owner.children(tag)?.into_iter().take(254).map(|it| it.or("name", String::new())).collect()
}

/// The list at `key`, which XML writes with commas. What is not a number from 0 to 255 names no terrain.
fn numbers<const N: usize>(owner: Element, key: &str) -> Result<[Option<u8>; N], Error> {
    let small = |scalar: Scalar| u8::try_from(scalar.read::<i64>(key).ok()?).ok();
    let all = match owner {
        Element::Xml(_) => Vec::from_iter(
            owner
                .word(key)
                .unwrap_or_default()
                .split(',')
                .take(N + 1)
                .map(|it| small(Scalar::Text(it))),
        ),
        Element::Json(member) => {
            member.value.list(key)?.iter().map(|it| small(it.as_scalar())).collect()
        }
    };
    all.try_into().map_err(|_| Error::Damaged(format!("`{key}` must hold {N} numbers")))
}
