use std::io::Cursor;

use hitofude_scene::{Image, Picture};
use image::{ImageFormat, Rgb, RgbImage};

use crate::folder::{Folder, assert_mentions};

const FORMATS: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Tiff];

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(24, 16, Rgb([200, 100, 50])).write_to(&mut bytes, format).unwrap();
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
