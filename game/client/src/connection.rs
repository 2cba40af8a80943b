//! The link to a server, which may be this program's own.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{
    Address, Client, ConnectOptions, DEFAULT_PORT, Error, Event, Frame, Identity, Socket,
};
use hitofude_shooter_server::{Host, Running, Settings, kept_identity};
use hitofude_shooter_sim::Input;

use crate::memory::Memory;
use crate::{Failure, Options};

/// Whom to play.
#[derive(Clone, Debug)]
pub enum Route {
    /// Bots, on a server that only this machine can reach.
    Solo,
    /// Whoever joins a server of this program's.
    Host,
    Join(Address),
}

pub struct Connection {
    pub client: Client,
    /// For others to join by, while hosting.
    pub invitation: Option<Address>,
    socket: Socket,
    /// What to ask for on being welcomed.
    wish: ClientMessage,
    memory: Option<Memory>,
    /// Dropping it shuts it down, so it comes last.
    _server: Option<Running>,
}

impl Connection {
    /// It may take seconds, to look a name up.
    pub fn open(route: Route, options: &Options) -> Result<Self, Failure> {
        let settings = Settings {
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..)),
            ..Settings::default()
        };
        let (mut wish, mut invitation, mut memory) =
            (ClientMessage::FindMatch(options.mode), None, None);
        let own =
            |host: Host| (host.addresses()[host.addresses().len() - 1].clone(), Some(host.spawn()));
        let (address, running) = match route {
            Route::Solo => {
                wish = ClientMessage::PlayBots(options.mode);
                let settings = Settings { max_players: 1, ..settings };
                own(Host::bind((Ipv4Addr::LOCALHOST, 0).into(), &Identity::generate()?, settings)?)
            }
            Route::Host => {
                let host = host(options, settings)?;
                invitation = host.addresses().first().cloned();
                own(host)
            }
            Route::Join(address) => {
                memory = Some(Memory::new(&options.state_folder(), address.clone()));
                (address, None)
            }
        };
        let fingerprint = memory.as_ref().map_or(Ok(address.fingerprint), Memory::fingerprint)?;
        let ticket = memory.as_mut().and_then(|memory| memory.claim_ticket(fingerprint));
        let server = address.resolve()?;
        let socket = Socket::open(server, options.conditions())
            .map_err(|cause| Error::Transport(format!("{server} cannot be reached: {cause}")))?;
        let connect_options =
            ConnectOptions { server, fingerprint, name: options.name.clone(), ticket, seed: None };
        let client = Client::new(Instant::now(), connect_options)?;
        Ok(Self { client, invitation, socket, wish, memory, _server: running })
    }

    /// Receives, plays the ticks that are due, and sends. It gives what has happened.
    pub fn exchange(&mut self, now: Instant, decide: impl FnMut(&Frame) -> Input) -> Vec<Event> {
        self.socket.receive(now, &mut self.client);
        self.client.update(now, decide);
        let events: Vec<_> = std::iter::from_fn(|| self.client.poll_event()).collect();
        for event in &events {
            if let Event::Welcomed { fingerprint, ticket, resumed } = *event {
                if let Some(Err(error)) =
                    self.memory.as_mut().map(|it| it.remember(fingerprint, ticket))
                {
                    eprintln!("shooter: this server will not be remembered: {error}");
                }
                if !resumed && !events.contains(&Event::MatchAbandoned) {
                    self.ask_again(now);
                }
            }
        }
        self.socket.send(now, &mut self.client);
        events
    }

    /// Asks for a match of the kind that was first wanted.
    pub fn ask_again(&mut self, now: Instant) {
        self.client.send_message(now, &self.wish);
    }

    /// Leaves for good, which frees the seat.
    pub fn close(mut self) {
        self.memory.iter_mut().for_each(Memory::forget_ticket);
        self.socket.close(Instant::now(), &mut self.client);
    }
}

fn host(options: &Options, settings: Settings) -> Result<Host, Failure> {
    let identity = kept_identity(&options.state_folder())?;
    let bind = |address: SocketAddr| Host::bind(address, &identity, settings);
    let anywhere = |port| bind((Ipv4Addr::UNSPECIFIED, port).into());
    Ok(options.bind.map_or_else(|| anywhere(DEFAULT_PORT).or_else(|_| anywhere(0)), bind)?)
}
