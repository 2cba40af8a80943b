//! The chat overlay: recent lines, notices of who joins and leaves, and the line being typed.

use std::collections::VecDeque;
use std::time::Instant;

use hitofude::window::Typed;
use hitofude::{Color, Error, Node, NodeId, Scene, Text};
use hitofude_assets::duel;
use hitofude_shooter_net::protocol::MAX_CHAT;
use hitofude_shooter_sim::Seat;

use super::{Clipboard, TextField};
use crate::view::{Art, Roster, SCREEN, outlined_text, text_color};

const MAX_LINES: usize = 6;
const LINE_SECONDS: f32 = 14.0;
const WIDTH: f32 = 460.0;

/// The colour of the game's own notices. No player has it, so nobody can fake a notice.
const NOTICE_COLOR: Color = Color::rgb(205, 212, 235);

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
    entry_text: NodeId,
    /// The recent lines, newest first.
    lines: VecDeque<Line>,
    draft: Option<TextField>,
    roster: Roster,
}

impl Chat {
    pub fn new(scene: &mut Scene, art: &mut Art) -> Result<Self, Error> {
        let root = scene.add(scene.root(), Node::group().named("chat").at(140.0, SCREEN.y - 26.0));
        let entry =
            Node::new(art.nine_slice(duel::PANEL, [WIDTH + 28.0, 34.0])?.with_anchor([0.0, 0.5]));
        let entry = scene.add(root, entry.at(-14.0, 0.0));
        let entry_text =
            scene.add(entry, Node::new(Text::new("", 16.0).with_anchor([0.0, 0.5])).at(14.0, 0.0));
        Ok(Self {
            root,
            entry,
            entry_text,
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

    pub fn add_message(&mut self, now: Instant, roster: &Roster, seat: Seat, text: &str) {
        if let Some(member) = &roster[seat] {
            self.add(now, format!("{}: {text}", member.name), text_color(seat));
        }
    }

    pub fn add_notice(&mut self, now: Instant, text: &str) {
        self.add(now, text.to_owned(), NOTICE_COLOR);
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
        if let Some(draft) = &self.draft {
            scene.node_mut(self.entry_text).set_string(draft.display_text(Some(composition), 48));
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
            let notice = match (&before[seat], &roster[seat]) {
                (Some(old), None) => format!("{} has left.", old.name),
                (old, Some(new)) if old.as_ref().is_none_or(|it| it.name != new.name) => {
                    format!("{} has joined.", new.name)
                }
                (Some(old), Some(new)) if old.away != new.away => {
                    format!(
                        "{} {}",
                        new.name,
                        if new.away { "has lost the connection." } else { "is back." }
                    )
                }
                _ => continue,
            };
            self.add_notice(now, &notice);
        }
    }

    fn add(&mut self, now: Instant, string: String, color: Color) {
        let text =
            outlined_text(string, 16.0).with_color(color).with_width(WIDTH).with_anchor([0.0, 1.0]);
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
