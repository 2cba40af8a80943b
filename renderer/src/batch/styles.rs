//! Materials and blendings that need a draw of their own. Equal ones share an id, and so a draw.

use hitofude_scene::raw::{self, Flags, NodeIndex, Tables};
use hitofude_scene::{Blend, Material};
use rustc_hash::FxHashMap;

use super::cull::Run;
use super::layout::{PageId, QuadId};
use super::order::Extent;
use super::{Batch, DrawList};
use crate::SplitReason;

#[derive(Clone, Debug, Hash, PartialEq)]
pub(crate) struct Style {
    pub blend: Blend,
    pub material: Option<Material>,
}

/// A scene holds no parameter that is NaN.
impl Eq for Style {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StyleId(u32);

impl StyleId {
    pub const PLAIN: Self = Self(u32::MAX);
}

#[derive(Debug, Default)]
pub(super) struct Styles {
    /// By id, with the number of nodes that use it.
    rows: Vec<Option<(Style, u32)>>,
    ids: FxHashMap<Style, StyleId>,
    of_node: FxHashMap<NodeIndex, StyleId>,
    free: Vec<StyleId>,
}

impl Styles {
    #[inline]
    pub fn any(&self) -> bool {
        !self.of_node.is_empty()
    }

    /// Returns whether the node's id changed. A style that only it used keeps its id.
    pub fn assign(&mut self, node: NodeIndex, style: Option<Style>) -> bool {
        let before = self.of_node.remove(&node);
        if let Some(id) = before {
            let last_user = self.rows[id.0 as usize].take_if(|(_, users)| {
                *users -= 1;
                *users == 0
            });
            self.free.extend(last_user.and_then(|(style, _)| self.ids.remove(&style)));
        }
        let after = style.map(|style| {
            let id = *self.ids.entry(style.clone()).or_insert_with(|| {
                self.free.pop().unwrap_or_else(|| {
                    self.rows.push(None);
                    StyleId(self.rows.len() as u32 - 1)
                })
            });
            self.rows[id.0 as usize].get_or_insert((style, 0)).1 += 1;
            self.of_node.insert(node, id);
            id
        });
        after != before
    }
}

impl Batch {
    /// `None` for the plain style.
    pub fn style(&self, id: StyleId) -> Option<&Style> {
        self.styles.rows.get(id.0 as usize)?.as_ref().map(|(style, _)| style)
    }

    /// The node that is charged for starting a run, and why.
    pub fn split_before(&self, runs: &[Run], index: usize) -> (NodeIndex, SplitReason) {
        let (run, previous) = (runs[index], index.checked_sub(1).map(|at| runs[at]));
        let material = |run: Run| self.style(run.style)?.material.as_ref();
        // The way back to the plain style is charged to the run that left it.
        let charged = previous.filter(|_| run.style == StyleId::PLAIN).unwrap_or(run);
        let same_material = previous.and_then(material) == material(run);
        (charged.node, if same_material { SplitReason::Blend } else { SplitReason::Material })
    }

    /// Whether a material in the list may read the scene's time.
    #[inline]
    pub fn tells_time(&self, list: &DrawList) -> bool {
        let mut materials =
            list.runs.iter().filter_map(|run| self.style(run.style)?.material.as_ref());
        materials.any(raw::tells_time)
    }

    pub(super) fn restyle(&mut self, tables: &Tables, node: NodeIndex) {
        let (flags, extras) = (tables.flags(node), tables.extras(node));
        let style = flags.contains(Flags::STYLED | Flags::DRAWS).then(|| Style {
            blend: if tables.is_additive(node) { Blend::Add } else { extras.blend },
            material: extras.material.clone(),
        });
        let style = style.filter(|style| style.blend != Blend::Add || style.material.is_some());
        self.nodes[node.row()].listed = true;
        if self.styles.assign(node, style) {
            for id in self.quads.chain(self.nodes[node.row()].first_quad) {
                if let Some(page) = self.order.page_of(id) {
                    self.order.set_extent(page, Extent::Unknown);
                }
            }
        }
    }

    pub(super) fn style_of(&self, id: QuadId) -> StyleId {
        let node = self.quads[id].node;
        let own = self.nodes[node.row()].listed.then(|| self.styles.of_node.get(&node));
        own.flatten().copied().unwrap_or(StyleId::PLAIN)
    }

    /// The style of all the quads of a page; `None` if they differ.
    #[inline]
    pub(super) fn common_style(&self, page: PageId) -> Option<StyleId> {
        if !self.styles.any() {
            return Some(StyleId::PLAIN);
        }
        let mut styles = self.order.quads_of(page).iter().map(|&id| self.style_of(id));
        styles.next().filter(|&first| styles.all(|style| style == first))
    }
}
