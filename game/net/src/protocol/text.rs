//! Sanitises the text that players send: their names and their chat.

/// The most characters in a name.
pub const MAX_NAME: usize = 14;

/// The most characters in a line of chat.
pub const MAX_CHAT: usize = 100;

/// Cuts `text` to one line of at most `limit` characters, with single spaces between words. It
/// removes every character that could control a terminal, hide text or reverse its direction.
pub fn sanitize(text: &str, limit: usize) -> String {
    let is_hidden = |character: char| {
        matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{ffff}'
            | '\u{e0000}'..='\u{e007f}')
    };
    let visible: String = (text.chars())
        .filter(|&it| it.is_whitespace() || !(it.is_control() || is_hidden(it)))
        .collect();
    let line = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(limit).collect::<String>().trim_end().to_owned()
}
