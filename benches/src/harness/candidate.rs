//! The renderers that can be measured, and the worker process that runs each.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use hitofude_workloads::worker::{self, BoxError, Job, Ready, TimeSlice, Timings};

/// Each peer with its variants, which are described in that peer's `main.rs`.
const PEERS: [(&str, &[&str]); 2] =
    [("macroquad", &["sprites", "meshes"]), ("bevy", &["sprites", "parallel"])];

/// A software driver frees megabytes after each frame. Whether glibc then gives them back to the system,
/// and faults them in again, is an accident of the process's earlier allocations that can add half to
/// a frame. These settings keep the heap, for every engine's whole frames alike.
const KEEP_HEAP: [(&str, &str); 2] =
    [("MALLOC_TRIM_THRESHOLD_", "1073741824"), ("MALLOC_MMAP_THRESHOLD_", "33554432")];

/// A renderer to measure: one variant of one program.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    /// The peer's name, or `None` for a renderer that is built into this program.
    pub peer: Option<&'static str>,
    pub variant: &'static str,
    program: PathBuf,
}

impl Candidate {
    pub fn built_in(variant: &'static str) -> Result<Self, BoxError> {
        Ok(Self { peer: None, variant, program: std::env::current_exe()? })
    }

    /// Builds the peers, which are a separate workspace, and returns all their variants.
    pub fn build_peers() -> Result<Vec<Self>, BoxError> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers");
        let target = folder.join("target");
        eprintln!("Building the peers. The first time, Bevy takes many minutes.");
        // Bevy asks for a newer Rust than it needs.
        let status = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["build", "--release", "--locked", "--ignore-rust-version", "--target-dir"])
            .arg(&target)
            .current_dir(&folder)
            .status()
            .map_err(|error| format!("cannot run cargo in {}: {error}", folder.display()))?;
        if !status.success() {
            return Err(format!(
                "the peers in {} did not build; Bevy needs Rust 1.96",
                folder.display()
            )
            .into());
        }
        Ok(Self::peers_in(&target.join("release")))
    }

    /// All the variants of those peers whose programs lie in `folder`.
    pub fn peers_in(folder: &Path) -> Vec<Self> {
        let candidates = PEERS.into_iter().flat_map(|(peer, variants)| {
            let program = folder.join(format!("peer-{peer}{}", std::env::consts::EXE_SUFFIX));
            variants.iter().map(move |&variant| Self {
                peer: Some(peer),
                variant,
                program: program.clone(),
            })
        });
        candidates.filter(|it| it.program.is_file()).collect()
    }

    pub fn name(&self) -> String {
        self.peer.map_or(self.variant.to_owned(), |peer| format!("{peer} {}", self.variant))
    }

    /// Whether this variant bypasses its engine's sprite API, and uses a batcher that was written
    /// for these scenes.
    pub fn is_hand_batched(&self) -> bool {
        (self.peer, self.variant) == (Some("macroquad"), "meshes")
    }

    /// Whether a frame is complete when it returns. A pipelined frame overlaps the next, so its
    /// whole time cannot be measured.
    pub fn finishes_frames(&self) -> bool {
        self.variant != "parallel"
    }

    /// Starts a worker, and waits until it has built its scene. With `picture`, it draws on a real
    /// adapter and saves its validation frame at that path.
    pub(super) fn start(
        &self,
        workload: &str,
        picture: Option<PathBuf>,
    ) -> Result<Worker, BoxError> {
        let mut child = Command::new(&self.program)
            .arg("--worker")
            .envs(KEEP_HEAP.into_iter().filter(|_| picture.is_some()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", self.program.display()))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
        let mut process = WorkerProcess { child, input, output: BufReader::new(output) };
        let job = Job { workload: workload.to_owned(), variant: self.variant.to_owned(), picture };
        worker::send(&mut process.input, &job).map_err(|_| STOPPED)?;
        let ready = worker::receive(&mut process.output)?.ok_or(STOPPED)?;
        Ok(Worker { process, ready })
    }
}

const STOPPED: &str = "its process stopped, with the message above";

/// A candidate's process, which has built its scene and is waiting for a time slice.
pub(super) struct Worker {
    process: WorkerProcess,
    pub ready: Ready,
}

impl Worker {
    pub fn run_slice(&mut self, slice: TimeSlice) -> Result<Timings, BoxError> {
        worker::send(&mut self.process.input, &slice).map_err(|_| STOPPED)?;
        Ok(worker::receive(&mut self.process.output)?.ok_or(STOPPED)?)
    }
}

struct WorkerProcess {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Drop for WorkerProcess {
    /// Kills the worker, because it has nothing to save and a large scene takes seconds to free.
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
