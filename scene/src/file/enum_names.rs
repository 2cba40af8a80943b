//! The names that a scene file gives to the variants of public enums.

use serde::{Deserialize, Serialize};

use crate::{Align, Blend, Cap, Culling, FillDirection, Filter, Join, VerticalAlign};

/// Declares a private twin of a public enum, so that serde stays out of the public API.
/// With `explicit`, the default depends on where the key stands, so the caller applies it.
macro_rules! enum_names {
    (explicit $names:ident for $public:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "lowercase")]
        pub(super) enum $names {
            $($variant),+
        }

        impl From<$names> for $public {
            fn from(word: $names) -> Self {
                match word {
                    $($names::$variant => Self::$variant),+
                }
            }
        }

        impl From<$public> for $names {
            fn from(value: $public) -> Self {
                match value {
                    $($public::$variant => Self::$variant),+
                }
            }
        }
    };
    ($names:ident for $public:ident: $($variant:ident),+) => {
        enum_names!(explicit $names for $public: $($variant),+);

        impl $names {
            /// Returns the public value, which is the default if the key was left out.
            pub fn read(word: Option<Self>) -> $public {
                word.map(Into::into).unwrap_or_default()
            }

            /// Returns `None` for the default, so that the key is left out.
            pub fn write(value: $public) -> Option<Self> {
                (value != $public::default()).then(|| value.into())
            }
        }
    };
}

enum_names!(AlignName for Align: Left, Center, Right, Start, End);
enum_names!(VerticalAlignName for VerticalAlign: Top, Center, Bottom);
enum_names!(BlendName for Blend: Normal, Add, Multiply, Screen);
enum_names!(FilterName for Filter: Linear, Nearest, Sharp);
enum_names!(JoinName for Join: Miter, Round, Bevel);
enum_names!(CapName for Cap: Butt, Round, Square);
enum_names!(FillDirectionName for FillDirection: Right, Left, Up, Down, Clockwise, Counterclockwise);
enum_names!(explicit CullingName for Culling: X, Both, None);
