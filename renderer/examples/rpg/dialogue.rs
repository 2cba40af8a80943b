//! The sage's dialogue box types out one page at a time.

use hitofude::motion::{move_by, reveal_to};
use hitofude::{Node, NodeId, Scene, Shape, Text, Vec2};

use crate::art::{Art, CYAN, GOLD};
use crate::{SCREEN, hud, level};

const LETTERS_PER_SECOND: f32 = 45.0;

pub struct Dialogue {
    panel: NodeId,
    words: NodeId,
    next_page: usize,
}

impl Dialogue {
    pub fn open(scene: &mut Scene, art: &Art) -> Self {
        let panel = hud::panel([760.0, 124.0]).at(SCREEN.x / 2.0, SCREEN.y - 80.0);
        let panel = scene.add(scene.root(), panel);
        if let Some(sage) = level::add_creature(scene, panel, art, "Sage", Vec2::new(-315.0, 44.0))
        {
            scene.node_mut(sage).set_scale([4.0, 4.0]);
        }
        let name = Text::new("Old Maren", 18.0).with_weight(800).with_color(CYAN);
        scene.add(panel, Node::new(name.with_anchor([0.0, 0.0])).at(-245.0, -50.0));
        let words = Text::new("", 20.0).with_weight(500).with_width(590.0).with_anchor([0.0, 0.0]);
        let words = scene.add(panel, Node::new(words).at(-245.0, -20.0));
        let arrow = Node::new(Shape::circle(4.0).with_fill(GOLD)).at(358.0, 40.0);
        let arrow = scene.add(panel, arrow);
        scene.run(arrow, move_by(0.4, [0.0, 4.0]).then(move_by(0.4, [0.0, -4.0])).forever());
        let mut dialogue = Self { panel, words, next_page: 0 };
        dialogue.advance(scene, art);
        dialogue
    }

    /// Finishes the page, or turns it. Returns false once the box has closed.
    pub fn advance(&mut self, scene: &mut Scene, art: &Art) -> bool {
        if scene.has_actions(self.words) {
            scene.stop_actions(self.words);
            scene.node_mut(self.words).set_reveal(None);
            return true;
        }
        let Some(page) = art.speech.get(self.next_page) else {
            scene.remove(self.panel);
            return false;
        };
        self.next_page += 1;
        scene.node_mut(self.words).set_spans(page.clone()).set_reveal(0);
        if let Some(text) = scene.node(self.words).and_then(|it| it.text()) {
            let seconds = text.grapheme_count() as f32 / LETTERS_PER_SECOND;
            scene.run(self.words, reveal_to(seconds, 1.0));
        }
        true
    }
}
