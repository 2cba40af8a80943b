//! A menu: a column of buttons, options and text fields that works with keys, a mouse and a gamepad.

use std::time::{Duration, Instant};

use hitofude::{
    Align, Color, Effect, Error, Font, NineSlice, Node, NodeId, Rect, Scene, Text, Vec2,
};
use hitofude_assets::duel;

use super::field_view::FieldView;
use super::page::{Item, Page, Value};
use crate::controls::Navigation;
use crate::view::{Art, SCREEN, outlined_text, screen_layer};

const BUTTON_WIDTH: f32 = 340.0;
const ROW_WIDTH: f32 = 500.0;

/// The distance from one row to the next, unless the page needs them closer to fit.
const ROW_PITCH: f32 = 52.0;

/// Where a field's text starts and how wide it is, and the same for a slider's bar. Both are
/// measured from the middle of their row.
const FIELD_SPAN: [f32; 2] = [-158.0, 394.0];
const SLIDER_SPAN: [f32; 2] = [-40.0, 270.0];

/// A page that interrupts play ignores clicks and buttons for this long, because they were meant as shots.
const CLICK_GUARD: Duration = Duration::from_millis(1200);

const LABEL_COLOR: Color = Color::rgb(176, 190, 242);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuEvent<C> {
    /// The selection has moved.
    Moved,
    Chosen(C),
    /// An option was stepped to the left or to the right.
    Stepped(C, i32),
    /// A slider was set to this level.
    Set(C, u8),
    /// The pointer is at this byte of a field, and with `true` has been dragged there.
    Pointed(C, usize, bool),
}

/// The mouse in one update.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub position: Option<Vec2>,
    pub is_pressed: bool,
    pub is_down: bool,
}

struct Row {
    node: NodeId,
    /// Its place on the screen.
    area: Rect,
    field: Option<FieldView>,
}

pub struct Menu<C> {
    root: NodeId,
    glass: NodeId,
    panel: NineSlice,
    gauge: NineSlice,
    font: Font,
    page: Option<(Page<C>, NodeId)>,
    rows: Vec<Row>,
    selected: usize,
    opened: Instant,
    /// Where the pointer last was. Only a pointer that has moved changes the selection, so that one
    /// at rest does not undo the arrow keys.
    last_pointer: Option<Vec2>,
    /// Whether the button went down on the selected row, and is still down.
    is_dragging: bool,
}

impl<C: Copy + PartialEq> Menu<C> {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let layer = screen_layer(scene, "menu");
        let root = scene.add(layer, Node::group().with_position(SCREEN / 2.0));
        let glass =
            Node::rect(SCREEN, Color::rgba(10, 14, 44, 130)).with_backdrop([Effect::blur(5.0)]);
        Ok(Self {
            root,
            glass: scene.add(root, glass.named("glass").with_visible(false)),
            panel: art.nine_slice(duel::PANEL, Vec2::ONE)?,
            gauge: art.nine_slice(duel::GAUGE, Vec2::ONE)?.with_anchor([0.0, 0.5]),
            font: art.players_font()?,
            page: None,
            rows: Vec::new(),
            selected: 0,
            opened: Instant::now(),
            last_pointer: None,
            is_dragging: false,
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

    /// Moves the selection, and returns what the player has done.
    pub fn handle(
        &mut self,
        scene: &Scene,
        navigation: Navigation,
        pointer: Pointer,
        now: Instant,
    ) -> Option<MenuEvent<C>> {
        let is_ready = !self.page.as_ref()?.0.interrupts_play || now > self.opened + CLICK_GUARD;
        self.follow_pointer(
            scene,
            Pointer { is_pressed: pointer.is_pressed && is_ready, ..pointer },
        )
        .or_else(|| {
            self.navigate(Navigation { confirms: navigation.confirms && is_ready, ..navigation })
        })
    }

    fn follow_pointer(&mut self, scene: &Scene, pointer: Pointer) -> Option<MenuEvent<C>> {
        let moved = std::mem::replace(&mut self.last_pointer, pointer.position) != pointer.position;
        self.is_dragging &= pointer.is_down && !pointer.is_pressed;
        let (items, position) = (&self.page.as_ref()?.0.items, pointer.position?);
        if !self.is_dragging {
            let hovered = self.rows.iter().position(|row| row.area.contains(position))?;
            if !pointer.is_pressed {
                // Hovering never moves the selection off a text field, because the player may be typing in it.
                let is_field = |index: usize| self.rows[index].field.is_some();
                let selects = moved
                    && hovered != self.selected
                    && !is_field(hovered)
                    && !is_field(self.selected);
                self.selected = if selects { hovered } else { self.selected };
                return selects.then_some(MenuEvent::Moved);
            }
            (self.selected, self.is_dragging) = (hovered, true);
        }
        let (Item { value, choice, .. }, row) = (&items[self.selected], &self.rows[self.selected]);
        match *value {
            Value::Field(_) if moved || pointer.is_pressed => Some(MenuEvent::Pointed(
                *choice,
                row.field.as_ref()?.index_at(scene, position)?,
                !pointer.is_pressed,
            )),
            Value::Slider(level, max) => {
                let share = (scene.node(row.node)?.world_to_local(position - SCREEN / 2.0)?.x
                    - SLIDER_SPAN[0])
                    / SLIDER_SPAN[1];
                // A click on the label changes nothing.
                self.is_dragging &= !pointer.is_pressed || share > -0.1;
                let wanted = (share.clamp(0.0, 1.0) * f32::from(max)).round() as u8;
                (self.is_dragging && wanted != level).then_some(MenuEvent::Set(*choice, wanted))
            }
            _ => pointer.is_pressed.then_some(MenuEvent::Chosen(*choice)),
        }
    }

    fn navigate(&mut self, Navigation { step, confirms, .. }: Navigation) -> Option<MenuEvent<C>> {
        let items = &self.page.as_ref().filter(|(page, _)| page.modal)?.0.items;
        let Item { value, choice, .. } = items.get(self.selected)?;
        match *value {
            _ if step.y != 0 => {
                self.selected =
                    (self.selected as i32 + step.y).rem_euclid(items.len() as i32) as usize;
                Some(MenuEvent::Moved)
            }
            Value::Slider(level, max) => (step.x != 0).then(|| {
                MenuEvent::Set(*choice, level.saturating_add_signed(step.x as i8).min(max))
            }),
            Value::Option(_) if step.x != 0 => Some(MenuEvent::Stepped(*choice, step.x)),
            _ => confirms.then_some(MenuEvent::Chosen(*choice)),
        }
    }

    pub fn show(&mut self, scene: &mut Scene, page: Option<Page<C>>, now: Instant) {
        if self.page.as_ref().map(|(shown, _)| shown) != page.as_ref() {
            let earlier = self.page.take().map(|(earlier, node)| {
                scene.remove(node);
                earlier.title
            });
            self.rows.clear();
            if let Some(page) = page {
                if earlier.as_ref() != Some(&page.title) {
                    (self.selected, self.opened, self.is_dragging) = (page.first, now, false);
                }
                self.selected = self.selected.min(page.items.len().saturating_sub(1));
                let node = self.build(scene, &page);
                self.page = Some((page, node));
            }
            scene.node_mut(self.glass).set_visible(self.is_modal());
        }
        for (index, row) in self.rows.iter().enumerate() {
            let (scale, opacity) = if index == self.selected { (1.05, 1.0) } else { (1.0, 0.7) };
            scene.node_mut(row.node).set_scale([scale, scale]).set_opacity(opacity);
        }
    }

    fn build(&mut self, scene: &mut Scene, page: &Page<C>) -> NodeId {
        let root = scene.add(self.root, Node::group().named("page"));
        let message = Text::new(&page.message, 18.0)
            .with_width(860.0)
            .with_break_words(true)
            .with_align(Align::Center);
        let gap = if page.message.is_empty() { 0.0 } else { message.size().y + 16.0 };
        let pitch = ROW_PITCH.min((SCREEN.y - 100.0 - gap) / page.items.len() as f32);
        let height = 76.0 + gap + pitch * page.items.len() as f32;
        let top = if page.modal { -height / 2.0 } else { 10.0 };
        scene.add(root, Node::new(outlined_text(&page.title, 42.0)).at(0.0, top + 26.0));
        scene.add(root, Node::new(message.with_anchor([0.5, 0.0])).at(0.0, top + 68.0));
        for (index, item) in page.items.iter().enumerate() {
            let y = top + 76.0 + gap + pitch * (index as f32 + 0.5);
            self.rows.push(self.add_row(scene, root, item, y, pitch * 0.85));
        }
        root
    }

    fn add_row(&self, scene: &mut Scene, page: NodeId, item: &Item<C>, y: f32, height: f32) -> Row {
        let size =
            Vec2::new(if item.value == Value::None { BUTTON_WIDTH } else { ROW_WIDTH }, height);
        let node = scene.add(page, Node::new(self.panel.clone()).at(0.0, y));
        scene.node_mut(node).set_size(size);
        let corner = (SCREEN - size) / 2.0;
        let mut row =
            Row { node, area: Rect::new(corner.x, corner.y + y, size.x, size.y), field: None };
        let font_size = (height * 0.55).min(20.0);
        let label = Text::new(&item.label, 16.0).with_color(LABEL_COLOR).with_anchor([0.0, 0.5]);
        let label = Node::new(label).at(18.0 - ROW_WIDTH / 2.0, 0.0);
        scene.add(
            node,
            if item.value == Value::None { Node::text(&item.label, font_size) } else { label },
        );
        match &item.value {
            Value::None => {}
            Value::Field(text) => {
                let field =
                    row.field.insert(FieldView::add(scene, node, &self.font, text, FIELD_SPAN[1]));
                scene.node_mut(field.root).set_position([FIELD_SPAN[0], 0.0]);
            }
            Value::Option(value) => {
                scene.add(
                    node,
                    Node::new(Text::new(value, font_size).with_anchor([1.0, 0.5]))
                        .at(ROW_WIDTH / 2.0 - 20.0, 0.0),
                );
            }
            &Value::Slider(level, max) => {
                for (share, color) in [
                    (1.0, LABEL_COLOR.with_alpha(70)),
                    (f32::from(level) / f32::from(max), Color::rgb(255, 196, 64)),
                ] {
                    let bar = scene.add(
                        node,
                        Node::new(self.gauge.clone()).at(SLIDER_SPAN[0], 0.0).with_tint(color),
                    );
                    scene.node_mut(bar).set_size([SLIDER_SPAN[1] * share, 14.0]);
                }
            }
        }
        row
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::GamepadButton::{Down, Left, Right, South, Up};

    use super::*;
    use crate::controls::{Navigator, Pad};

    #[test]
    fn a_gamepad_reaches_every_kind_of_item_but_cannot_answer_a_sudden_page_by_accident() {
        let (mut scene, now) = (Scene::new(), Instant::now());
        let mut menu = Menu::new(&mut scene, &mut Art::default()).unwrap();
        let items =
            [Item::button("", 'b'), Item::option("", "", 'o'), Item::slider("", 10, 10, 's')];
        menu.show(
            &mut scene,
            Some(Page { interrupts_play: true, ..Page::new("", "", items) }),
            now,
        );
        let mut press = |button, now| {
            let navigation = Navigator::default().read_pad(&Pad::pressing(button), Vec2::ZERO);
            menu.handle(&scene, navigation, Pointer::default(), now)
        };
        assert_eq!(press(South, now), None);
        for (button, event) in [
            (South, MenuEvent::Chosen('b')),
            (Up, MenuEvent::Moved),
            (Left, MenuEvent::Set('s', 9)),
            (Right, MenuEvent::Set('s', 10)),
            (Down, MenuEvent::Moved),
            (Down, MenuEvent::Moved),
            (Left, MenuEvent::Stepped('o', -1)),
        ] {
            assert_eq!(press(button, now + 2 * CLICK_GUARD), Some(event));
        }
    }
}
