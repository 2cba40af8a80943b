//! Nodes that follow a bone of their parent's skeleton.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};

use crate::graph::{NodeIndex, NodeStore};
use crate::skeleton::Pose;
use crate::{Error, NodeId};

#[derive(Debug, Default)]
pub(crate) struct BoneFollowers {
    /// By row, so that those of one skeleton mostly follow each other and share its pose.
    all: BTreeMap<u32, (NodeId, Box<str>)>,
    pose: Pose,
}

impl BoneFollowers {
    pub fn bone_of(&self, nodes: &NodeStore, row: NodeIndex) -> Option<&str> {
        self.all.get(&row.0).filter(|it| it.0 == nodes.id(row)).map(|it| &*it.1)
    }

    pub fn set(
        &mut self,
        nodes: &mut NodeStore,
        node: NodeId,
        bone: Option<&str>,
    ) -> Result<(), Error> {
        let Some(row) = nodes.index_of(node) else { return Ok(()) };
        let Some(bone) = bone else {
            self.all.remove(&row.0);
            return Ok(());
        };
        let Some(skeleton) = nodes.parent(row).and_then(|it| nodes.skeleton(it)) else {
            return Err(Error::not_found(
                format!("the parent of {} shows no skeleton, and so has no bone", nodes.path(row)),
                bone,
                [],
            ));
        };
        place(skeleton.bone_matrix(bone)?, nodes, node);
        self.all.insert(row.0, (node, bone.into()));
        Ok(())
    }

    /// This comes before the drawables advance by `seconds`, so that a trail on a bone sees its new place. One whose parent no longer
    /// has its bone stays where it is.
    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        let mut posed = None;
        self.all.retain(|_, (node, bone)| {
            let Some(row) = nodes.index_of(*node) else { return false };
            if let Some(skeleton) = nodes.parent(row).and_then(|it| nodes.skeleton(it))
                && let Some(bone) = skeleton.rig().position_of_bone(bone)
            {
                if std::mem::replace(&mut posed, nodes.parent(row)) != posed {
                    skeleton.strike_ahead(seconds, &mut self.pose);
                }
                place(self.pose.bones[bone], nodes, *node);
            }
            true
        });
    }
}

/// Gives a node the position, rotation, scale and skew that make `matrix`.
fn place(matrix: Affine2, nodes: &mut NodeStore, node: NodeId) {
    let along = matrix.x_axis.try_normalize().unwrap_or(Vec2::X);
    let (lean, height) = (along.dot(matrix.y_axis), along.perp_dot(matrix.y_axis));
    let skew = if lean.abs() > 1e-5 * height.abs() && height != 0.0 {
        (lean / height).atan()
    } else {
        0.0
    };
    let mut node = nodes.node_mut(node);
    node.set_position(matrix.translation).set_rotation(along.to_angle());
    node.set_scale([matrix.x_axis.length(), height]).set_skew([skew, 0.0]);
}
