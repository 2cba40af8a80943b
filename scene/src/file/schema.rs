//! The keys of a scene file. `None` is a key left out, which has its default.

use serde::{Deserialize, Serialize};

use super::values::{Angle, Hex, List, Number, Object, Pair, Whole};
use crate::{Blend, Culling, Filter, limits};

/// The top level.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileKeys {
    pub version: Whole,
    pub size: List<Whole, 2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<Object<CameraKeys>>,
    pub root: Object<NodeKeys>,
}

/// `camera`.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CameraKeys {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub center: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zoom: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Angle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<List<Number, 4>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub culling: Option<CullingName>,
}

/// `root`, and each of `children`.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NodeKeys {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Angle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skew: Option<List<Angle, 2>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<Whole>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_sort: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opacity: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tint: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blend: Option<BlendName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<Object<SpriteKeys>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<Object<RectKeys>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<Vec<Object<NodeKeys>>>,
}

/// `sprite`.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpriteKeys {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<List<Whole, 4>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip_x: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip_y: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<FilterName>,
}

/// `rect`.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RectKeys {
    pub size: Pair,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Pair>,
}

/// Declares the file's words for a public enum, which keeps serde out of the public API.
macro_rules! words {
    ($words:ident for $public:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "lowercase")]
        pub(super) enum $words {
            $($variant),+
        }

        impl From<$words> for $public {
            fn from(word: $words) -> Self {
                match word {
                    $($words::$variant => Self::$variant),+
                }
            }
        }

        impl From<$public> for $words {
            fn from(value: $public) -> Self {
                match value {
                    $($public::$variant => Self::$variant),+
                }
            }
        }
    };
}

words!(BlendName for Blend: Normal, Add);
words!(FilterName for Filter: Linear, Nearest);
words!(CullingName for Culling: X, Both, None);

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

/// The message for more image pixels than the limit.
pub(super) fn too_many_pixels() -> String {
    format!("the scene's images have more than {} pixels in all", limits::FILE_IMAGE_PIXELS)
}
