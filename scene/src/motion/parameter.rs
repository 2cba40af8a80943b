//! A parameter of a material or of an effect, as a property to animate.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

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

/// Which parameter it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub owner: Owner,
    pub name: &'static str,
}

/// Each name is kept once, for as long as the program runs, so that a property can be copied.
fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}

impl NamedValue {
    pub(crate) fn new(owner: Owner, name: &str, value: Parameter) -> Self {
        let floats = if matches!(value, Parameter::Color(_)) { 0 } else { value.floats() };
        Self {
            address: Address { owner, name: intern(name) },
            floats,
            numbers: value.to_vec4().into(),
        }
    }

    /// The parameter's name.
    pub fn name(self) -> &'static str {
        self.address.name
    }

    /// The value for it.
    pub fn value(self) -> Parameter {
        self.typed(self.numbers())
    }

    pub(super) fn numbers(self) -> Vec4 {
        self.numbers.into()
    }

    /// The node's present value, or else this one.
    #[inline(never)]
    pub(super) fn read(self, nodes: &NodeStore, node: NodeIndex) -> Vec4 {
        let mut all = nodes.extras(node).parameters(self.address.owner);
        all.find(|(name, _)| *name == self.name())
            .map_or(self.numbers(), |(_, value)| value.to_vec4())
    }

    #[inline(never)]
    pub(super) fn write(self, numbers: Vec4, node: &mut NodeMut<'_>) {
        node.write_parameter(self.address.owner, self.name(), self.typed(numbers));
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
