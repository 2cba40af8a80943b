//! Saving spans for Perfetto.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use hitofude_scene::{Error, sync};
use tracing::Level;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

/// Gathers the engine's `tracing` spans and your own, for a file that Perfetto and `chrome://tracing` open. It keeps them in
/// memory, at about 10 MB a minute. It needs the `trace` feature.
///
/// ```no_run
/// let trace = hitofude::profile::Trace::start()?;
/// tracing::debug_span!("load the level").in_scope(|| {});
/// trace.save("trace.json")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is written until it is saved"]
pub struct Trace {
    ends_on_drop: tracing_chrome::FlushGuard,
    json: SharedBytes,
}

impl Trace {
    /// Starts to gather the spans of every thread, down to the debug level.
    ///
    /// # Errors
    /// If the program already has a global `tracing` subscriber, as it has after an earlier trace. To keep your own, add
    /// a layer of `tracing-chrome` to it.
    pub fn start() -> io::Result<Self> {
        let json = SharedBytes::default();
        let (layer, guard) = tracing_chrome::ChromeLayerBuilder::new().writer(json.clone()).build();
        let layer = layer.with_filter(filter_fn(|it| it.is_span() && *it.level() <= Level::DEBUG));
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer))
            .map_err(io::Error::other)?;
        Ok(Self { ends_on_drop: guard, json })
    }

    /// Ends the trace and writes it.
    ///
    /// # Errors
    /// If the file cannot be written. An earlier file at `path` is then left as it was.
    pub fn save(self, path: impl AsRef<Path>) -> Result<(), Error> {
        drop(self.ends_on_drop);
        sync::write_file(path.as_ref(), &self.json.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").finish_non_exhaustive()
    }
}

/// `tracing-chrome` panics if a write fails, so it is given no file.
#[derive(Clone, Default)]
struct SharedBytes(Arc<Mutex<Vec<u8>>>);

impl io::Write for SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
