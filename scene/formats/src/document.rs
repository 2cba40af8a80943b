//! A parsed file, and which kind of asset it holds.

use crate::Error;
use crate::syntax::json;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// For [`animations::read`](crate::animations::read).
    Animations,
    /// For [`atlas::read`](crate::atlas::read).
    Atlas,
    /// For [`bmfont::read`](crate::bmfont::read).
    BitmapFont,
    /// For [`emitter::read`](crate::emitter::read).
    Emitter,
    /// For [`map::read`](crate::map::read).
    Map,
    /// For [`skeleton::read`](crate::skeleton::read).
    Skeleton,
    /// For [`map::read_tileset`](crate::map::read_tileset).
    Tileset,
    /// A scene file, or JSON that is too broken to be recognised as anything else.
    Scene,
    /// Anything else, including images and TrueType fonts.
    Unknown,
}

/// A file whose syntax has been parsed, from [`Source::parse`](crate::Source::parse).
pub struct Document<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Json(json::Object),
    Plist(Value),
    Xml(roxmltree::Document<'a>),
    TextFont(&'a str),
    GdxAtlas(&'a str),
    BinaryFont,
    Aseprite,
    /// Its header, and what follows that.
    BinarySkeleton(json::Object, &'a [u8]),
    Unknown,
}

impl<'a> Document<'a> {
    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Tells the file's kind from its top-level keys or its root element.
    pub fn kind(&self) -> Kind {
        match &self.content {
            Content::Json(object) => json_kind(object),
            Content::Plist(plist) if plist.get("maxParticles").is_some() => Kind::Emitter,
            Content::Plist(plist) if plist.get("frames").is_some() => Kind::Atlas,
            Content::Plist(plist) if plist.get("animations").is_some() => Kind::Animations,
            Content::BinarySkeleton(..) => Kind::Skeleton,
            Content::Xml(xml) => match xml.root_element().tag_name().name() {
                "TextureAtlas" => Kind::Atlas,
                "font" => Kind::BitmapFont,
                "map" => Kind::Map,
                "tileset" => Kind::Tileset,
                _ => Kind::Unknown,
            },
            Content::GdxAtlas(_) | Content::Aseprite => Kind::Atlas,
            Content::TextFont(_) | Content::BinaryFont => Kind::BitmapFont,
            Content::Plist(_) | Content::Unknown => Kind::Unknown,
        }
    }

    /// Returns the error for a file that is not what was `wanted`, such as "an atlas". The message
    /// says what the file holds instead.
    pub fn is_not(&self, wanted: &str) -> Error {
        let found = match (self.kind(), &self.content) {
            (Kind::Atlas, _) => "it is an atlas".to_owned(),
            (Kind::Animations, _) => "it is a cocos2d animation plist".to_owned(),
            (Kind::Skeleton, _) => "it is a DragonBones skeleton".to_owned(),
            (Kind::BitmapFont, _) => "it is a bitmap font".to_owned(),
            (Kind::Emitter, _) => "it is a particle emitter".to_owned(),
            (_, Content::Json(json::Object { error: Some(cause), .. })) => cause.clone(),
            (Kind::Map, _) => "it is a map".to_owned(),
            (Kind::Tileset, _) => "it is a Tiled tileset".to_owned(),
            (Kind::Scene, _) => "it is a scene file".to_owned(),
            (_, Content::Json(object)) if object.value.get("layerInstances").is_some() => {
                "it is one level of an LDtk project, which can only be opened through its `.ldtk` file".to_owned()
            }
            (_, Content::Json(object))
                if object.value.get("skeleton").is_some_and(|it| it.get("spine").is_some()) =>
            {
                "it is a Spine skeleton, and those are not supported".to_owned()
            }
            (_, Content::Json(object)) => format!("it is JSON with {}", keys(&object.value)),
            (_, Content::Plist(plist)) => format!("it is a plist with {}", keys(plist)),
            (_, Content::Xml(xml)) => {
                let root = quote(xml.root_element().tag_name().name());
                format!("it is XML with the root element {root}")
            }
            _ => describe_bytes(self.bytes),
        };
        Error::Unsupported(format!("not {wanted}: {found}"))
    }

    /// Returns the top-level object, if the file is JSON. It fails if that is broken.
    #[cfg(feature = "maps")]
    pub(crate) fn json(&self) -> Result<Option<&Value>, Error> {
        if let Content::Json(object) = &self.content { object.valid().map(Some) } else { Ok(None) }
    }

    /// Returns the root element, if the file is XML and its root has this name.
    #[cfg(feature = "maps")]
    pub(crate) fn xml_root(&self, name: &str) -> Option<roxmltree::Node<'_, 'a>> {
        let Content::Xml(xml) = &self.content else { return None };
        Some(xml.root_element()).filter(|root| root.has_tag_name(name))
    }
}

/// Describes a file of unknown format by its first bytes, where most formats spell their name.
pub fn describe_bytes(bytes: &[u8]) -> String {
    match bytes.trim_ascii() {
        [] => "it is empty".to_owned(),
        _ => format!("it starts with \"{}\"", bytes[..bytes.len().min(12)].escape_ascii()),
    }
}

fn json_kind(object: &json::Object) -> Kind {
    let has = |wanted: &str| object.value.keys().any(|key| key == wanted);
    // A scene that has lost a bracket may show inner keys, such as `frames`, and no `root`.
    let has_scene_header =
        has("version") && ["size", "atlases", "camera"].into_iter().any(has) && !has("meta");
    if has(json::SCENE_KEY) || has_scene_header {
        Kind::Scene
    } else if has("frames") || has("textures") || has("SubTexture") {
        Kind::Atlas
    } else if has("armature") {
        Kind::Skeleton
    } else if has("defs") || has("layers") && (has("tilewidth") || has("height")) {
        Kind::Map
    } else if has("tilewidth") {
        Kind::Tileset
    } else if object.error.is_some() {
        Kind::Scene
    } else {
        Kind::Unknown
    }
}

/// Lists the first few keys of `table`, for a message.
fn keys(table: &Value) -> String {
    let mut keys = table.keys().map(quote);
    let listed = keys.by_ref().take(6).collect::<Vec<_>>().join(", ");
    match keys.next() {
        _ if listed.is_empty() => "no keys".to_owned(),
        Some(_) => format!("the keys {listed} and more"),
        None => format!("the keys {listed}"),
    }
}
