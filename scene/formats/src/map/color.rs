//! Colours as Tiled and LDtk write them.

use crate::syntax::fields::{FromScalar, Scalar};

/// Straight RGBA, from `#RRGGBB` or `#AARRGGBB` with or without the `#`.
pub struct Color(pub [u8; 4]);

impl FromScalar for Color {
    const EXPECTED: &str = "a colour such as #RRGGBB or #AARRGGBB";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        let Scalar::Text(text) = scalar else { return None };
        let digits = text.trim().trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some(Self([red, green, blue, 255])),
            8 => Some(Self([red, green, blue, alpha])),
            _ => None,
        }
    }
}

impl Color {
    /// As `#rrggbbaa`.
    pub fn text(self) -> String {
        format!("#{:08x}", u32::from_be_bytes(self.0))
    }
}
