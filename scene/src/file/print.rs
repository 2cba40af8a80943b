//! Writes a scene file's keys as JSON.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;

use super::error::LocatedError;
use super::prescan::prescan;
use super::schema::FileKeys;
use crate::limits;

pub(super) fn print(keys: &FileKeys) -> Result<Vec<u8>, LocatedError> {
    let mut json = serde_json::Serializer::with_formatter(Vec::new(), LineFormatter::default());
    keys.serialize(&mut json).map_err(|error| LocatedError::new("saving", error.to_string()))?;
    let mut bytes = json.into_inner();
    bytes.push(b'\n');
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(LocatedError::new(
            "saving",
            format!("the file would be over {} MiB", limits::FILE_BYTES >> 20),
        ));
    }
    // A file that is over the limits for loading must not be written.
    prescan(&bytes).map_err(|error| LocatedError::new("saving", error.cause))?;
    Ok(bytes)
}

/// Gives each top-level key and each node a line of its own, so that saved scenes diff well.
#[derive(Default)]
struct LineFormatter {
    /// For each open bracket, whether its contents span several lines.
    open: Vec<bool>,
    /// `Some` if the next value is an item of a list, and true if it is the first item.
    item: Option<bool>,
}

impl LineFormatter {
    fn new_line<W: ?Sized + io::Write>(&self, out: &mut W) -> io::Result<()> {
        write!(out, "\n{:1$}", "", 2 * self.open.iter().filter(|&&broken| broken).count())
    }

    fn break_line<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open.last_mut().into_iter().for_each(|broken| *broken = true);
        self.new_line(out)
    }

    fn close<W: ?Sized + io::Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    /// Writes a number, after a space if it follows another in a list.
    fn number<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        value: impl std::fmt::Debug,
    ) -> io::Result<()> {
        write!(out, "{}{value:?}", if self.item.take() == Some(false) { " " } else { "" })
    }
}

impl Formatter for LineFormatter {
    fn write_i32<W: ?Sized + io::Write>(&mut self, out: &mut W, value: i32) -> io::Result<()> {
        self.number(out, value)
    }

    fn write_u8<W: ?Sized + io::Write>(&mut self, out: &mut W, value: u8) -> io::Result<()> {
        self.number(out, value)
    }

    fn write_u32<W: ?Sized + io::Write>(&mut self, out: &mut W, value: u32) -> io::Result<()> {
        self.number(out, value)
    }

    fn write_f32<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        self.number(out, value)
    }

    fn write_f64<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        self.number(out, value)
    }

    fn begin_string<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.item.take() == Some(false) { b" \"" } else { b"\"" })
    }

    fn begin_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open.push(false);
        out.write_all(if self.item.take() == Some(false) { b" [" } else { b"[" })
    }

    fn begin_array_value<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.item = Some(first);
        out.write_all(if first { b"" } else { b"," })
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.item = None;
        self.close(out, b"]")
    }

    fn begin_object<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        if self.item.take().is_some() {
            self.break_line(out)?;
        }
        self.open.push(false);
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        match self.open.len() {
            1 => self.break_line(out),
            _ => out.write_all(if first { b"" } else { b" " }),
        }
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
