//! A player's end: connecting, the lobby, and coming back after a drop.

mod clock;
mod frame;
mod prediction;
mod smoothing;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub(crate) use clock::INTERPOLATION_TICKS;
pub use frame::{Frame, HitBoxes, Meters};
use hitofude_shooter_sim::{BySeat, Hit, Input, Seat, World};
use prediction::Prediction;

use crate::protocol::{
    Farewell, MAX_CHAT, MAX_NAME, Malformed, Member, Notice, Request, Seating, Snapshot, Ticket,
    VERSION, decode, encode, plain,
};
use crate::{Arrival, Dialer, Error, Fingerprint};

/// How long it keeps trying to get back into a match. The server holds the seat for 30 s.
const RECONNECTING: Duration = Duration::from_secs(28);

/// How long a server may take to answer a hello, or to send a first snapshot.
const GREETING: Duration = Duration::from_secs(10);

/// Events that wait to be taken, at most.
const MAX_EVENTS: usize = 256;

/// Whom to call, and as whom.
#[derive(Clone, Debug)]
pub struct Joining {
    /// The server.
    pub server: SocketAddr,
    /// What its certificate must be. With `None`, the first one seen is trusted.
    pub fingerprint: Option<Fingerprint>,
    /// What the player would like to be called.
    pub name: String,
    /// From an earlier connection to the same certificate.
    pub ticket: Option<Ticket>,
    /// For simulations only.
    pub seed: Option<u64>,
}

/// Where a client stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Shaking hands, or saying hello.
    Connecting,
    /// Connected, and in no match.
    Lobby,
    /// In a match.
    Seated,
    /// The connection dropped in a match, and it is calling again.
    Reconnecting,
    /// For good.
    Closed(Error),
}

/// Something to tell the player, or to remember.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The server has let him in.
    Welcomed {
        /// To expect of this server from now on.
        fingerprint: Fingerprint,
        /// To resume with, if this program dies.
        ticket: Ticket,
        /// He is back in a match.
        resumed: bool,
    },
    /// Nobody has come to play yet.
    Alone,
    /// A line of plain text, and who said it.
    Chat(Seat, String),
    /// He is chatting too fast.
    Hushed,
    /// The duel has ended, since the other has left.
    Deserted,
    /// It comes once for each hit, whether predicted or reported.
    Hit(Hit),
}

/// One player's connection. Give it packets and the time, then send what it has to send.
#[derive(Debug)]
pub struct Client {
    joining: Joining,
    dialer: Dialer,
    status: Status,
    /// When waiting for the server is given up.
    deadline: Instant,
    seating: Option<Seating>,
    /// From the first snapshot on.
    prediction: Option<Prediction>,
    roster: BySeat<Option<Member>>,
    events: VecDeque<Event>,
}

impl Client {
    /// Starts connecting.
    ///
    /// # Errors
    /// If the server's address is none to connect to.
    pub fn new(now: Instant, joining: Joining) -> Result<Self, Error> {
        Ok(Self {
            dialer: Dialer::new(now, joining.server, joining.fingerprint, joining.seed)?,
            joining,
            status: Status::Connecting,
            deadline: now + GREETING,
            seating: None,
            prediction: None,
            roster: BySeat::default(),
            events: VecDeque::new(),
        })
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, now: Instant, packet: &[u8]) {
        self.dialer.receive(now, packet);
        self.take_arrivals(now);
    }

    /// Runs the timers, and the ticks that are due. `decide` gives the input for each, having been
    /// shown the tick before. Call it at least as often as frames are drawn.
    pub fn update(&mut self, now: Instant, decide: impl FnMut(&Frame) -> Input) {
        self.take_arrivals(now);
        match (&self.status, &mut self.prediction) {
            (Status::Connecting, _) if now > self.deadline => self.give_up(now, Error::Unreachable),
            (Status::Reconnecting, _) if now > self.deadline => self.give_up(now, Error::Lost),
            (Status::Seated, None) if now > self.deadline => self.give_up(now, Error::Lost),
            (Status::Seated, Some(prediction)) => {
                prediction.advance(now, decide);
                let period = 1 + i32::from(self.dialer.channel.is_strained());
                if let Some(packet) = prediction.packet(now, period) {
                    self.dialer.channel.send_datagram(encode(&packet));
                }
                let hits = std::mem::take(&mut prediction.hits);
                hits.into_iter().for_each(|hit| self.tell(Event::Hit(hit)));
            }
            _ => {}
        }
    }

    /// The next packet for the server.
    pub fn poll_transmit(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.dialer.poll_transmit(now)
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Calls the server, if it is connected.
    pub fn request(&mut self, now: Instant, request: &Request) {
        if matches!(self.status, Status::Lobby | Status::Seated) {
            self.dialer.channel.send_message(now, &encode(request));
            if *request == Request::Leave {
                self.unseat();
            }
        }
    }

    /// Says goodbye, which frees his seat at once.
    pub fn close(&mut self, now: Instant) {
        self.give_up(now, Error::Closed(Farewell::Bye));
    }

    /// Where it stands.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What to draw now, once a match has begun.
    pub fn frame(&self, now: Instant) -> Option<Frame> {
        self.prediction.as_ref().map(|prediction| prediction.frame(now))
    }

    /// The match as the server last told it.
    pub fn confirmed(&self) -> Option<&World> {
        self.prediction.as_ref().map(Prediction::newest)
    }

    /// His own.
    pub fn seat(&self) -> Option<Seat> {
        self.seating.map(|seating| seating.seat)
    }

    /// Who is in the match.
    pub fn roster(&self) -> &BySeat<Option<Member>> {
        &self.roster
    }

    /// Smoothed.
    pub fn round_trip(&self) -> Duration {
        self.dialer.channel.round_trip()
    }

    /// Of the present match.
    pub fn meters(&self) -> Meters {
        self.prediction.as_ref().map(|prediction| prediction.meters).unwrap_or_default()
    }

    /// Of the present match.
    pub fn hit_boxes(&self) -> HitBoxes {
        self.prediction.as_ref().map(Prediction::hit_boxes).unwrap_or_default()
    }

    fn take_arrivals(&mut self, now: Instant) {
        while let Some(arrival) = self.dialer.poll(now) {
            let understood = match arrival {
                _ if matches!(self.status, Status::Closed(_)) => Ok(()),
                Arrival::Opened => {
                    let (name, ticket) = (plain(&self.joining.name, MAX_NAME), self.joining.ticket);
                    let hello = Request::Hello { version: VERSION, name, ticket };
                    self.dialer.channel.send_message(now, &encode(&hello));
                    Ok(())
                }
                Arrival::Message(bytes) => decode(&bytes).and_then(|it| self.take_notice(now, it)),
                Arrival::Datagram(bytes) => {
                    decode(&bytes).and_then(|it| self.take_snapshot(now, &it))
                }
                Arrival::Closed(error) => {
                    self.recover(now, error);
                    Ok(())
                }
            };
            if understood.is_err() {
                self.dialer.channel.close(now, Farewell::Malformed);
            }
        }
    }

    fn take_notice(&mut self, now: Instant, notice: Notice) -> Result<(), Malformed> {
        match notice {
            Notice::Welcome { ticket, resumed } => {
                let fingerprint = self.dialer.fingerprint().ok_or(Malformed)?;
                (self.joining.fingerprint, self.joining.ticket) = (Some(fingerprint), Some(ticket));
                if self.status == Status::Reconnecting && !resumed {
                    self.tell(Event::Deserted);
                }
                self.unseat();
                self.tell(Event::Welcomed { fingerprint, ticket, resumed });
            }
            _ if !matches!(self.status, Status::Lobby | Status::Seated) => return Err(Malformed),
            Notice::Seated(seating) => {
                self.deadline = now + GREETING;
                (self.status, self.seating, self.prediction) =
                    (Status::Seated, Some(seating), None);
            }
            Notice::Roster(roster) => {
                self.roster = *roster;
                self.roster.taken_mut().for_each(|(_, it)| it.name = plain(&it.name, MAX_NAME + 2));
            }
            Notice::Deserted => {
                self.unseat();
                self.tell(Event::Deserted);
            }
            Notice::Chat(seat, text) => self.tell(Event::Chat(seat, plain(&text, MAX_CHAT))),
            Notice::Alone => self.tell(Event::Alone),
            Notice::Hushed => self.tell(Event::Hushed),
        }
        Ok(())
    }

    fn take_snapshot(&mut self, now: Instant, snapshot: &Snapshot) -> Result<(), Malformed> {
        let Some(seating) = self.seating.filter(|it| it.stay == snapshot.stay) else {
            return Ok(());
        };
        match &mut self.prediction {
            Some(prediction) => prediction.receive(now, snapshot)?,
            None => self.prediction = Prediction::start(now, seating, snapshot, self.round_trip())?,
        }
        Ok(())
    }

    /// Calls again if the link failed in a match.
    fn recover(&mut self, now: Instant, error: Error) {
        let again = match (&self.status, &error) {
            (Status::Seated, Error::Lost) => {
                self.deadline = now + RECONNECTING;
                true
            }
            (Status::Reconnecting, Error::Lost | Error::Unreachable) => true,
            _ => false,
        };
        let Joining { server, fingerprint, seed, .. } = self.joining;
        match again.then(|| Dialer::new(now, server, fingerprint, seed)) {
            Some(Ok(dialer)) => (self.dialer, self.status) = (dialer, Status::Reconnecting),
            _ => self.status = Status::Closed(error),
        }
    }

    fn give_up(&mut self, now: Instant, error: Error) {
        self.dialer.channel.close(now, Farewell::Bye);
        self.status = Status::Closed(error);
    }

    fn unseat(&mut self) {
        (self.status, self.seating, self.prediction) = (Status::Lobby, None, None);
        self.roster = BySeat::default();
    }

    fn tell(&mut self, event: Event) {
        self.events.drain(..usize::from(self.events.len() == MAX_EVENTS));
        self.events.push_back(event);
    }
}
