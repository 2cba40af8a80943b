//! Signatures of XML and of line-based text.

use super::{Format, Refusal};
use crate::Error;
use crate::syntax::text;

/// `head` is the start of the file, from its first character that is not blank.
pub fn by_head(head: &str) -> Result<Format, Refusal> {
    if !head.starts_with('<') {
        return Ok(by_lines(head));
    }
    match root_name(head).unwrap_or_default() {
        "plist" => Ok(Format::Plist),
        "font" => Ok(Format::XmlFont),
        "map" => Ok(Format::Tmx),
        "TextureAtlas" if head.contains("<sprite ") && !head.contains("<SubTexture") => {
            Err(Refusal::Atlas("generic XML"))
        }
        "TextureAtlas" => Ok(Format::SparrowAtlas),
        "tileset" => Err(Refusal::Tileset),
        "template" => Err(Refusal::Template),
        "GameProjectFile" | "GameFile" => Err(Refusal::CocosStudio),
        "particleEmitterConfig" => Err(Refusal::Pex),
        "dragonBones" | "skeleton" => Err(Refusal::Skeleton("DragonBones")),
        "spriter_data" => Err(Refusal::Skeleton("Spriter")),
        "svg" => Err(Refusal::Picture("SVG")),
        _ => Ok(Format::Other),
    }
}

fn root_name(mut rest: &str) -> Option<&str> {
    loop {
        rest = rest.split_once('<')?.1;
        if rest.starts_with("!--") {
            rest = rest.split_once("-->")?.1;
        } else if !rest.starts_with(['?', '!']) {
            return rest.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next();
        }
    }
}

fn by_lines(head: &str) -> Format {
    let lines = text::lines(head).map(|(_, line)| line).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.take(8).collect();
    let opens_font = |line: &&str| {
        let (record, fields) = line.split_once(char::is_whitespace).unwrap_or_default();
        matches!(record, "info" | "common")
            && ["face=", "size=", "lineHeight="].iter().any(|key| fields.contains(key))
    };
    let is_atlas_field = |line: &&str| {
        let (key, value) = line.split_once(':').unwrap_or_default();
        match key.trim_end() {
            "size" | "xy" | "bounds" => {
                value.trim_start().starts_with(|c: char| c.is_ascii_digit())
            }
            "filter" => value.contains("Linear") || value.contains("Nearest"),
            _ => false,
        }
    };
    if lines.iter().any(opens_font) {
        Format::TextFont
    } else if lines.iter().skip(1).any(is_atlas_field)
        && !lines.iter().any(|line| line.contains("\":"))
    {
        Format::GdxAtlas
    } else {
        Format::Other
    }
}

/// Whether a text or XML font has a `distanceField` record, which may come after its glyphs.
pub fn is_distance_field(bytes: &[u8]) -> Result<bool, Error> {
    let text = text::decode(bytes)?;
    Ok(text
        .split(['<', '\n', '\r'])
        .any(|record| record.trim_start().starts_with("distanceField") && !record.contains("none")))
}
