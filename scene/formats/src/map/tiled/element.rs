//! One view of Tiled's two notations. JSON is read as if it were the XML that says the same.

use roxmltree::Node;

use crate::syntax::fields::{Fields, Scalar};
use crate::syntax::tree::Value;
use crate::syntax::xml;
use crate::{Document, Error};

/// An element of the XML, or the object of the JSON that stands for it.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    Xml(Node<'a, 'a>),
    Json(Member<'a>),
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub value: &'a Value,
    /// The name of the XML's element.
    tag: &'a str,
    /// The list that holds it, and its index there.
    place: Option<(&'static str, usize)>,
    /// Before Tiled 1.2, tiles were listed in an object with their ids as keys.
    id: Option<&'a str>,
}

/// For the lists whose elements are wrapped or named otherwise: the element, its wrapper in XML and its key in JSON.
const LISTS: [(&str, Option<&str>, &str); 9] = [
    ("chunk", None, "chunks"),
    ("frame", Some("animation"), "animation"),
    ("object", None, "objects"),
    ("terrain", Some("terraintypes"), "terrains"),
    ("tile", None, "tiles"),
    ("tileset", None, "tilesets"),
    ("wangcolor", None, "colors"),
    ("wangset", Some("wangsets"), "wangsets"),
    ("wangtile", None, "wangtiles"),
];

const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];

impl<'a> Element<'a> {
    /// The top of a file that must hold a `map`, a `tileset` or a `template`.
    pub fn root(document: &'a Document<'a>, tag: &'static str) -> Result<Self, Error> {
        let is_meant = |value: &&Value| match tag {
            "map" => value.get("layers").is_some(),
            "tileset" => value.get("tilewidth").is_some() && value.get("layers").is_none(),
            _ => value.get("object").is_some(),
        };
        let json = document.json()?.filter(is_meant).map(|value| Self::json(value, tag));
        let root = document.xml_root(tag).map(Self::Xml).or(json);
        root.ok_or_else(|| document.is_not(&format!("a Tiled {tag}")))
    }

    fn json(value: &'a Value, tag: &'a str) -> Self {
        Self::Json(Member { value, tag, place: None, id: None })
    }

    pub fn tag(self) -> &'a str {
        match self {
            Self::Xml(node) => node.tag_name().name(),
            Self::Json(member) => member.tag,
        }
    }

    /// Returns where it is, for a message. It counts the file's lines, so call it only after an error.
    pub fn place(self) -> String {
        match self {
            Self::Xml(node) => xml::line(node),
            Self::Json(Member { place: Some((list, index)), .. }) => format!("{list}[{index}]"),
            Self::Json(Member { tag, .. }) => format!("the {tag}"),
        }
    }

    /// The same with the name of its XML element.
    pub fn named_place(self) -> String {
        match self {
            Self::Xml(_) => format!("{}: <{}>", self.place(), self.tag()),
            Self::Json(_) => self.place(),
        }
    }

    /// The attribute `key`, if it is text and not empty.
    pub fn word(&self, key: &str) -> Option<&str> {
        match self.scalar(key)? {
            Scalar::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// Its one child called `tag`.
    pub fn child(self, tag: &'static str) -> Option<Self> {
        match self {
            Self::Xml(node) => xml::children(node, tag).next().map(Self::Xml),
            // JSON keeps the attributes of these two beside those of their owner.
            Self::Json(member) if matches!(tag, "image" | "data") => {
                Some(Self::Json(Member { tag, ..member }))
            }
            Self::Json(member) => member.value.get(tag).map(|value| Self::json(value, tag)),
        }
    }

    /// Its children called `tag`, which is one of [`LISTS`].
    pub fn children(self, tag: &'static str) -> Result<Vec<Self>, Error> {
        let (_, wrapper, key) =
            LISTS.into_iter().find(|list| list.0 == tag).unwrap_or((tag, None, tag));
        let value = match (self, wrapper) {
            (Self::Xml(node), None) => {
                return Ok(xml::children(node, tag).map(Self::Xml).collect());
            }
            (Self::Xml(node), Some(wrapper)) => {
                let members = xml::children(node, wrapper).flat_map(|it| xml::children(it, tag));
                return Ok(members.map(Self::Xml).collect());
            }
            (Self::Json(member), _) => member.value,
        };
        let member =
            |(index, (id, value))| Self::Json(Member { value, tag, place: Some((key, index)), id });
        Ok(match value.get(key) {
            Some(Value::Table(by_id)) if tag == "tile" => by_id
                .iter()
                .map(|(id, value)| (Some(id.as_str()), value))
                .enumerate()
                .map(member)
                .collect(),
            None => self.child(tag).into_iter().collect(),
            _ => {
                value.list(key)?.iter().map(|value| (None, value)).enumerate().map(member).collect()
            }
        })
    }

    /// The layers of a map or of a group.
    pub fn layers(self) -> Result<Vec<Self>, Error> {
        let all = match self {
            Self::Xml(node) => Vec::from_iter(node.children().map(Self::Xml)),
            Self::Json(member) => Vec::from_iter(
                member.value.list("layers")?.iter().enumerate().map(|(index, value)| {
                    let tag = match value.scalar("type") {
                        Some(Scalar::Text(kind)) => kind.trim_start_matches("tile"),
                        _ => "layer",
                    };
                    Self::Json(Member { value, tag, place: Some(("layers", index)), id: None })
                }),
            ),
        };
        Ok(all.into_iter().filter(|it| LAYER_TAGS.contains(&it.tag())).collect())
    }
}

impl Fields for Element<'_> {
    fn scalar(&self, key: &str) -> Option<Scalar<'_>> {
        match self {
            Self::Xml(node) => node.attribute(key).map(Scalar::Text),
            Self::Json(Member { value, tag, id, .. }) => match (*tag, key) {
                ("image", "source") => value.scalar("image"),
                ("image", "trans") => value.scalar("transparentcolor"),
                (_, "id") if id.is_some() => id.map(Scalar::Text),
                _ => value.scalar(key),
            },
        }
    }
}
