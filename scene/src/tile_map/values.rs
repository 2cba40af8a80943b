//! Custom properties with the types that their files give them.

use glam::IVec2;
use hitofude_formats::map::{Property, PropertyKind};

use crate::Color;

/// The value of a custom property in Tiled, or of a field in LDtk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum MapValue<'a> {
    /// Any text, the name of an enum's value, or a value that is not of its stated type.
    Text(&'a str),
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// A colour.
    Color(Color),
    /// A path, as the file has it.
    File(&'a str),
    /// The [id](crate::MapObject::id) of another object.
    Object(u32),
    /// A cell of its layer, from a point in LDtk.
    Cell(IVec2),
    /// A list that is not empty.
    List(Vec<Self>),
}

impl<'a> MapValue<'a> {
    /// The number, if it is an [`Int`](Self::Int).
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(number) = *self { Some(number) } else { None }
    }

    /// The number, whether it is whole or not.
    pub fn as_f32(&self) -> Option<f32> {
        match *self {
            Self::Int(number) => Some(number as f32),
            Self::Float(number) => Some(number as f32),
            _ => None,
        }
    }

    /// The property called `name`. A list is found by the names of its items, which are `name.0`, `name.1` and so on.
    pub(crate) fn find(properties: &'a [Property], name: &str) -> Option<Self> {
        let own = properties.iter().find(|it| it.name == name).map(Self::of);
        own.or_else(|| {
            let is_item = |it: &&Property| {
                let index = it.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('.'));
                index.is_some_and(|index| index.parse::<usize>().is_ok())
            };
            let items = Vec::from_iter(properties.iter().filter(is_item).map(Self::of));
            (!items.is_empty()).then_some(Self::List(items))
        })
    }

    fn of(Property { text, kind, .. }: &'a Property) -> Self {
        let cell = || {
            text.split_once(',')
                .and_then(|(x, y)| Some(IVec2::new(x.parse().ok()?, y.parse().ok()?)))
        };
        let typed = match kind {
            PropertyKind::Text => None,
            PropertyKind::Bool => text.parse().ok().map(Self::Bool),
            PropertyKind::Int => text.parse().ok().map(Self::Int),
            PropertyKind::Float => text.parse().ok().map(Self::Float),
            PropertyKind::Color => text.parse().ok().map(Self::Color),
            PropertyKind::File => Some(Self::File(text)),
            PropertyKind::Object => text.parse().ok().map(Self::Object),
            PropertyKind::Cell => cell().map(Self::Cell),
        };
        typed.unwrap_or(Self::Text(text))
    }
}

pub(crate) fn pairs(properties: &[Property]) -> impl Iterator<Item = (&str, &str)> {
    properties.iter().map(|it| (it.name.as_str(), it.text.as_str()))
}

pub(crate) fn text_of<'a>(properties: &'a [Property], name: &str) -> Option<&'a str> {
    pairs(properties).find_map(|(known, value)| (known == name).then_some(value))
}
