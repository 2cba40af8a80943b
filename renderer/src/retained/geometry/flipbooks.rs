//! Looping sprites. A flipbook is cut into tracks once, however many nodes play it.

use std::collections::hash_map::Entry;

use hitofude_scene::sync::{self, Flipbook, NodeIndex};
use rustc_hash::FxHashMap;

use super::context::{Output, QuadSink, Source};
use super::tracks::Tracks;
use super::writer::QuadWriter;

/// A flipbook's id, and how its frames are cut up.
type Key = (u64, bool, u32, u8);

fn key_of(source: Source<'_>, node: NodeIndex, flipbook: &Flipbook) -> Key {
    let settings = source.cut_settings(node);
    (flipbook.id(), settings.untrimmed, settings.padding.to_bits(), settings.filter as u8)
}

#[derive(Debug)]
struct Book {
    tracks: Tracks,
    players: u32,
}

/// # Invariants
/// `books` holds exactly those that `players` name.
#[derive(Debug, Default)]
pub(super) struct Flipbooks {
    books: FxHashMap<Key, Book>,
    players: FxHashMap<NodeIndex, Key>,
}

impl Flipbooks {
    #[inline]
    pub fn any(&self) -> bool {
        !self.players.is_empty()
    }

    pub fn remove(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        if let Some(key) = self.players.remove(&node) {
            self.release(key, writer);
        }
    }

    /// Writes the quads of a node that plays `flipbook`. Returns true if it has other quads than before.
    pub fn write(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        (flipbook, phase): (&Flipbook, u32),
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let key = key_of(source, node, flipbook);
        let book = self.books.entry(key).or_insert_with(|| {
            let (mut sink, mut ends) = (writer.begin(source, node, out.images), vec![0]);
            for frame in flipbook.frames() {
                sync::primitives(frame, out.glyphs, 1.0, &mut sink);
                ends.push(sink.quad_count());
            }
            sink.finish(node, out.diagnostics);
            let timing = (flipbook.timing().rate(), flipbook.timing().starts());
            Book { tracks: writer.add_tracks(&ends, timing, out.images), players: 0 }
        });
        book.players += 1;
        let is_reallocated =
            writer.write_tracks(source, node, &book.tracks, [[phase, 0]].into_iter(), out);
        if let Some(earlier) = self.players.insert(node, key) {
            self.release(earlier, writer);
        }
        is_reallocated
    }

    fn release(&mut self, key: Key, writer: &mut QuadWriter) {
        if let Entry::Occupied(mut book) = self.books.entry(key) {
            book.get_mut().players -= 1;
            if book.get().players == 0 {
                writer.tracks.remove_tracks(book.remove().tracks);
            }
        }
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &super::tracks::Block> {
        self.books.values().map(|book| &book.tracks.block)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, source: Source<'_>) {
        for node in (0..source.scene.rows() as u32).map(NodeIndex) {
            let played = source.scene.flipbook(node).filter(|_| source.attachments.contains(node));
            let key = played.map(|(book, _)| key_of(source, node, book));
            assert_eq!(self.players.get(&node).copied(), key);
        }
        for (key, book) in &self.books {
            assert_eq!(
                self.players.values().filter(|&it| it == key).count(),
                book.players as usize
            );
        }
    }
}
