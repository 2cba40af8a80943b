//! The keys of a scene and of a node. `None` is a key left out, which has its default.

use serde::{Deserialize, Serialize};

use super::actions::ActionKeys;
use super::camera::CameraKeys;
use super::drawables::{NineSliceKeys, RectKeys, SpriteKeys, TileLayerKeys, TileMapKeys};
use super::emitters::EmitterKeys;
use super::lights::{LightKeys, OccluderKeys};
use super::materials::MaterialKeys;
use super::meshes::{LineKeys, MeshKeys, PolygonKeys};
use super::texts::TextKeys;
use super::timelines::TimelineKeys;
use super::values::{Angle, Area, Hex, List, Number, Object, Pair, Whole};
use crate::{Align, Blend, Culling, Filter, limits};

/// Declares an object of the file: its required keys, then those that may be left out.
macro_rules! keys {
    ($(#[$doc:meta])* $name:ident { $($needed:ident: $needed_type:ty),* ; $($key:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, serde::Deserialize, serde::Serialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $(pub $needed: $needed_type,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$type>,)*
        }
    };
    ($(#[$doc:meta])* $name:ident { $($key:ident: $type:ty),* $(,)? }) => {
        keys! { $(#[$doc])* #[derive(Default)] $name { ; $($key: $type),* } }
    };
}

keys! {
    /// The top level, and each of `render_textures`.
    FileKeys {
        version: Whole,
        name: String,
        size: List<Whole, 2>,
        background: Hex,
        ambient: Hex,
        atlases: Vec<String>,
        camera: Object<CameraKeys>,
        render_textures: Vec<Object<FileKeys>>,
        root: Object<NodeKeys>,
        timelines: Vec<Object<TimelineKeys>>,
    }
}

keys! {
    /// `root`, and each of `children`.
    NodeKeys {
        name: String,
        position: Pair,
        rotation: Angle,
        scale: Pair,
        skew: List<Angle, 2>,
        z: Whole,
        y_sort: bool,
        visible: bool,
        opacity: Number,
        tint: Hex,
        blend: BlendName,
        parallax: Pair,
        clip: Area,
        mask: Object<SpriteKeys>,
        material: Object<MaterialKeys>,
        lit: bool,
        light: Object<LightKeys>,
        occluder: Object<OccluderKeys>,
        sprite: Object<SpriteKeys>,
        rect: Object<RectKeys>,
        nine_slice: Object<NineSliceKeys>,
        text: Object<TextKeys>,
        mesh: Object<MeshKeys>,
        polygon: Object<PolygonKeys>,
        line: Object<LineKeys>,
        particles: Object<EmitterKeys>,
        tile_layer: Object<TileLayerKeys>,
        tile_map: Object<TileMapKeys>,
        actions: Vec<Object<ActionKeys>>,
        children: Vec<Object<NodeKeys>>,
    }
}

/// Declares the file's words for a public enum, which keeps serde out of the public API.
macro_rules! words {
    ($words:ident for $public:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "lowercase")]
        pub(super) enum $words {
            $($variant),+
        }

        impl $words {
            /// The value of a key that may be left out.
            pub fn read(word: Option<Self>) -> $public {
                match word {
                    $(Some(Self::$variant) => $public::$variant,)+
                    None => $public::default(),
                }
            }

            /// `None` for the default.
            pub fn write(value: $public) -> Option<Self> {
                let word = match value {
                    $($public::$variant => Self::$variant),+
                };
                (value != $public::default()).then_some(word)
            }
        }
    };
}

words!(AlignName for Align: Left, Center, Right);
words!(BlendName for Blend: Normal, Add, Multiply, Screen);
words!(FilterName for Filter: Linear, Nearest);
words!(CullingName for Culling: X, Both, None);

/// The one of `choices` that is present, or none. Each is a key's name and its value.
pub(super) fn at_most_one<T>(
    choices: impl IntoIterator<Item = (&'static str, Option<T>)>,
    advice: &str,
) -> Result<Option<T>, String> {
    let mut present = choices.into_iter().filter_map(|(key, value)| Some((key, value?)));
    match (present.next(), present.next()) {
        (Some((first, _)), Some((second, _))) => {
            Err(format!("it has both `{first}` and `{second}`; {advice}"))
        }
        (only, _) => Ok(only.map(|(_, value)| value)),
    }
}

/// Checks an opacity.
pub(super) fn check_opacity(Number(opacity): Number) -> Result<f32, String> {
    match (0.0..=1.0).contains(&opacity) {
        true => Ok(opacity),
        false => Err(format!("the opacity {opacity} is not from 0 to 1")),
    }
}

/// Checks the picture's size, for loading and saving alike.
pub(super) fn check_picture_size([width, height]: [i64; 2]) -> Result<(), String> {
    let allowed = 1..=i64::from(limits::PICTURE_SIDE);
    if allowed.contains(&width) && allowed.contains(&height) {
        return Ok(());
    }
    Err(format!(
        "[{width}, {height}] is not allowed; each side must be from 1 to {}",
        allowed.end()
    ))
}

/// The message for nodes nested beyond the limit.
pub(super) fn too_deep() -> String {
    format!("nodes nest more than {} deep", limits::FILE_DEPTH)
}

/// The message for more nodes than the limit.
pub(super) fn too_many() -> String {
    format!("there are more than {} nodes", limits::FILE_NODES)
}
