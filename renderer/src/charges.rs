//! Charging the steps of a frame that use the GPU to the profiler's ledger.

use hitofude_scene::Scene;
use hitofude_scene::sync::{self, Activity, GLYPH_NAME, LayoutTime, Ledger, NodeIndex, SceneView};

use crate::atlas::TextureArray;
use crate::device::Gpu;
use crate::timing::Stopwatch;
use crate::{FrameStats, RenderError};

/// In a timed frame, starts the ledger with what was spent on `scene` since it was last drawn.
#[inline]
pub(crate) fn open_ledger(
    ledger: &mut Ledger,
    scene: &mut Scene,
    stopwatch: &mut Stopwatch,
    (gpu, textures): (&Gpu, &mut TextureArray),
) {
    ledger.set_on(stopwatch.is_on());
    if !ledger.is_on() {
        return;
    }
    ledger.clear();
    sync::take_edit_costs(scene, ledger);
    let (time, bytes) = LayoutTime::get().0.unwrap_or_default();
    ledger.note_ahead(Activity::Text, bytes);
    ledger.charge(Activity::Text, time, 0);
    let of_scene = Activity::ALL.iter().filter(|&&it| it != Activity::RenderTextures);
    stopwatch.add_scene_time(of_scene.map(|&it| ledger.account(it).time).sum());
    gpu.take_compile_time();
    textures.glyphs.take_time();
}

/// Charges the lap under way to `activity`, but for any compiling in it.
#[inline]
pub(crate) fn charge(ledger: &mut Ledger, gpu: &Gpu, activity: Activity, bytes: u64) {
    if ledger.is_on() {
        ledger.charge_part(Activity::Pipelines, gpu.take_compile_time());
        let time = ledger.split();
        ledger.charge(activity, time, bytes);
    }
}

/// Brings the texture array up to date, and charges that to the images and the glyphs that were sent.
#[inline]
pub(crate) fn send_images(
    (gpu, textures, with_mips): (&Gpu, &mut TextureArray, bool),
    (scene, ledger): (SceneView<'_>, &mut Ledger),
    stats: &mut FrameStats,
) -> Result<(), RenderError> {
    let (earlier_bytes, mut glyph_texels) = (stats.bytes_uploaded, 0);
    textures.update_and_list(gpu, with_mips, stats, |image, user, texels| {
        let user = user.and_then(|id| scene.index_of(id)).unwrap_or(NodeIndex::NONE);
        match image.name() {
            GLYPH_NAME => glyph_texels += texels,
            _ => ledger.note(Activity::Images, user, texels),
        }
    })?;
    if ledger.is_on() {
        ledger.charge_part(Activity::Pipelines, gpu.take_compile_time());
        let (time, bytes) = (ledger.split(), stats.bytes_uploaded - earlier_bytes);
        let all = glyph_texels + ledger.account(Activity::Images).amount();
        let share = glyph_texels as f64 / all.max(1) as f64;
        let of_glyphs = (time.mul_f64(share).min(time), (bytes as f64 * share) as u64);
        ledger.charge(Activity::Glyphs, of_glyphs.0, of_glyphs.1);
        ledger.charge(Activity::Images, time - of_glyphs.0, bytes - of_glyphs.1);
    }
    Ok(())
}
