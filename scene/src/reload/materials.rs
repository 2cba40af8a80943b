//! Giving a scene's materials the WGSL of their files.

use super::watched::{Asset, Kind, Outcomes, Watched};
use crate::graph::{Extras, NodeStore};
use crate::material::MaterialProgram;
use crate::{Effect, Material};

/// Fails with the compiler's message.
pub(super) type Check<'a> = &'a dyn Fn(&MaterialProgram) -> Result<(), String>;

pub(super) fn materials_of(extras: &Extras) -> impl Iterator<Item = &Material> {
    extras.material.iter().chain(extras.effects().filter_map(Effect::own_material))
}

pub(super) fn replace(
    nodes: &mut NodeStore,
    watched: &mut Watched,
    check: Check<'_>,
    outcomes: &mut Outcomes,
) {
    let mut newest = |material: &Material| {
        let version = watched.newer(Kind::Shader, material.file()?)?;
        let Asset::Shader(shader) = &version.asset else { return None };
        for shader in [Some(shader.clone()), version.fallback.clone()].into_iter().flatten() {
            let newer =
                (shader.wgsl() != material.wgsl()).then(|| material.with_shader_of(&shader))?;
            let known =
                version.checked.iter().find(|it| it.0.is_same(newer.program())).map(|it| it.1);
            let compiles = known.unwrap_or_else(|| {
                let result = check(newer.program());
                version.checked.push((newer.program().clone(), result.is_ok()));
                result.map_err(|cause| version.complain(cause, outcomes)).is_ok()
            });
            if compiles {
                return Some(newer);
            }
        }
        None
    };
    let outdated =
        nodes.all_extras().filter(|it| materials_of(it.1).any(|it| newest(it).is_some()));
    for (id, extras) in Vec::from_iter(outdated.map(|(id, extras)| (id, extras.clone()))) {
        let mut node = nodes.node_mut(id);
        if let Some(newer) = extras.material.as_ref().and_then(&mut newest) {
            node.set_material(newer);
        }
        let mut renew = |effect: &Effect| match effect.own_material().and_then(&mut newest) {
            Some(newer) => effect.with_own_material(newer),
            None => effect.clone(),
        };
        if let Some(effects) = extras.layer {
            node.set_layer(effects.iter().map(&mut renew));
        }
        node.set_backdrop(extras.backdrop.iter().flat_map(|all| all.iter()).map(&mut renew));
    }
}
