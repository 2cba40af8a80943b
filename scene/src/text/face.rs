//! The bytes of one TrueType or OpenType font file.

use std::sync::Arc;

use swash::{CacheKey, FontRef};

/// One font file.
#[derive(Clone)]
pub(super) struct Face {
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    offset: u32,
    pub key: CacheKey,
}

impl Face {
    pub fn new(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Option<Self> {
        let FontRef { offset, key, .. } = FontRef::from_index((*bytes).as_ref(), 0)?;
        Some(Self { bytes, offset, key })
    }

    pub fn font(&self) -> FontRef<'_> {
        FontRef { data: (*self.bytes).as_ref(), offset: self.offset, key: self.key }
    }

    /// Whether every table that the directory lists lies inside the file.
    pub fn is_whole(&self) -> bool {
        let bytes = self.font().data;
        let Some([.., high, low]) =
            bytes.get(self.offset as usize..).and_then(<[u8]>::first_chunk::<6>)
        else {
            return false;
        };
        let records =
            bytes.get(self.offset as usize + 12..).unwrap_or_default().as_chunks::<16>().0;
        let ends_inside = |record: &[u8; 16]| {
            let words =
                record.as_chunks().0.iter().map(|&word| u64::from(u32::from_be_bytes(word)));
            words.skip(2).sum::<u64>() <= bytes.len() as u64
        };
        records
            .get(..u16::from_be_bytes([*high, *low]).into())
            .is_some_and(|all| all.iter().all(ends_inside))
    }
}
