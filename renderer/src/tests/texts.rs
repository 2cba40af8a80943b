//! Random texts for the editor, and random edits of them.

use fastrand::Rng;
use hitofude_scene::{Color, GlyphEffect, NodeMut, Span, Text, TextStyle};

fn string(rng: &mut Rng) -> String {
    let characters = ['攻', '撃', 'G', 'o', '1', '7', ' ', '\n'];
    (0..rng.usize(..6)).map(|_| characters[rng.usize(..characters.len())]).collect()
}

fn spans(rng: &mut Rng) -> [Span; 2] {
    let style = TextStyle::new().with_color(Color::rgb(rng.u8(..), 90, 200));
    let style = style.with_underline(rng.bool()).with_font_size(rng.u8(4..8).into());
    let ruby = if rng.bool() { "か" } else { "" };
    [Span::new(string(rng)), Span::new(string(rng)).with_style(style).with_ruby(ruby)]
}

pub fn random(rng: &mut Rng, color: Color) -> Text {
    let text = Text::new(string(rng), 6.0).with_color(color);
    match rng.u8(..4) {
        0 => text.with_spans(spans(rng)).with_width(14.0).with_max_lines(2),
        1 => text.with_outline(1.0, Color::BLACK),
        _ => text,
    }
}

/// Edits the text of `node` in place, and returns what the same edit makes of its copy `text`.
pub fn edit(rng: &mut Rng, mut node: NodeMut<'_>, text: Text) -> Text {
    let (count, string, spans) = (rng.usize(..5), string(rng), spans(rng));
    let effect = |at: usize, _: Option<&Span>| match at == count {
        true => GlyphEffect::NONE.with_offset([0.0, 30.0]).with_color(Color::rgb(0, 255, 0)),
        false => GlyphEffect::NONE,
    };
    match rng.u8(..8) {
        0 => (node.set_spans(spans.clone()), text.with_spans(spans)).1,
        1 => (node.set_reveal(count), text.with_reveal(count)).1,
        2 => (node.set_reveal(None), text.with_reveal(None)).1,
        3 => (node.set_glyph_effects(effect), text.with_glyph_effects(effect)).1,
        4 => (node.set_page(count % 2), text.with_page(count % 2)).1,
        _ => (node.set_string(&string), text.with_string(string)).1,
    }
}
