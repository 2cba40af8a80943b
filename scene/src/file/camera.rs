//! Reads and writes `camera`.

use glam::Vec2;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::effects::{EffectList, read_effects, write_effects};
use super::enum_names::CullingName;
use super::error::LocatedError;
use super::lights::QualityKeys;
use super::node_paths;
use super::values::{Angle, Count, Number, Object, Pair, RectValue, Seconds, non_default};
use crate::motion::Follow;
use crate::{Camera, Color, Culling, Scene};

const QUALITY: &str = "camera.light_quality";
const EFFECTS: &str = "camera.effects";

/// The defaults that differ between a file's own camera and a render texture's.
#[derive(Clone, Copy)]
pub(super) struct CameraDefaults {
    pub background: Color,
    pub culling: Culling,
}

impl CameraDefaults {
    pub const MAIN: Self = Self { background: Color::BLACK, culling: Culling::Both };
    pub const RENDER_TEXTURE: Self = Self { background: Color::TRANSPARENT, culling: Culling::X };
}

keys! {
    CameraKeys {
        center: Pair,
        zoom: Number,
        rotation: Angle,
        viewport: RectValue,
        culling: CullingName,
        light_quality: Object<QualityKeys>,
        follow: Object<FollowKeys>,
        offset: Pair,
        mask: Count<u32>,
        snap: bool,
        low_resolution: bool,
        effects: EffectList,
    }
}

keys! { FollowKeys { node: String; lag: Seconds, dead_zone: Pair, limits: RectValue } }

impl CameraKeys {
    pub fn apply(
        self,
        camera: &mut Camera,
        scene: &Scene,
        assets: &mut AssetCache<'_>,
    ) -> Result<(), LocatedError> {
        let effects = read_effects(self.effects.unwrap_or_default(), assets);
        camera.set_effects(effects.map_err(|cause| LocatedError::new(EFFECTS, cause))?);
        camera.set_viewport(self.viewport.map_or(camera.viewport(), Into::into));
        camera.set_center(self.center.map_or(camera.center(), Vec2::from));
        camera.set_zoom(self.zoom.map_or(1.0, |zoom| zoom.0));
        camera.set_rotation(self.rotation.map_or(0.0, |angle| angle.0));
        camera.set_culling(self.culling.map_or(camera.culling(), Into::into));
        camera.set_offset(self.offset.map_or(Vec2::ZERO, Vec2::from));
        camera.set_mask(self.mask.map_or(u32::MAX, |mask| mask.0));
        camera
            .set_snap(self.snap == Some(true))
            .set_low_resolution(self.low_resolution == Some(true));
        let quality = self.light_quality.map(|keys| *keys.0).unwrap_or_default().read();
        camera.set_light_quality(quality);
        check(camera)?;
        if let Some(Object(keys)) = self.follow {
            let node = node_paths::find(scene, &keys.node)
                .map_err(|cause| LocatedError::new("camera.follow", cause))?;
            let follow = Follow::new(node).with_lag(keys.lag.map_or(0.0, Into::into));
            let follow = follow.with_dead_zone(keys.dead_zone.map_or(Vec2::ZERO, Vec2::from));
            camera.set_follow(Follow { limits: keys.limits.map(Into::into), ..follow });
            if self.center.is_none() {
                camera.advance(scene, f32::INFINITY);
            }
        }
        Ok(())
    }

    /// Returns `None` if `camera` differs from `default` only in its background.
    pub fn write(
        camera: &Camera,
        default: &Camera,
        scene: &Scene,
        names: &mut AssetNames<'_>,
    ) -> Result<Option<Self>, LocatedError> {
        check(camera)?;
        let effects = write_effects(camera.effects(), names)
            .map_err(|cause| LocatedError::new(EFFECTS, cause))?;
        let follow = camera.follow().and_then(|follow| {
            Some(FollowKeys {
                node: node_paths::path(scene, follow.node)?,
                lag: non_default(follow.lag, 0.0).map(Into::into),
                dead_zone: non_default(follow.dead_zone, Vec2::ZERO).map(Into::into),
                limits: follow.limits.map(Into::into),
            })
        });
        Ok((camera.clone().set_background(default.background()) != default).then(|| Self {
            center: (follow.is_some() || camera.center() != default.center())
                .then(|| camera.center().into()),
            zoom: non_default(camera.zoom(), 1.0).map(Number),
            rotation: non_default(camera.rotation(), 0.0).map(Angle),
            viewport: non_default(camera.viewport(), default.viewport()).map(Into::into),
            culling: non_default(camera.culling(), default.culling()).map(Into::into),
            light_quality: QualityKeys::write(camera.light_quality()).map(Into::into),
            follow: follow.map(Into::into),
            offset: non_default(camera.offset(), Vec2::ZERO).map(Into::into),
            mask: non_default(camera.mask(), u32::MAX).map(Count),
            snap: non_default(camera.snap(), false),
            low_resolution: non_default(camera.low_resolution(), false),
            effects,
        }))
    }
}

fn check(camera: &Camera) -> Result<(), LocatedError> {
    let viewport = camera.viewport();
    if !(camera.zoom() > 0.0 && camera.zoom().is_finite()) {
        Err(LocatedError::new("camera.zoom", format!("{} is not a number above 0", camera.zoom())))
    } else if viewport.is_empty() || !viewport.size().is_finite() {
        Err(LocatedError::new(
            "camera.viewport",
            format!("the size {} is empty or too large", viewport.size()),
        ))
    } else if !camera.view_center().is_finite() || !camera.rotation().is_finite() {
        Err(LocatedError::new("camera", "the center, the offset or the rotation is not finite"))
    } else {
        camera.light_quality().check().map_err(|cause| LocatedError::new(QUALITY, cause))
    }
}
