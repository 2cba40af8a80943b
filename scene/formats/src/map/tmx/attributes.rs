//! Attribute values that several kinds of element have: colours, and words from a fixed list.

use roxmltree::Node;

use crate::Error;
use crate::syntax::fields::{FromScalar, Scalar};
use crate::syntax::text::quote;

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

/// Returns the value that `choices` gives for the attribute `key`. The first choice is the default.
pub fn choice<T: Copy>(node: Node, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let word = node.attribute(key).filter(|word| !word.is_empty()).unwrap_or(choices[0].0);
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Error::Unsupported(format!(
            "`{key}` is {}, but must be one of {}",
            quote(word),
            names.join(", ")
        ))
    })
}
