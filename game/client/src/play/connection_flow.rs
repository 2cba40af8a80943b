//! The states that the game goes through, from choosing a server until it is back at the main menu.

use std::thread::JoinHandle;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Address, Client, Event, Frame, Status};
use hitofude_shooter_sim::Input;

use crate::connection::{Connection, ServerChoice};
use crate::error::BoxError;
use crate::options::Options;
use crate::settings::Settings;

#[derive(Default)]
pub enum State {
    #[default]
    Home,
    /// The connection is being opened on another thread, because looking up a host may take
    /// seconds.
    Opening(JoinHandle<Result<Connection, BoxError>>),
    Open(Box<Connection>),
    Failed(String),
}

/// Why a connected player is not in a match.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum LobbyState {
    #[default]
    Searching,
    NoOpponentYet,
    MatchAbandoned,
}

#[derive(Default)]
pub struct ConnectionFlow {
    pub state: State,
    pub lobby_state: LobbyState,
    /// Whether copying the join address to the clipboard worked, or `None` if it has not been
    /// tried.
    pub copied: Option<bool>,
    /// Why the latest Ricochet match stopped early, if it did.
    pub error_message: Option<String>,
}

impl ConnectionFlow {
    pub fn start(&mut self, server_choice: ServerChoice, options: Options, settings: Settings) {
        self.stop();
        self.state = State::Opening(std::thread::spawn(move || {
            Connection::open(server_choice, &options, &settings)
        }));
    }

    pub fn stop(&mut self) {
        if let State::Open(connection) = std::mem::take(self).state {
            connection.close();
        }
    }

    /// Drops the connection and shows `reason`. The saved ticket is kept, because the server may
    /// still be holding the seat.
    pub fn fail(&mut self, reason: impl ToString) {
        *self = Self { state: State::Failed(reason.to_string()), ..Self::default() };
    }

    pub fn update_network(&mut self, decide: impl FnMut(&Frame) -> Input) -> Vec<Event> {
        self.state = match std::mem::take(&mut self.state) {
            State::Opening(thread) if thread.is_finished() => match thread.join() {
                Ok(Ok(connection)) => State::Open(Box::new(connection)),
                Ok(Err(error)) => State::Failed(error.to_string()),
                Err(_) => State::Failed("Connecting failed.".to_owned()),
            },
            state => state,
        };
        let State::Open(connection) = &mut self.state else { return Vec::new() };
        let events = connection.update_network(decide);
        match connection.client.status().clone() {
            Status::Closed(error) => self.fail(error),
            Status::InMatch => self.lobby_state = LobbyState::Searching,
            _ if self.error_message.is_some() => self.lobby_state = LobbyState::MatchAbandoned,
            _ if events.contains(&Event::MatchAbandoned) => {
                self.lobby_state = LobbyState::MatchAbandoned
            }
            _ if events.contains(&Event::NoOpponentYet) => {
                self.lobby_state = LobbyState::NoOpponentYet
            }
            _ => {}
        }
        events
    }

    pub fn send_message(&mut self, message: &ClientMessage) {
        if let State::Open(connection) = &mut self.state {
            connection.client.send_message(connection.now(), message);
        }
    }

    pub fn request_match(&mut self) {
        if let State::Open(connection) = &mut self.state {
            connection.request_match();
            (self.lobby_state, self.error_message) = (LobbyState::Searching, None);
        }
    }

    pub fn client(&self) -> Option<&Client> {
        self.connection().map(|connection| &connection.client)
    }

    pub fn client_mut(&mut self) -> Option<&mut Client> {
        if let State::Open(connection) = &mut self.state {
            Some(&mut connection.client)
        } else {
            None
        }
    }

    pub fn join_address(&self) -> Option<&Address> {
        self.connection()?.join_address.as_ref()
    }

    pub fn is_playing(&self) -> bool {
        self.client().is_some_and(|client| *client.status() == Status::InMatch)
    }

    /// What to draw of a Santa match now.
    pub fn frame(&self) -> Option<Frame> {
        self.connection().and_then(|it| it.client.frame(it.now()))
    }

    pub fn is_solo(&self) -> bool {
        self.connection().is_some_and(Connection::is_solo)
    }

    pub fn connection(&self) -> Option<&Connection> {
        if let State::Open(connection) = &self.state { Some(connection) } else { None }
    }
}
