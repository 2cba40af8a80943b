//! Scenes that show one asset by itself.

use std::path::Path;

use glam::Vec2;
use hitofude_formats::{Document, Kind};

use super::animated_previews::{add_armatures, add_sprites, atlases_beside};
use super::load::load;
use super::scene_file::SceneFile;
use super::stack::with_deep_stack;
use crate::reader::Reader;
use crate::text::is_blank;
use crate::{
    Armature, Atlas, Color, Drawable, Emitter, Error, Files, Font, Image, Node, Rect, Scene,
    Sprite, Text, TileMap, image,
};

/// A medium grey, so that both dark and light art show on it.
const BACKGROUND: Color = Color::rgb(62, 68, 82);
const MARGIN: f32 = 16.0;

/// A larger preview is shrunk to this many pixels a side.
const MAX_SIDE: f32 = 4096.0;

const MAX_GLYPHS: usize = 2000;

const SUPPORTED: &str = "open a scene file, an image, an atlas, a skeleton, a font, a particle plist, a Tiled map or an LDtk project";

impl SceneFile {
    /// Loads a scene file, or makes a scene that shows any other supported file: an atlas's frames, a skeleton,
    /// a font's glyphs, a map, an image, or an emitter at its fullest.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn preview(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::preview_from(&Files::disk(), path)
    }

    /// As [`preview`](Self::preview), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`preview`](Self::preview).
    pub fn preview_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let bytes = reader.read(&path)?;
        let file = with_deep_stack(&path, || match image::is_image(&bytes) {
            true => preview_image(&path, &bytes, &reader),
            false => reader.parse(&path, &bytes, preview_document),
        })?;
        Ok(file.loaded_by(reader))
    }
}

fn preview_image(path: &Path, bytes: &[u8], reader: &Reader) -> Result<SceneFile, Error> {
    let image = Image::from_file(path, reader.locate(path), bytes)?;
    Ok(single(Sprite::from(image).with_anchor(Vec2::ZERO).into()))
}

fn preview_document(
    path: &Path,
    document: &Document,
    reader: &mut Reader,
) -> Result<SceneFile, Error> {
    Ok(match document.kind() {
        Kind::Scene => load(path, document.bytes(), reader)?,
        Kind::Atlas => frames(&Atlas::from_document(path, document, reader)?),
        Kind::Animations => frames(&Atlas::from_animations(path, document, &[], reader)?),
        Kind::Skeleton => {
            let atlases = atlases_beside(path, reader)?;
            armatures(&Armature::from_document(path, document, &Vec::from_iter(&atlases), reader)?)?
        }
        Kind::Emitter => emitter_at_peak(Emitter::from_document(path, document, reader)?),
        Kind::Map => map(&TileMap::from_document(path, document, reader)?),
        _ if Font::is_font(document) => glyphs(&Font::from_document(path, document, reader, 0)?),
        _ => {
            let describe = || format!("{}; {SUPPORTED}", document.is_not("in a supported format"));
            let cause = image::unsupported_format(document.bytes()).unwrap_or_else(describe);
            return Err(Error::asset(path, cause));
        }
    })
}

/// Returns a file whose camera shows `area` of the world.
fn framed(scene: Scene, area: Rect, background: Color) -> SceneFile {
    let size = area.size().ceil().clamp(Vec2::ONE, Vec2::splat(1e9));
    let zoom = (MAX_SIDE / size.max_element()).min(1.0);
    let mut file = SceneFile::new(scene, (size * zoom).round().max(Vec2::ONE).as_uvec2());
    file.camera.set_center(area.min + size / 2.0).set_zoom(zoom);
    file.camera.set_background(background);
    file
}

fn padded(area: Rect) -> Rect {
    Rect { min: area.min.floor() - MARGIN, max: area.max.ceil() + MARGIN }
}

fn single(drawable: Drawable) -> SceneFile {
    let area = padded(drawable.bounds());
    framed(Scene::with_root(Node::new(drawable)), area, BACKGROUND)
}

/// Lays the frames out in rows. Each has a rectangle behind it that shows its untrimmed size, and
/// its name below.
fn frames(atlas: &Atlas) -> SceneFile {
    let cell =
        |frame: &Image| frame.size().as_vec2().max(Vec2::new(72.0, 0.0)) + Vec2::new(MARGIN, 48.0);
    let area: f32 = atlas.frames().map(|frame| cell(frame).element_product()).sum();
    let width = (1.6 * area).sqrt().max(480.0);
    let (mut scene, mut pen, mut extent) = (Scene::new(), Vec2::ZERO, Vec2::ZERO);
    for frame in atlas.frames() {
        if pen.x > 0.0 && pen.x + cell(frame).x > width {
            pen = Vec2::new(0.0, extent.y);
        }
        let size = frame.size().as_vec2();
        let group = scene.add(scene.root(), Node::group().named(frame.name()).with_position(pen));
        scene
            .add(group, Node::rect(size, Color::rgba(255, 255, 255, 24)).with_position(size / 2.0));
        scene.add(group, Node::sprite(Sprite::new(frame).with_anchor(Vec2::ZERO)));
        #[cfg(feature = "text")]
        {
            // Names have no spaces, so a zero-width space after every character lets them wrap.
            let name: String =
                frame.name().chars().take(200).flat_map(|it| [it, '\u{200b}']).collect();
            let room = cell(frame) - Vec2::new(MARGIN / 2.0, size.y + 8.0);
            let label = Node::new(Text::new(name, 10.0).with_width(room.x).with_anchor(Vec2::ZERO));
            scene.add(
                group,
                label.at(0.0, size.y + 2.0).with_clip(Rect { min: Vec2::ZERO, max: room }),
            );
        }
        extent = extent.max(pen + cell(frame));
        pen.x += cell(frame).x;
    }
    let area = Rect { min: Vec2::ZERO, max: extent - MARGIN };
    let mut file = framed(scene, padded(area), BACKGROUND);
    file.animations = add_sprites(&mut file.scene, atlas, area);
    file
}

fn armatures(first: &Armature) -> Result<SceneFile, Error> {
    let area = Rect::new(0.0, 0.0, 768.0, 608.0);
    let mut file = framed(Scene::new(), padded(area), BACKGROUND);
    file.animations = add_armatures(&mut file.scene, first, area)?;
    Ok(file)
}

fn glyphs(font: &Font) -> SceneFile {
    let size = font.native_size().unwrap_or(28.0);
    let mut characters = font.characters();
    characters.retain(|&character| !is_blank(character));
    characters.truncate(MAX_GLYPHS);
    let per_row = (2.0 * characters.len() as f32).sqrt().max(8.0) as usize;
    let rows = characters
        .chunks(per_row)
        .map(|row| row.iter().flat_map(|&it| [it, ' ']).collect::<String>());
    let text = Text::in_font(font, rows.collect::<Vec<_>>().join("\n"), size);
    single(text.with_anchor(Vec2::ZERO).into())
}

fn map(map: &TileMap) -> SceneFile {
    let mut scene = Scene::new();
    let root = scene.root();
    scene.add_map_layers(root, map, false);
    framed(scene, map.bounds(), map.background().map_or(BACKGROUND, |color| color.with_alpha(255)))
}

/// Runs the emitter until its first particles have died, and keeps the moment with the most alive.
fn emitter_at_peak(emitter: Emitter) -> SceneFile {
    let seconds = (emitter.longest_life() * 1.5).min(60.0);
    let steps = (seconds * 60.0).clamp(1.0, 2e7 / emitter.capacity.max(1) as f32).ceil();
    let (additive, mut best) = (emitter.additive, Drawable::from(emitter));
    if let Drawable::Particles(best) = &mut best {
        let mut particles = best.clone();
        for _ in 0..steps as u32 {
            particles.advance(seconds / steps, glam::Affine2::IDENTITY);
            if particles.count() > best.count() {
                best.clone_from(&particles);
            }
        }
    }
    let area = best.bounds().union(Rect::new(-112.0, -112.0, 224.0, 224.0));
    let area = padded(area.intersection(Rect::new(-1000.0, -1000.0, 2000.0, 2000.0)));
    framed(
        Scene::with_root(Node::new(best)),
        area,
        if additive { Color::rgb(12, 14, 22) } else { BACKGROUND },
    )
}
