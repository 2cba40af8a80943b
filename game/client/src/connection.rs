//! The game's connection to a server, which for solo play and hosting runs in this process.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{
    Address, Client, ConnectOptions, DEFAULT_PORT, Error, Event, Frame, Identity, Socket,
};
use hitofude_shooter_server::{
    ServerThread, Settings as ServerSettings, UdpServer, load_or_create_identity,
};
use hitofude_shooter_sim::Input;

use crate::error::BoxError;
use crate::known_servers::KnownServer;
use crate::options::Options;
use crate::settings::Settings;

/// Which server to play on.
#[derive(Clone, Debug)]
pub enum ServerChoice {
    /// Start a server that only this machine can reach, and play against bots on it.
    Solo,
    /// Start a server that other players can join.
    Host,
    Join(Address),
}

pub struct Connection {
    pub client: Client,
    /// The address for other players to join at, if this game is hosting.
    pub join_address: Option<Address>,
    socket: Socket,
    /// The message that asks for a match, which is sent once the server has welcomed the player.
    match_request: ClientMessage,
    known_server: Option<KnownServer>,
    /// The in-process server, if any. It is the last field so that it shuts down after the rest.
    server: Option<ServerThread>,
}

impl Connection {
    /// Starts a server if one is needed, and begins to connect. Looking up a host name may block
    /// for seconds.
    pub fn open(
        server_choice: ServerChoice,
        options: &Options,
        player: &Settings,
    ) -> Result<Self, BoxError> {
        let settings = ServerSettings {
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..)),
            ..ServerSettings::default()
        };
        let (mut match_request, mut join_address, mut known_server) =
            (ClientMessage::FindMatch(player.mode), None, None);
        let spawn_local = |host: UdpServer| {
            (host.addresses()[host.addresses().len() - 1].clone(), Some(host.spawn()))
        };
        let (address, server_thread) = match server_choice {
            ServerChoice::Solo => {
                match_request = ClientMessage::PlayBots(player.mode);
                let settings = ServerSettings { max_players: 1, ..settings };
                spawn_local(UdpServer::bind(
                    (Ipv4Addr::LOCALHOST, 0).into(),
                    &Identity::generate()?,
                    settings,
                )?)
            }
            ServerChoice::Host => {
                let host = bind_host(options, settings)?;
                join_address = host.addresses().first().cloned();
                spawn_local(host)
            }
            ServerChoice::Join(address) => {
                known_server = Some(KnownServer::new(&options.state_folder(), address.clone()));
                (address, None)
            }
        };
        let fingerprint =
            known_server.as_ref().map_or(Ok(address.fingerprint), KnownServer::fingerprint)?;
        let ticket =
            known_server.as_mut().and_then(|known_server| known_server.claim_ticket(fingerprint));
        let server = address.resolve()?;
        let socket = Socket::open(server, options.link.conditions())
            .map_err(|cause| Error::Transport(format!("{server} cannot be reached: {cause}")))?;
        let connect_options =
            ConnectOptions { server, fingerprint, name: player.name.clone(), ticket, seed: None };
        let mut client = Client::new(Instant::now(), connect_options)?;
        client.set_sync_mode(player.sync_mode());
        Ok(Self {
            client,
            join_address,
            socket,
            match_request,
            known_server,
            server: server_thread,
        })
    }

    /// The time to give the client, which stands still while a solo game is paused.
    pub fn now(&self) -> Instant {
        self.server.as_ref().map_or_else(Instant::now, ServerThread::now)
    }

    /// Whether the player is alone with a server of his own.
    pub fn is_solo(&self) -> bool {
        self.server.is_some() && self.join_address.is_none()
    }

    /// Pauses or resumes a solo game. It does nothing where other people may be playing.
    pub fn set_paused(&self, paused: bool) {
        self.server.iter().filter(|_| self.is_solo()).for_each(|server| server.set_paused(paused));
    }

    /// Receives packets, plays the ticks that are due and sends packets. Returns the new events.
    pub fn update_network(&mut self, decide: impl FnMut(&Frame) -> Input) -> Vec<Event> {
        let now = self.now();
        self.socket.receive(now, &mut self.client);
        self.client.update(now, decide);
        let events: Vec<_> = std::iter::from_fn(|| self.client.poll_event()).collect();
        for event in &events {
            if let Event::Welcomed { fingerprint, ticket, resumed } = *event {
                if let Some(Err(error)) =
                    self.known_server.as_mut().map(|it| it.remember(fingerprint, ticket))
                {
                    eprintln!("shooter: this server will not be remembered: {error}");
                }
                if !resumed && !events.contains(&Event::MatchAbandoned) {
                    self.request_match();
                }
            }
        }
        self.socket.send(now, &mut self.client);
        events
    }

    /// Asks for a match of the kind that the connection was opened for.
    pub fn request_match(&mut self) {
        self.client.send_message(self.now(), &self.match_request);
    }

    /// Closes the connection, which frees the seat, and deletes the saved ticket.
    pub fn close(mut self) {
        self.known_server.iter_mut().for_each(KnownServer::forget_ticket);
        let now = self.now();
        self.socket.close(now, &mut self.client);
    }
}

fn bind_host(options: &Options, settings: ServerSettings) -> Result<UdpServer, BoxError> {
    let identity = load_or_create_identity(&options.state_folder())?;
    let bind = |address: SocketAddr| UdpServer::bind(address, &identity, settings);
    let anywhere = |port| bind((Ipv4Addr::UNSPECIFIED, port).into());
    Ok(options.bind.map_or_else(|| anywhere(DEFAULT_PORT).or_else(|_| anywhere(0)), bind)?)
}
