//! The signature of each function, and the fields, variants and traits of each type, that this release added. It only has to
//! compile.

use std::ops::RangeBounds;
use std::ops::RangeInclusive;
use std::path::Path;
use std::path::PathBuf;
use std::time::Duration;

use hitofude::motion::*;
use hitofude::profile::*;
use hitofude::window::*;
use hitofude::*;

mod of_align {
    use super::*;
    fn variants(it: Align) -> bool { matches!(it, Align::Left { .. } | Align::Center { .. } | Align::Right { .. } | Align::Start { .. } | Align::End { .. }) }
}

mod of_armature {
    use super::*;
    fn load<'a>(path: impl AsRef<Path>, atlases: impl IntoIterator<Item = &'a Atlas>) -> Result<Armature, Error> { Armature::load(path, atlases) }
    fn load_from<'a>(files: &Files, path: impl AsRef<Path>, atlases: impl IntoIterator<Item = &'a Atlas>) -> Result<Armature, Error> { Armature::load_from(files, path, atlases) }
    fn sibling(it: &Armature, name: &str) -> Result<Armature, Error> { Armature::sibling(it, name) }
    fn siblings<'s>(it: &'s Armature) -> impl Iterator<Item = &'s str> { Armature::siblings(it) }
    fn name<'s>(it: &'s Armature) -> &'s str { Armature::name(it) }
    fn clip(it: &Armature, name: &str) -> Result<AnimationClip, Error> { Armature::clip(it, name) }
    fn clips<'s>(it: &'s Armature) -> impl Iterator<Item = &'s str> { Armature::clips(it) }
    fn skins<'s>(it: &'s Armature) -> impl Iterator<Item = &'s str> { Armature::skins(it) }
    fn bones<'s>(it: &'s Armature) -> impl Iterator<Item = &'s str> { Armature::bones(it) }
    fn slots<'s>(it: &'s Armature) -> impl Iterator<Item = &'s str> { Armature::slots(it) }
    fn warnings<'s>(it: &'s Armature) -> &'s [String] { Armature::warnings(it) }
    fn traits(it: &'static Armature) -> &'static (impl Clone + std::fmt::Debug + Send + Sync) { it }
}

mod of_atlas {
    use super::*;
    fn clip(it: &Atlas, name: &str) -> Result<AnimationClip, Error> { Atlas::clip(it, name) }
    fn slice(it: &Atlas, name: &str, frame: &Image) -> Option<Rect> { Atlas::slice(it, name, frame) }
    fn with_normal_map(it: &Atlas, sheet: &Image) -> Result<Atlas, Error> { Atlas::with_normal_map(it, sheet) }
    fn with_emissive_map(it: &Atlas, sheet: &Image) -> Result<Atlas, Error> { Atlas::with_emissive_map(it, sheet) }
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Atlas, Error> { Atlas::load_from(files, path) }
    fn load_animations<'a>(path: impl AsRef<Path>, sheets: impl IntoIterator<Item = &'a Atlas>) -> Result<Atlas, Error> { Atlas::load_animations(path, sheets) }
    fn load_animations_from<'a>(files: &Files, path: impl AsRef<Path>, sheets: impl IntoIterator<Item = &'a Atlas>) -> Result<Atlas, Error> { Atlas::load_animations_from(files, path, sheets) }
}

mod of_blend {
    use super::*;
    fn variants(it: Blend) -> bool { matches!(it, Blend::Normal { .. } | Blend::Add { .. } | Blend::Multiply { .. } | Blend::Screen { .. }) }
}

mod of_burst {
    use super::*;
    fn new(time: f32, count: u32) -> Burst { Burst::new(time, count) }
    fn with_every(it: Burst, seconds: f32) -> Burst { Burst::with_every(it, seconds) }
    fn fields(it: &Burst) { let _: &f32 = &it.time; let _: &u32 = &it.count; let _: &Option<f32> = &it.every; }
    fn traits(it: &'static Burst) -> &'static (impl Clone + Copy + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_camera {
    use super::*;
    fn with_offset(it: Camera, offset: impl Into<Vec2>) -> Camera { Camera::with_offset(it, offset) }
    fn with_mask(it: Camera, mask: u32) -> Camera { Camera::with_mask(it, mask) }
    fn with_snap(it: Camera, snap: bool) -> Camera { Camera::with_snap(it, snap) }
    fn with_low_resolution(it: Camera, low_resolution: bool) -> Camera { Camera::with_low_resolution(it, low_resolution) }
    fn with_effects(it: Camera, effects: impl IntoIterator<Item = Effect>) -> Camera { Camera::with_effects(it, effects) }
    fn offset(it: &Camera) -> Vec2 { Camera::offset(it) }
    fn set_offset<'s>(it: &'s mut Camera, offset: impl Into<Vec2>) -> &'s mut Camera { Camera::set_offset(it, offset) }
    fn mask(it: &Camera) -> u32 { Camera::mask(it) }
    fn set_mask<'s>(it: &'s mut Camera, mask: u32) -> &'s mut Camera { Camera::set_mask(it, mask) }
    fn snap(it: &Camera) -> bool { Camera::snap(it) }
    fn set_snap<'s>(it: &'s mut Camera, snap: bool) -> &'s mut Camera { Camera::set_snap(it, snap) }
    fn low_resolution(it: &Camera) -> bool { Camera::low_resolution(it) }
    fn set_low_resolution<'s>(it: &'s mut Camera, low_resolution: bool) -> &'s mut Camera { Camera::set_low_resolution(it, low_resolution) }
    fn effects<'s>(it: &'s Camera) -> &'s [Effect] { Camera::effects(it) }
    fn set_effects<'s>(it: &'s mut Camera, effects: impl IntoIterator<Item = Effect>) -> &'s mut Camera { Camera::set_effects(it, effects) }
    fn view_center(it: &Camera) -> Vec2 { Camera::view_center(it) }
    fn teleport<'s>(it: &'s mut Camera) -> &'s mut Camera { Camera::teleport(it) }
    fn pick(it: &Camera, scene: &Scene, point: impl Into<Vec2>) -> Option<NodeId> { Camera::pick(it, scene, point) }
    fn pick_all<'a, P: Into<Vec2>>(it: &Camera, scene: &'a Scene, point: P) -> impl Iterator<Item = NodeId> { Camera::pick_all(it, scene, point) }
    fn pick_in<'a>(it: &Camera, scene: &'a Scene, area: Rect) -> impl Iterator<Item = NodeId> { Camera::pick_in(it, scene, area) }
}

mod of_cap {
    use super::*;
    fn variants(it: Cap) -> bool { matches!(it, Cap::Butt { .. } | Cap::Round { .. } | Cap::Square { .. }) }
    fn traits(it: &'static Cap) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_culling {
    use super::*;
    fn variants(it: Culling) -> bool { matches!(it, Culling::X { .. } | Culling::Both { .. } | Culling::None { .. }) }
}

mod of_debug_draw {
    use super::*;
    fn line<'s>(it: &'s mut DebugDraw, from: impl Into<Vec2>, to: impl Into<Vec2>, color: Color) -> &'s mut DebugDraw { DebugDraw::line(it, from, to, color) }
    fn rect<'s>(it: &'s mut DebugDraw, rect: Rect, color: Color) -> &'s mut DebugDraw { DebugDraw::rect(it, rect, color) }
    fn circle<'s>(it: &'s mut DebugDraw, center: impl Into<Vec2>, radius: f32, color: Color) -> &'s mut DebugDraw { DebugDraw::circle(it, center, radius, color) }
    fn text<'s>(it: &'s mut DebugDraw, at: impl Into<Vec2>, string: impl ToString, color: Color) -> &'s mut DebugDraw { DebugDraw::text(it, at, string, color) }
    fn traits(it: &'static DebugDraw) -> &'static (impl std::fmt::Debug + Default + Send + Sync) { it }
}

mod of_drawable {
    use super::*;
    fn variants(it: Drawable) -> bool { matches!(it, Drawable::Sprite { .. } | Drawable::Rectangle { .. } | Drawable::NineSlice { .. } | Drawable::Text { .. } | Drawable::Mesh { .. } | Drawable::Particles { .. } | Drawable::TileLayer { .. } | Drawable::Shape { .. } | Drawable::Rope { .. } | Drawable::Skeleton { .. }) }
}

mod of_editable_image {
    use super::*;
    fn new(name: &str, size: impl Into<UVec2>) -> Result<EditableImage, Error> { EditableImage::new(name, size) }
    fn from_image(image: &Image) -> EditableImage { EditableImage::from_image(image) }
    fn image<'s>(it: &'s EditableImage) -> &'s Image { EditableImage::image(it) }
    fn write(it: &EditableImage, corner: impl Into<UVec2>, size: impl Into<UVec2>, rgba: &[u8]) -> Result<(), Error> { EditableImage::write(it, corner, size, rgba) }
    fn write_premultiplied(it: &EditableImage, corner: impl Into<UVec2>, size: impl Into<UVec2>, rgba: &[u8]) -> Result<(), Error> { EditableImage::write_premultiplied(it, corner, size, rgba) }
    fn traits(it: &'static EditableImage) -> &'static (impl Clone + std::fmt::Debug + Eq + PartialEq + Send + Sync) { it }
}

mod of_effect {
    use super::*;
    fn blur(blur: f32) -> Effect { Effect::blur(blur) }
    fn shadow(offset: impl Into<Vec2>, blur: f32, color: Color) -> Effect { Effect::shadow(offset, blur, color) }
    fn outline(width: f32, color: Color) -> Effect { Effect::outline(width, color) }
    fn bloom(threshold: f32, blur: f32, intensity: f32) -> Effect { Effect::bloom(threshold, blur, intensity) }
    fn color_matrix(rows: [[f32; 5]; 4]) -> Effect { Effect::color_matrix(rows) }
    fn lookup(table: &Image) -> Result<Effect, Error> { Effect::lookup(table) }
    fn pixelate(size: f32) -> Effect { Effect::pixelate(size) }
    fn vignette(radius: f32, softness: f32, color: Color) -> Effect { Effect::vignette(radius, softness, color) }
    fn displacement(map: &Image, strength: impl Into<Vec2>) -> Effect { Effect::displacement(map, strength) }
    fn wipe(progress: f32, direction: impl Into<Vec2>, softness: f32) -> Effect { Effect::wipe(progress, direction, softness) }
    fn dissolve(progress: f32, size: f32) -> Effect { Effect::dissolve(progress, size) }
    fn material(material: Material) -> Effect { Effect::material(material) }
    fn name(it: &Effect) -> &'static str { Effect::name(it) }
    fn parameters<'s>(it: &'s Effect) -> impl Iterator<Item = (&'s str, Parameter)> { Effect::parameters(it) }
    fn with_parameter(it: &Effect, name: &str, value: impl Into<Parameter>) -> Result<Effect, Error> { Effect::with_parameter(it, name, value) }
    fn traits(it: &'static Effect) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_emitter {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Emitter, Error> { Emitter::load_from(files, path) }
    fn fields(it: &Emitter) { let _: &Vec<Image> = &it.frames; let _: &bool = &it.random_frame; let _: &Option<Filter> = &it.filter; let _: &Vec<Burst> = &it.bursts; let _: &Vec<(f32, f32)> = &it.size_curve; let _: &Vec<(f32, Color)> = &it.color_curve; }
}

mod of_error {
    use super::*;
    fn variants(it: Error) -> bool { matches!(it, Error::Io { .. } | Error::Image { .. } | Error::Asset { .. } | Error::NotFound { .. } | Error::Geometry { .. } | Error::Tiles { .. } | Error::SceneFile { .. } | Error::Color { .. } | Error::Markup { .. } | Error::Cycle { .. }) }
}

mod of_files {
    use super::*;
    fn new() -> Files { Files::new() }
    fn with_bytes(it: Files, name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Files { Files::with_bytes(it, name, bytes) }
    fn with_reader(it: Files, name: &str, reader: impl std::io::Read) -> Result<Files, Error> { Files::with_reader(it, name, reader) }
    fn traits(it: &'static Files) -> &'static (impl Clone + std::fmt::Debug + Default + Send + Sync) { it }
}

mod of_fill_direction {
    use super::*;
    fn variants(it: FillDirection) -> bool { matches!(it, FillDirection::Right { .. } | FillDirection::Left { .. } | FillDirection::Up { .. } | FillDirection::Down { .. } | FillDirection::Clockwise { .. } | FillDirection::Counterclockwise { .. }) }
    fn traits(it: &'static FillDirection) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_filter {
    use super::*;
    fn variants(it: Filter) -> bool { matches!(it, Filter::Linear { .. } | Filter::Nearest { .. } | Filter::Sharp { .. }) }
}

mod of_font {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Font, Error> { Font::load_from(files, path) }
    #[cfg(feature = "system-fonts")] fn with_system_fallback(it: &Font) -> Result<Font, Error> { Font::with_system_fallback(it) }
    fn with_face(it: &Font, index: u32) -> Result<Font, Error> { Font::with_face(it, index) }
    fn with_axis(it: &Font, tag: &str, value: f32) -> Result<Font, Error> { Font::with_axis(it, tag, value) }
    fn face_count(it: &Font) -> u32 { Font::face_count(it) }
    fn axes(it: &Font) -> Vec<(String, RangeInclusive<f32>)> { Font::axes(it) }
}

mod of_frame_stats {
    use super::*;
    fn fields(it: &FrameStats) { let _: &u64 = &it.draw_calls; let _: &u64 = &it.render_passes; let _: &u64 = &it.state_changes; let _: &u64 = &it.nodes_visited; let _: &u64 = &it.quads_drawn; let _: &u64 = &it.quads_culled; let _: &u64 = &it.quads_uploaded; let _: &u64 = &it.matrices_uploaded; let _: &u64 = &it.skeletons_posed; let _: &u64 = &it.tile_blocks_built; let _: &u64 = &it.bytes_uploaded; let _: &u64 = &it.writes; let _: &u64 = &it.lights_drawn; let _: &u64 = &it.light_maps_built; let _: &u64 = &it.light_passes; let _: &u64 = &it.layers_drawn; let _: &u64 = &it.layer_passes; let _: &u64 = &it.layer_draw_calls; let _: &u64 = &it.layer_pixels; let _: &u64 = &it.pipelines_made; let _: &u64 = &it.glyphs_rasterised; }
    fn traits(it: &'static FrameStats) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_glyph_effect {
    use super::*;
    fn with_offset(it: GlyphEffect, offset: impl Into<Vec2>) -> GlyphEffect { GlyphEffect::with_offset(it, offset) }
    fn with_scale(it: GlyphEffect, scale: f32) -> GlyphEffect { GlyphEffect::with_scale(it, scale) }
    fn with_color(it: GlyphEffect, color: Color) -> GlyphEffect { GlyphEffect::with_color(it, color) }
    fn fields(it: &GlyphEffect) { let _: &Vec2 = &it.offset; let _: &f32 = &it.scale; let _: &Color = &it.color; }
    fn traits(it: &'static GlyphEffect) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + PartialEq + Send + Sync) { it }
}

mod of_gradient {
    use super::*;
    fn linear(from: impl Into<Vec2>, to: impl Into<Vec2>, stops: impl IntoIterator<Item = (f32, Color)>) -> Gradient { Gradient::linear(from, to, stops) }
    fn radial(center: impl Into<Vec2>, radius: f32, stops: impl IntoIterator<Item = (f32, Color)>) -> Gradient { Gradient::radial(center, radius, stops) }
    fn traits(it: &'static Gradient) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_image {
    use super::*;
    fn with_normal_map(it: &Image, map: &Image) -> Result<Image, Error> { Image::with_normal_map(it, map) }
    fn with_emissive_map(it: &Image, map: &Image) -> Result<Image, Error> { Image::with_emissive_map(it, map) }
    fn normal_map<'s>(it: &'s Image) -> Option<&'s Image> { Image::normal_map(it) }
    fn emissive_map<'s>(it: &'s Image) -> Option<&'s Image> { Image::emissive_map(it) }
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Image, Error> { Image::load_from(files, path) }
    fn from_premultiplied_rgba(name: &str, size: impl Into<UVec2>, rgba: Vec<u8>) -> Result<Image, Error> { Image::from_premultiplied_rgba(name, size, rgba) }
}

mod of_join {
    use super::*;
    fn variants(it: Join) -> bool { matches!(it, Join::Miter { .. } | Join::Round { .. } | Join::Bevel { .. }) }
    fn traits(it: &'static Join) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_light {
    use super::*;
    fn with_height(it: Light, height: f32) -> Light { Light::with_height(it, height) }
    fn with_cookie(it: Light, cookie: &Image) -> Light { Light::with_cookie(it, cookie) }
    fn fields(it: &Light) { let _: &f32 = &it.height; let _: &Option<Image> = &it.cookie; }
}

mod of_light_shape {
    use super::*;
    fn variants(it: LightShape) -> bool { matches!(it, LightShape::Point { .. } | LightShape::Disc { .. } | LightShape::Segment { .. } | LightShape::Polygon { .. } | LightShape::Points { .. }) }
}

mod of_map_object {
    use super::*;
    fn anchor(it: &MapObject) -> Vec2 { MapObject::anchor(it) }
    fn value<'s>(it: &'s MapObject, name: &str) -> Option<MapValue<'s>> { MapObject::value(it, name) }
    fn fields(it: &MapObject) { let _: &String = &it.level; let _: &Option<Image> = &it.image; let _: &Option<String> = &it.text; }
}

mod of_map_tile {
    use super::*;
    fn value<'a>(it: MapTile<'a>, name: &str) -> Option<MapValue<'a>> { MapTile::value(it, name) }
}

mod of_map_value {
    use super::*;
    fn as_i64<'a>(it: &MapValue<'a>) -> Option<i64> { MapValue::as_i64(it) }
    fn as_f32<'a>(it: &MapValue<'a>) -> Option<f32> { MapValue::as_f32(it) }
    fn variants(it: MapValue) -> bool { matches!(it, MapValue::Text { .. } | MapValue::Bool { .. } | MapValue::Int { .. } | MapValue::Float { .. } | MapValue::Color { .. } | MapValue::File { .. } | MapValue::Object { .. } | MapValue::Cell { .. } | MapValue::List { .. }) }
    fn traits(it: &'static MapValue<'static>) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_markup {
    use super::*;
    fn new() -> Markup { Markup::new() }
    fn with_style(it: Markup, name: impl Into<String>, style: TextStyle) -> Markup { Markup::with_style(it, name, style) }
    fn with_image(it: Markup, name: impl Into<String>, image: &Image) -> Markup { Markup::with_image(it, name, image) }
    fn parse(it: &Markup, source: &str, values: &[(&str, &str)]) -> Result<Vec<Span>, Error> { Markup::parse(it, source, values) }
    fn traits(it: &'static Markup) -> &'static (impl Clone + std::fmt::Debug + Default + Send + Sync) { it }
}

mod of_material {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Material, Error> { Material::load_from(files, path) }
    fn with_image(it: &Material, name: &str, image: &Image, filter: Filter) -> Material { Material::with_image(it, name, image, filter) }
    fn with_padding(it: &Material, padding: f32) -> Material { Material::with_padding(it, padding) }
    fn with_inherited(it: &Material, inherited: bool) -> Material { Material::with_inherited(it, inherited) }
    fn images<'s>(it: &'s Material) -> impl ExactSizeIterator<Item = (&'s str, &'s Image, Filter)> { Material::images(it) }
    fn padding(it: &Material) -> f32 { Material::padding(it) }
    fn inherited(it: &Material) -> bool { Material::inherited(it) }
}

mod of_mesh {
    use super::*;
    fn with_antialias(it: Mesh, antialiased: bool) -> Mesh { Mesh::with_antialias(it, antialiased) }
    fn antialias(it: &Mesh) -> bool { Mesh::antialias(it) }
}

mod of_nine_slice {
    use super::*;
    fn with_repeat(it: NineSlice, repeats: bool) -> NineSlice { NineSlice::with_repeat(it, repeats) }
    fn repeat(it: &NineSlice) -> bool { NineSlice::repeat(it) }
}

mod of_node {
    use super::*;
    fn with_flash(it: Node, flash: Color) -> Node { Node::with_flash(it, flash) }
    fn with_saturation(it: Node, saturation: f32) -> Node { Node::with_saturation(it, saturation) }
    fn with_layer(it: Node, effects: impl IntoIterator<Item = Effect>) -> Node { Node::with_layer(it, effects) }
    fn with_backdrop(it: Node, effects: impl IntoIterator<Item = Effect>) -> Node { Node::with_backdrop(it, effects) }
    fn with_tile_shadows(it: Node, rim: f32) -> Node { Node::with_tile_shadows(it, rim) }
    fn with_pickable(it: Node, pickable: bool) -> Node { Node::with_pickable(it, pickable) }
    fn with_camera_mask(it: Node, mask: u32) -> Node { Node::with_camera_mask(it, mask) }
}

mod of_node_mut {
    use super::*;
    fn set_scroll<'s, 'n>(it: &'s mut NodeMut<'n>, texels: impl Into<Vec2>) -> &'s mut NodeMut<'n> { NodeMut::set_scroll(it, texels) }
    fn set_fill_amount<'s, 'n>(it: &'s mut NodeMut<'n>, amount: f32) -> &'s mut NodeMut<'n> { NodeMut::set_fill_amount(it, amount) }
    fn set_angles<'s, 'n>(it: &'s mut NodeMut<'n>, from: f32, to: f32) -> &'s mut NodeMut<'n> { NodeMut::set_angles(it, from, to) }
    fn emit<'s, 'n>(it: &'s mut NodeMut<'n>, count: u32) -> &'s mut NodeMut<'n> { NodeMut::emit(it, count) }
    fn set_flash<'s, 'n>(it: &'s mut NodeMut<'n>, flash: Color) -> &'s mut NodeMut<'n> { NodeMut::set_flash(it, flash) }
    fn set_saturation<'s, 'n>(it: &'s mut NodeMut<'n>, saturation: f32) -> &'s mut NodeMut<'n> { NodeMut::set_saturation(it, saturation) }
    fn set_layer<'s, 'n>(it: &'s mut NodeMut<'n>, effects: impl IntoIterator<Item = Effect>) -> &'s mut NodeMut<'n> { NodeMut::set_layer(it, effects) }
    fn clear_layer<'s, 'n>(it: &'s mut NodeMut<'n>) -> &'s mut NodeMut<'n> { NodeMut::clear_layer(it) }
    fn set_backdrop<'s, 'n>(it: &'s mut NodeMut<'n>, effects: impl IntoIterator<Item = Effect>) -> &'s mut NodeMut<'n> { NodeMut::set_backdrop(it, effects) }
    fn set_tile_shadows<'s, 'n>(it: &'s mut NodeMut<'n>, rim: impl Into<Option<f32>>) -> &'s mut NodeMut<'n> { NodeMut::set_tile_shadows(it, rim) }
    fn set_camera_mask<'s, 'n>(it: &'s mut NodeMut<'n>, mask: impl Into<Option<u32>>) -> &'s mut NodeMut<'n> { NodeMut::set_camera_mask(it, mask) }
    fn set_pickable<'s, 'n>(it: &'s mut NodeMut<'n>, pickable: bool) -> &'s mut NodeMut<'n> { NodeMut::set_pickable(it, pickable) }
    fn teleport<'s, 'n>(it: &'s mut NodeMut<'n>) -> &'s mut NodeMut<'n> { NodeMut::teleport(it) }
    fn set_vertices<'s, 'n>(it: &'s mut NodeMut<'n>, vertices: &[Vertex]) -> &'s mut NodeMut<'n> { NodeMut::set_vertices(it, vertices) }
    fn set_points<'s, 'n>(it: &'s mut NodeMut<'n>, points: impl IntoIterator<Item = impl Into<Vec2>>) -> &'s mut NodeMut<'n> { NodeMut::set_points(it, points) }
    fn clear_trail<'s, 'n>(it: &'s mut NodeMut<'n>) -> &'s mut NodeMut<'n> { NodeMut::clear_trail(it) }
    fn set_parameter<'s, 'n>(it: &'s mut NodeMut<'n>, name: &str, value: impl Into<Parameter>) -> &'s mut NodeMut<'n> { NodeMut::set_parameter(it, name, value) }
    fn set_layer_parameter<'s, 'n>(it: &'s mut NodeMut<'n>, index: usize, name: &str, value: impl Into<Parameter>) -> &'s mut NodeMut<'n> { NodeMut::set_layer_parameter(it, index, name, value) }
    fn set_backdrop_parameter<'s, 'n>(it: &'s mut NodeMut<'n>, index: usize, name: &str, value: impl Into<Parameter>) -> &'s mut NodeMut<'n> { NodeMut::set_backdrop_parameter(it, index, name, value) }
    fn set_skin<'s, 'n>(it: &'s mut NodeMut<'n>, name: &str) -> &'s mut NodeMut<'n> { NodeMut::set_skin(it, name) }
    fn set_slot_attachment<'s, 'n>(it: &'s mut NodeMut<'n>, slot: &str, attachment: Option<&str>) -> &'s mut NodeMut<'n> { NodeMut::set_slot_attachment(it, slot, attachment) }
    fn set_slot_image<'s, 'n>(it: &'s mut NodeMut<'n>, slot: &str, image: &Image) -> &'s mut NodeMut<'n> { NodeMut::set_slot_image(it, slot, image) }
    fn reset_slot<'s, 'n>(it: &'s mut NodeMut<'n>, slot: &str) -> &'s mut NodeMut<'n> { NodeMut::reset_slot(it, slot) }
    fn aim_bone<'s, 'n>(it: &'s mut NodeMut<'n>, bone: &str, point: impl Into<Vec2>) -> &'s mut NodeMut<'n> { NodeMut::aim_bone(it, bone, point) }
    fn place_bone<'s, 'n>(it: &'s mut NodeMut<'n>, bone: &str, point: impl Into<Vec2>) -> &'s mut NodeMut<'n> { NodeMut::place_bone(it, bone, point) }
    fn reset_bone<'s, 'n>(it: &'s mut NodeMut<'n>, bone: &str) -> &'s mut NodeMut<'n> { NodeMut::reset_bone(it, bone) }
    fn set_spans<'s, 'n>(it: &'s mut NodeMut<'n>, spans: impl IntoIterator<Item = impl Into<Span>>) -> &'s mut NodeMut<'n> { NodeMut::set_spans(it, spans) }
    fn set_page<'s, 'n>(it: &'s mut NodeMut<'n>, page: usize) -> &'s mut NodeMut<'n> { NodeMut::set_page(it, page) }
    fn set_reveal<'s, 'n>(it: &'s mut NodeMut<'n>, graphemes: impl Into<Option<usize>>) -> &'s mut NodeMut<'n> { NodeMut::set_reveal(it, graphemes) }
    fn set_glyph_effects<'s, 'n>(it: &'s mut NodeMut<'n>, effect: impl FnMut(usize, Option<&Span>) -> GlyphEffect) -> &'s mut NodeMut<'n> { NodeMut::set_glyph_effects(it, effect) }
    fn edit_tiles<T>(it: &mut NodeMut<'_>, edit: impl FnOnce(&mut TileLayer) -> T) -> Option<T> { NodeMut::edit_tiles(it, edit) }
    fn set_tile<'s, 'n>(it: &'s mut NodeMut<'n>, cell: impl Into<IVec2>, tile: impl Into<Option<Tile>>) -> &'s mut NodeMut<'n> { NodeMut::set_tile(it, cell, tile) }
    fn set_terrain<'s, 'n, 't>(it: &'s mut NodeMut<'n>, cell: impl Into<IVec2>, terrain: impl Into<Option<&'t str>>) -> &'s mut NodeMut<'n> { NodeMut::set_terrain(it, cell, terrain) }
}

mod of_node_ref {
    use super::*;
    fn bone<'a>(it: NodeRef<'a>) -> Option<&'a str> { NodeRef::bone(it) }
    fn flash<'a>(it: NodeRef<'a>) -> Color { NodeRef::flash(it) }
    fn saturation<'a>(it: NodeRef<'a>) -> f32 { NodeRef::saturation(it) }
    fn layer<'a>(it: NodeRef<'a>) -> Option<&'a [Effect]> { NodeRef::layer(it) }
    fn backdrop<'a>(it: NodeRef<'a>) -> &'a [Effect] { NodeRef::backdrop(it) }
    fn tile_shadows<'a>(it: NodeRef<'a>) -> Option<f32> { NodeRef::tile_shadows(it) }
    fn camera_mask<'a>(it: NodeRef<'a>) -> Option<u32> { NodeRef::camera_mask(it) }
    fn pickable<'a>(it: NodeRef<'a>) -> bool { NodeRef::pickable(it) }
    fn text<'a>(it: NodeRef<'a>) -> Option<&'a Text> { NodeRef::text(it) }
    fn tiles<'a>(it: NodeRef<'a>) -> Option<&'a TileLayer> { NodeRef::tiles(it) }
    fn cell_at<'a>(it: NodeRef<'a>, point: impl Into<Vec2>) -> Option<IVec2> { NodeRef::cell_at(it, point) }
    fn cell_center<'a>(it: NodeRef<'a>, cell: impl Into<IVec2>) -> Option<Vec2> { NodeRef::cell_center(it, cell) }
    fn subtree_bounds<'a>(it: NodeRef<'a>) -> Option<Rect> { NodeRef::subtree_bounds(it) }
}

mod of_paint {
    use super::*;
    fn variants(it: Paint) -> bool { matches!(it, Paint::Color { .. } | Paint::Gradient { .. }) }
}

mod of_parameter {
    use super::*;
    fn variants(it: Parameter) -> bool { matches!(it, Parameter::Number { .. } | Parameter::Vec2 { .. } | Parameter::Vec4 { .. } | Parameter::Color { .. }) }
}

mod of_pass_info {
    use super::*;
    fn with_whole_scale(it: PassInfo, is_whole: bool) -> PassInfo { PassInfo::with_whole_scale(it, is_whole) }
}

mod of_picture {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Picture, Error> { Picture::load_from(files, path) }
    fn decode(name: &str, bytes: &[u8]) -> Result<Picture, Error> { Picture::decode(name, bytes) }
}

mod of_progress {
    use super::*;
    fn is_done(it: Progress) -> bool { Progress::is_done(it) }
    fn fraction(it: Progress) -> f32 { Progress::fraction(it) }
    fn fields(it: &Progress) { let _: &u64 = &it.done; let _: &u64 = &it.total; }
    fn traits(it: &'static Progress) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_render_error {
    use super::*;
    fn variants(it: RenderError) -> bool { matches!(it, RenderError::NoAdapter { .. } | RenderError::Device { .. } | RenderError::TooLarge { .. } | RenderError::Camera { .. } | RenderError::Target { .. } | RenderError::Window { .. } | RenderError::Scene { .. }) }
}

mod of_renderer {
    use super::*;
    fn preload(it: &mut Renderer, images: &[Image], budget: Duration) -> Result<Progress, RenderError> { Renderer::preload(it, images, budget) }
    fn image_from_texture(it: &mut Renderer, name: &str, texture: &wgpu::Texture) -> Result<Image, RenderError> { Renderer::image_from_texture(it, name, texture) }
    fn update_image(it: &mut Renderer, image: &Image, texture: &wgpu::Texture) -> Result<(), RenderError> { Renderer::update_image(it, image, texture) }
    fn warm_up(it: &mut Renderer, scene: &Scene, pass: &PassInfo) -> Result<(), RenderError> { Renderer::warm_up(it, scene, pass) }
    fn pixel_history(it: &mut Renderer, scene: &mut Scene, camera: &Camera, size: impl Into<UVec2>, pixel: impl Into<UVec2>) -> Result<Vec<Contribution>, RenderError> { Renderer::pixel_history(it, scene, camera, size, pixel) }
    fn costs<'s>(it: &'s Renderer) -> &'s [Cost] { Renderer::costs(it) }
}

mod of_rope {
    use super::*;
    fn new(points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32) -> Rope { Rope::new(points, width) }
    fn trail(seconds: f32, width: f32) -> Rope { Rope::trail(seconds, width) }
    fn with_widths(it: Rope, start: f32, end: f32) -> Rope { Rope::with_widths(it, start, end) }
    fn with_colors(it: Rope, start: Color, end: Color) -> Rope { Rope::with_colors(it, start, end) }
    fn with_image(it: Rope, image: &Image) -> Rope { Rope::with_image(it, image) }
    fn with_filter(it: Rope, filter: Filter) -> Rope { Rope::with_filter(it, filter) }
    fn points<'s>(it: &'s Rope) -> &'s [Vec2] { Rope::points(it) }
    fn widths(it: &Rope) -> [f32; 2] { Rope::widths(it) }
    fn colors(it: &Rope) -> [Color; 2] { Rope::colors(it) }
    fn image<'s>(it: &'s Rope) -> Option<&'s Image> { Rope::image(it) }
    fn trail_seconds(it: &Rope) -> Option<f32> { Rope::trail_seconds(it) }
    fn traits(it: &'static Rope) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_scene {
    use super::*;
    fn default_filter(it: &Scene) -> Filter { Scene::default_filter(it) }
    fn set_default_filter(it: &mut Scene, filter: Filter) { Scene::set_default_filter(it, filter) }
    fn debug<'s>(it: &'s mut Scene) -> &'s mut DebugDraw { Scene::debug(it) }
    fn animator<'s>(it: &'s mut Scene, node: NodeId) -> Animator<'s> { Scene::animator(it, node) }
    fn take_clip_events(it: &mut Scene) -> Vec<ClipEvent> { Scene::take_clip_events(it) }
    fn set_bone(it: &mut Scene, node: NodeId, bone: Option<&str>) -> Result<(), Error> { Scene::set_bone(it, node, bone) }
    fn images(it: &Scene) -> Vec<Image> { Scene::images(it) }
    fn timelines<'s>(it: &'s Scene) -> impl Iterator<Item = (&'s str, &'s Timeline)> { Scene::timelines(it) }
    fn remove_timeline(it: &mut Scene, name: &str) -> Option<Timeline> { Scene::remove_timeline(it, name) }
    fn pick_in(it: &Scene, area: Rect) -> impl Iterator<Item = NodeId> { Scene::pick_in(it, area) }
}

mod of_scene_file {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<SceneFile, Error> { SceneFile::load_from(files, path) }
    fn preview_from(files: &Files, path: impl AsRef<Path>) -> Result<SceneFile, Error> { SceneFile::preview_from(files, path) }
    fn encode(it: &SceneFile, files: &Files, path: impl AsRef<Path>) -> Result<Vec<u8>, Error> { SceneFile::encode(it, files, path) }
    fn previewed_clips<'s>(it: &'s SceneFile) -> &'s [(NodeId, AnimationClip)] { SceneFile::previewed_clips(it) }
}

mod of_shape {
    use super::*;
    fn rect(size: impl Into<Vec2>) -> Shape { Shape::rect(size) }
    fn circle(radius: f32) -> Shape { Shape::circle(radius) }
    fn arc(radius: f32, from: f32, to: f32) -> Shape { Shape::arc(radius, from, to) }
    fn path(svg: &str) -> Result<Shape, Error> { Shape::path(svg) }
    fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Shape, Error> { Shape::polygon(points) }
    fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Shape, Error> { Shape::polyline(points) }
    fn with_radius(it: Shape, radius: f32) -> Shape { Shape::with_radius(it, radius) }
    fn with_radii(it: Shape, corners: [f32; 4]) -> Shape { Shape::with_radii(it, corners) }
    fn with_anchor(it: Shape, fraction: impl Into<Vec2>) -> Shape { Shape::with_anchor(it, fraction) }
    fn with_fill(it: Shape, fill: impl Into<Paint>) -> Shape { Shape::with_fill(it, fill) }
    fn with_stroke(it: Shape, stroke: Stroke) -> Shape { Shape::with_stroke(it, stroke) }
    fn fill<'s>(it: &'s Shape) -> Option<&'s Paint> { Shape::fill(it) }
    fn stroke(it: &Shape) -> Option<Stroke> { Shape::stroke(it) }
    fn angles(it: &Shape) -> Option<[f32; 2]> { Shape::angles(it) }
}

mod of_skeleton {
    use super::*;
    fn new(armature: &Armature) -> Skeleton { Skeleton::new(armature) }
    fn armature(it: &Skeleton) -> Armature { Skeleton::armature(it) }
    fn with_skin(it: Skeleton, name: &str) -> Result<Skeleton, Error> { Skeleton::with_skin(it, name) }
    fn with_filter(it: Skeleton, filter: Filter) -> Skeleton { Skeleton::with_filter(it, filter) }
    fn skin<'s>(it: &'s Skeleton) -> &'s str { Skeleton::skin(it) }
    fn bone_matrix(it: &Skeleton, name: &str) -> Result<glam::Affine2, Error> { Skeleton::bone_matrix(it, name) }
    fn traits(it: &'static Skeleton) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_span {
    use super::*;
    fn new(string: impl Into<String>) -> Span { Span::new(string) }
    fn image(image: &Image) -> Span { Span::image(image) }
    fn with_image_size(it: Span, size: impl Into<Vec2>) -> Span { Span::with_image_size(it, size) }
    fn with_style(it: Span, style: TextStyle) -> Span { Span::with_style(it, style) }
    fn with_ruby(it: Span, reading: impl Into<String>) -> Span { Span::with_ruby(it, reading) }
    fn with_link(it: Span, link: impl Into<String>) -> Span { Span::with_link(it, link) }
    fn with_tag(it: Span, tag: impl Into<String>) -> Span { Span::with_tag(it, tag) }
    fn string<'s>(it: &'s Span) -> &'s str { Span::string(it) }
    fn link<'s>(it: &'s Span) -> Option<&'s str> { Span::link(it) }
    fn has_tag(it: &Span, tag: &str) -> bool { Span::has_tag(it, tag) }
    fn traits(it: &'static Span) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_split_reason {
    use super::*;
    fn variants(it: SplitReason) -> bool { matches!(it, SplitReason::Material { .. } | SplitReason::Blend { .. } | SplitReason::RenderTexture { .. } | SplitReason::SrgbTarget { .. } | SplitReason::Camera { .. } | SplitReason::LowResolution { .. }) }
}

mod of_sprite {
    use super::*;
    fn with_repeat(it: Sprite, repeats: bool) -> Sprite { Sprite::with_repeat(it, repeats) }
    fn with_scroll(it: Sprite, texels: impl Into<Vec2>) -> Sprite { Sprite::with_scroll(it, texels) }
    fn with_fill(it: Sprite, direction: FillDirection, amount: f32) -> Sprite { Sprite::with_fill(it, direction, amount) }
    fn repeat(it: &Sprite) -> bool { Sprite::repeat(it) }
    fn scroll(it: &Sprite) -> Vec2 { Sprite::scroll(it) }
    fn fill(it: &Sprite) -> Option<(FillDirection, f32)> { Sprite::fill(it) }
}

mod of_stroke {
    use super::*;
    fn new(width: f32, color: Color) -> Stroke { Stroke::new(width, color) }
    fn with_join(it: Stroke, join: Join) -> Stroke { Stroke::with_join(it, join) }
    fn with_cap(it: Stroke, cap: Cap) -> Stroke { Stroke::with_cap(it, cap) }
    fn fields(it: &Stroke) { let _: &f32 = &it.width; let _: &Color = &it.color; let _: &Join = &it.join; let _: &Cap = &it.cap; }
    fn traits(it: &'static Stroke) -> &'static (impl Clone + Copy + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_target {
    use super::*;
    fn with_whole_scale<'a>(it: Target<'a>, is_whole: bool) -> Target<'a> { Target::with_whole_scale(it, is_whole) }
}

mod of_text {
    use super::*;
    fn with_spans(it: Text, spans: impl IntoIterator<Item = impl Into<Span>>) -> Text { Text::with_spans(it, spans) }
    fn with_weight(it: Text, weight: u16) -> Text { Text::with_weight(it, weight) }
    fn with_letter_spacing(it: Text, pixels: f32) -> Text { Text::with_letter_spacing(it, pixels) }
    fn with_height(it: Text, height: f32) -> Text { Text::with_height(it, height) }
    fn with_vertical_align(it: Text, align: VerticalAlign) -> Text { Text::with_vertical_align(it, align) }
    fn with_max_lines(it: Text, lines: usize) -> Text { Text::with_max_lines(it, lines) }
    fn with_ellipsis(it: Text, has_ellipsis: bool) -> Text { Text::with_ellipsis(it, has_ellipsis) }
    fn with_shrink_to_fit(it: Text, min_font_size: f32) -> Text { Text::with_shrink_to_fit(it, min_font_size) }
    fn with_break_words(it: Text, breaks_words: bool) -> Text { Text::with_break_words(it, breaks_words) }
    fn with_page(it: Text, page: usize) -> Text { Text::with_page(it, page) }
    fn with_reveal(it: Text, graphemes: impl Into<Option<usize>>) -> Text { Text::with_reveal(it, graphemes) }
    fn with_glyph_effects(it: Text, effect: impl FnMut(usize, Option<&Span>) -> GlyphEffect) -> Text { Text::with_glyph_effects(it, effect) }
    fn spans<'s>(it: &'s Text) -> &'s [Span] { Text::spans(it) }
    fn fitted_font_size(it: &Text) -> f32 { Text::fitted_font_size(it) }
    fn page(it: &Text) -> usize { Text::page(it) }
    fn page_count(it: &Text) -> usize { Text::page_count(it) }
    fn grapheme_count(it: &Text) -> usize { Text::grapheme_count(it) }
    fn reveal(it: &Text) -> Option<usize> { Text::reveal(it) }
    fn caret(it: &Text, index: usize) -> Rect { Text::caret(it, index) }
    fn index_at(it: &Text, point: impl Into<Vec2>) -> usize { Text::index_at(it, point) }
    fn span_at<'s>(it: &'s Text, point: impl Into<Vec2>) -> Option<&'s Span> { Text::span_at(it, point) }
}

mod of_text_style {
    use super::*;
    fn new() -> TextStyle { TextStyle::new() }
    fn with_font(it: TextStyle, font: &Font) -> TextStyle { TextStyle::with_font(it, font) }
    fn with_font_size(it: TextStyle, font_size: f32) -> TextStyle { TextStyle::with_font_size(it, font_size) }
    fn with_weight(it: TextStyle, weight: u16) -> TextStyle { TextStyle::with_weight(it, weight) }
    fn with_italic(it: TextStyle, italic: bool) -> TextStyle { TextStyle::with_italic(it, italic) }
    fn with_color(it: TextStyle, color: Color) -> TextStyle { TextStyle::with_color(it, color) }
    fn with_outline(it: TextStyle, width: f32, color: Color) -> TextStyle { TextStyle::with_outline(it, width, color) }
    fn with_underline(it: TextStyle, underline: bool) -> TextStyle { TextStyle::with_underline(it, underline) }
    fn with_strikethrough(it: TextStyle, strikethrough: bool) -> TextStyle { TextStyle::with_strikethrough(it, strikethrough) }
    fn traits(it: &'static TextStyle) -> &'static (impl Clone + std::fmt::Debug + Default + PartialEq + Send + Sync) { it }
}

mod of_tile {
    use super::*;
    fn new(id: u32) -> Tile { Tile::new(id) }
    fn with_flip(it: Tile, x: bool, y: bool) -> Tile { Tile::with_flip(it, x, y) }
    fn with_diagonal_flip(it: Tile, flips: bool) -> Tile { Tile::with_diagonal_flip(it, flips) }
    fn with_hexagonal_turns(it: Tile, sixths: u32) -> Tile { Tile::with_hexagonal_turns(it, sixths) }
    fn with_tint(it: Tile, tint: Color) -> Tile { Tile::with_tint(it, tint) }
    fn id(it: Tile) -> u32 { Tile::id(it) }
    fn flip(it: Tile) -> [bool; 2] { Tile::flip(it) }
    fn diagonal_flip(it: Tile) -> bool { Tile::diagonal_flip(it) }
    fn tint(it: Tile) -> Color { Tile::tint(it) }
}

mod of_tile_grid {
    use super::*;
    fn orthogonal(size: impl Into<UVec2>) -> TileGrid { TileGrid::orthogonal(size) }
    fn isometric(size: impl Into<UVec2>) -> TileGrid { TileGrid::isometric(size) }
    fn staggered(size: impl Into<UVec2>) -> TileGrid { TileGrid::staggered(size) }
    fn hexagonal(size: impl Into<UVec2>, side: u32) -> TileGrid { TileGrid::hexagonal(size, side) }
    fn with_shifted_columns(it: TileGrid, shifts_columns: bool) -> TileGrid { TileGrid::with_shifted_columns(it, shifts_columns) }
    fn with_even_shifted(it: TileGrid, shifts_even: bool) -> TileGrid { TileGrid::with_even_shifted(it, shifts_even) }
    fn cell_size(it: &TileGrid) -> UVec2 { TileGrid::cell_size(it) }
    fn cell_at(it: &TileGrid, point: impl Into<Vec2>) -> IVec2 { TileGrid::cell_at(it, point) }
    fn center(it: &TileGrid, cell: impl Into<IVec2>) -> Vec2 { TileGrid::center(it, cell) }
    fn corners(it: &TileGrid, cell: impl Into<IVec2>) -> impl ExactSizeIterator<Item = Vec2> { TileGrid::corners(it, cell) }
    fn neighbors(it: &TileGrid, cell: impl Into<IVec2>) -> impl ExactSizeIterator<Item = IVec2> { TileGrid::neighbors(it, cell) }
    fn traits(it: &'static TileGrid) -> &'static (impl Clone + Copy + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_tile_layer {
    use super::*;
    fn new(tileset: &Tileset, grid: TileGrid) -> TileLayer { TileLayer::new(tileset, grid) }
    fn tileset<'s>(it: &'s TileLayer) -> &'s Tileset { TileLayer::tileset(it) }
    fn grid(it: &TileLayer) -> TileGrid { TileLayer::grid(it) }
    fn get(it: &TileLayer, cell: impl Into<IVec2>) -> Option<Tile> { TileLayer::get(it, cell) }
    fn stack(it: &TileLayer, cell: impl Into<IVec2>) -> impl Iterator<Item = Tile> { TileLayer::stack(it, cell) }
    fn cells(it: &TileLayer, columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>) -> impl Iterator<Item = (IVec2, Tile)> { TileLayer::cells(it, columns, rows) }
    fn cells_in(it: &TileLayer, area: Rect) -> impl Iterator<Item = (IVec2, Tile)> { TileLayer::cells_in(it, area) }
    fn set(it: &mut TileLayer, cell: impl Into<IVec2>, tile: impl Into<Option<Tile>>) -> Result<(), Error> { TileLayer::set(it, cell, tile) }
    fn push(it: &mut TileLayer, cell: impl Into<IVec2>, tile: Tile) -> Result<(), Error> { TileLayer::push(it, cell, tile) }
    fn fill(it: &mut TileLayer, columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>, tile: impl Into<Option<Tile>>) -> Result<(), Error> { TileLayer::fill(it, columns, rows, tile) }
    fn clear(it: &mut TileLayer, columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>) { TileLayer::clear(it, columns, rows) }
    fn filter(it: &TileLayer) -> Option<Filter> { TileLayer::filter(it) }
    fn set_filter<'s>(it: &'s mut TileLayer, filter: impl Into<Option<Filter>>) -> &'s mut TileLayer { TileLayer::set_filter(it, filter) }
    fn y_sort_origin(it: &TileLayer) -> Option<f32> { TileLayer::y_sort_origin(it) }
    fn set_y_sort_origin<'s>(it: &'s mut TileLayer, origin: impl Into<Option<f32>>) -> &'s mut TileLayer { TileLayer::set_y_sort_origin(it, origin) }
    fn set_solid_tiles<'s>(it: &'s mut TileLayer, ids: impl IntoIterator<Item = u32>) -> &'s mut TileLayer { TileLayer::set_solid_tiles(it, ids) }
    fn is_solid(it: &TileLayer, cell: impl Into<IVec2>) -> bool { TileLayer::is_solid(it, cell) }
    fn outlines(it: &TileLayer, columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>) -> Vec<Vec<Vec2>> { TileLayer::outlines(it, columns, rows) }
    fn paint(it: &mut TileLayer, cell: impl Into<IVec2>, terrain: &str) -> Result<(), Error> { TileLayer::paint(it, cell, terrain) }
    fn erase(it: &mut TileLayer, cell: impl Into<IVec2>) -> Result<(), Error> { TileLayer::erase(it, cell) }
    fn terrain<'s>(it: &'s TileLayer, cell: impl Into<IVec2>) -> Option<&'s str> { TileLayer::terrain(it, cell) }
}

mod of_tile_map {
    use super::*;
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<TileMap, Error> { TileMap::load_from(files, path) }
    fn name<'s>(it: &'s TileMap) -> &'s str { TileMap::name(it) }
    fn world_position(it: &TileMap) -> Vec2 { TileMap::world_position(it) }
    fn levels(it: &TileMap) -> impl Iterator<Item = TileMap> { TileMap::levels(it) }
    fn level(it: &TileMap, name: &str) -> Result<TileMap, Error> { TileMap::level(it, name) }
    fn value<'s>(it: &'s TileMap, name: &str) -> Option<MapValue<'s>> { TileMap::value(it, name) }
    fn layer(it: &TileMap, path: &str) -> Option<TileLayer> { TileMap::layer(it, path) }
    fn layer_value<'s>(it: &'s TileMap, path: &str, name: &str) -> Option<MapValue<'s>> { TileMap::layer_value(it, path, name) }
}

mod of_tileset {
    use super::*;
    fn load(path: impl AsRef<Path>) -> Result<Tileset, Error> { Tileset::load(path) }
    fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Tileset, Error> { Tileset::load_from(files, path) }
    fn new(sheet: &Image, tile_size: impl Into<UVec2>) -> Result<Tileset, Error> { Tileset::new(sheet, tile_size) }
    fn spaced(sheet: &Image, tile_size: impl Into<UVec2>, margin: u32, spacing: u32) -> Result<Tileset, Error> { Tileset::spaced(sheet, tile_size, margin, spacing) }
    fn from_images<'a>(images: impl IntoIterator<Item = &'a Image>) -> Tileset { Tileset::from_images(images) }
    fn with_offset(it: Tileset, offset: impl Into<Vec2>) -> Tileset { Tileset::with_offset(it, offset) }
    fn with_animation(it: Tileset, id: u32, frames: impl IntoIterator<Item = (u32, f32)>) -> Result<Tileset, Error> { Tileset::with_animation(it, id, frames) }
    fn with_terrain(it: Tileset, name: &str, tiles: impl IntoIterator<Item = (u32, u8)>) -> Result<Tileset, Error> { Tileset::with_terrain(it, name, tiles) }
    fn ids(it: &Tileset) -> impl Iterator<Item = u32> { Tileset::ids(it) }
    fn first_id(it: &Tileset, name: &str) -> Option<u32> { Tileset::first_id(it, name) }
    fn image<'s>(it: &'s Tileset, id: u32) -> Option<&'s Image> { Tileset::image(it, id) }
    fn class<'s>(it: &'s Tileset, id: u32) -> &'s str { Tileset::class(it, id) }
    fn value<'s>(it: &'s Tileset, id: u32, name: &str) -> Option<MapValue<'s>> { Tileset::value(it, id, name) }
    fn terrains<'s>(it: &'s Tileset) -> impl Iterator<Item = &'s str> { Tileset::terrains(it) }
    fn traits(it: &'static Tileset) -> &'static (impl Clone + std::fmt::Debug + Eq + PartialEq + Send + Sync) { it }
}

mod of_vertical_align {
    use super::*;
    fn variants(it: VerticalAlign) -> bool { matches!(it, VerticalAlign::Top { .. } | VerticalAlign::Center { .. } | VerticalAlign::Bottom { .. }) }
    fn traits(it: &'static VerticalAlign) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_warning {
    use super::*;
    fn fields(it: &Warning) { let _: &Option<char> = &it.missing_character; let _: &bool = &it.is_drawn; }
}

mod of_animation_clip {
    use super::*;
    fn new(name: &str) -> AnimationClip { AnimationClip::new(name) }
    fn with_key(it: AnimationClip, path: &str, time: f32, value: Property, ease: Ease) -> AnimationClip { AnimationClip::with_key(it, path, time, value, ease) }
    fn with_frames(it: AnimationClip, path: &str, animation: &Animation) -> AnimationClip { AnimationClip::with_frames(it, path, animation) }
    fn with_event(it: AnimationClip, time: f32, name: &str) -> AnimationClip { AnimationClip::with_event(it, time, name) }
    fn with_seconds(it: AnimationClip, seconds: f32) -> AnimationClip { AnimationClip::with_seconds(it, seconds) }
    fn with_looping(it: AnimationClip, looping: bool) -> AnimationClip { AnimationClip::with_looping(it, looping) }
    fn name<'s>(it: &'s AnimationClip) -> &'s str { AnimationClip::name(it) }
    fn seconds(it: &AnimationClip) -> f32 { AnimationClip::seconds(it) }
    fn traits(it: &'static AnimationClip) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_animator {
    use super::*;
    fn track<'s, 'a>(it: &'s mut Animator<'a>, track: u8) -> &'s mut Animator<'a> { Animator::track(it, track) }
    fn play<'s, 'a>(it: &'s mut Animator<'a>, playback: impl Into<Playback>) -> &'s mut Animator<'a> { Animator::play(it, playback) }
    fn switch_to<'s, 'a>(it: &'s mut Animator<'a>, playback: impl Into<Playback>) -> &'s mut Animator<'a> { Animator::switch_to(it, playback) }
    fn queue<'s, 'a>(it: &'s mut Animator<'a>, playback: impl Into<Playback>) -> &'s mut Animator<'a> { Animator::queue(it, playback) }
    fn stop<'s, 'a>(it: &'s mut Animator<'a>, fade: f32) -> &'s mut Animator<'a> { Animator::stop(it, fade) }
    fn pause<'s, 'a>(it: &'s mut Animator<'a>) -> &'s mut Animator<'a> { Animator::pause(it) }
    fn resume<'s, 'a>(it: &'s mut Animator<'a>) -> &'s mut Animator<'a> { Animator::resume(it) }
    fn seek<'s, 'a>(it: &'s mut Animator<'a>, seconds: f32) -> &'s mut Animator<'a> { Animator::seek(it, seconds) }
    fn set_speed<'s, 'a>(it: &'s mut Animator<'a>, speed: f32) -> &'s mut Animator<'a> { Animator::set_speed(it, speed) }
    fn clip<'s, 'a>(it: &'s Animator<'a>) -> Option<&'s AnimationClip> { Animator::clip(it) }
    fn seconds<'a>(it: &Animator<'a>) -> Option<f32> { Animator::seconds(it) }
    fn is_playing<'a>(it: &Animator<'a>) -> bool { Animator::is_playing(it) }
    fn traits(it: &'static Animator<'static>) -> &'static (impl std::fmt::Debug + Send + Sync) { it }
}

mod of_clip_event {
    use super::*;
    fn name<'s>(it: &'s ClipEvent) -> Option<&'s str> { ClipEvent::name(it) }
    fn is_end(it: &ClipEvent) -> bool { ClipEvent::is_end(it) }
    fn numbers<'s>(it: &'s ClipEvent) -> &'s [f32] { ClipEvent::numbers(it) }
    fn strings<'s>(it: &'s ClipEvent) -> &'s [String] { ClipEvent::strings(it) }
    fn fields(it: &ClipEvent) { let _: &NodeId = &it.node; let _: &u8 = &it.track; let _: &AnimationClip = &it.clip; }
    fn traits(it: &'static ClipEvent) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_ease {
    use super::*;
    fn apply(it: Ease, time: f32) -> f32 { Ease::apply(it, time) }
    fn variants(it: Ease) -> bool { matches!(it, Ease::Linear { .. } | Ease::Step { .. } | Ease::SineIn { .. } | Ease::SineOut { .. } | Ease::SineInOut { .. } | Ease::QuadIn { .. } | Ease::QuadOut { .. } | Ease::QuadInOut { .. } | Ease::CubicIn { .. } | Ease::CubicOut { .. } | Ease::CubicInOut { .. } | Ease::ExpoIn { .. } | Ease::ExpoOut { .. } | Ease::ExpoInOut { .. } | Ease::BackIn { .. } | Ease::BackOut { .. } | Ease::BackInOut { .. } | Ease::ElasticIn { .. } | Ease::ElasticOut { .. } | Ease::ElasticInOut { .. } | Ease::BounceIn { .. } | Ease::BounceOut { .. } | Ease::BounceInOut { .. }) }
    fn traits(it: &'static Ease) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq + Send + Sync) { it }
}

mod of_named_value {
    use super::*;
    fn name(it: NamedValue) -> &'static str { NamedValue::name(it) }
    fn value(it: NamedValue) -> Parameter { NamedValue::value(it) }
    fn traits(it: &'static NamedValue) -> &'static (impl Clone + Copy + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_playback {
    use super::*;
    fn new(clip: &AnimationClip) -> Playback { Playback::new(clip) }
    fn with_speed(it: Playback, speed: f32) -> Playback { Playback::with_speed(it, speed) }
    fn repeat(it: Playback, times: u32) -> Playback { Playback::repeat(it, times) }
    fn forever(it: Playback) -> Playback { Playback::forever(it) }
    fn ping_pong(it: Playback) -> Playback { Playback::ping_pong(it) }
    fn with_fade(it: Playback, seconds: f32) -> Playback { Playback::with_fade(it, seconds) }
    fn starting_at(it: Playback, seconds: f32) -> Playback { Playback::starting_at(it, seconds) }
    fn on_track(it: Playback, track: u8) -> Playback { Playback::on_track(it, track) }
    fn only(it: Playback, name: &str) -> Playback { Playback::only(it, name) }
    fn traits(it: &'static Playback) -> &'static (impl Clone + std::fmt::Debug + PartialEq + Send + Sync) { it }
}

mod of_property {
    use super::*;
    fn material(name: &str, value: impl Into<Parameter>) -> Property { Property::material(name, value) }
    fn layer(index: usize, name: &str, value: impl Into<Parameter>) -> Property { Property::layer(index, name, value) }
    fn backdrop(index: usize, name: &str, value: impl Into<Parameter>) -> Property { Property::backdrop(index, name, value) }
    fn variants(it: Property) -> bool { matches!(it, Property::Position { .. } | Property::Rotation { .. } | Property::Scale { .. } | Property::Opacity { .. } | Property::Tint { .. } | Property::Visible { .. } | Property::Clip { .. } | Property::Reveal { .. } | Property::Flash { .. } | Property::Saturation { .. } | Property::Fill { .. } | Property::Scroll { .. } | Property::Parameter { .. }) }
}
fn backdrop_parameter_to(seconds: f32, index: usize, name: &str, value: impl Into<Parameter>) -> Action { motion::backdrop_parameter_to(seconds, index, name, value) }
fn fill_to(seconds: f32, amount: f32) -> Action { motion::fill_to(seconds, amount) }
fn flash(seconds: f32, color: Color) -> Action { motion::flash(seconds, color) }
fn flash_to(seconds: f32, flash: Color) -> Action { motion::flash_to(seconds, flash) }
fn layer_parameter_to(seconds: f32, index: usize, name: &str, value: impl Into<Parameter>) -> Action { motion::layer_parameter_to(seconds, index, name, value) }
fn parameter_to(seconds: f32, name: &str, value: impl Into<Parameter>) -> Action { motion::parameter_to(seconds, name, value) }
fn play(playback: impl Into<Playback>) -> Action { motion::play(playback) }
fn reveal_to(seconds: f32, share: f32) -> Action { motion::reveal_to(seconds, share) }
fn saturate_to(seconds: f32, saturation: f32) -> Action { motion::saturate_to(seconds, saturation) }
fn scroll_by(seconds: f32, texels: impl Into<Vec2>) -> Action { motion::scroll_by(seconds, texels) }

mod of_contribution {
    use super::*;
    fn fields(it: &Contribution) { let _: &NodeId = &it.id; let _: &String = &it.node; let _: &String = &it.description; let _: &Color = &it.color; }
    fn traits(it: &'static Contribution) -> &'static (impl Clone + std::fmt::Debug + std::fmt::Display + Eq + PartialEq + Send + Sync) { it }
}

mod of_cost {
    use super::*;
    fn message(it: &Cost) -> String { Cost::message(it) }
    fn fields(it: &Cost) { let _: &FindingKind = &it.kind; let _: &String = &it.node; let _: &Duration = &it.time; let _: &u64 = &it.bytes; }
    fn traits(it: &'static Cost) -> &'static (impl Clone + std::fmt::Debug + std::fmt::Display + Eq + PartialEq + Send + Sync) { it }
}

mod of_diagram {
    use super::*;
    fn variants(it: Diagram) -> bool { matches!(it, Diagram::Overdraw { .. } | Diagram::DrawCalls { .. }) }
}

mod of_finding {
    use super::*;
    fn fields(it: &Finding) { let _: &Option<Duration> = &it.time; }
}

mod of_finding_kind {
    use super::*;
    fn variants(it: FindingKind) -> bool { matches!(it, FindingKind::EmptyDraw { .. } | FindingKind::InvisibleSprite { .. } | FindingKind::ExtraPass { .. } | FindingKind::RedundantState { .. } | FindingKind::TransparentArea { .. } | FindingKind::LayoutNodes { .. } | FindingKind::Offscreen { .. } | FindingKind::BatchBreak { .. } | FindingKind::Overdraw { .. } | FindingKind::RedrawnLayer { .. } | FindingKind::NeedlessLayer { .. } | FindingKind::TextLayout { .. } | FindingKind::NewGlyphs { .. } | FindingKind::ImageUpload { .. } | FindingKind::Sorting { .. } | FindingKind::RebuiltSubtree { .. } | FindingKind::NodeChurn { .. } | FindingKind::ShadowMaps { .. } | FindingKind::SkeletonPoses { .. } | FindingKind::TileBlocks { .. } | FindingKind::Pipelines { .. } | FindingKind::Search { .. } | FindingKind::Workload { .. }) }
}

mod of_layer_cost {
    use super::*;
    fn fields(it: &LayerCost) { let _: &String = &it.node; let _: &&'static str = &it.kind; let _: &u64 = &it.passes; let _: &u64 = &it.pixels; let _: &u64 = &it.kept_pixels; }
    fn traits(it: &'static LayerCost) -> &'static (impl Clone + std::fmt::Debug + std::fmt::Display + Eq + PartialEq + Send + Sync) { it }
}

mod of_memory_use {
    use super::*;
    fn fields(it: &MemoryUse) { let _: &String = &it.owner; let _: &u64 = &it.cpu_bytes; let _: &u64 = &it.gpu_bytes; }
    fn traits(it: &'static MemoryUse) -> &'static (impl Clone + std::fmt::Debug + Eq + PartialEq + Send + Sync) { it }
}

mod of_phase {
    use super::*;
    fn variants(it: Phase) -> bool { matches!(it, Phase::Matrices { .. } | Phase::Quads { .. } | Phase::Order { .. } | Phase::Cull { .. } | Phase::Lights { .. } | Phase::Upload { .. } | Phase::Draw { .. }) }
    fn traits(it: &'static Phase) -> &'static (impl Clone + Copy + std::fmt::Debug + std::fmt::Display + Eq + PartialEq + Send + Sync) { it }
}

mod of_recording {
    use super::*;
    fn save_html(it: &Recording, path: impl AsRef<Path>, title: &str, pictures: Option<[&Picture; 2]>) -> Result<(), Error> { Recording::save_html(it, path, title, pictures) }
    fn add_frame_with_costs(it: &mut Recording, stats: FrameStats, timings: Timings, costs: &[Cost]) { Recording::add_frame_with_costs(it, stats, timings, costs) }
    fn worst_frames<'s>(it: &'s Recording) -> &'s [SlowFrame] { Recording::worst_frames(it) }
    fn retain_findings(it: &mut Recording, keep: impl FnMut(&Finding) -> bool) { Recording::retain_findings(it, keep) }
}

mod of_report {
    use super::*;
    fn fields(it: &Report) { let _: &String = &it.shader; let _: &Vec<LayerCost> = &it.layers; let _: &u64 = &it.layer_bytes; let _: &Vec<Cost> = &it.costs; let _: &Vec<MemoryUse> = &it.memory; }
}

mod of_slow_frame {
    use super::*;
    fn fields(it: &SlowFrame) { let _: &u64 = &it.number; let _: &FrameStats = &it.stats; let _: &Timings = &it.timings; let _: &Vec<Cost> = &it.costs; }
    fn traits(it: &'static SlowFrame) -> &'static (impl Clone + std::fmt::Debug + std::fmt::Display + Eq + PartialEq + Send + Sync) { it }
}

mod of_timings {
    use super::*;
    fn scene(it: &Timings) -> Duration { Timings::scene(it) }
    fn application(it: &Timings) -> Option<Duration> { Timings::application(it) }
    fn total(it: &Timings) -> Duration { Timings::total(it) }
}

#[cfg(feature = "trace")] mod of_trace {
    use super::*;
    fn start() -> std::io::Result<Trace> { Trace::start() }
    fn save(it: Trace, path: impl AsRef<Path>) -> Result<(), Error> { Trace::save(it, path) }
    fn traits(it: &'static Trace) -> &'static (impl std::fmt::Debug + Send) { it }
}

mod of_unit {
    use super::*;
    fn variants(it: Unit) -> bool { matches!(it, Unit::Nodes { .. } | Unit::Quads { .. } | Unit::Pixels { .. } | Unit::DrawCalls { .. } | Unit::Passes { .. } | Unit::Microseconds { .. }) }
}

mod of_caret_move {
    use super::*;
    fn variants(it: CaretMove) -> bool { matches!(it, CaretMove::Left { .. } | CaretMove::Right { .. } | CaretMove::WordLeft { .. } | CaretMove::WordRight { .. } | CaretMove::Start { .. } | CaretMove::End { .. }) }
    fn traits(it: &'static CaretMove) -> &'static (impl Clone + Copy + std::fmt::Debug + Eq + PartialEq) { it }
}

mod of_cursor {
    use super::*;
    fn variants(it: Cursor) -> bool { matches!(it, Cursor::Hidden { .. } | Cursor::System { .. } | Cursor::Picture { .. }) }
    fn traits(it: &'static Cursor) -> &'static (impl Clone + std::fmt::Debug + Eq + PartialEq) { it }
}

mod of_fit {
    use super::*;
    fn variants(it: Fit) -> bool { matches!(it, Fit::Bars { .. } | Fit::Expand { .. } | Fit::Resize { .. }) }
    fn traits(it: &'static Fit) -> &'static (impl Clone + Copy + std::fmt::Debug + Default + Eq + PartialEq) { it }
}

mod of_gamepad {
    use super::*;
    fn id(it: &Gamepad) -> u32 { Gamepad::id(it) }
    fn name<'s>(it: &'s Gamepad) -> &'s str { Gamepad::name(it) }
    fn is_connected(it: &Gamepad) -> bool { Gamepad::is_connected(it) }
    fn button_down(it: &Gamepad, button: GamepadButton) -> bool { Gamepad::button_down(it, button) }
    fn button_pressed(it: &Gamepad, button: GamepadButton) -> bool { Gamepad::button_pressed(it, button) }
    fn button_released(it: &Gamepad, button: GamepadButton) -> bool { Gamepad::button_released(it, button) }
    fn left_stick(it: &Gamepad) -> Vec2 { Gamepad::left_stick(it) }
    fn right_stick(it: &Gamepad) -> Vec2 { Gamepad::right_stick(it) }
    fn left_trigger(it: &Gamepad) -> f32 { Gamepad::left_trigger(it) }
    fn right_trigger(it: &Gamepad) -> f32 { Gamepad::right_trigger(it) }
    fn traits(it: &'static Gamepad) -> &'static (impl Clone + std::fmt::Debug) { it }
}

mod of_gamepad_button {
    use super::*;
    fn variants(it: GamepadButton) -> bool { matches!(it, GamepadButton::South { .. } | GamepadButton::East { .. } | GamepadButton::West { .. } | GamepadButton::North { .. } | GamepadButton::LeftBumper { .. } | GamepadButton::RightBumper { .. } | GamepadButton::LeftTrigger { .. } | GamepadButton::RightTrigger { .. } | GamepadButton::Select { .. } | GamepadButton::Start { .. } | GamepadButton::LeftStick { .. } | GamepadButton::RightStick { .. } | GamepadButton::Up { .. } | GamepadButton::Down { .. } | GamepadButton::Left { .. } | GamepadButton::Right { .. }) }
    fn traits(it: &'static GamepadButton) -> &'static (impl Clone + Copy + std::fmt::Debug + Eq + std::hash::Hash + PartialEq) { it }
}

mod of_input {
    use super::*;
    fn touches(it: &Input) -> impl Iterator<Item = Touch> { Input::touches(it) }
    fn gamepads<'s>(it: &'s Input) -> &'s [Gamepad] { Input::gamepads(it) }
    fn gamepad<'s>(it: &'s Input) -> &'s Gamepad { Input::gamepad(it) }
    fn dropped_files<'s>(it: &'s Input) -> &'s [PathBuf] { Input::dropped_files(it) }
}

mod of_stage {
    use super::*;
    fn reloads<'s>(it: &'s Stage) -> &'s [Result<PathBuf, Error>] { Stage::reloads(it) }
    fn request_screenshot(it: &mut Stage) { Stage::request_screenshot(it) }
    fn take_screenshot(it: &mut Stage) -> Option<Result<Picture, RenderError>> { Stage::take_screenshot(it) }
    fn pass_info(it: &Stage) -> PassInfo { Stage::pass_info(it) }
    fn set_vsync(it: &mut Stage, vsync: bool) { Stage::set_vsync(it, vsync) }
    fn set_frame_cap(it: &mut Stage, frames_per_second: impl Into<Option<u32>>) { Stage::set_frame_cap(it, frames_per_second) }
    fn set_fit(it: &mut Stage, fit: Fit) { Stage::set_fit(it, fit) }
    fn is_fullscreen(it: &Stage) -> bool { Stage::is_fullscreen(it) }
    fn set_fullscreen(it: &mut Stage, is_fullscreen: bool) { Stage::set_fullscreen(it, is_fullscreen) }
    fn set_cursor(it: &mut Stage, cursor: Cursor) { Stage::set_cursor(it, cursor) }
    fn fields(it: &Stage) { let _: &Renderer = &it.renderer; }
}

mod of_touch {
    use super::*;
    fn id(it: Touch) -> u64 { Touch::id(it) }
    fn position(it: Touch) -> Vec2 { Touch::position(it) }
    fn start(it: Touch) -> Vec2 { Touch::start(it) }
    fn is_new(it: Touch) -> bool { Touch::is_new(it) }
    fn has_ended(it: Touch) -> bool { Touch::has_ended(it) }
    fn traits(it: &'static Touch) -> &'static (impl Clone + Copy + std::fmt::Debug + PartialEq) { it }
}

mod of_typed {
    use super::*;
    fn variants(it: Typed) -> bool { matches!(it, Typed::Character { .. } | Typed::Backspace { .. } | Typed::Delete { .. } | Typed::Move { .. } | Typed::Select { .. } | Typed::SelectAll { .. } | Typed::Copy { .. } | Typed::Cut { .. } | Typed::Paste { .. } | Typed::Enter { .. }) }
}

mod of_window {
    use super::*;
    fn with_frame_cap(it: Window, frames_per_second: impl Into<Option<u32>>) -> Window { Window::with_frame_cap(it, frames_per_second) }
    fn with_interpolation(it: Window, interpolates: bool) -> Window { Window::with_interpolation(it, interpolates) }
    fn with_hot_reload(it: Window, reloads: bool) -> Window { Window::with_hot_reload(it, reloads) }
    fn with_draw_on_change(it: Window, draws_on_change: bool) -> Window { Window::with_draw_on_change(it, draws_on_change) }
    fn with_fullscreen(it: Window, is_fullscreen: bool) -> Window { Window::with_fullscreen(it, is_fullscreen) }
    fn with_icon(it: Window, icon: Picture) -> Window { Window::with_icon(it, icon) }
    fn with_fit(it: Window, fit: Fit) -> Window { Window::with_fit(it, fit) }
    fn with_whole_scale(it: Window, is_whole: bool) -> Window { Window::with_whole_scale(it, is_whole) }
}

mod of_window_frame {
    use super::*;
    fn format<'a>(it: &WindowFrame<'a>) -> wgpu::TextureFormat { WindowFrame::format(it) }
    fn size<'a>(it: &WindowFrame<'a>) -> UVec2 { WindowFrame::size(it) }
    fn screen_area<'a>(it: &WindowFrame<'a>) -> Rect { WindowFrame::screen_area(it) }
    fn pass_info<'s, 'a>(it: &'s WindowFrame<'a>) -> &'s PassInfo { WindowFrame::pass_info(it) }
    fn begin_pass<'s, 'a>(it: &'s mut WindowFrame<'a>) -> wgpu::RenderPass<'s> { WindowFrame::begin_pass(it) }
    fn encoder_and_view<'s, 'a>(it: &'s mut WindowFrame<'a>) -> (&'s mut wgpu::CommandEncoder, &'s wgpu::TextureView) { WindowFrame::encoder_and_view(it) }
    fn traits(it: &'static WindowFrame<'static>) -> &'static (impl std::fmt::Debug) { it }
}

fn of_limits() {
    let _: usize = limits::ARMATURE_DEPTH;
    let _: usize = limits::ARMATURE_PARTS;
    let _: usize = limits::BACKDROPS;
    let _: i32 = limits::CELL_DISTANCE;
    let _: usize = limits::CELL_TILES;
    let _: usize = limits::CLIP_EVENTS;
    let _: u32 = limits::COOKIE_SIDE;
    let _: usize = limits::DEBUG_MARKS;
    let _: usize = limits::EFFECTS;
    let _: f32 = limits::EFFECT_LENGTH;
    let _: f32 = limits::EFFECT_PIXELS;
    let _: usize = limits::EMITTER_KEYS;
    let _: usize = limits::FILE_CELLS;
    let _: usize = limits::FILE_PATH_SEGMENTS;
    let _: usize = limits::FILE_SKELETON_QUADS;
    let _: usize = limits::GRADIENT_STOPS;
    let _: usize = limits::LAYER_CELLS;
    let _: usize = limits::LAYER_DEPTH;
    let _: u64 = limits::LAYER_PIXELS;
    let _: usize = limits::LAYER_TILES_COUNTED;
    let _: usize = limits::MATERIAL_IMAGES;
    let _: f32 = limits::PATH_COORDINATE;
    let _: usize = limits::PATH_SEGMENTS;
}
