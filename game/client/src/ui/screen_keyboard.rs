//! A keyboard on the screen, for typing a name, an address or a line of chat with a gamepad.

use hitofude::glam::IVec2;
use hitofude::window::{CaretMove, GamepadButton, Typed};
use hitofude::{Color, Error, Font, Node, NodeId, Scene, Text, Vec2};
use hitofude_assets::duel;

use super::field_view::{FieldText, FieldView};
use crate::controls::{Navigation, Pad};
use crate::view::{Art, SCREEN, screen_layer};

const SIZE: IVec2 = IVec2::new(11, 4);

/// The keys row by row, without and with the left trigger.
const KEYS: [&[u8; 44]; 2] = [
    b"1234567890#qwertyuiop-asdfghjkl:'zxcvbnm,.!?",
    b"[]()+=*&%@#QWERTYUIOP_ASDFGHJKL;\"ZXCVBNM<>/~",
];
const KEY_PITCH: f32 = 42.0;
const HELP: &str = "A types    X deletes    Y is a space    LT shifts    LB and RB move\nStart finishes    B closes";

const EDITS: [(GamepadButton, Typed); 5] = [
    (GamepadButton::West, Typed::Backspace),
    (GamepadButton::North, Typed::Character(' ')),
    (GamepadButton::LeftBumper, Typed::Move(CaretMove::Left)),
    (GamepadButton::RightBumper, Typed::Move(CaretMove::Right)),
    (GamepadButton::Start, Typed::Enter),
];

pub struct ScreenKeyboard {
    pub is_open: bool,
    root: NodeId,
    labels: Vec<NodeId>,
    highlight: NodeId,
    font: Font,
    /// A copy of the field that is being edited, which the keyboard may cover.
    field: Option<(FieldText, NodeId)>,
    selected: IVec2,
    is_shifted: bool,
}

fn key_position(cell: IVec2) -> Vec2 {
    (cell.as_vec2() - (SIZE - 1).as_vec2() / 2.0) * KEY_PITCH
}

impl ScreenKeyboard {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let (layer, size) = (screen_layer(scene, "keyboard"), Vec2::new(520.0, 290.0));
        let root = scene.add(
            layer,
            Node::new(art.nine_slice(duel::PANEL, size)?)
                .with_position(SCREEN / 2.0)
                .with_visible(false),
        );
        scene.add(root, Node::rect(size - 14.0, Color::rgb(22, 28, 70)));
        let highlight =
            Node::new(art.nine_slice(duel::GAUGE, [38.0; 2])?).with_tint(Color::rgb(70, 100, 200));
        let highlight = scene.add(root, highlight);
        let help = Text::new(HELP, 14.0)
            .with_align(hitofude::Align::Center)
            .with_color(Color::rgb(176, 190, 242));
        scene.add(root, Node::new(help).at(0.0, 112.0));
        let cells = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| IVec2::new(x, y)));
        let labels = cells
            .map(|cell| scene.add(root, Node::text("", 22.0).with_position(key_position(cell))))
            .collect();
        Ok(Self {
            is_open: false,
            root,
            labels,
            highlight,
            font: art.players_font()?,
            field: None,
            selected: IVec2::Y,
            is_shifted: false,
        })
    }

    /// Returns what the gamepad has typed.
    pub fn handle(&mut self, navigation: Navigation, pad: &Pad) -> Vec<Typed> {
        self.selected = (self.selected + navigation.step).rem_euclid(SIZE);
        self.is_shifted = pad.held.contains(&GamepadButton::LeftTrigger);
        self.is_open &= !navigation.goes_back && !pad.pressed.contains(&GamepadButton::Start);
        let key = KEYS[usize::from(self.is_shifted)]
            [(self.selected.y * SIZE.x + self.selected.x) as usize];
        let edits = EDITS.into_iter().chain([(GamepadButton::South, Typed::Character(key.into()))]);
        edits.filter(|it| pad.pressed.contains(&it.0)).map(|it| it.1).collect()
    }

    /// `field` is the one that is being edited. Without one the keyboard closes.
    pub fn show(&mut self, scene: &mut Scene, field: Option<FieldText>) {
        self.is_open &= field.is_some();
        scene.node_mut(self.root).set_visible(self.is_open);
        let Some(field) = field.filter(|_| self.is_open) else { return };
        if self.field.as_ref().is_none_or(|it| it.0 != field) {
            let node = FieldView::add(scene, self.root, &self.font, &field, 460.0).root;
            scene.node_mut(node).set_position([-230.0, -114.0]);
            self.field
                .replace((field, node))
                .into_iter()
                .for_each(|(_, old)| _ = scene.remove(old));
        }
        scene.node_mut(self.highlight).set_position(key_position(self.selected));
        for (&label, &key) in self.labels.iter().zip(KEYS[usize::from(self.is_shifted)]) {
            scene.node_mut(label).set_string(char::from(key).encode_utf8(&mut [0; 4]));
        }
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::GamepadButton::{
        Down, Left, LeftBumper, LeftTrigger, North, South, Start, Up, West,
    };

    use super::*;
    use crate::controls::Navigator;
    use crate::ui::{Clipboard, TextField};

    #[test]
    fn a_gamepad_types_anywhere_in_a_field_and_has_every_character_of_an_address() {
        let mut keyboard = ScreenKeyboard::new(&mut Scene::new(), &mut Art::default()).unwrap();
        let mut field = TextField::new("", 20);
        keyboard.is_open = true;
        let shifted = Pad { held: vec![LeftTrigger, South], ..Pad::pressing(South) };
        let presses = [Down, South, South, West, Up, Up, Left, South, LeftBumper, North, Start]
            .map(Pad::pressing);
        for pad in [shifted].iter().chain(&presses) {
            let typed = keyboard.handle(Navigator::default().read_pad(pad, Vec2::ZERO), pad);
            field.handle_typing(&typed, &mut Clipboard::default());
        }
        assert_eq!((field.text(), keyboard.is_open), ("Qa #", false));
        assert!(
            b"[]:.#-_0123456789abcdefghijklmnopqrstuvwxyz"
                .iter()
                .all(|it| KEYS.iter().any(|keys| keys.contains(it)))
        );
    }
}
