//! Tells formats apart by their content, without parsing them.

mod binary;
mod json;
mod markup;

use crate::syntax::text::Units;
use crate::syntax::tree::Value;
use crate::{Error, Kind};

/// How much of a text file is searched for its first lines or its root element.
const HEAD_UNITS: usize = 64 << 10;

/// Which parser reads a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    JsonAtlas,
    GdxAtlas,
    SparrowAtlas,
    /// An atlas or an emitter: see [`plist_kind`].
    Plist,
    TextFont,
    XmlFont,
    BinaryFont,
    OutlineFont,
    Tmx,
    Image,
    Scene,
    /// It opens a JSON object, and may be broken.
    OtherJson,
    Other,
}

impl Format {
    /// Fails for a format that is known and not supported.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        if let Some(format) = binary::by_magic(bytes)? {
            return Ok(format);
        }
        let mut text = Units::of(bytes).narrowed().skip_while(u8::is_ascii_whitespace).peekable();
        if text.next_if_eq(&b'{').is_some() {
            return json::by_keys(text);
        }
        let head: String = text.take(HEAD_UNITS).map(char::from).collect();
        match markup::by_head(&head)? {
            Self::TextFont | Self::XmlFont if markup::is_distance_field(bytes)? => {
                Err(Refusal::DistanceField.into())
            }
            Self::Other => binary::by_layout(bytes),
            format => Ok(format),
        }
    }

    /// The error for a parser that was given this format in place of `wanted`.
    pub fn is_not(self, wanted: &str) -> Error {
        let found = match self {
            Self::JsonAtlas | Self::GdxAtlas | Self::SparrowAtlas => "an atlas",
            Self::Plist => "a property list",
            Self::TextFont | Self::XmlFont | Self::BinaryFont => "a bitmap font",
            Self::OutlineFont => "a TrueType or OpenType font",
            Self::Tmx => "a Tiled map",
            Self::Image => "an image",
            Self::Scene => "a scene file",
            Self::OtherJson => "JSON of another kind",
            Self::Other => "in no known format",
        };
        Error::Unsupported(format!("not {wanted}: it is {found}"))
    }
}

pub fn plist_kind(file: &Value) -> Result<Kind, Error> {
    if file.get("maxParticles").is_some() {
        Ok(Kind::Emitter)
    } else if file.get("frames").is_some() {
        Ok(Kind::Atlas)
    } else if file.get("animations").is_some() {
        Err(Refusal::CocosAnimations.into())
    } else {
        let cause = "this plist has neither an atlas's `frames` nor an emitter's `maxParticles`";
        Err(Error::Unsupported(cause.to_owned()))
    }
}

/// A format that is known and not read.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// With the format's name, as are the next three.
    Texture(&'static str),
    Picture(&'static str),
    Skeleton(&'static str),
    Atlas(&'static str),
    Gzip,
    AsepriteSource,
    Woff,
    DistanceField,
    JsonFont,
    Pex,
    CocosStudio,
    CocosAnimations,
    JsonMap,
    JsonTileset,
    JsonTemplate,
    Tileset,
    Template,
    World,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let named = |name, things| format!("{name} {things}");
        let (things, advice): (&str, _) = match refusal {
            Refusal::Texture(name) => (&named(name, "textures"), "export the texture as PNG"),
            Refusal::Picture(name) => {
                (&named(name, "images"), "save it as PNG, JPEG, WebP or TIFF")
            }
            Refusal::Skeleton(name) => {
                (&named(name, "skeletons"), "export the animation as frames in an atlas")
            }
            Refusal::Atlas(name) => {
                (&named(name, "atlases"), "export it as TexturePacker JSON or Sparrow XML")
            }
            Refusal::Gzip => ("gzip files, such as .pvr.gz,", "unpack it, or export it as PNG"),
            Refusal::AsepriteSource => {
                (".aseprite files", "use File > Export Sprite Sheet, with JSON data")
            }
            Refusal::Woff => ("WOFF and WOFF2 fonts", "use the font's TTF or OTF file"),
            Refusal::DistanceField => {
                ("distance-field fonts", "use the font's TTF or OTF file, or a plain bitmap font")
            }
            Refusal::JsonFont => ("BMFont JSON files", "export the font as text, XML or binary"),
            Refusal::Pex => {
                ("Particle Designer PEX files", "export the emitter as a cocos2d plist")
            }
            Refusal::CocosStudio => {
                ("Cocos Studio files", "load its atlases and images from a scene file")
            }
            Refusal::CocosAnimations => {
                ("cocos2d animation plists", "load the atlas that holds its frames")
            }
            Refusal::JsonMap => ("Tiled JSON maps", "save the map as TMX"),
            Refusal::JsonTileset => {
                ("Tiled JSON tilesets", "save it as TSX and use it in a TMX map")
            }
            Refusal::JsonTemplate => {
                ("Tiled JSON templates", "save it as TX and use it in a TMX map")
            }
            Refusal::Tileset => ("Tiled tilesets by themselves", "open a TMX map that uses it"),
            Refusal::Template => ("Tiled templates by themselves", "open a TMX map that uses it"),
            Refusal::World => ("Tiled worlds", "open its TMX maps one by one"),
        };
        Self::Unsupported(format!("{things} are not supported; {advice}"))
    }
}
