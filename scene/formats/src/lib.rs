//! Readers for other tools' files: bytes in, plain data out.
//!
//! This crate opens no files, decodes no images and knows nothing of the scene graph. It is a part
//! of `hitofude`, not public API. Every float that it returns is finite. Pixels have y down and
//! angles are clockwise radians, whatever the file's convention.
//!
//! A file is read in three steps: a [`Source`] decodes its text, a [`Document`] holds its parsed
//! syntax, and the reader for the document's [`Kind`] returns its data.
//!
//! ```
//! use hitofude_formats::{Kind, Source, atlas};
//!
//! let source = Source::new(b"ui.png\nsize: 64, 64\nbutton\nbounds: 2, 2, 30, 12\n");
//! let document = source.parse()?;
//! assert_eq!(document.kind(), Kind::Atlas);
//! assert_eq!(atlas::read(&document)?.frames[0].size, [30, 12]);
//! # Ok::<(), hitofude_formats::Error>(())
//! ```

pub mod animations;
pub mod atlas;
pub mod bmfont;
mod document;
pub mod emitter;
pub mod encoding;
mod error;
pub mod limits;
pub mod map;
pub mod skeleton;
mod source;
mod syntax;

pub use document::{Document, Kind, describe_bytes};
pub use error::Error;
pub use source::Source;
