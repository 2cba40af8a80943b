//! Editing the parameters of a node's material and effects.

use std::sync::Arc;

use super::edit::NodeMut;
use super::extras::Extras;
use super::flags::Dirty;
use super::ledger::Activity;
use crate::{Effect, Material, Parameter};

/// Which part of a node has a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Material,
    /// The effect at this place in its layer's list.
    Layer(u8),
    Backdrop(u8),
}

impl Owner {
    /// A place past any list's end stays so.
    pub fn effect(index: usize, kind: fn(u8) -> Self) -> Self {
        kind(index.try_into().unwrap_or(u8::MAX))
    }
}

impl Extras {
    pub(crate) fn parameters(&self, owner: Owner) -> impl Iterator<Item = (&str, Parameter)> {
        let (material, effect) = match owner {
            Owner::Material => (self.material.as_ref(), None),
            Owner::Layer(at) => (None, self.layer.as_ref().and_then(|it| it.get(usize::from(at)))),
            Owner::Backdrop(at) => {
                (None, self.backdrop.as_ref().and_then(|it| it.get(usize::from(at))))
            }
        };
        let of_effect = effect.into_iter().flat_map(Effect::parameters);
        material.into_iter().flat_map(Material::parameters).chain(of_effect)
    }

    /// Sets a parameter that exists, if its type stays the same. Returns whether it did.
    fn replace_parameter(&mut self, owner: Owner, name: &str, value: Parameter) -> bool {
        let (effects, at) = match owner {
            Owner::Material => {
                return self.material.as_mut().is_some_and(|it| it.replace_parameter(name, value));
            }
            Owner::Layer(at) => (&mut self.layer, at),
            Owner::Backdrop(at) => (&mut self.backdrop, at),
        };
        let effect = effects.as_mut().and_then(|all| Arc::make_mut(all).get_mut(usize::from(at)));
        effect.is_some_and(|it| it.replace_parameter(name, value))
    }
}

/// # Its parameters
impl NodeMut<'_> {
    /// Sets one parameter of the node's own material. If that has no parameter of this name and type, the scene
    /// has a [`Warning`](crate::Warning).
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Parameter>) -> &mut Self {
        let value = value.into();
        self.timed(Activity::Properties, |it| it.write_parameter(Owner::Material, name, value))
    }

    /// The same for the effect at `index` in the node's layer.
    pub fn set_layer_parameter(
        &mut self,
        index: usize,
        name: &str,
        value: impl Into<Parameter>,
    ) -> &mut Self {
        self.write_parameter(Owner::effect(index, Owner::Layer), name, value.into())
    }

    /// The same for the effect at `index` in the node's backdrop.
    pub fn set_backdrop_parameter(
        &mut self,
        index: usize,
        name: &str,
        value: impl Into<Parameter>,
    ) -> &mut Self {
        self.write_parameter(Owner::effect(index, Owner::Backdrop), name, value.into())
    }

    pub(crate) fn write_parameter(
        &mut self,
        owner: Owner,
        name: &str,
        value: Parameter,
    ) -> &mut Self {
        let Some(node) = self.accept("parameter's", "value", value.to_vec4().is_finite()) else {
            return self;
        };
        if self.store.extras(node).parameters(owner).any(|known| known == (name, value)) {
            return self;
        }
        let extras = self.store.extras.get_mut(&node);
        match (extras.is_some_and(|it| it.replace_parameter(owner, name, value)), owner) {
            (true, Owner::Material) => self.store.mark(node, Dirty::MATERIAL),
            (true, _) => self.store.mark(node, Dirty::EFFECTS),
            (false, _) => self.store.advise(node, owner.lacks(name, value)),
        }
        self
    }
}

impl Owner {
    /// The message for a parameter that it does not have.
    fn lacks(self, name: &str, value: Parameter) -> String {
        let owner = match self {
            Self::Material => "its material".to_owned(),
            Self::Layer(at) => format!("effect {at} of its layer"),
            Self::Backdrop(at) => format!("effect {at} of its backdrop"),
        };
        format!("{owner} does not exist, or has no {} called {name:?}", value.type_name())
    }
}
