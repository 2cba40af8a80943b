//! The HUD: a count, a hint, and a log of finds that the wheel scrolls.

use hitofude::window::Stage;
use hitofude::{Color, Filter, NineSlice, Node, NodeId, Rect, Scene, Text};

use crate::{SCREEN, art::Art, level::Gem};

const ROW_HEIGHT: f32 = 20.0;
/// Half a row shows, as a sign that there are more.
const LOG_HEIGHT: f32 = 3.5 * ROW_HEIGHT;
const GOLD: Color = Color::rgb(255, 216, 96);

pub struct Hud {
    count: NodeId,
    hint: NodeId,
    rows: NodeId,
    found: usize,
    total: usize,
    /// Pixels of the log that lie above its clip.
    scroll: f32,
}

impl Hud {
    pub fn new(scene: &mut Scene, art: &Art, total: usize) -> Self {
        // At a parallax of 0, positions are measured from the middle of the view.
        let fixed = Node::group().with_parallax([0.0, 0.0]).with_position(-SCREEN / 2.0);
        let hud = scene.add(scene.root(), fixed.with_lit(false).with_z(1));
        let frame = NineSlice::new(&art.panel, [192.0, 116.0]).with_filter(Filter::Nearest);
        let panel = scene.add(hud, Node::new(frame.with_anchor([0.0, 0.0])).at(10.0, 10.0));
        scene.add(panel, label("探検の記録", GOLD, 0.0).at(12.0, 9.0));
        let count = scene.add(panel, label(format!("0 / {total}"), GOLD, 1.0).at(180.0, 9.0));
        let clip = Rect::new(0.0, 0.0, 168.0, LOG_HEIGHT);
        let log = scene.add(panel, Node::group().with_clip(clip).at(12.0, 35.0));
        let rows = scene.add(log, Node::group());
        let hint = label("← → 走る　　スペース 跳ぶ　　ホイール 記録を読む", Color::WHITE, 0.5);
        let hint = scene.add(hud, hint.at(SCREEN.x / 2.0, SCREEN.y - 30.0));
        Self { count, hint, rows, found: 0, total, scroll: 0.0 }
    }

    pub fn record(&mut self, scene: &mut Scene, gem: &Gem) {
        let row = label(format!("◆ {}を見つけた", gem.name), gem.color, 0.0);
        scene.add(self.rows, row.at(0.0, self.found as f32 * ROW_HEIGHT));
        self.found += 1;
        self.scroll = self.most_scroll();
        scene.node_mut(self.count).set_string(format!("{} / {}", self.found, self.total));
        if self.found == self.total {
            let mut hint = scene.node_mut(self.hint);
            hint.set_string("宝石をすべて見つけた！　おめでとう！").set_tint(GOLD);
            hint.set_position(SCREEN / 2.0).set_scale([2.0, 2.0]);
        }
    }

    pub fn update(&mut self, stage: &mut Stage) {
        let scroll = self.scroll - stage.input.scroll().y * ROW_HEIGHT;
        self.scroll = scroll.clamp(0.0, self.most_scroll());
        stage.scene.node_mut(self.rows).set_position([0.0, -self.scroll]);
    }

    fn most_scroll(&self) -> f32 {
        (self.found as f32 * ROW_HEIGHT - LOG_HEIGHT).max(0.0)
    }
}

fn label(string: impl Into<String>, color: Color, anchor_x: f32) -> Node {
    let text = Text::new(string, 14.0).with_color(color).with_anchor([anchor_x, 0.0]);
    Node::new(text.with_outline(1.5, Color::rgb(20, 16, 36)))
}
