//! Line breaking against the cases that Unicode publishes.

use std::io::Read;

use super::clusters::Clusters;
use super::style::Style;
use super::wrap;
use crate::Font;
use crate::text::settings::Settings;
use crate::text::shaping::Shaper;
use crate::text::unicode::paragraphs;

/// The bytes at which lines start when there is no room at all, so that every break is taken.
fn line_starts(string: &str) -> Vec<usize> {
    let mut text = Settings::new(&Font::bundled(), string.to_owned(), 16.0);
    text.fit.width = Some(0.0);
    let styles = Style::all(&text);
    Shaper::with(|shaper| {
        let mut clusters = Clusters::new(&text, &styles, shaper);
        paragraphs(string).for_each(|bytes| clusters.add_paragraph(bytes));
        let start = |row: wrap::Row| match row.clusters.is_empty() {
            true => clusters.paragraphs[row.paragraph].bytes.start,
            false => clusters.list[row.clusters.start].bytes.start as usize,
        };
        let starts = wrap::rows(&clusters, -1.0, false).into_iter().map(start);
        starts.filter(|at| (1..string.len()).contains(at)).collect()
    })
}

#[test]
fn lines_break_where_every_case_of_unicode_17_says() {
    let packed = include_bytes!("../../../tests/unicode/LineBreakTest.txt.gz");
    let mut cases = String::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut cases).unwrap();
    let (mut count, mut failures) = (0, Vec::new());
    for case in cases.lines().filter(|line| !line.starts_with('#')) {
        let (mut string, mut expected) = (String::new(), Vec::new());
        for word in case.split_whitespace() {
            match word {
                "÷" => expected.push(string.len()),
                "×" => {}
                code => string.extend(char::from_u32(u32::from_str_radix(code, 16).unwrap())),
            }
        }
        expected.pop();
        count += 1;
        if line_starts(&string) != expected {
            failures.push(case);
        }
    }
    // These lie between two letters of Thai or Burmese, where the standard leaves breaks to a dictionary
    // and its cases assume that there is none.
    assert_eq!(failures, ["× 0E31 × 0E01 ÷", "× 102C × 0E01 ÷"]);
    assert_eq!(count, 19_338);
}
