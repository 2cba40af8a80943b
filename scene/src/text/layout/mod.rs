//! Laying a text out, whatever kinds of font it has.
//!
//! 1. [`style`] resolves each span's style.
//! 2. [`clusters`] cuts the string into graphemes and shapes them, and [`ruby`] adds the readings.
//! 3. [`wrap`] cuts those into lines and pages, at the largest size that fits.
//! 4. [`page`] places the lines of the page that is shown.

mod clusters;
#[cfg(all(test, feature = "text"))]
mod conformance;
mod page;
mod placed;
mod ruby;
mod style;
mod units;
mod wrap;

use self::clusters::Clusters;
pub(super) use self::clusters::TAB_SPACES;
pub(super) use self::placed::{Cell, Layout};
pub(super) use self::style::{RUBY_SCALE, Style};
pub(super) use self::units::Glyph;
use self::wrap::Wrapped;
use super::settings::Settings;
use super::shaping::Shaper;
use super::unicode::paragraphs;

pub(super) fn lay_out(text: &Settings) -> Layout {
    if !(text.can_be_laid_out() && text.font_size > 0.0) {
        return Layout::default();
    }
    let styles = Style::all(text);
    let layout = Shaper::with(|shaper| {
        let mut clusters = Clusters::new(text, &styles, shaper);
        paragraphs(&text.string).for_each(|bytes| clusters.add_paragraph(bytes));
        ruby::add_all(&mut clusters);
        let wrapped = Wrapped::fitted(&clusters);
        page::place(clusters, &wrapped)
    });
    Layout { styles, ..layout }
}
