//! Tiny fonts whose glyphs are boxes, written table by table.

use std::collections::BTreeMap;

/// Font units in the em, so that a unit is a pixel at this font size.
pub const EM: f32 = 100.0;

/// A character, its advance, and its ink's left, bottom, right and top.
pub type BoxGlyph = (char, i16, [i16; 4]);

pub struct BoxFont {
    tables: BTreeMap<[u8; 4], Vec<u8>>,
    glyph_count: i16,
}

fn shorts(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_be_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_be_bytes()).collect()
}

impl BoxFont {
    /// The glyphs' ids count from 1, and their characters must be in order.
    pub fn new(glyphs: &[BoxGlyph], [ascent, descent]: [i16; 2]) -> Self {
        let count = glyphs.len() as i16 + 1;
        let (mut outlines, mut starts, mut metrics) = (Vec::new(), vec![0], Vec::new());
        for &(_, advance, [left, bottom, right, top]) in
            [('\0', 50, [5, 0, 45, 70])].iter().chain(glyphs)
        {
            let (width, height) = (right - left, top - bottom);
            if width > 0 {
                outlines.extend(shorts(&[1, left, bottom, right, top, 3, 0, 0x0101, 0x0101]));
                outlines.extend(shorts(&[left, 0, width, 0, bottom, height, 0, -height]));
            }
            starts.push(outlines.len() as u32);
            metrics.extend(shorts(&[advance, left]));
        }
        let groups = (1..).zip(glyphs).flat_map(|(id, it)| longs(&[it.0.into(), it.0.into(), id]));
        let length = glyphs.len() as u32;
        let map = [
            shorts(&[0, 1, 3, 10, 0, 12, 12, 0]),
            longs(&[16 + 12 * length, 0, length]),
            groups.collect(),
        ];
        let head = [
            longs(&[1 << 16, 0, 0, 0x5f0f_3cf5]),
            shorts(&[0, EM as i16]),
            vec![0; 30],
            shorts(&[1, 0]),
        ];
        let header = [shorts(&[1, 0, ascent, -descent, 0, 200]), vec![0; 22], shorts(&[count])];
        let tables = [
            (*b"cmap", map.concat()),
            (*b"glyf", outlines),
            (*b"head", head.concat()),
            (*b"hhea", header.concat()),
            (*b"hmtx", metrics),
            (*b"loca", longs(&starts)),
            (*b"maxp", [shorts(&[1, 0, count, 4, 1]), vec![0; 22]].concat()),
        ];
        Self { tables: tables.into(), glyph_count: count }
    }

    /// Adds a weight axis from its default of 100 to 900, where each box and each advance is `wider`.
    pub fn with_weight_axis(mut self, wider: i8) -> Self {
        let axis = [b"wght".to_vec(), longs(&[100 << 16, 100 << 16, 900 << 16]), shorts(&[0, 256])];
        self.tables.insert(*b"fvar", [shorts(&[1, 0, 16, 2, 1, 20, 0, 8]), axis.concat()].concat());
        // One tuple that peaks at 1, with deltas for all four corners and all four phantom points.
        let deltas = [7, 0, 0, wider, wider, 0, wider, 0, 0, -0x79].map(i8::cast_unsigned);
        let one = [
            shorts(&[1, 10, 11, 0xa000_u16.cast_signed(), 0x4000]),
            vec![0],
            deltas.to_vec(),
            vec![0],
        ]
        .concat();
        let count = self.glyph_count;
        let starts: Vec<_> = (0..=count).map(|at| at * one.len() as i16 / 2).collect();
        let data_start = 20 + 2 * starts.len() as i16;
        let header = shorts(&[1, 0, 1, 0, 0, data_start, count, 0, 0, data_start]);
        self.tables
            .insert(*b"gvar", [header, shorts(&starts), one.repeat(count as usize)].concat());
        self
    }

    /// Glyph 1 becomes glyph 2 in the one colour of the palette, under glyph 3 in the text's colour.
    pub fn with_color_layers(self, rgba: [u8; 4]) -> Self {
        let table = shorts(&[0, 1, 0, 14, 0, 20, 2, 1, 0, 2, 2, 0, 3, -1]);
        self.with_colors(table, &[rgba])
    }

    /// Glyph 1 becomes glyph 2, filled with a gradient that turns anticlockwise about `center`, from the
    /// right round to the right again.
    pub fn with_sweep(self, center: [i16; 2], colors: [[u8; 4]; 2]) -> Self {
        let header =
            [shorts(&[1, 0, 0, 0, 0, 0, 0]), longs(&[34, 0, 0, 0, 0, 1]), shorts(&[1, 0, 10])];
        let fill = [
            vec![10, 0, 0, 6],
            shorts(&[2]),
            vec![8, 0, 0, 12],
            shorts(&[center[0], center[1], -0x4000, 0x4000]),
        ];
        let stops = [vec![0], shorts(&[2, 0, 0, 0x4000, 0x4000, 1, 0x4000])];
        self.with_colors([header.concat(), fill.concat(), stops.concat()].concat(), &colors)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.bytes_at(0)
    }

    pub fn collection(fonts: &[Self]) -> Vec<u8> {
        let mut bytes =
            [b"ttcf".to_vec(), longs(&[1 << 16, fonts.len() as u32]), vec![0; 4 * fonts.len()]]
                .concat();
        for (at, font) in fonts.iter().enumerate() {
            let start = bytes.len();
            bytes[12 + 4 * at..][..4].copy_from_slice(&longs(&[start as u32]));
            bytes.extend(font.bytes_at(start));
        }
        bytes
    }

    fn with_colors(mut self, table: Vec<u8>, palette: &[[u8; 4]]) -> Self {
        let count = palette.len() as i16;
        let colors =
            palette.iter().flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha]);
        self.tables
            .insert(*b"CPAL", [shorts(&[0, count, 1, count, 0, 14, 0]), colors.collect()].concat());
        self.tables.insert(*b"COLR", table);
        self
    }

    fn bytes_at(&self, start: usize) -> Vec<u8> {
        let (mut directory, mut body) =
            (shorts(&[1, 0, self.tables.len() as i16, 0, 0, 0]), Vec::new());
        for (tag, table) in &self.tables {
            let offset = start + 12 + 16 * self.tables.len() + body.len();
            directory.extend(tag);
            directory.extend(longs(&[0, offset as u32, table.len() as u32]));
            body.extend(table);
            body.resize(body.len().next_multiple_of(4), 0);
        }
        [directory, body].concat()
    }
}
