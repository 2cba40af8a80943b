//! Colours and their text form.

use std::fmt;
use std::str::FromStr;

use glam::Vec4;

use crate::Error;

/// An sRGB colour with straight (not premultiplied) alpha, 8 bits a channel.
///
/// It parses from and prints as `#rrggbb` or `#rrggbbaa`.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::Color;
///
/// assert_eq!("#ff800080".parse::<Color>()?, Color::rgb(255, 128, 0).with_alpha(128));
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Color([u8; 4]);

impl Color {
    /// Opaque white. As a tint it changes nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Fully transparent.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// A colour with alpha; 255 is opaque.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self([red, green, blue, alpha])
    }

    /// A colour from red, green, blue and alpha.
    pub const fn from_array(channels: [u8; 4]) -> Self {
        Self(channels)
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// Alpha; 255 is opaque.
    pub const fn alpha(self) -> u8 {
        self.0[3]
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        self.0
    }

    /// Red, green and blue multiplied by alpha, then alpha, each from 0 to 1.
    #[inline]
    pub fn premultiplied(self) -> Vec4 {
        let straight = Vec4::from_array(self.0.map(f32::from)) / 255.0;
        straight.with_w(1.0) * straight.w
    }

    /// The nearest colour to the inverse of [`premultiplied`](Self::premultiplied).
    pub(crate) fn from_premultiplied(numbers: Vec4) -> Self {
        let straight = (numbers / numbers.w.max(1e-6)).with_w(numbers.w) * 255.0;
        Self::from_array(straight.to_array().map(|it| it.round() as u8))
    }
}

/// Multiplies a straight texel's colour by its alpha.
pub(crate) fn premultiply([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let dimmed = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [dimmed(red), dimmed(green), dimmed(blue), alpha]
}

/// Copies a row of pixels and premultiplies them, exactly as [`premultiply`] does.
pub(crate) fn premultiply_row(to: &mut [[u8; 4]], from: &[[u8; 4]]) {
    let ((to_runs, to_rest), (runs, rest)) = (to.as_chunks_mut::<16>(), from.as_chunks::<16>());
    for (to, run) in to_runs.iter_mut().zip(runs) {
        let is_opaque =
            run.iter().fold(u32::MAX, |all, it| all & u32::from_le_bytes(*it)) >> 24 == 255;
        *to = if is_opaque { *run } else { premultiply_run(run) };
    }
    to_rest.iter_mut().zip(rest).for_each(|(to, pixel)| *to = premultiply(*pixel));
}

/// It works on halves of pixels, in a form that the compiler turns into SIMD.
#[inline]
fn premultiply_run(run: &[[u8; 4]; 16]) -> [[u8; 4]; 16] {
    let alphas = run.map(|pixel| u32::from_le_bytes(pixel) >> 24);
    let [halves, even_by, odd_by]: [[[u8; 2]; 32]; 3] = [
        bytemuck::cast(*run),
        bytemuck::cast(alphas.map(|alpha| (alpha | alpha << 16).to_le_bytes())),
        bytemuck::cast(alphas.map(|alpha| (alpha | 255 << 16).to_le_bytes())),
    ];
    let dimmed = |channel: u16, by: [u8; 2]| {
        let product = channel.wrapping_mul(u16::from_le_bytes(by)).wrapping_add(128);
        product.wrapping_add(product >> 8) >> 8
    };
    bytemuck::cast(std::array::from_fn::<_, 32, _>(|at| {
        let half = u16::from_le_bytes(halves[at]);
        (dimmed(half & 255, even_by[at]) | dimmed(half >> 8, odd_by[at]) << 8).to_le_bytes()
    }))
}

/// Divides a premultiplied texel's colour by its alpha. Light that is brighter than its alpha gets
/// the least alpha that can carry it.
pub(crate) fn unpremultiply(texel: [u8; 4]) -> [u8; 4] {
    let alpha = texel.into_iter().fold(0, u8::max);
    let divisor = u32::from(alpha.max(1));
    let [red, green, blue, _] =
        texel.map(|it| ((u32::from(it) * 255 + divisor / 2) / divisor) as u8);
    [red, green, blue, alpha]
}

/// Red, green, blue and alpha, premultiplied.
pub type Texel = [u8; 4];

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.strip_prefix('#')
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| match (digits.len(), u32::from_str_radix(digits, 16)) {
                (6, Ok(rgb)) => Some(rgb << 8 | 0xff),
                (8, Ok(rgba)) => Some(rgba),
                _ => None,
            })
            .map(|rgba| Self(rgba.to_be_bytes()))
            .ok_or_else(|| Error::Color { text: text.to_owned() })
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.alpha() == 255 => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
