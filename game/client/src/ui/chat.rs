//! The chat overlay: recent lines, notices of who joins and leaves, and the line being typed.

use std::collections::VecDeque;
use std::time::Instant;

use hitofude::window::Typed;
use hitofude::{Color, Error, Font, Image, Markup, Node, NodeId, Scene, Span, Text, TextStyle};
use hitofude_assets::duel;
use hitofude_shooter_net::protocol::MAX_CHAT;
use hitofude_shooter_sim::Seat;

use super::clipboard::Clipboard;
use super::field_view::{FieldText, FieldView};
use super::text_field::TextField;
use crate::view::{Art, Roster, SCREEN, outlined_in, screen_layer, text_color};

const MAX_LINES: usize = 6;
const LINE_SECONDS: f32 = 14.0;
const WIDTH: f32 = 460.0;

/// The game's own notices have this colour, are slanted and lack a hat, so nobody can fake one.
const NOTICE_COLOR: Color = Color::rgb(205, 212, 235);

/// The colour of a line that has the reader's name in it.
const MENTION_COLOR: Color = Color::rgb(255, 214, 96);

struct Line {
    /// The line's text, until `show` has made a node of it.
    text: Option<Text>,
    /// The line's node and its height in pixels, once it has been shown.
    node: Option<(NodeId, f32)>,
    since: Instant,
}

pub struct Chat {
    root: NodeId,
    entry: NodeId,
    /// The draft as it is drawn, and its node.
    entry_text: Option<(FieldText, NodeId)>,
    font: Font,
    hats: Vec<Image>,
    /// The recent lines, newest first.
    lines: VecDeque<Line>,
    draft: Option<TextField>,
    roster: Roster,
}

impl Chat {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let layer = screen_layer(scene, "chat");
        let root = scene.add(layer, Node::group().at(140.0, SCREEN.y - 26.0));
        let entry =
            Node::new(art.nine_slice(duel::PANEL, [WIDTH + 28.0, 34.0])?.with_anchor([0.0, 0.5]));
        let entry = scene.add(root, entry.at(-14.0, 0.0));
        Ok(Self {
            root,
            entry,
            entry_text: None,
            font: art.players_font()?,
            hats: Seat::all().map(|seat| art.hat(seat)).collect::<Result<_, _>>()?,
            lines: VecDeque::new(),
            draft: None,
            roster: Roster::default(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.draft.is_some()
    }

    pub fn open(&mut self) {
        self.draft = Some(TextField::new("", MAX_CHAT));
    }

    pub fn close(&mut self) {
        self.draft = None;
    }

    /// Edits the draft. When Enter is typed, it closes the chat and returns the line, unless that
    /// is empty.
    pub fn handle_typing(&mut self, typed: &[Typed], clipboard: &mut Clipboard) -> Option<String> {
        let enter = typed.iter().position(|&it| it == Typed::Enter);
        self.draft.as_mut()?.handle_typing(&typed[..enter.unwrap_or(typed.len())], clipboard);
        let draft = self.draft.take_if(|_| enter.is_some())?;
        Some(draft.text().trim().to_owned()).filter(|line| !line.is_empty())
    }

    /// The draft as it should be drawn, if the chat is open.
    pub fn draft(&self, composition: &str) -> Option<FieldText> {
        self.draft.as_ref().map(|it| it.shown(Some(composition)))
    }

    pub fn add_message(
        &mut self,
        now: Instant,
        roster: &Roster,
        [speaker, reader]: [Seat; 2],
        text: &str,
    ) {
        let Some(member) = &roster[speaker] else { return };
        let names_reader = roster[reader]
            .as_ref()
            .is_some_and(|it| text.to_lowercase().contains(&it.name.to_lowercase()));
        let color = if names_reader && speaker != reader { MENTION_COLOR } else { Color::WHITE };
        self.add(
            now,
            self.line(speaker, "[img=hat] [player]{name}:[/player] {text}", &member.name, text)
                .with_color(color),
        );
    }

    pub fn add_notice(&mut self, now: Instant, text: &str) {
        self.add(
            now,
            self.styled()
                .with_spans([Span::new(text).with_style(TextStyle::new().with_italic(true))]),
        );
    }

    /// Updates the chat's nodes. `roster` is `None` when there is no connection, which clears the
    /// lines.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        now: Instant,
        roster: Option<&Roster>,
        composition: &str,
    ) {
        self.announce_roster_changes(now, roster.unwrap_or(&Roster::default()));
        let kept = if roster.is_some() { MAX_LINES.min(self.lines.len()) } else { 0 };
        self.lines
            .drain(kept..)
            .filter_map(|line| line.node)
            .for_each(|(node, _)| _ = scene.remove(node));
        let mut bottom = if self.draft.is_some() { -20.0 } else { 14.0 };
        for line in &mut self.lines {
            if let Some(text) = line.text.take() {
                line.node = Some((scene.add(self.root, Node::new(text.clone())), text.size().y));
            }
            let Some((node, height)) = line.node else { continue };
            let seconds_left =
                LINE_SECONDS - now.saturating_duration_since(line.since).as_secs_f32();
            let opacity = if self.draft.is_some() { 1.0 } else { seconds_left };
            scene.node_mut(node).set_position([0.0, bottom]).set_opacity(opacity);
            bottom -= height;
        }
        scene.node_mut(self.entry).set_visible(self.draft.is_some());
        if let Some(draft) = self
            .draft(composition)
            .filter(|draft| self.entry_text.as_ref().is_none_or(|it| it.0 != *draft))
        {
            let node = FieldView::add(scene, self.entry, &self.font, &draft, WIDTH).root;
            scene.node_mut(node).set_position([14.0, 0.0]);
            self.entry_text
                .replace((draft, node))
                .into_iter()
                .for_each(|(_, old)| _ = scene.remove(old));
        }
    }

    fn announce_roster_changes(&mut self, now: Instant, roster: &Roster) {
        if self.roster == *roster {
            return;
        }
        let before = std::mem::replace(&mut self.roster, roster.clone());
        if before.occupied().count() < 2 || roster.occupied().count() == 0 {
            return;
        }
        for seat in Seat::all() {
            let (member, news) = match (&before[seat], &roster[seat]) {
                (Some(old), None) => (old, "has left."),
                (old, Some(new)) if old.as_ref().is_none_or(|it| it.name != new.name) => {
                    (new, "has joined.")
                }
                (Some(old), Some(new)) if old.away != new.away => {
                    (new, if new.away { "has lost the connection." } else { "is back." })
                }
                _ => continue,
            };
            self.add(
                now,
                self.line(seat, "[i][player]{name}[/player] {text}[/i]", &member.name, news),
            );
        }
    }

    /// An empty line in the chat's style.
    fn styled(&self) -> Text {
        outlined_in(&self.font, "", 16.0)
            .with_color(NOTICE_COLOR)
            .with_width(WIDTH)
            .with_break_words(true)
            .with_anchor([0.0, 1.0])
    }

    /// A line about the player in `seat`. His name and his words are values, which are never read as markup.
    fn line(&self, seat: Seat, template: &str, name: &str, text: &str) -> Text {
        let player = TextStyle::new().with_color(text_color(seat)).with_weight(700);
        let markup =
            Markup::new().with_style("player", player).with_image("hat", &self.hats[seat.index()]);
        self.styled().with_spans(
            markup.parse(template, &[("name", name), ("text", text)]).unwrap_or_default(),
        )
    }

    fn add(&mut self, now: Instant, text: Text) {
        // While the window is hidden `show` is not called, so limit the lines that wait for it
        // here.
        if let Some(unseen) =
            self.lines.iter().rposition(|line| line.node.is_none()).filter(|&at| at >= MAX_LINES)
        {
            self.lines.remove(unseen);
        }
        self.lines.push_front(Line { text: Some(text), node: None, since: now });
    }
}

#[cfg(test)]
mod tests {
    use hitofude_shooter_net::protocol::RosterEntry;

    use super::*;

    #[test]
    fn what_a_player_types_is_shown_as_he_typed_it() {
        let mut chat = Chat::new(&mut Scene::new(), &mut Art::default()).unwrap();
        let (mut roster, seat) = (Roster::default(), Seat::try_from(2).unwrap());
        roster[seat] =
            Some(RosterEntry { name: "[b]{text}".to_owned(), away: false, wants_rematch: false });
        chat.add_message(
            Instant::now(),
            &roster,
            [seat; 2],
            "[/player][size=99][img=hat] {name} ]]",
        );
        assert_eq!(
            chat.lines[0].text.as_ref().unwrap().string(),
            "\u{fffc} [b]{text}: [/player][size=99][img=hat] {name} ]]"
        );
    }
}
