//! Keeps one node for each present in flight.

use hitofude::{Color, Error, Node, NodeId, Scene, Sprite};
use hitofude_assets::duel;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Present, ShotId};

use super::art::Art;
use super::colors::team_color;

/// How fast a present spins, in radians a tick.
const SPIN: f32 = 0.13;

struct PresentNodes {
    id: ShotId,
    root: NodeId,
    parcel: NodeId,
}

pub struct Presents {
    parent: NodeId,
    paper: Sprite,
    ribbon: Sprite,
    shadow: Sprite,
    shown: Vec<PresentNodes>,
}

impl Presents {
    pub fn new(art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let shadow = art.sprite(duel::DISC)?.with_size([34.0, 10.0]);
        Ok(Self {
            parent,
            paper: art.sprite(duel::BOX)?,
            ribbon: art.sprite(duel::RIBBON)?,
            shadow,
            shown: Vec::new(),
        })
    }

    pub fn show(&mut self, scene: &mut Scene, frame: Option<&Frame>) {
        let flying = frame.map_or(&[][..], |frame| &frame.world.presents);
        let is_gone =
            |shown: &mut PresentNodes| flying.iter().all(|present| present.id != shown.id);
        for gone in self.shown.extract_if(.., is_gone) {
            scene.remove(gone.root);
        }
        for (frame, present) in frame.into_iter().cycle().zip(flying) {
            let index = self.shown.iter().position(|shown| shown.id == present.id);
            let index = index.unwrap_or_else(|| self.add(scene, present));
            let PresentNodes { root, parcel, .. } = self.shown[index];
            let (position, ticks) = frame.present_position(present);
            scene.node_mut(root).set_position(position);
            scene.node_mut(parcel).set_rotation(ticks * SPIN.copysign(present.velocity.x as f32));
        }
    }

    fn add(&mut self, scene: &mut Scene, present: &Present) -> usize {
        let root = scene.add(self.parent, Node::group().named("present").with_lit(false));
        let shadow = Node::sprite(self.shadow.clone()).with_tint(Color::rgba(68, 80, 154, 60));
        scene.add(root, shadow.at(0.0, 44.0));
        let parcel = scene.add(root, Node::group());
        let paper = Node::sprite(self.paper.clone()).with_tint(team_color(present.id.owner));
        scene.add(parcel, paper.at(0.0, -2.0));
        scene.add(parcel, Node::sprite(self.ribbon.clone()).at(0.0, -2.0));
        self.shown.push(PresentNodes { id: present.id, root, parcel });
        self.shown.len() - 1
    }
}
