//! Chooses which menu page to show, and builds its contents.

use hitofude_shooter_net::{Client, Outcome, Status};
use hitofude_shooter_sim::{Game, Mode};

use super::choice::Choice;
use super::connection_flow::{ConnectionFlow, LobbyState, State};
use super::last_replay::LastReplay;
use crate::controls::{Action, key_name};
use crate::settings::Settings;
use crate::ui::{Item, Page, TextField};

/// The state of the game that the menus depend on.
pub(super) struct PageContext<'a> {
    pub flow: &'a ConnectionFlow,
    pub settings: &'a Settings,
    /// Why the settings cannot be read or saved.
    pub settings_error: Option<&'a str>,
    pub uses_pad: bool,
    pub last_replay: Option<&'a LastReplay>,
    pub name: &'a TextField,
    pub address: &'a TextField,
    /// The input method's unfinished text, which is shown in the selected field.
    pub composition: &'a str,
    pub selected: Option<Choice>,
    /// Whether Esc has opened the menu over a match.
    pub in_menu: bool,
}

/// The page to show now, or `None` if the player is in a match with no menu open.
pub(super) fn page(context: &PageContext<'_>) -> Option<Page<Choice>> {
    let (flow, cancel) = (context.flow, || Item::button("Cancel", Choice::Leave));
    let client = match &flow.state {
        State::Home => return Some(home(context)),
        State::Opening(_) => return Some(Page::new("Connecting…", "", [cancel()])),
        State::Failed(reason) => {
            let items =
                [Item::button("Back", Choice::Leave)].into_iter().chain(save_replay(context));
            // The chat closes with the connection, so the result of saving is shown here instead.
            let save_message = context.last_replay.map_or("", |latest| &latest.save_message);
            let reason = with_break_points(format!("{reason}\n{save_message}").trim_end());
            return Some(Page {
                interrupts_play: true,
                ..Page::new("Not connected", &reason, items)
            });
        }
        State::Open(connection) => &connection.client,
    };
    let join_address =
        flow.join_address().map(|it| format!("Others can join at\n{it}")).unwrap_or_default();
    let copy = flow.join_address().map(|_| {
        let label = match flow.copied {
            None => "Copy the address",
            Some(true) => "Copied",
            Some(false) => "There is no clipboard",
        };
        Item::button(label, Choice::Copy)
    });
    Some(match (client.status(), flow.lobby_state) {
        (Status::InMatch, _) if context.in_menu => {
            let last = [
                Item::button("Settings", Choice::Settings),
                Item::button("Leave the match", Choice::Leave),
                Item::button("Quit", Choice::Quit),
            ];
            let items = [Item::button("Resume", Choice::Resume)].into_iter().chain(copy);
            Page::new(
                if flow.is_solo() { "Paused" } else { "The match goes on" },
                &join_address,
                items.chain(save_replay(context)).chain(last),
            )
        }
        (Status::InMatch, _) => return result(context, client),
        (Status::Reconnecting, _) => {
            // The player may still be firing, so the first button does nothing.
            let items =
                [Item::button("Wait", Choice::Resume), Item::button("Give up", Choice::Leave)];
            let message = "The server has gone quiet. Your score is kept.";
            Page { interrupts_play: true, ..Page::new("Reconnecting…", message, items) }
        }
        (Status::Lobby, LobbyState::Searching) => {
            Page::new("Looking for players…", &join_address, copy.into_iter().chain([cancel()]))
        }
        (Status::Lobby, LobbyState::NoOpponentYet) => {
            let items =
                copy.into_iter().chain([Item::button("Play with bots", Choice::Bots), cancel()]);
            Page::new(
                "Nobody has come yet",
                format!("You are still in the queue. {join_address}").trim(),
                items,
            )
        }
        (Status::Lobby, LobbyState::MatchAbandoned) => {
            let items = [Item::button("Find another", Choice::FindAnother)].into_iter();
            let items =
                items.chain(save_replay(context)).chain([Item::button("Leave", Choice::Leave)]);
            let reason = flow
                .error_message
                .as_deref()
                .unwrap_or("The other player has left, or you were away too long.");
            let reason = with_break_points(reason);
            Page { interrupts_play: true, ..Page::new("The match is over", &reason, items) }
        }
        _ => Page::new("Connecting…", "", [cancel()]),
    })
}

/// Adds a zero-width space after each slash, so that a long path can be wrapped.
fn with_break_points(text: &str) -> String {
    text.replace('/', "/\u{200b}")
}

fn save_replay(context: &PageContext<'_>) -> Option<Item<Choice>> {
    let is_saved = context.last_replay?.is_saved;
    Some(Item::button(if is_saved { "Saved" } else { "Save the replay" }, Choice::SaveReplay))
}

fn home(context: &PageContext<'_>) -> Page<Choice> {
    let selected = |choice| (context.selected == Some(choice)).then_some(context.composition);
    let mode = match context.settings.mode {
        Game::Santas(Mode::Duel) => "Santa duel",
        Game::Santas(Mode::Snowfield) => "Snowfield",
        Game::Ricochet => "Ricochet",
    };
    let items = [
        Item::field("Name", context.name.shown(selected(Choice::Name)), Choice::Name),
        Item::option("Mode", mode, Choice::Mode),
        Item::button("Play solo", Choice::Solo),
        Item::button("Host", Choice::Host),
        Item::field("Address", context.address.shown(selected(Choice::Address)), Choice::Address),
        Item::button("Join", Choice::Join),
        Item::button("Settings", Choice::Settings),
        Item::button("Quit", Choice::Quit),
    ];
    Page {
        first: 2,
        ..Page::new(
            "Santa shooter",
            &with_break_points(context.settings_error.unwrap_or_default()),
            items,
        )
    }
}

/// The buttons for a finished duel or Ricochet match, or `None` while it goes on. The page is not
/// modal, so the players can still walk and chat.
fn result(context: &PageContext<'_>, client: &Client) -> Option<Page<Choice>> {
    let is_ricochet = client.lockstep().is_some_and(|it| it.outcome() == Some(Outcome::Finished));
    if !is_ricochet {
        client.confirmed().filter(|world| world.mode == Mode::Duel && world.is_over())?;
    }
    let own = client.seat()?;
    let key = if context.uses_pad {
        "X".to_owned()
    } else {
        key_name(context.settings.keys.key(Action::Rematch))
    };
    let label = match client.roster().occupied().find(|(_, member)| member.wants_rematch) {
        Some((seat, _)) if seat == own => "Waiting for the other…".to_owned(),
        Some((_, member)) => format!("{} wants a rematch ({key})", member.name),
        None => format!("Rematch ({key})"),
    };
    let items = [Item::button(&label, Choice::Rematch)].into_iter().chain(save_replay(context));
    let items = items.chain([Item::button("Leave", Choice::Leave)]);
    Some(Page { modal: false, interrupts_play: true, ..Page::new("", "", items) })
}
