//! The state folder, and the server's key file in it.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hitofude_shooter_net::Identity;
use hitofude_shooter_net::protocol::MAX_BYTES;

use crate::Error;

/// The default folder for the game's files. It is in the user's data folder, or in the working
/// folder if the user has none.
pub fn state_folder() -> PathBuf {
    dirs::data_local_dir().map_or(".hitofude-shooter".into(), |data| data.join("hitofude-shooter"))
}

/// Loads the server's identity from `folder`, and first generates one if there is none.
///
/// # Errors
/// If the key file cannot be read or written, or is damaged.
pub fn load_or_create_identity(folder: &Path) -> Result<Identity, Error> {
    let path = folder.join("server-key");
    let file_error = |cause| Error::File { path: path.clone(), cause };
    if !path.try_exists().map_err(file_error)? {
        // If another server creates the file first, keep its key instead of overwriting it.
        match write_temp_file(&path, &Identity::generate()?.to_bytes())
            .map_err(file_error)?
            .persist_noclobber(&path)
        {
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(file_error(failure.error));
            }
            _ => {}
        }
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(&path).map_err(file_error)?;
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(file_error)?;
    Identity::from_bytes(&bytes).ok_or(Error::Damaged(path))
}

/// Atomically creates or replaces a file that only its owner can read.
///
/// # Errors
/// If the file or its folder cannot be written.
pub fn write_private_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_temp_file(path, bytes)?.persist(path)?;
    Ok(())
}

/// Atomically creates or replaces a file that other users, such as a monitoring system's, can read.
///
/// # Errors
/// If the file or its folder cannot be written.
pub fn write_public_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = write_temp_file(path, bytes)?;
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    file.persist(path)?;
    Ok(())
}

fn write_temp_file(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
