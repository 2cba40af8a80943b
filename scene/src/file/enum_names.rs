//! The names that a scene file gives to the variants of public enums.

use serde::{Deserialize, Serialize};

use crate::{Align, Blend, Culling, Filter};

/// Declares a private twin of a public enum, so that serde stays out of the public API.
macro_rules! enum_names {
    ($names:ident for $public:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "lowercase")]
        pub(super) enum $names {
            $($variant),+
        }

        impl $names {
            /// Returns the public value, which is the default if the key was left out.
            pub fn read(word: Option<Self>) -> $public {
                match word {
                    $(Some(Self::$variant) => $public::$variant,)+
                    None => $public::default(),
                }
            }

            /// Returns `None` for the default, so that the key is left out.
            pub fn write(value: $public) -> Option<Self> {
                let word = match value {
                    $($public::$variant => Self::$variant),+
                };
                (value != $public::default()).then_some(word)
            }
        }
    };
}

enum_names!(AlignName for Align: Left, Center, Right);
enum_names!(BlendName for Blend: Normal, Add, Multiply, Screen);
enum_names!(FilterName for Filter: Linear, Nearest);
enum_names!(CullingName for Culling: X, Both, None);
