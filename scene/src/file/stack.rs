//! A stack that is large enough for the deepest scene file.

use std::path::Path;

use crate::Error;

/// Runs `work` on a thread with a large stack. `path` is only used in an error's message.
///
/// serde recurses once for each level of a file, and the caller's own stack may be nearly full.
pub(super) fn with_deep_stack<T: Send>(
    path: &Path,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    // A web page has no threads. Its stack is as large as the linker made it.
    if cfg!(target_arch = "wasm32") {
        return work();
    }
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(32 << 20)
            .spawn_scoped(scope, work)
            .map_err(|cause| Error::Io { path: path.to_owned(), cause })?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
