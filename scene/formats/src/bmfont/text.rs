//! The text notation: a record a line, as `kind key=value key="some words"`.

use super::builder::FontBuilder;
use crate::Error;
use crate::error::Context;
use crate::syntax::text::lines;

pub fn read(text: &str, builder: &mut FontBuilder) -> Result<(), Error> {
    let mut fields = Vec::new();
    for (number, line) in lines(text) {
        let (kind, mut rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        fields.clear();
        while let Some((before, after)) = rest.split_once('=') {
            let value;
            (value, rest) = split_value(after);
            fields.push((before.split_whitespace().next_back().unwrap_or_default(), value));
        }
        builder.record(kind, &fields).at(|| format!("line {number}"))?;
    }
    Ok(())
}

/// Returns the value at the start of `text`, and the text after it.
fn split_value(text: &str) -> (&str, &str) {
    let Some(quoted) = text.strip_prefix('"') else {
        return text.split_once(char::is_whitespace).unwrap_or((text, ""));
    };
    // Nothing is escaped, as in `letter="""`, so only a quote that ends a word closes the value.
    let ends_word = |&end: &usize| quoted[end + 1..].chars().next().is_none_or(char::is_whitespace);
    match quoted.match_indices('"').map(|(end, _)| end).find(ends_word) {
        Some(end) => (&quoted[..end], &quoted[end + 1..]),
        None => (quoted, ""),
    }
}
