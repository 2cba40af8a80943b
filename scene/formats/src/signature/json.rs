//! Signatures of JSON files: the keys of the outermost object.

use std::collections::HashSet;

use super::{Format, Refusal};
use crate::Error;

/// No key that tells a format is longer, and no such format has more keys at its top.
const KEY_BYTES: usize = 32;
const KEYS: usize = 256;

/// `text` follows the opening brace.
pub fn by_keys(text: impl Iterator<Item = u8>) -> Result<Format, Error> {
    let keys = top_keys(text);
    let has = |key: &str| keys.contains(key.as_bytes());
    let any = |keys: &[&str]| keys.iter().any(|key| has(key));
    // A scene that is cut short or has lost a bracket may show no `root`, and inner keys instead.
    if has("root") || has("version") && any(&["size", "atlases", "camera"]) && !has("meta") {
        return Ok(Format::Scene);
    }
    let refusal = if has("layers") && any(&["tilewidth", "tilesets", "orientation"]) {
        Refusal::JsonMap
    } else if any(&["tilewidth", "tilecount"]) {
        Refusal::JsonTileset
    } else if has("object") && has("type") {
        Refusal::JsonTemplate
    } else if any(&["maps", "patterns"])
        && (keys.len() == 1 || any(&["type", "onlyShowAdjacentMaps"]))
    {
        Refusal::World
    } else if any(&["widgetTree", "nodeTree", "armature_data", "gameobjects"])
        || has("Content") && any(&["ID", "Version"])
    {
        Refusal::CocosStudio
    } else if has("bones") && any(&["skeleton", "slots", "skins"]) {
        Refusal::Skeleton("Spine")
    } else if has("armature") {
        Refusal::Skeleton("DragonBones")
    } else if has("SubTexture") {
        Refusal::Atlas("DragonBones JSON")
    } else if has("frames") && has("images") {
        Refusal::Atlas("EaselJS")
    } else if has("distanceField") || has("atlas") && has("glyphs") {
        Refusal::DistanceField
    } else if has("chars") && any(&["common", "info", "pages"]) || has("font") && keys.len() == 1 {
        Refusal::JsonFont
    } else if has("frames") || has("textures") && !has("asset") || has("meta") && keys.len() == 1 {
        return Ok(Format::JsonAtlas);
    } else {
        return Ok(Format::OtherJson);
    };
    Err(refusal.into())
}

/// Follows only strings and brackets, so it takes any depth and any damage. It stops at `root`,
/// which is where a scene's bulk lies.
fn top_keys(mut text: impl Iterator<Item = u8>) -> HashSet<Vec<u8>> {
    let mut keys = HashSet::new();
    let mut depth = 1usize;
    let mut string = Vec::new();
    while let Some(byte) = text.next() {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => break,
            b'}' | b']' => depth -= 1,
            b'"' => {
                string.clear();
                while let Some(byte) = text.next().filter(|&byte| byte != b'"') {
                    if byte == b'\\' {
                        text.next();
                    }
                    if depth == 1 && string.len() < KEY_BYTES {
                        string.push(byte);
                    }
                }
            }
            b':' if depth == 1 && string == b"root" => return HashSet::from([string]),
            b':' if depth == 1 && keys.len() < KEYS => {
                keys.insert(string.clone());
            }
            _ => {}
        }
    }
    keys
}
