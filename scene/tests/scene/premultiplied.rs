//! Art whose colours are already multiplied by its alpha.

use std::io::Cursor;

use hitofude_scene::{Atlas, Emitter, Files, Image, Picture, SceneFile};
use tiff::encoder::colortype::{ColorType, Gray8, RGB8, RGB16, RGB32Float};
use tiff::encoder::{TiffEncoder, TiffValue};
use tiff::tags::ExtraSamples::{self, AssociatedAlpha, UnassociatedAlpha, Unspecified};

use crate::drawn::textures;
use crate::folder::{assert_mentions, emitter_embedding, png, texels};

/// An ordinary texel, a faint one, light with some alpha, and light with none.
const ART: [[u8; 4]; 4] = [[128, 100, 50, 128], [1, 2, 3, 3], [200, 90, 0, 40], [60, 30, 0, 0]];

/// What [`ART`] becomes if its alpha is straight.
const MULTIPLIED: [[u8; 4]; 4] = [[64, 50, 25, 128], [0, 0, 0, 3], [31, 14, 0, 40], [0; 4]];

/// A TIFF of 4 × 1 pixels.
fn tiff<C: ColorType>(extra: &[ExtraSamples], samples: &[C::Inner]) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(4, 1).unwrap();
    image.extra_samples(extra).unwrap();
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

fn associated_tiff() -> Vec<u8> {
    tiff::<RGB8>(&[AssociatedAlpha], ART.as_flattened())
}

#[test]
fn a_tiff_of_any_depth_is_multiplied_only_if_its_alpha_is_straight() {
    let samples = || ART.as_flattened().iter().copied();
    let shorts = Vec::from_iter(samples().map(|it| u16::from(it) * 257));
    let floats = Vec::from_iter(samples().map(|it| f32::from(it) / 255.0));
    let with_spare = ART.map(|[red, green, blue, alpha]| [red, green, blue, alpha, 7]);
    for (alpha, expected) in [(AssociatedAlpha, ART), (UnassociatedAlpha, MULTIPLIED)] {
        for bytes in [
            tiff::<RGB8>(&[alpha], ART.as_flattened()),
            tiff::<RGB16>(&[alpha], &shorts),
            tiff::<RGB32Float>(&[alpha], &floats),
            tiff::<RGB8>(&[alpha, Unspecified], with_spare.as_flattened()),
        ] {
            assert_eq!(texels(&Image::decode("a.tiff", &bytes).unwrap()), expected, "{alpha:?}");
        }
    }
}

#[test]
fn a_picture_of_it_has_straight_alpha_and_keeps_its_light() {
    let picture = Picture::decode("a.tiff", &associated_tiff()).unwrap();
    let straight = [[255, 199, 100, 128], [85, 170, 255, 3], [255, 115, 0, 200], [255, 128, 0, 60]];
    assert_eq!(picture.rgba(), straight.as_flattened());
}

#[test]
fn pixels_can_be_given_premultiplied() {
    let image = Image::from_premultiplied_rgba("a", [4, 1], ART.concat()).unwrap();
    assert_eq!(texels(&image), ART);
    let short = Image::from_premultiplied_rgba("b", [4, 2], ART.concat());
    assert_mentions(&short.unwrap_err(), &["b", "32 bytes"]);
}

#[test]
fn an_atlas_page_is_multiplied_only_if_neither_the_atlas_nor_the_image_says_that_it_is() {
    let atlas = "a.png\npma: true\nstated\nbounds: 0,0,4,1\n
        a.png\nstraight\nbounds: 0,0,4,1\n
        a.tiff\npma: true\nboth\nbounds: 0,0,4,1\n
        a.tiff\npma: false\nimage\nbounds: 0,0,4,1";
    let files = Files::new()
        .with_bytes("a.atlas", atlas)
        .with_bytes("a.png", png([4, 1], ART.concat()))
        .with_bytes("a.tiff", associated_tiff());
    let atlas = Atlas::load_from(&files, "a.atlas").unwrap();
    assert_eq!(Vec::from_iter(atlas.frames().map(texels)), [ART, MULTIPLIED, ART, ART]);
}

#[test]
fn emitters_fonts_and_maps_keep_the_texels_of_a_tiff() {
    let font = "info size=1\npage file=a.tiff\nchar id=65 x=0 y=0 width=4 height=1 xadvance=4";
    let map = r#"<map width="1" height="1" tilewidth="4" tileheight="1">
        <tileset firstgid="1" tilewidth="4" tileheight="1"><image source="a.tiff"/></tileset>
        <layer><data encoding="csv">1</data></layer></map>"#;
    let files = Files::new()
        .with_bytes("a.tiff", associated_tiff())
        .with_bytes("a.plist", emitter_embedding(&associated_tiff()))
        .with_bytes("a.fnt", font)
        .with_bytes("a.tmx", map);
    assert_eq!(texels(&Emitter::load_from(&files, "a.plist").unwrap().image.unwrap()), ART);
    for name in ["a.fnt", "a.tmx"] {
        let shown = textures(&SceneFile::preview_from(&files, name).unwrap().scene);
        assert_eq!(texels(&shown[0].0), ART, "{name}");
    }
}

#[test]
fn the_premultiplied_images_that_cannot_be_decoded_are_named() {
    let grey = Image::decode("a.tiff", &tiff::<Gray8>(&[AssociatedAlpha], &[9; 8]));
    assert_mentions(&grey.unwrap_err(), &["a.tiff", "does not support"]);
    let apple = Image::decode("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\x04CgBI\x50\0\x20\x02");
    assert_mentions(&apple.unwrap_err(), &["a.png", "CgBI", "not supported"]);
}
