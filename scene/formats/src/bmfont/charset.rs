//! The Windows character sets that number the glyphs of a font which is not Unicode.

use encoding_rs::Encoding;

pub const UNKNOWN: &str =
    "its character set is not supported, so its ids were read as Unicode; export it as Unicode";

/// Each set's name in a text font, its number in a binary one, and its encoding.
static CHARSETS: [(&str, u8, &Encoding); 16] = [
    ("ANSI", 0, encoding_rs::WINDOWS_1252),
    ("DEFAULT", 1, encoding_rs::WINDOWS_1252),
    ("MAC", 77, encoding_rs::MACINTOSH),
    ("SHIFTJIS", 128, encoding_rs::SHIFT_JIS),
    ("HANGUL", 129, encoding_rs::EUC_KR),
    ("GB2312", 134, encoding_rs::GBK),
    ("CHINESEBIG5", 136, encoding_rs::BIG5),
    ("GREEK", 161, encoding_rs::WINDOWS_1253),
    ("TURKISH", 162, encoding_rs::WINDOWS_1254),
    ("VIETNAMESE", 163, encoding_rs::WINDOWS_1258),
    ("HEBREW", 177, encoding_rs::WINDOWS_1255),
    ("ARABIC", 178, encoding_rs::WINDOWS_1256),
    ("BALTIC", 186, encoding_rs::WINDOWS_1257),
    ("RUSSIAN", 204, encoding_rs::WINDOWS_1251),
    ("THAI", 222, encoding_rs::WINDOWS_874),
    ("EASTEUROPE", 238, encoding_rs::WINDOWS_1250),
];

/// The encoding of a set that is given by its name or its number.
pub fn encoding(charset: &str) -> Option<&'static Encoding> {
    let is_named =
        |name: &str, number| name.eq_ignore_ascii_case(charset) || charset.parse() == Ok(number);
    CHARSETS.iter().find(|(name, number, _)| is_named(name, *number)).map(|set| set.2)
}

/// The character for the id `byte`. An id that the set leaves unused stays as it is.
pub fn decode(encoding: &'static Encoding, byte: u8) -> char {
    let bytes = [byte];
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    text.and_then(|text| text.chars().next()).unwrap_or(byte.into())
}
