//! Runs `shooter-server` as a user would, on loopback.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use hitofude_shooter_net::{Address, Client, ConnectOptions, LinkConditions, Socket, Status};

/// A child process that is killed when it is dropped, so that a failed test leaves none running.
struct Process(Option<Child>);

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

fn command(state: &Path, bind: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shooter-server"));
    command
        .args(["--bind", bind, "--state"])
        .arg(state)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn start(state: &Path) -> (Process, Address) {
    start_with(state, &[])
}

fn start_with(state: &Path, flags: &[&str]) -> (Process, Address) {
    let (mut process, mut line) =
        (Process(command(state, "127.0.0.1:0").args(flags).spawn().ok()), String::new());
    BufReader::new(process.0.as_mut().unwrap().stdout.take().unwrap())
        .read_line(&mut line)
        .unwrap();
    (process, line.strip_prefix("Join at ").unwrap().parse().unwrap())
}

fn next_status(client: &mut Client, socket: &mut Socket) -> Status {
    let (before, deadline) = (client.status().clone(), Instant::now() + Duration::from_secs(30));
    while *client.status() == before && Instant::now() < deadline {
        socket.receive(Instant::now(), client);
        client.update(Instant::now(), |_| Default::default());
        socket.send(Instant::now(), client);
        std::thread::sleep(Duration::from_millis(2));
    }
    client.status().clone()
}

#[cfg(unix)]
#[test]
fn it_logs_json_and_on_sigterm_tells_its_players_and_exits() {
    use hitofude_shooter_net::{Error, protocol::CloseReason};

    let state = tempfile::tempdir().unwrap();
    let (mut process, address) = start(state.path());
    let (server, name) = (address.resolve().unwrap(), "\"}\n\u{1b}[2J".to_owned());
    let connect_options =
        ConnectOptions { server, fingerprint: address.fingerprint, name, ticket: None, seed: None };
    let mut client = Client::new(Instant::now(), connect_options).unwrap();
    let mut socket = Socket::open(server, LinkConditions::default()).unwrap();
    assert_eq!(next_status(&mut client, &mut socket), Status::Lobby);
    let id = process.0.as_ref().unwrap().id();
    assert!(
        Command::new("sh").args(["-c", &format!("kill -TERM {id}")]).status().unwrap().success()
    );
    assert_eq!(
        next_status(&mut client, &mut socket),
        Status::Closed(Error::Closed(CloseReason::Shutdown))
    );

    let output = process.0.take().unwrap().wait_with_output().unwrap();
    let lines: Vec<serde_json::Value> =
        output.stderr.lines().map(|it| serde_json::from_str(&it.unwrap()).unwrap()).collect();
    assert!(
        output.status.success() && lines.iter().any(|line| line["name"] == "\"} [2J"),
        "{lines:?}"
    );
}

#[test]
fn a_stream_of_visitors_cannot_fill_the_log() {
    let state = tempfile::tempdir().unwrap();
    let (mut process, address) =
        start_with(state.path(), &["--max-per-address", "1", "--shared-address", "127.0.0.1"]);
    let mut log = process.0.as_mut().unwrap().stderr.take().unwrap();
    let reader = std::thread::spawn(move || std::io::read_to_string(&mut log).unwrap());
    let (server, started) = (address.resolve().unwrap(), Instant::now());
    for _ in 0..100 {
        let connect_options = ConnectOptions {
            server,
            fingerprint: None,
            name: "a".into(),
            ticket: None,
            seed: None,
        };
        let mut client = Client::new(Instant::now(), connect_options).unwrap();
        let mut socket = Socket::open(server, LinkConditions::default()).unwrap();
        assert_eq!(next_status(&mut client, &mut socket), Status::Lobby);
        socket.close(Instant::now(), &mut client);
    }
    drop(process);
    let (lines, allowed) =
        (reader.join().unwrap().lines().count(), 102 + 2 * started.elapsed().as_secs() as usize);
    assert!((100..=allowed + 2).contains(&lines), "{lines} lines for 200 events");
}

#[test]
fn it_keeps_its_fingerprint_and_names_what_stops_it_from_starting() {
    let state = tempfile::tempdir().unwrap();
    let ((_first, address), (_second, again)) = (start(state.path()), start(state.path()));
    assert_eq!(address.fingerprint, again.fingerprint);

    let error_output = |bind: &str| {
        let output = command(state.path(), bind).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let (taken, key) = (address.resolve().unwrap().to_string(), state.path().join("server-key"));
    assert!(error_output(&taken).contains(&format!("cannot listen on {taken}")));
    std::fs::write(&key, "notes").unwrap();
    assert!(error_output("127.0.0.1:0").contains(key.to_str().unwrap()));
    assert_eq!(std::fs::read(key).unwrap(), b"notes");
}

#[test]
fn it_keeps_its_load_in_a_file() {
    let state = tempfile::tempdir().unwrap();
    let path = state.path().join("load.prom");
    let (_process, address) = start_with(
        state.path(),
        &["--status-every", "1", "--metrics-file", path.to_str().unwrap()],
    );
    let server = address.resolve().unwrap();
    let options =
        ConnectOptions { server, fingerprint: None, name: "a".into(), ticket: None, seed: None };
    let mut client = Client::new(Instant::now(), options).unwrap();
    assert_eq!(
        next_status(&mut client, &mut Socket::open(server, LinkConditions::default()).unwrap()),
        Status::Lobby
    );
    let shows_player = |_| {
        std::thread::sleep(Duration::from_millis(50));
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("# TYPE shooter_players gauge\nshooter_players 1\n")
    };
    assert!((0..200).any(shows_player));
}
