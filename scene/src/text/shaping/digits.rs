//! Shaping whole numbers from a table. They change too often for a cache of words to hold them.

use super::word::ShapedGlyph;

/// By a digit, and then by the digit after it or 10 at the end: the first one's glyph.
pub(super) struct DigitTable([[ShapedGlyph; 11]; 10]);

impl DigitTable {
    /// Learns from `shape` what it does to each pair of digits. It is `None` if that does not explain
    /// what it does to every three in a row.
    pub fn learn(mut shape: impl FnMut(&str) -> Vec<ShapedGlyph>) -> Option<Self> {
        let mut table = Self([[ShapedGlyph::new(ShapedGlyph::BLANK, 0, 0.0); 11]; 10]);
        for (digit, row) in table.0.iter_mut().enumerate() {
            for (next, glyph) in row.iter_mut().enumerate() {
                let pair = if next == 10 { digit.to_string() } else { format!("{digit}{next}") };
                *glyph = *shape(&pair).first()?;
            }
        }
        let triples: String = (0..1000).map(|number| format!("{number:03}")).collect();
        let samples = ["10", "100", "0000000", &triples];
        samples.into_iter().all(|it| table.shape(it).eq(shape(it))).then_some(table)
    }

    /// `number` has only ASCII digits.
    #[inline]
    pub fn shape(&self, number: &str) -> impl Iterator<Item = ShapedGlyph> {
        let digits = number.as_bytes();
        digits.iter().enumerate().map(|(at, digit)| {
            let next = digits.get(at + 1).map_or(10, |next| next - b'0');
            ShapedGlyph {
                cluster: at as u32,
                ..self.0[usize::from(digit - b'0')][usize::from(next)]
            }
        })
    }
}
