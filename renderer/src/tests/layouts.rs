//! The Rust side and the WGSL agree on every layout and constant.

use std::mem::offset_of;

use hitofude_scene::sync::{ShapeFlags, ShapeRow};
use hitofude_shaders::Program;
use naga::{Expression, Literal, Module, TypeInner};

use crate::layout::{
    self, GpuClip, GpuLevel, GpuParallax, GpuQuad, GpuTint, ListEntry, PageId, QuadId, ViewUniform,
    sampling,
};

fn parse(program: Program) -> Module {
    let module = naga::front::wgsl::parse_str(program.source).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
        .validate(&module)
        .unwrap();
    module
}

/// A struct's size, and its members' names and offsets.
fn wgsl_struct<'a>(module: &'a Module, name: &str) -> (usize, Vec<(&'a str, usize)>) {
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (
        *span as usize,
        members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect(),
    )
}

fn constant(module: &Module, name: &str) -> f64 {
    let (_, found) =
        module.constants.iter().find(|(_, c)| c.name.as_deref() == Some(name)).unwrap();
    match module.global_expressions[found.init] {
        Expression::Literal(Literal::U32(value)) => value.into(),
        Expression::Literal(Literal::F32(value)) => value.into(),
        ref other => panic!("{name} is {other:?}"),
    }
}

macro_rules! rust_struct {
    ($type:ty: $($field:ident),+) => {
        (size_of::<$type>(), vec![$((stringify!($field), offset_of!($type, $field))),+])
    };
}

#[test]
fn table_rows_have_the_same_layout() {
    let module = parse(hitofude_shaders::EXPAND);
    let mut quad = rust_struct!(GpuQuad: uv, frame, track, cell, color, matrix, sampling);
    quad.1.splice(..0, [("top", offset_of!(GpuQuad, corners)), ("bottom", 16)]);
    assert_eq!(wgsl_struct(&module, "Quad"), quad);
    assert_eq!(
        wgsl_struct(&module, "TrackFrame"),
        rust_struct!(layout::GpuTrackFrame: area, uv, frame, start)
    );
    assert_eq!(wgsl_struct(&module, "Level"), rust_struct!(GpuLevel: first, last, origin, size));
    assert_eq!(wgsl_struct(&module, "ListEntry"), rust_struct!(ListEntry: page, first_quad));
    assert_eq!(wgsl_struct(&module, "Tint"), rust_struct!(GpuTint: color, parallax));
    assert_eq!(
        wgsl_struct(&module, "Look"),
        rust_struct!(layout::GpuLook: flash, saturation_less_one, parameters, padding)
    );
    assert_eq!(
        wgsl_struct(&module, "ShapeRow"),
        rust_struct!(ShapeRow: half_size, half_width, flags, fill, stroke, place)
    );
    assert_eq!(wgsl_struct(&module, "Parallax"), rust_struct!(GpuParallax: x_axis, y_axis, offset));
    assert_eq!(
        wgsl_struct(&module, "View"),
        rust_struct!(ViewUniform: x_axis, y_axis, center, center_in_clip, target_size, snap_scale, background, seconds, ambient, light_corner, light_scale, texel_size, clock, looped_seconds, screen_pixel)
    );
    assert_eq!(
        wgsl_struct(&parse(hitofude_shaders::PROJECT_CLIPS), "Clip"),
        rust_struct!(GpuClip: start, end, uv, frame, matrix, next, sampling)
    );
    let job = rust_struct!(crate::atlas::TransferJob: corner, width, start, end, offset, frame, level, source);
    assert_eq!(wgsl_struct(&parse(hitofude_shaders::SCATTER_TEXELS), "Job"), job);
}

#[test]
fn constants_have_the_same_values() {
    let module = parse(hitofude_shaders::EXPAND);
    for (name, value) in [
        ("PAGE_SIZE", layout::PAGE_SIZE as f64),
        ("NO_QUAD", QuadId::NONE.0.into()),
        ("BACKGROUND", PageId::NONE.0.into()),
        ("CELL_SIZE", layout::CELL_SIZE.into()),
        ("NEAREST", sampling::NEAREST.into()),
        ("NEAREST_FRAME", layout::NEAREST_FRAME.into()),
        ("FITTED", layout::FITTED.into()),
        ("POSED", layout::POSED.into()),
        ("LAST_PULL", layout::LAST_PULL.into()),
        ("PLACES", layout::emitter_record::PLACES.into()),
        ("RECIPE", layout::emitter_record::RECIPE.into()),
        ("CURVES", layout::emitter_record::CURVES.into()),
        ("ADDS", sampling::ADDS.into()),
        ("MULTIPLIES", sampling::MULTIPLIES.into()),
        ("SCREENS", sampling::SCREENS.into()),
        ("TINT_ONLY", sampling::TINT_ONLY.into()),
        ("REPLACES", sampling::REPLACES.into()),
        ("TINT_APART", sampling::TINT_APART.into()),
        ("SHAPED", sampling::SHAPED.into()),
        ("PADDED", sampling::PADDED.into()),
        ("SHARP", sampling::SHARP.into()),
        ("FRINGE", layout::FRINGE.into()),
        ("DETAILS", layout::record::DETAILS.into()),
        ("GRADIENT", layout::record::GRADIENT.into()),
        ("MARKS", PageId::MARKS.into()),
        ("MARK_COUNT_SHIFT", PageId::MARK_COUNT_SHIFT.into()),
        ("PICTURES", PageId::PICTURES.into()),
        ("PICTURE_COUNT_SHIFT", PageId::PICTURE_COUNT_SHIFT.into()),
        ("PICTURE_TEXELS", layout::PICTURE_TEXELS.into()),
        ("SNAPS", sampling::SNAPS.into()),
        ("TRIANGLE", sampling::TRIANGLE.into()),
        ("UNLIT", sampling::UNLIT.into()),
        ("CLIP_SHIFT", sampling::CLIP_SHIFT.into()),
        ("UNTEXTURED", sampling::UNTEXTURED.into()),
        ("CONTINUES", sampling::CONTINUES.into()),
        ("TEXEL_BITS", layout::TEXEL_BITS.into()),
        ("FRAME_BITS", layout::FRAME_BITS.into()),
        ("TRIMMED_SHIFT", layout::TRIMMED_SHIFT.into()),
        ("UNSHRUNK", layout::UNSHRUNK.into()),
        ("CLIP_TEXELS", layout::CLIP_TEXELS as f64),
        ("LEVELS", layout::LEVELS as f64),
        ("TABLE_WIDTH", layout::TABLE_WIDTH.into()),
        ("BINDING_QUADS", crate::gpu::BINDING_QUADS.into()),
    ] {
        assert_eq!(constant(&module, name), value, "{name}");
    }
    let shape_flags = ShapeFlags::all().iter_names().map(|(name, flag)| (name, flag.bits()));
    for (name, bit) in hitofude_scene::sync::Recipe::SWITCHES.into_iter().chain(shape_flags) {
        assert_eq!(constant(&module, name), f64::from(bit), "{name}");
    }
}

#[test]
fn the_light_shader_has_the_same_layout() {
    use crate::lights::{HEAP_WIDTH, LightUniform, TILE_SIZE};
    let module = parse(hitofude_shaders::LIGHT);
    assert_eq!(
        wgsl_struct(&module, "Frame"),
        rust_struct!(LightUniform: origin, across, down, size, smoothing, padding)
    );
    assert_eq!(
        ["HEAP_WIDTH", "TILE_SIZE"].map(|name| constant(&module, name)),
        [HEAP_WIDTH, TILE_SIZE].map(f64::from)
    );
}

#[test]
fn the_patch_header_has_the_same_layout() {
    let module = parse(hitofude_shaders::PATCH);
    let section = vec![("rows", 0), ("units_per_row", 4), ("indices", 8), ("contents", 12)];
    assert_eq!(wgsl_struct(&module, "Section"), (16, section));
    assert_eq!(wgsl_struct(&module, "Patch").1[1], ("words", crate::gpu::PATCH_HEADER_WORDS * 4));
    assert_eq!(constant(&module, "WORKGROUP_SIZE"), crate::gpu::PATCH_WORKGROUP_SIZE as f64);
}

#[test]
fn pictures_and_the_steps_of_effects_have_the_same_layout() {
    use crate::layout::{GpuPicture, GpuStep};
    let module = parse(hitofude_shaders::LOOKS);
    let names = ["AREA", "PATCH", "WORDS", "FRAME", "SIZE"];
    let offsets =
        rust_struct!(GpuPicture: area, patch, quad, frame, size).1.into_iter().map(|it| it.1);
    assert!(
        names
            .map(|it| 16 * constant(&module, &format!("PICTURE_{it}")) as usize)
            .into_iter()
            .eq(offsets)
    );
    assert_eq!(wgsl_struct(&parse(hitofude_shaders::EFFECTS[0]), "Step").0, size_of::<GpuStep>());
}
