//! XML documents.

use std::borrow::Cow;

use roxmltree::{Document, Node, ParsingOptions};

use super::fields::{Fields, Scalar};
use crate::error::Context;
use crate::{Error, limits};

/// Accepts an XML declaration after blank space, which is illegal but harmless.
///
/// The declaration is renamed to an instruction that the parser skips, so lines keep their numbers.
pub fn allow_late_declaration(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.starts_with('<') && text.trim_start().starts_with("<?xml") {
        return text.replacen("<?xml", "<?was", 1).into();
    }
    text
}

pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    check_complexity(text)?;
    // Plists and old maps have a DOCTYPE. Nothing that it names is fetched.
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: limits::XML_NODES, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{
            NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream,
        };
        Error::Damaged(match error {
            NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => {
                format!("line {}: the XML is cut short", text.lines().count())
            }
            NodesLimitReached => format!("over the limit of {} XML nodes", limits::XML_NODES),
            _ => format!("line {}: the XML is broken: {error}", error.pos().row),
        })
    })
}

/// Refuses XML that would cost the parser more than linear time or memory: entities, and very many
/// attributes or namespaces.
fn check_complexity(text: &str) -> Result<(), Error> {
    let mut namespaces = 0;
    // No tag holds a `<`, even in quotes, so each piece starts with at most one whole tag.
    for (start, _) in text.match_indices('<') {
        let line = || format!("line {}", text[..=start].lines().count());
        let piece = &text.as_bytes()[start + 1..];
        if piece.starts_with(b"!ENTITY") {
            let cause = "XML entities are not supported; write their text in place";
            return Err(Error::Unsupported(cause.to_owned())).at(line);
        }
        let (mut attributes, mut quote) = (0, None);
        for (index, &byte) in piece.iter().enumerate() {
            match (byte, quote) {
                (b'<', _) | (b'>', None) => break,
                (b'"' | b'\'', None) => {
                    quote = Some(byte);
                    attributes += 1;
                }
                (b'x', None) if piece[index..].starts_with(b"xmlns") => namespaces += 1,
                _ if quote == Some(byte) => quote = None,
                _ => {}
            }
        }
        limits::check(attributes, limits::XML_ATTRIBUTES, "attributes").at(line)?;
        limits::check(namespaces, limits::XML_ATTRIBUTES, "namespaces").at(line)?;
    }
    Ok(())
}

/// Returns "line N" for a message. It counts the file's lines, so call it only after an error.
pub fn line(node: Node) -> String {
    format!("line {}", node.document().text_pos_at(node.range().start).row)
}

/// Returns an element's own text, joined across any comments.
pub fn content<'a>(node: Node<'a, '_>) -> Cow<'a, str> {
    let mut runs = node.children().filter(Node::is_text).filter_map(|run| run.text());
    let mut text = Cow::Borrowed(runs.next().unwrap_or_default());
    runs.for_each(|run| text.to_mut().push_str(run));
    text
}

pub fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

impl Fields for Node<'_, '_> {
    fn scalar(&self, key: &str) -> Option<Scalar<'_>> {
        self.attribute(key).map(Scalar::Text)
    }
}
