//! The keys of a scene and of a node. `None` is a key left out, which has its default.

use super::actions::ActionKeys;
use super::camera::CameraKeys;
use super::clips::ClipKeys;
use super::drawables::{NineSliceKeys, RectKeys, SpriteKeys};
use super::effects::{EffectList, LayerKeys};
use super::emitters::EmitterKeys;
use super::enum_names::{BlendName, FilterName};
use super::lights::{LightKeys, OccluderKeys};
use super::materials::MaterialKeys;
use super::meshes::{LineKeys, MeshKeys, PolygonKeys};
use super::ropes::RopeKeys;
use super::shapes::ShapeKeys;
use super::skeletons::SkeletonKeys;
use super::texts::TextKeys;
use super::tile_layers::{TileLayerKeys, TileMapKeys};
use super::tilesets::TilesetKeys;
use super::timelines::TimelineKeys;
use super::values::{Angle, Count, Hex, Integer, List, Number, Object, Pair, RectValue};

/// The format version that is written, and the newest that is read.
pub(super) const VERSION: u32 = 1;

keys! {
    /// The top level, and each of `render_textures`.
    FileKeys {
        version: Integer,
        name: String,
        size: List<Integer, 2>,
        background: Hex,
        ambient: Hex,
        filter: FilterName,
        atlases: Vec<String>,
        clips: Vec<Object<ClipKeys>>,
        tilesets: Vec<Object<TilesetKeys>>,
        camera: Object<CameraKeys>,
        render_textures: Vec<Object<FileKeys>>,
        root: Object<NodeKeys>,
        timelines: Vec<Object<TimelineKeys>>,
    }
}

keys! {
    /// `root`, and each of `children`.
    NodeKeys {
        name: String,
        bone: String,
        position: Pair,
        rotation: Angle,
        scale: Pair,
        skew: List<Angle, 2>,
        z: Integer,
        y_sort: bool,
        visible: bool,
        opacity: Number,
        tint: Hex,
        flash: Hex,
        saturation: Number,
        blend: BlendName,
        parallax: Pair,
        clip: RectValue,
        mask: Object<SpriteKeys>,
        material: Object<MaterialKeys>,
        layer: Object<LayerKeys>,
        backdrop: EffectList,
        lit: bool,
        camera_mask: Count<u32>,
        pickable: bool,
        light: Object<LightKeys>,
        occluder: Object<OccluderKeys>,
        tile_shadows: Number,
        sprite: Object<SpriteKeys>,
        rect: Object<RectKeys>,
        nine_slice: Object<NineSliceKeys>,
        text: Object<TextKeys>,
        mesh: Object<MeshKeys>,
        polygon: Object<PolygonKeys>,
        line: Object<LineKeys>,
        shape: Object<ShapeKeys>,
        rope: Object<RopeKeys>,
        trail: Object<RopeKeys>,
        skeleton: Object<SkeletonKeys>,
        particles: Object<EmitterKeys>,
        tile_layer: Object<TileLayerKeys>,
        tile_map: Object<TileMapKeys>,
        actions: Vec<Object<ActionKeys>>,
        children: Vec<Object<NodeKeys>>,
    }
}
