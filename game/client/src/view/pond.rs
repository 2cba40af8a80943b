//! The duel's field: a frozen pond, with a cabin in the woods behind it.

use fastrand::Rng;
use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;

use super::art::Art;
use super::layout::{HORIZON, SCREEN};

pub struct Pond {
    root: NodeId,
    woods: NodeId,
}

impl Pond {
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let (root, mut rng) = (scene.add(parent, Node::group().named("pond")), Rng::with_seed(3));
        let ground = art.sprite(duel::GROUND)?.with_anchor([0.5, 0.0]);
        scene.add(root, Node::sprite(ground).named("ground").at(SCREEN.x / 2.0, HORIZON - 4.0));
        let woods = scene.add(root, Node::group().named("woods").with_y_sort(true));
        let tree = art.sprite(duel::TREE)?.with_anchor([0.5, 0.95]);
        for x in [170.0, 215.0, 262.0, 330.0, 520.0, 668.0, 722.0, 760.0, 800.0] {
            let nearness = rng.f32();
            let tree = Node::sprite(tree.clone()).at(x, HORIZON + 18.0 + 26.0 * nearness);
            scene.add(woods, tree.with_scale(Vec2::splat(0.55 + 0.35 * nearness)));
        }
        let cabin = Node::sprite(art.sprite(duel::CABIN)?.with_anchor([0.5, 1.0])).named("cabin");
        let cabin = scene.add(woods, cabin.at(590.0, HORIZON + 36.0));
        for x in [-26.0, 26.0] {
            scene.add(cabin, art.glow([70.0; 2], Color::rgb(140, 90, 20))?.at(x, -23.0));
        }
        Ok(Self { root, woods })
    }

    pub fn show(&self, scene: &mut Scene, visible: bool, sway: f32) {
        scene.node_mut(self.root).set_visible(visible);
        scene.node_mut(self.woods).set_position([-36.0 * sway, 0.0]);
    }
}
