//! What the client saves about the servers that it joins: each one's fingerprint, for trust on
//! first use, and a ticket to resume a match with after a crash.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use hitofude_shooter_net::protocol::{MAX_BYTES, Ticket, decode, encode};
use hitofude_shooter_net::{Address, Fingerprint};
use hitofude_shooter_server::write_private_file;

use crate::error::BoxError;

/// The number of ticket files, which is how many games on one machine can hold a ticket at once.
const TICKET_FILES: u8 = 16;

/// The saved state of the server at one address.
pub struct KnownServer {
    address: Address,
    /// The path of the `known-servers` file, which holds one join address on each line.
    list_path: PathBuf,
    /// The file that holds this game's ticket. It stays locked while the game runs, so two windows
    /// never share a ticket, and an unlocked ticket is one that a crashed game has left.
    ticket_file: Option<File>,
}

impl KnownServer {
    pub fn new(folder: &Path, address: Address) -> Self {
        Self { address, list_path: folder.join("known-servers"), ticket_file: None }
    }

    /// The fingerprint to expect: the one in the address, or else the one that was saved for this
    /// host and port.
    pub fn fingerprint(&self) -> Result<Option<Fingerprint>, BoxError> {
        if self.address.fingerprint.is_some() {
            return Ok(self.address.fingerprint);
        }
        Ok(self
            .read_list()?
            .into_iter()
            .find(|it| self.has_same_address(it))
            .and_then(|it| it.fingerprint))
    }

    /// Locks a ticket file for this game, and returns the ticket in it if the server with
    /// `fingerprint` issued that. It prefers such a file to an empty one. A ticket is never
    /// returned for any other server.
    pub fn claim_ticket(&mut self, fingerprint: Option<Fingerprint>) -> Option<Ticket> {
        let (folder, issuer) = (self.list_path.parent()?, fingerprint.map(|it| it.to_string()));
        std::fs::create_dir_all(folder).ok()?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        for number in 0..TICKET_FILES {
            options.read(true).write(true).create(self.ticket_file.is_none());
            let (file, mut bytes) =
                (options.open(folder.join(format!("ticket-{number}"))).ok()?, Vec::new());
            if file.try_lock().is_err() {
                continue;
            }
            _ = (&file).take(MAX_BYTES as u64).read_to_end(&mut bytes);
            let found =
                decode::<(String, Ticket)>(&bytes).ok().filter(|it| Some(&it.0) == issuer.as_ref());
            if let Some((_, ticket)) = found {
                self.ticket_file = Some(file);
                return Some(ticket);
            }
            self.ticket_file.get_or_insert(file);
        }
        None
    }

    /// Saves the ticket, and adds the fingerprint to the list or replaces the one that was there.
    pub fn remember(&mut self, fingerprint: Fingerprint, ticket: Ticket) -> Result<(), BoxError> {
        // Failing to save the ticket only prevents resuming after a crash, so it is not an error.
        _ = self.store_ticket(&encode(&(fingerprint.to_string(), ticket)));
        let (mut servers, address) =
            (self.read_list()?, Address { fingerprint: Some(fingerprint), ..self.address.clone() });
        if servers.contains(&address) {
            return Ok(());
        }
        servers.retain(|other| !self.has_same_address(other));
        let text: String = servers.iter().chain([&address]).map(|it| format!("{it}\n")).collect();
        write_private_file(&self.list_path, text.as_bytes()).map_err(|cause| self.file_error(cause))
    }

    pub fn forget_ticket(&mut self) {
        _ = self.store_ticket(&[]);
    }

    fn store_ticket(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(file) = &mut self.ticket_file else { return Ok(()) };
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(bytes)
    }

    fn read_list(&self) -> Result<Vec<Address>, BoxError> {
        let text = match std::fs::read_to_string(&self.list_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.map_err(|cause| self.file_error(cause))?,
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        lines
            .map(|(number, line)| {
                line.parse().map_err(|it| self.file_error(format!("line {number}: {it}")))
            })
            .collect()
    }

    fn has_same_address(&self, other: &Address) -> bool {
        (&other.host, other.port) == (&self.address.host, self.address.port)
    }

    fn file_error(&self, cause: impl std::fmt::Display) -> BoxError {
        format!("{}: {cause}", self.list_path.display()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_outlives_its_game_and_is_never_taken_from_a_running_one() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, other] =
            ["1", "2"].map(|digit| digit.repeat(32).parse::<Fingerprint>().unwrap());
        let start = |fingerprint| {
            let mut known_server = KnownServer::new(folder.path(), "127.0.0.1:9".parse().unwrap());
            (known_server.claim_ticket(Some(fingerprint)), known_server)
        };
        let ((_, mut first), (_, mut second)) = (start(ours), start(ours));
        first.remember(ours, Ticket([1; 16])).unwrap();
        second.remember(ours, Ticket([2; 16])).unwrap();
        assert_eq!((start(ours).0, first.fingerprint().unwrap()), (None, Some(ours)));
        first.forget_ticket();
        drop((first, second));
        assert_eq!((start(other).0, start(ours).0), (None, Some(Ticket([2; 16]))));
    }
}
