//! A player's end: connecting, the lobby, and coming back after a drop.

mod clock;
mod frame;
mod prediction;
mod smoothing;
mod status;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(crate) use clock::INTERPOLATION_TICKS;
pub use frame::{Frame, HitBoxes, Meters};
use hitofude_shooter_sim::ricochet::Side;
use hitofude_shooter_sim::{BySeat, Input, Seat, World};
use prediction::Prediction;
pub use status::{Event, Joining, Status};

use crate::protocol::{
    Down, Farewell, MAX_CHAT, MAX_NAME, Malformed, Member, Notice, Request, Seating, Snapshot, Up,
    VERSION, decode, encode, plain,
};
use crate::{Arrival, Dialer, Error, Lockstep, Outcome};

/// How long it keeps trying to get back into a match. The server holds the seat for 30 s.
const RECONNECTING: Duration = Duration::from_secs(28);

/// How long a server may take to answer a hello, or to send a first snapshot.
const GREETING: Duration = Duration::from_secs(10);

/// Events that wait to be taken, at most.
const MAX_EVENTS: usize = 256;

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
    /// In place of those two, with the outcome that was last told.
    lockstep: Option<(Lockstep, Option<Outcome>)>,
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
            lockstep: None,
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
            (Status::Seated, None) if self.lockstep.is_some() => self.update_lockstep(now),
            (Status::Seated, None) if now > self.deadline => self.give_up(now, Error::Lost),
            (Status::Seated, Some(prediction)) => {
                prediction.advance(now, decide);
                let period = 1 + i32::from(self.dialer.channel.is_strained());
                if let Some(packet) = prediction.packet(now, period) {
                    self.dialer.channel.send_datagram(encode(&Up::Inputs(packet)));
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
        self.seating.map(|seating| seating.seat).or(self.lockstep().map(|it| it.side().seat()))
    }

    /// The lockstep match that he is in.
    pub fn lockstep(&self) -> Option<&Lockstep> {
        self.lockstep.as_ref().map(|(lockstep, _)| lockstep)
    }

    /// The same, to steer.
    pub fn lockstep_mut(&mut self) -> Option<&mut Lockstep> {
        self.lockstep.as_mut().map(|(lockstep, _)| lockstep)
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

    fn update_lockstep(&mut self, now: Instant) {
        let Some((lockstep, _)) = &mut self.lockstep else { return };
        if let Some(turns) = lockstep.update(now) {
            self.dialer.channel.send_datagram(encode(&Up::Turns(turns)));
        }
        let is_abandoned = lockstep.is_abandoned(now);
        self.tell_outcome();
        if is_abandoned {
            self.request(now, &Request::Leave);
        }
    }

    fn break_off(&mut self, now: Instant) {
        self.lockstep_mut().into_iter().for_each(|lockstep| lockstep.break_off(now));
        self.tell_outcome();
    }

    fn tell_outcome(&mut self) {
        if let Some((lockstep, told)) = &mut self.lockstep
            && let Some(outcome) = lockstep.outcome().filter(|&it| told.replace(it) != Some(it))
        {
            let replay = Box::new(lockstep.replay());
            self.tell(Event::Ended(outcome, replay));
        }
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
                Arrival::Datagram(bytes) => decode(&bytes).and_then(|datagram| match datagram {
                    Down::Snapshot(snapshot) => self.take_snapshot(now, &snapshot),
                    Down::Turns(turns) => {
                        self.lockstep_mut().into_iter().for_each(|it| it.receive(now, &turns));
                        self.tell_outcome();
                        Ok(())
                    }
                }),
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
                (self.status, self.seating, self.prediction, self.lockstep) =
                    (Status::Seated, Some(seating), None, None);
            }
            Notice::Paired(pairing) => {
                let lockstep =
                    Lockstep::new(now, Side::at(pairing.seat).ok_or(Malformed)?, pairing.stay);
                (self.status, self.seating, self.prediction, self.lockstep) =
                    (Status::Seated, None, None, Some((lockstep, None)));
            }
            Notice::Roster(roster) => {
                self.roster = *roster;
                self.roster.taken_mut().for_each(|(_, it)| it.name = plain(&it.name, MAX_NAME + 2));
            }
            Notice::Deserted => {
                self.break_off(now);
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

    /// Calls again if the link failed in a match that the server can give back.
    fn recover(&mut self, now: Instant, error: Error) {
        self.break_off(now);
        let again = match (&self.status, &error) {
            (Status::Seated, Error::Lost) if self.lockstep.is_none() => {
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
        (self.lockstep, self.roster) = Default::default();
    }

    fn tell(&mut self, event: Event) {
        self.events.drain(..usize::from(self.events.len() == MAX_EVENTS));
        self.events.push_back(event);
    }
}
