//! Aseprite's blend modes. Pixels are RGBA with straight alpha.

use aseprite_loader::binary::blend_mode::BlendMode;

type Rgb = [f32; 3];

/// Paints `source` over `backdrop`.
#[inline]
pub fn over(backdrop: [u8; 4], source: [u8; 4], opacity: f32, mode: BlendMode) -> [u8; 4] {
    if source[3] == 0 || opacity == 0.0 {
        return backdrop;
    } else if opacity == 1.0 && (backdrop[3] == 0 || source[3] == 255 && mode == BlendMode::Normal)
    {
        return source;
    }
    let [[below @ .., behind], [above @ .., own]] =
        [backdrop, source].map(|it| it.map(|channel| f32::from(channel) / 255.0));
    let own = own * opacity;
    let alpha = own + behind * (1.0 - own);
    // A mode counts for more over a translucent backdrop in Aseprite than it does in a browser.
    let (mixed, strength) = (mix(below, above, mode), 1.0 - (1.0 - behind) * (1.0 - behind * own));
    let channel = |at: usize| {
        below[at] + (above[at] + (mixed[at] - above[at]) * strength - below[at]) * own / alpha
    };
    [channel(0), channel(1), channel(2), alpha].map(|it| (it * 255.0 + 0.5) as u8)
}

fn mix(below: Rgb, above: Rgb, mode: BlendMode) -> Rgb {
    let each = |mix: fn(f32, f32) -> f32| [0, 1, 2].map(|at| mix(below[at], above[at]));
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => above,
        BlendMode::Multiply => each(|b, a| b * a),
        BlendMode::Screen => each(|b, a| b + a - b * a),
        BlendMode::Overlay => each(|b, a| hard_light(a, b)),
        BlendMode::Darken => each(f32::min),
        BlendMode::Lighten => each(f32::max),
        BlendMode::ColorDodge => each(|b, a| divide(b, 1.0 - a)),
        BlendMode::ColorBurn => each(|b, a| 1.0 - divide(1.0 - b, a)),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => each(soft_light),
        BlendMode::Difference => each(|b, a| (b - a).abs()),
        BlendMode::Exclusion => each(|b, a| b + a - 2.0 * b * a),
        BlendMode::Hue => with_luma(with_saturation(above, below), below),
        BlendMode::Saturation => with_luma(with_saturation(below, above), below),
        BlendMode::Color => with_luma(above, below),
        BlendMode::Luminosity => with_luma(below, above),
        BlendMode::Addition => each(|b, a| (b + a).min(1.0)),
        BlendMode::Subtract => each(|b, a| (b - a).max(0.0)),
        BlendMode::Divide => each(divide),
    }
}

fn divide(number: f32, by: f32) -> f32 {
    if number == 0.0 { 0.0 } else { (number / by).min(1.0) }
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above < 0.5 { 2.0 * below * above } else { 1.0 - 2.0 * (1.0 - below) * (1.0 - above) }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let lifted =
        if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    below + (2.0 * above - 1.0) * if above <= 0.5 { below * (1.0 - below) } else { lifted - below }
}

fn range([red, green, blue]: Rgb) -> [f32; 2] {
    [red.min(green).min(blue), red.max(green).max(blue)]
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ([least, most], [from, to]) = (range(color), range(model));
    color.map(|it| divide(it - least, most - least) * (to - from))
}

fn with_luma(color: Rgb, model: Rgb) -> Rgb {
    let [own, luma] =
        [color, model].map(|[red, green, blue]| 0.3 * red + 0.59 * green + 0.11 * blue);
    // The colour is drawn towards grey until it fits.
    let [least, most] = range(color).map(|it| it - own);
    let room = (luma / (-least).max(1e-6)).min((1.0 - luma) / most.max(1e-6)).min(1.0);
    color.map(|it| luma + (it - own) * room)
}
