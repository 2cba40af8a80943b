//! What is kept on disk between runs.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hitofude_shooter_net::Identity;
use hitofude_shooter_net::protocol::MAX_BYTES;

use crate::Error;

/// The user's own folder for the game's files, or one in the working folder if there is none.
pub fn state_folder() -> PathBuf {
    dirs::data_local_dir().map_or(".hitofude-shooter".into(), |data| data.join("hitofude-shooter"))
}

/// The certificate and key in `folder`, which are made if there are none.
///
/// # Errors
/// If they cannot be read or saved, or are damaged.
pub fn load_or_create_identity(folder: &Path) -> Result<Identity, Error> {
    let path = folder.join("server-key");
    let file_error = |cause| Error::File { path: path.clone(), cause };
    if !path.try_exists().map_err(file_error)? {
        // If another server has just made one, that one stands.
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

/// Replaces a file in one step, with one that only its owner can read.
///
/// # Errors
/// If it or its folder cannot be written.
pub fn write_private_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_temp_file(path, bytes)?.persist(path)?;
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
