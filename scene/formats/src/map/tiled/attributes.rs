//! Attributes whose value is a word from a fixed list.

use super::element::Element;
use crate::Error;
use crate::syntax::text::quote;

/// Returns the value that `choices` gives for the attribute `key`. The first choice is the default.
pub fn choice<T: Copy>(node: Element, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let word = node.word(key).unwrap_or(choices[0].0);
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Error::Unsupported(format!(
            "`{key}` is {}, but must be one of {}",
            quote(word),
            names.join(", ")
        ))
    })
}
