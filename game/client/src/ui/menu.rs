//! A menu: a column of buttons and text fields that works with the keyboard and the mouse.

use std::time::{Duration, Instant};

use hitofude::window::{Input, KeyCode, MouseButton, Typed};
use hitofude::{Align, Color, Error, NineSlice, Node, NodeId, Scene, Text, Vec2};
use hitofude_assets::duel;

use crate::view::{Art, SCREEN, outlined_text};

const BUTTON_SIZE: Vec2 = Vec2::new(340.0, 44.0);
const FIELD_SIZE: Vec2 = Vec2::new(500.0, 44.0);
const ROW_PITCH: f32 = 52.0;

/// A page that interrupts play ignores clicks for this long, because they were meant as shots.
const CLICK_GUARD: Duration = Duration::from_millis(1200);

#[derive(PartialEq)]
pub struct Item<C> {
    label: String,
    /// The text of a field, or `None` for a button.
    value: Option<String>,
    /// Identifies the item, and is what a click on it chooses.
    choice: C,
    on_enter: C,
}

impl<C: Copy> Item<C> {
    pub fn button(label: &str, choice: C) -> Self {
        Self { label: label.to_owned(), value: None, choice, on_enter: choice }
    }

    pub fn field(label: &str, value: String, choice: C, on_enter: C) -> Self {
        Self { label: label.to_owned(), value: Some(value), choice, on_enter }
    }
}

#[derive(PartialEq)]
pub struct Page<C> {
    pub title: String,
    pub message: String,
    pub items: Vec<Item<C>>,
    /// The index of the item that is selected when the page opens.
    pub first: usize,
    /// Whether the page dims the match and takes the keyboard.
    pub modal: bool,
    /// Whether the page can appear while the player is still clicking to shoot.
    pub interrupts_play: bool,
}

impl<C> Page<C> {
    pub fn new(title: &str, message: &str, items: impl IntoIterator<Item = Item<C>>) -> Self {
        let (title, message, items) =
            (title.to_owned(), message.to_owned(), items.into_iter().collect());
        Self { title, message, items, first: 0, modal: true, interrupts_play: false }
    }
}

pub struct Menu<C> {
    root: NodeId,
    panel: NineSlice,
    page: Option<(Page<C>, NodeId)>,
    buttons: Vec<NodeId>,
    selected: usize,
    opened: Instant,
    /// Where the pointer last was. Only a pointer that has moved changes the selection, so that one
    /// at rest does not undo the arrow keys.
    last_pointer: Option<Vec2>,
}

impl<C: Copy + PartialEq> Menu<C> {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        Ok(Self {
            root: scene.add(scene.root(), Node::group().named("menu").with_position(SCREEN / 2.0)),
            panel: art.nine_slice(duel::PANEL, BUTTON_SIZE)?,
            page: None,
            buttons: Vec::new(),
            selected: 0,
            opened: Instant::now(),
            last_pointer: None,
        })
    }

    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub fn is_modal(&self) -> bool {
        self.page.as_ref().is_some_and(|(page, _)| page.modal)
    }

    pub fn selected(&self) -> Option<C> {
        Some(self.page.as_ref()?.0.items.get(self.selected)?.choice)
    }

    /// Moves the selection, and returns the choice that was made with a click or with Enter.
    pub fn choose(&mut self, scene: &Scene, input: &Input, now: Instant) -> Option<C> {
        let (pointer, (page, _)) = (input.pointer(), self.page.as_ref()?);
        let moved = std::mem::replace(&mut self.last_pointer, pointer) != pointer;
        let is_button = |hit: NodeId| self.buttons.iter().position(|&button| button == hit);
        let hovered = pointer.and_then(|pointer| scene.pick_all(pointer).find_map(is_button));
        let clicked = input.button_pressed(MouseButton::Left)
            && (!page.interrupts_play || now > self.opened + CLICK_GUARD);
        // Hovering never moves the selection off a text field, because the player may be typing in
        // it.
        let may_hover = moved && page.items.get(self.selected)?.value.is_none();
        if let Some(index) =
            hovered.filter(|&at| clicked || may_hover && page.items[at].value.is_none())
        {
            self.selected = index;
            return clicked.then(|| page.items[index].choice);
        }
        if !page.modal || !input.composition().is_empty() {
            return None;
        }
        let count = page.items.len();
        for (key, by) in [(KeyCode::ArrowDown, 1), (KeyCode::Tab, 1), (KeyCode::ArrowUp, count - 1)]
        {
            self.selected = (self.selected + by * usize::from(input.key_pressed(key))) % count;
        }
        input.typed().contains(&Typed::Enter).then(|| page.items[self.selected].on_enter)
    }

    pub fn show(&mut self, scene: &mut Scene, page: Option<Page<C>>, now: Instant) {
        if self.page.as_ref().map(|(shown, _)| shown) != page.as_ref() {
            let earlier = self.page.take().map(|(earlier, node)| {
                scene.remove(node);
                earlier.title
            });
            if let Some(page) = page.as_ref().filter(|page| earlier.as_ref() != Some(&page.title)) {
                (self.selected, self.opened) = (page.first, now);
            }
            self.page = page.map(|page| {
                let node = self.build(scene, &page);
                (page, node)
            });
        }
        for (index, &button) in self.buttons.iter().enumerate() {
            let (scale, opacity) = if index == self.selected { (1.05, 1.0) } else { (1.0, 0.7) };
            scene.node_mut(button).set_scale([scale, scale]).set_opacity(opacity);
        }
    }

    fn build(&mut self, scene: &mut Scene, page: &Page<C>) -> NodeId {
        let overlay = Color::rgba(10, 14, 44, if page.modal { 170 } else { 0 });
        let root = scene.add(self.root, Node::rect(SCREEN, overlay));
        let message = Text::new(&page.message, 18.0).with_width(720.0).with_align(Align::Center);
        let gap = if page.message.is_empty() { 0.0 } else { message.size().y + 20.0 };
        let height = 76.0 + gap + ROW_PITCH * page.items.len() as f32;
        let top = if page.modal { -height / 2.0 } else { 10.0 };
        scene.add(root, Node::new(outlined_text(&page.title, 42.0)).at(0.0, top + 26.0));
        scene.add(root, Node::new(message.with_anchor([0.5, 0.0])).at(0.0, top + 72.0));
        let add = |(index, item): (usize, &Item<C>)| {
            let y = top + 76.0 + gap + ROW_PITCH * (index as f32 + 0.5);
            let button = scene.add(root, Node::new(self.panel.clone()).at(0.0, y));
            let Some(value) = &item.value else {
                scene.add(button, Node::text(&item.label, 20.0));
                return button;
            };
            scene.node_mut(button).set_size(FIELD_SIZE);
            let label = Text::new(&item.label, 16.0).with_color(Color::rgb(160, 175, 235));
            for (text, x) in [(label, 18.0), (Text::new(value, 16.0), 92.0)] {
                scene.add(
                    button,
                    Node::new(text.with_anchor([0.0, 0.5])).at(x - FIELD_SIZE.x / 2.0, 0.0),
                );
            }
            button
        };
        self.buttons = page.items.iter().enumerate().map(add).collect();
        root
    }
}
