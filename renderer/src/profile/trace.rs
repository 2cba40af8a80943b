//! Saving spans for Perfetto.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use tracing::Level;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

/// While it lives, it writes the engine's `tracing` spans and your own to a file that Perfetto and `chrome://tracing` open.
/// It needs the `trace` feature.
///
/// ```no_run
/// let _trace = hitofude::profile::Trace::start("trace.json")?;
/// let _span = tracing::debug_span!("load the level").entered();
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "the trace ends when this is dropped"]
pub struct Trace {
    _flushes_on_drop: tracing_chrome::FlushGuard,
}

impl Trace {
    /// Starts to write the spans of every thread, down to the debug level.
    ///
    /// # Errors
    /// If the file cannot be made, or the program already has a global `tracing` subscriber. In that case, add a layer of
    /// `tracing-chrome` to your own.
    pub fn start(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let named =
            |cause: &dyn fmt::Display| io::Error::other(format!("{}: {cause}", path.display()));
        if tracing::dispatcher::has_been_set() {
            return Err(named(&"the program already has a `tracing` subscriber"));
        }
        let file = BufWriter::new(File::create(path).map_err(|cause| named(&cause))?);
        let (layer, guard) = tracing_chrome::ChromeLayerBuilder::new().writer(file).build();
        let layer = layer.with_filter(filter_fn(|it| it.is_span() && *it.level() <= Level::DEBUG));
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer))
            .map_err(|cause| named(&cause))?;
        Ok(Self { _flushes_on_drop: guard })
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").finish_non_exhaustive()
    }
}
