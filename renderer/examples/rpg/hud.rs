//! The overlay scene holds the hearts, the boss's bar and the menus.

use hitofude::{
    Camera, Color, FillDirection, Node, NodeId, Rect, Rectangle, Scene, Shape, Sprite, Stroke,
    Text, Vec2,
};

use crate::art::{Art, GOLD, INK, RED};
use crate::boss::{self, Boss, State};
use crate::hero::{self, Hero};
use crate::{SCREEN, level};

const MINIMAP: Rect = Rect::new(SCREEN.x - 144.0, 16.0, 128.0, 96.0);

pub fn minimap(art: &Art) -> Camera {
    let bounds = art.map.bounds();
    Camera::new(SCREEN)
        .with_viewport(MINIMAP)
        .with_center(bounds.center())
        .with_zoom(MINIMAP.size().x / bounds.size().x)
        .with_mask(level::MAP_CAMERA)
        .with_background(Color::rgb(60, 112, 72))
}

pub fn panel(size: [f32; 2]) -> Node {
    let shape = Shape::rect(size).with_radius(8.0).with_fill(INK.with_alpha(230));
    Node::new(shape.with_stroke(Stroke::new(2.0, GOLD)))
}

fn label(words: &str, size: f32) -> Text {
    Text::new(words, size).with_weight(700).with_outline(2.0, INK)
}

pub struct Hud {
    hearts: Vec<NodeId>,
    score: NodeId,
    boss_panel: NodeId,
    boss_bar: NodeId,
}

impl Hud {
    pub fn new(scene: &mut Scene, art: &Art) -> Self {
        let root = scene.root();
        let heart = Sprite::new(&art.heart).with_size([33.0, 30.0]);
        let hearts = (0..hero::MAX_HEALTH / 2).map(|n| {
            let place = Vec2::new(32.0 + 33.0 * n as f32, 30.0);
            scene.add(root, Node::sprite(heart.clone()).with_position(place).with_flash(INK));
            let full = heart.clone().with_fill(FillDirection::Right, 1.0);
            scene.add(root, Node::sprite(full).with_position(place))
        });
        let hearts = hearts.collect();
        let score = Node::new(label("", 18.0).with_anchor([0.0, 0.5])).at(18.0, 62.0);
        let score = scene.add(root, score);
        let frame = Shape::rect(MINIMAP.size() + 2.0).with_stroke(Stroke::new(4.0, INK));
        scene.add(root, Node::new(frame).with_position(MINIMAP.center()));

        let boss_panel = panel([416.0, 24.0]).at(SCREEN.x / 2.0, SCREEN.y - 32.0);
        let boss_panel = scene.add(root, boss_panel);
        scene.add(boss_panel, Node::new(label("The Golem", 18.0)).at(0.0, -26.0));
        let bar = Rectangle::new([400.0, 10.0], RED).with_anchor([0.0, 0.5]);
        let boss_bar = scene.add(boss_panel, Node::new(bar).at(-200.0, 0.0));
        Self { hearts, score, boss_panel, boss_bar }
    }

    pub fn show(&self, scene: &mut Scene, hero: &Hero, boss: &Boss, slain: u32) {
        for (n, &heart) in (0..).zip(&self.hearts) {
            let halves = (hero.body.health - 2 * n).clamp(0, 2);
            scene.node_mut(heart).set_fill_amount(halves as f32 / 2.0);
        }
        scene.node_mut(self.score).set_string(format!("Slain {slain}"));
        let is_fighting = matches!(boss.state, State::Walking | State::Slamming);
        scene.node_mut(self.boss_panel).set_visible(is_fighting);
        let share = boss.body.health as f32 / boss::MAX_HEALTH as f32;
        scene.node_mut(self.boss_bar).set_scale([share, 1.0]);
    }
}

pub struct Menu {
    pub panel: NodeId,
    pub choice: usize,
    rows: Vec<NodeId>,
    /// A direction that was held when the menu opened must not choose anything.
    is_armed: bool,
}

impl Menu {
    pub fn open(scene: &mut Scene, title: &str, choices: &[&str]) -> Self {
        let panel = scene.add(scene.root(), panel([420.0, 230.0]).with_position(SCREEN / 2.0));
        scene.add(panel, Node::new(label(title, 38.0)).at(0.0, -68.0));
        let help = Node::text("Arrows walk, Space strikes and Esc pauses.", 15.0);
        scene.add(panel, help.with_opacity(0.6).at(0.0, 88.0));
        let rows = choices.iter().enumerate().map(|(n, choice)| {
            scene.add(panel, Node::new(label(choice, 24.0)).at(0.0, 38.0 * n as f32 - 4.0))
        });
        let mut menu = Self { panel, choice: 0, rows: rows.collect(), is_armed: false };
        menu.steer(scene, 1.0);
        menu
    }

    /// Up chooses the first row and down the last, since no menu has more than two.
    pub fn steer(&mut self, scene: &mut Scene, y: f32) {
        self.is_armed |= y.abs() <= 0.5;
        if self.is_armed && y.abs() > 0.5 {
            self.choice = if y < 0.0 { 0 } else { self.rows.len() - 1 };
        }
        for (n, &row) in self.rows.iter().enumerate() {
            let tint = if n == self.choice { GOLD } else { Color::rgb(130, 130, 160) };
            scene.node_mut(row).set_tint(tint);
        }
    }
}
