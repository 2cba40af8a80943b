//! Checks that several kinds of object share, for both loading and saving.

use super::values::Number;
use crate::{Drawable, NodeRef, limits};

/// Returns the one value of `choices` that is present, if any. If two are, the error names their
/// keys and gives `advice`.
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

/// Returns the opacity, or fails if it is not from 0 to 1.
pub(super) fn check_opacity(opacity: Number) -> Result<f32, String> {
    check_share("opacity", opacity)
}

/// Returns the value of `what`, or fails if it is not from 0 to 1.
pub(super) fn check_share(what: &str, Number(share): Number) -> Result<f32, String> {
    match (0.0..=1.0).contains(&share) {
        true => Ok(share),
        false => Err(format!("the {what} {share} is not from 0 to 1")),
    }
}

/// Returns the value of `key`, or fails if it is negative.
pub(super) fn check_not_negative(key: &str, Number(value): Number) -> Result<f32, String> {
    if value < 0.0 { Err(format!("`{key}` {value} is negative")) } else { Ok(value) }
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

/// Fails if the layer of `node` lies too deep, or its backdrop has nothing to show in.
pub(super) fn check_pictures(node: NodeRef<'_>) -> Result<(), String> {
    if node.layer_depth() > limits::LAYER_DEPTH {
        Err(format!("layers nest more than {} deep", limits::LAYER_DEPTH))
    } else if !node.backdrop().is_empty() && !node.drawable().is_some_and(Drawable::takes_backdrop)
    {
        Err("a `backdrop` needs a `rect`, a `shape`, a `sprite` or a `nine_slice` to show in"
            .into())
    } else {
        Ok(())
    }
}

/// The message for nodes nested beyond the limit.
pub(super) fn too_deep() -> String {
    format!("nodes nest more than {} deep", limits::FILE_DEPTH)
}

/// The message for more nodes than the limit.
pub(super) fn too_many() -> String {
    format!("there are more than {} nodes", limits::FILE_NODES)
}

/// Fails if the `string` of a text is over the limit.
pub(super) fn check_text_length(string: &str) -> Result<(), String> {
    match string.len() > limits::TEXT_BYTES {
        true => Err(format!("a `string` or a `ruby` has over {} bytes", limits::TEXT_BYTES)),
        false => Ok(()),
    }
}
