//! A parameter of a material or of an effect, as a property to animate.

use glam::Vec4;

use crate::graph::{NodeIndex, NodeStore, Owner};
use crate::{Color, NodeMut, Parameter};

/// A parameter of a node's material or effects, with a value for it. [`Property::material`](super::Property::material)
/// and its two neighbours make one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamedValue {
    pub(crate) address: Address,
    /// How many of `numbers` count, or 0 for a colour.
    floats: u8,
    numbers: [f32; 4],
}

/// Which parameter it is. Only the start of its name is kept, so that a property stays small and can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub owner: Owner,
    name: [u8; NAME_BYTES],
}

const NAME_BYTES: usize = 20;

impl Address {
    fn new(owner: Owner, name: &str) -> Self {
        let (mut bytes, kept) = ([0; NAME_BYTES], name.floor_char_boundary(NAME_BYTES));
        bytes[..kept].copy_from_slice(&name.as_bytes()[..kept]);
        Self { owner, name: bytes }
    }

    pub fn name(&self) -> &str {
        str::from_utf8(&self.name).unwrap_or_default().trim_end_matches('\0')
    }

    /// The node's parameter, after its whole name.
    pub fn find(self, nodes: &NodeStore, node: NodeIndex) -> Option<(&str, Parameter)> {
        let mut all = nodes.extras(node).parameters(self.owner);
        all.find(|(name, _)| Self::new(self.owner, name) == self)
    }
}

impl NamedValue {
    pub(crate) fn new(owner: Owner, name: &str, value: Parameter) -> Self {
        let floats = if matches!(value, Parameter::Color(_)) { 0 } else { value.floats() };
        Self { address: Address::new(owner, name), floats, numbers: value.to_vec4().into() }
    }

    pub(crate) fn value(self) -> Parameter {
        self.typed(self.numbers())
    }

    pub(super) fn numbers(self) -> Vec4 {
        self.numbers.into()
    }

    /// The node's present value, or else this one.
    #[inline(never)]
    pub(super) fn read(self, nodes: &NodeStore, node: NodeIndex) -> Vec4 {
        self.address.find(nodes, node).map_or(self.numbers(), |(_, value)| value.to_vec4())
    }

    #[inline(never)]
    pub(super) fn write(self, numbers: Vec4, node: &mut NodeMut<'_>) {
        let is_cut = self.address.name().len() + size_of::<char>() > NAME_BYTES;
        let whole = node.stored().filter(|_| is_cut).and_then(|(nodes, index)| {
            self.address.find(nodes, index).map(|(name, _)| name.to_owned())
        });
        let name = whole.as_deref().unwrap_or(self.address.name());
        node.write_parameter(self.address.owner, name, self.typed(numbers));
    }

    fn typed(self, numbers: Vec4) -> Parameter {
        match self.floats {
            0 => Color::from_premultiplied(numbers).into(),
            1 => numbers.x.into(),
            2 => [numbers.x, numbers.y].into(),
            _ => numbers.into(),
        }
    }
}
