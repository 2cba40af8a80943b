use std::io::Cursor;

use hitofude_scene::{Image, Picture};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::tiff::TiffEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};

use crate::folder::{Folder, assert_mentions, texels};

const FORMATS: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Tiff];

fn orange() -> RgbImage {
    RgbImage::from_pixel(24, 16, Rgb([200, 100, 50]))
}

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    orange().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn each_format_is_recognised_by_its_content() {
    let folder = Folder::new();
    for format in FORMATS {
        let picture = Picture::load(folder.write("misnamed.bmp", encoded(format))).unwrap();
        let pixel = picture.pixel(23, 15).unwrap().to_array();
        let close = pixel.into_iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 2);
        assert!(close, "{format:?} gave {pixel:?}");
    }
}

#[test]
fn a_colour_profile_or_a_gamma_changes_no_value() {
    fn write_in_display_p3(mut encoder: impl ImageEncoder) {
        encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
        orange().write_with_encoder(encoder).unwrap();
    }
    let [mut png, mut jpeg, mut webp, mut tiff, mut linear] =
        [(); 5].map(|()| Cursor::new(Vec::new()));
    write_in_display_p3(PngEncoder::new(&mut png));
    write_in_display_p3(JpegEncoder::new(&mut jpeg));
    write_in_display_p3(WebPEncoder::new_lossless(&mut webp));
    write_in_display_p3(TiffEncoder::new(&mut tiff));
    let mut encoder = png::Encoder::new(&mut linear, 24, 16);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&orange()).unwrap();

    let values = |bytes: &[u8]| texels(&Image::decode("a", bytes).unwrap());
    for tagged in [png, jpeg, webp, tiff, linear].map(Cursor::into_inner) {
        let format = image::guess_format(&tagged).unwrap();
        let plain = encoded(format);
        assert!(tagged != plain && values(&tagged) == values(&plain), "{format:?}");
    }
}

#[test]
fn an_image_that_is_cut_short_is_refused_and_damage_never_panics() {
    let mut rng = fastrand::Rng::with_seed(3);
    for whole in FORMATS.map(encoded) {
        for length in 0..whole.len() * 2 / 3 {
            assert_mentions(&Image::decode("cut.img", &whole[..length]).unwrap_err(), &["cut.img"]);
        }
        for _ in 0..300 {
            let mut bytes = whole.clone();
            bytes[rng.usize(..whole.len())] ^= 1 << rng.u8(..8);
            if let Err(error) = Image::decode("hurt.img", &bytes) {
                assert_mentions(&error, &["hurt.img"]);
            }
        }
    }
}

#[test]
fn an_unsupported_format_or_size_is_named() {
    assert_mentions(&Image::decode("a.gif", b"GIF89a....").unwrap_err(), &["a.gif", "GIF"]);
    assert_mentions(&Image::from_rgba("b", [2, 2], vec![0; 15]).unwrap_err(), &["16 bytes"]);
    assert_mentions(&Image::from_rgba("c", [0, 2], Vec::new()).unwrap_err(), &["empty"]);
    assert_mentions(&Image::from_rgba("d", [40_000, 1], Vec::new()).unwrap_err(), &["32768"]);
}
