//! From choosing whom to play, to being back at the first menu.

use std::thread::JoinHandle;
use std::time::Instant;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Address, Client, Event, Frame, Status};
use hitofude_shooter_sim::Input;

use crate::connection::{Connection, Route};
use crate::{Failure, Options};

#[derive(Default)]
pub enum State {
    #[default]
    Home,
    /// On another thread, since looking a name up may take seconds.
    Opening(JoinHandle<Result<Connection, Failure>>),
    Open(Box<Connection>),
    Failed(String),
}

/// Why a connected player is in no match.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Wait {
    #[default]
    Seeking,
    Alone,
    Deserted,
}

#[derive(Default)]
pub struct Session {
    pub state: State,
    pub wait: Wait,
    /// Whether the invitation went to the clipboard, if that was tried.
    pub copied: Option<bool>,
    /// Why the latest match broke off.
    pub trouble: Option<String>,
}

impl Session {
    pub fn start(&mut self, route: Route, options: Options) {
        self.stop();
        self.state = State::Opening(std::thread::spawn(move || Connection::open(route, &options)));
    }

    pub fn stop(&mut self) {
        if let State::Open(connection) = std::mem::take(self).state {
            connection.close();
        }
    }

    /// A ticket is kept, since the seat may still be held.
    pub fn fail(&mut self, why: impl ToString) {
        *self = Self { state: State::Failed(why.to_string()), ..Self::default() };
    }

    pub fn exchange(&mut self, now: Instant, decide: impl FnMut(&Frame) -> Input) -> Vec<Event> {
        self.state = match std::mem::take(&mut self.state) {
            State::Opening(thread) if thread.is_finished() => match thread.join() {
                Ok(Ok(connection)) => State::Open(Box::new(connection)),
                Ok(Err(error)) => State::Failed(error.to_string()),
                Err(_) => State::Failed("Connecting failed.".to_owned()),
            },
            state => state,
        };
        let State::Open(connection) = &mut self.state else { return Vec::new() };
        let events = connection.exchange(now, decide);
        match connection.client.status().clone() {
            Status::Closed(error) => self.fail(error),
            Status::InMatch => self.wait = Wait::Seeking,
            _ if self.trouble.is_some() => self.wait = Wait::Deserted,
            _ if events.contains(&Event::MatchAbandoned) => self.wait = Wait::Deserted,
            _ if events.contains(&Event::NoOpponentYet) => self.wait = Wait::Alone,
            _ => {}
        }
        events
    }

    pub fn send_message(&mut self, now: Instant, message: &ClientMessage) {
        if let State::Open(connection) = &mut self.state {
            connection.client.send_message(now, message);
        }
    }

    pub fn ask_again(&mut self, now: Instant) {
        if let State::Open(connection) = &mut self.state {
            connection.ask_again(now);
            (self.wait, self.trouble) = (Wait::Seeking, None);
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

    pub fn invitation(&self) -> Option<&Address> {
        self.connection()?.invitation.as_ref()
    }

    pub fn is_playing(&self) -> bool {
        self.client().is_some_and(|client| *client.status() == Status::InMatch)
    }

    fn connection(&self) -> Option<&Connection> {
        if let State::Open(connection) = &self.state { Some(connection) } else { None }
    }
}
