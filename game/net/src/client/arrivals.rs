//! What the client does with each thing that arrives from the server, and when the link fails.

use std::time::{Duration, Instant};

use hitofude_shooter_sim::ricochet::Side;

use super::prediction::Prediction;
use super::stay::Stay;
use super::{Client, Event, GREETING, Joining, Status};
use crate::protocol::{
    Down, Farewell, MAX_CHAT, MAX_NAME, Malformed, Notice, Request, Snapshot, VERSION, decode,
    encode, plain,
};
use crate::{Arrival, Dialer, Error, Lockstep};

/// How long it keeps trying to get back into a match. The server holds the seat for 30 s.
const RECONNECTING: Duration = Duration::from_secs(28);

impl Client {
    pub(super) fn take_arrivals(&mut self, now: Instant) {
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
                (self.status, self.stay) = (Status::Seated, Some(Stay::Expected(seating)));
            }
            Notice::Paired(pairing) => {
                let lockstep = Lockstep::new(
                    now,
                    Side::from_seat(pairing.seat).ok_or(Malformed)?,
                    pairing.stay,
                );
                (self.status, self.stay) =
                    (Status::Seated, Some(Stay::Lockstep(lockstep.into(), None)));
            }
            Notice::Roster(roster) => {
                self.roster = *roster;
                self.roster
                    .occupied_mut()
                    .for_each(|(_, it)| it.name = plain(&it.name, MAX_NAME + 2));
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
        let round_trip = self.round_trip();
        match &mut self.stay {
            Some(Stay::Predicted(seating, prediction)) if seating.stay == snapshot.stay => {
                prediction.receive(now, snapshot)?
            }
            &mut Some(Stay::Expected(seating)) if seating.stay == snapshot.stay => {
                if let Some(prediction) = Prediction::start(now, seating, snapshot, round_trip)? {
                    self.stay = Some(Stay::Predicted(seating, prediction.into()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Calls again if the link failed in a match that the server can give back.
    fn recover(&mut self, now: Instant, error: Error) {
        self.break_off(now);
        let again = match (&self.status, &error) {
            (Status::Seated, Error::Lost) if self.lockstep().is_none() => {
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
}
