//! Everything that a renderer may use of a scene. This is not public API, and any version may
//! change it.
//!
//! A frame goes through it in this order:
//!
//! 1. [`Changes::take`] starts the frame.
//! 2. The renderer reads nodes through a [`SceneView`], and drains the list of changed nodes.
//! 3. `primitives` gives it the rectangles, triangles and shapes of each drawable that it must write.
//! 4. [`finish_frame`] hands the scene the renderer's warnings.

mod assets;
mod changes;
mod costs;
mod primitives;
mod skeletons;
mod steps;
mod tiles;
mod view;

pub use assets::{
    EffectData, ImageData, LightData, MaterialData, camera_effects, camera_identity, encode_png,
    external_image, image_error, write_file,
};
pub use changes::{
    Changes, advise, begin_update, end_update, finish_frame, render_textures_mut, warn_of_missing,
};
pub use costs::{charge, is_laid_out, memory, set_timing, take_edit_costs};
pub use primitives::{
    close_bounds, enclose, mask_primitive, own_filter, primitives, rough_bounds, shows_whole_image,
    text_primitives,
};
pub use skeletons::{Course, SkeletonData};
pub use steps::Stepped;
pub use tiles::TileData;
pub use view::{DebugMarks, SceneView};

pub use crate::effect::EffectKind;
pub use crate::error::printable;
pub use crate::graph::{
    Account, Activity, DEFAULT_CAMERA_MASK, Dirty, Extras, Flipbook, Ledger, LinearTransform,
    NodeFlags, NodeHeader, NodeIndex, SiblingList, SortKey,
};
pub use crate::image::{Texel, TexelRows, WeakImage, dropped_images};
pub use crate::light::PolygonInfo;
pub use crate::loop_timing::LoopTiming;
pub use crate::material::{MaterialProgram, ParameterNames, WeakShader};
pub use crate::particles::{Cohort, Moment, ParticleData, Present, Recipe};
pub use crate::prefetch::prefetch;
pub use crate::primitive::{PatternRect, PrimitiveSink, ShapePrimitive, TexturedRect, Triangle};
pub use crate::reload::FileWatcher;
pub use crate::shape_row::{ShapeFlags, ShapeRow};
pub use crate::skeleton::{Form, Part, PartId, Pose, Pull, SlotPose};
pub use crate::text::{GLYPH_NAME, GlyphCache, LayoutTime, Resolution};
pub use crate::tile_map::{
    BlockLayout, CellRange, OverviewPainter, Overviews, PlacedTile, TilePlace, TileStamp,
};
