//! Particle Designer emitters.

use std::f32::consts::PI;

use crate::document::Content;
use crate::error::Context;
use crate::syntax::compression;
use crate::syntax::fields::Fields;
use crate::syntax::tree::Value;
use crate::{Document, Error, Kind, limits};

/// cocos2d-x emits once a frame, so nothing in a file happens in less time than this.
const FRAME_SECONDS: f32 = 1.0 / 60.0;

/// A mean, and how far a particle's value may lie on either side of it.
pub type Range<T = f32> = (T, T);

/// One emitter file. Times are in seconds. The file's own position on its author's screen is dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// The most particles that live at once.
    pub capacity: u32,
    /// Particles a second; above 0.
    pub rate: f32,
    /// How long it emits; `None` is for ever.
    pub duration: Option<f32>,
    /// A particle's lifetime. The mean may be 0.
    pub life: Range,
    /// How far from the emitter particles start, on each axis.
    pub spread: [f32; 2],
    /// The direction of launch, or in radius mode the direction from the emitter to the particle.
    pub angle: Range,
    /// The side of a particle's square at birth.
    pub start_size: Range,
    /// The side of a particle's square at death. `None` keeps the start size.
    pub end_size: Option<Range>,
    /// A particle's own rotation at birth.
    pub start_spin: Range,
    /// A particle's own rotation at death.
    pub end_spin: Range,
    /// A particle's colour at birth, as RGBA from 0 to 1 with straight alpha.
    pub start_color: Range<[f32; 4]>,
    /// A particle's colour at death.
    pub end_color: Range<[f32; 4]>,
    /// Whether the blend pair adds light.
    pub additive: bool,
    /// How particles move.
    pub motion: Motion,
    /// The bytes of the embedded image file, unzipped.
    pub embedded_texture: Option<Vec<u8>>,
    /// The image file as the emitter names it.
    pub texture_name: Option<String>,
}

/// How an emitter's particles move.
#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    /// Particles are launched and then accelerated.
    Gravity {
        /// The speed at launch, in pixels a second.
        speed: Range,
        /// A constant acceleration. All accelerations are in pixels a second squared.
        gravity: [f32; 2],
        /// The acceleration away from the emitter.
        radial: Range,
        /// The acceleration clockwise around the emitter.
        tangential: Range,
        /// Whether a particle is turned to its direction of launch.
        aligned: bool,
    },
    /// Particles circle the emitter.
    Radius {
        /// The radius at birth.
        start: Range,
        /// The radius at death. `None` keeps the start radius.
        end: Option<Range>,
        /// The angular speed, in radians a second.
        turn: Range,
    },
}

/// Reads an XML or binary property list.
///
/// # Errors
/// If it or its embedded texture is damaged, or it is not an emitter.
pub fn read(document: &Document) -> Result<Emitter, Error> {
    let (Kind::Emitter, Content::Plist(file)) = (document.kind(), &document.content) else {
        return Err(document.is_not("a particle emitter"));
    };
    let capacity: u32 = file.required("maxParticles")?;
    if capacity == 0 {
        return Err(Error::Damaged("`maxParticles` is 0, so nothing would show".to_owned()));
    }
    limits::check(capacity as usize, limits::PARTICLES, "particles")
        .at(|| format!("`maxParticles` is {capacity}"))?;
    let life = range(file, "particleLifespan")?;
    let life = (life.0.max(0.0), life.1);
    if life == (0.0, 0.0) {
        let cause = "`particleLifespan` and its variance are 0, so nothing would show";
        return Err(Error::Damaged(cause.to_owned()));
    }
    let duration = file.or("duration", -1.0f32)?;
    let spread = |key| file.or(key, 0.0).map(f32::abs);
    let flip = if file.or("yCoordFlipped", 1.0f32)? < 0.0 { -1.0 } else { 1.0 };
    let (angle, motion) = motion(file, flip)?;
    let (start_spin, end_spin) = spins(file, &motion, flip)?;
    // These are GL_ONE, GL_ONE_MINUS_SRC_COLOR (screen) and GL_DST_ALPHA, which is 1 on an opaque target.
    let additive = matches!(file.or("blendFuncDestination", 0u32)?, 1 | 769 | 772);
    // With a source factor of 1, a particle's alpha does not dim the light that it adds.
    let ignores_alpha = additive && matches!(file.or("blendFuncSource", 0u32)?, 1 | 772);
    let color = |key| {
        let (mut mean, mut variance) = color(file, key)?;
        if ignores_alpha {
            (mean[3], variance[3]) = (1.0, 0.0);
        }
        Ok::<_, Error>((mean, variance))
    };
    Ok(Emitter {
        capacity,
        // With no mean life, cocos2d-x refills the emitter on every frame.
        rate: capacity as f32 / life.0.max(FRAME_SECONDS),
        duration: (duration >= 0.0).then(|| duration.max(FRAME_SECONDS)),
        life,
        spread: [spread("sourcePositionVariancex")?, spread("sourcePositionVariancey")?],
        angle,
        start_size: range(file, "startParticleSize")?,
        end_size: end_value(range(file, "finishParticleSize")?),
        start_spin,
        end_spin,
        start_color: color("startColor")?,
        end_color: color("finishColor")?,
        additive,
        motion,
        embedded_texture: texture(file).at(|| "`textureImageData`".to_owned())?,
        texture_name: file.optional::<String>("textureFileName")?.filter(|name| !name.is_empty()),
    })
}

/// Returns the emitter's angle and its motion. The file gives them with y up and counter-clockwise
/// angles.
fn motion(file: &Value, flip: f32) -> Result<(Range, Motion), Error> {
    let times = |factor: f32, (mean, variance): Range| (factor * mean, variance);
    let (angle, variance) = radians(range(file, "angle")?);
    match file.or("emitterType", 0u32)? {
        0 => {
            // Here cocos2d-x flips the velocity on both axes, which reverses every force.
            let force = |mean, variance| -> Result<Range, Error> {
                Ok((flip * file.or(mean, 0.0f32)?, file.or(variance, 0.0f32)?.abs()))
            };
            let gravity = [file.or("gravityx", 0.0f32)?, -file.or("gravityy", 0.0f32)?];
            let motion = Motion::Gravity {
                speed: range(file, "speed")?,
                gravity: gravity.map(|part| flip * part),
                radial: force("radialAcceleration", "radialAccelVariance")?,
                tangential: times(
                    -1.0,
                    force("tangentialAcceleration", "tangentialAccelVariance")?,
                ),
                aligned: file.or("rotationIsDir", false)?,
            };
            Ok(((if flip < 0.0 { PI - angle } else { -angle }, variance), motion))
        }
        1 => {
            // With y up, a particle lies at radius × (−cos angle, −flip × sin angle).
            let motion = Motion::Radius {
                start: range(file, "maxRadius")?,
                end: end_value(range(file, "minRadius")?),
                turn: times(-flip, radians(range(file, "rotatePerSecond")?)),
            };
            Ok(((PI - flip * angle, variance), motion))
        }
        other => Err(Error::Damaged(format!(
            "`emitterType` is {other}, but must be 0 (gravity) or 1 (radius)"
        ))),
    }
}

/// Returns a particle's rotation at birth and at death. Unlike the file's other angles, these are
/// clockwise.
fn spins(file: &Value, motion: &Motion, flip: f32) -> Result<(Range, Range), Error> {
    let start = radians(range(file, "rotationStart")?);
    let end = radians(range(file, "rotationEnd")?);
    if !matches!(motion, Motion::Gravity { aligned: true, .. }) {
        return Ok((start, end));
    }
    // cocos2d-x replaces the start rotation with the direction of launch, taken before any flip,
    // and keeps the change from start to end.
    let back = if flip < 0.0 { PI } else { 0.0 };
    Ok(((back, 0.0), (back + end.0 - start.0, start.1.hypot(end.1))))
}

fn range(file: &Value, key: &str) -> Result<Range, Error> {
    Ok((file.or(key, 0.0)?, file.or(&format!("{key}Variance"), 0.0f32)?.abs()))
}

fn radians((mean, variance): Range) -> Range {
    (mean.to_radians(), variance.to_radians())
}

/// Returns `None` for an end value of −1, which means the same as at the start.
fn end_value(end: Range) -> Option<Range> {
    (end.0 != -1.0).then_some(end)
}

fn color(file: &Value, key: &str) -> Result<Range<[f32; 4]>, Error> {
    let (mut mean, mut variance) = ([0.0; 4], [0.0; 4]);
    for (index, channel) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
        mean[index] = file.or(&format!("{key}{channel}"), 0.0f32)?.clamp(0.0, 1.0);
        variance[index] = file.or(&format!("{key}Variance{channel}"), 0.0f32)?.abs();
    }
    Ok((mean, variance))
}

fn texture(file: &Value) -> Result<Option<Vec<u8>>, Error> {
    let bytes = match file.get("textureImageData") {
        None => return Ok(None),
        Some(Value::Text(text)) => compression::base64(text)?,
        Some(Value::Bytes(bytes)) => bytes.clone(),
        Some(_) => return Err(Error::Damaged("it is not base64 text".to_owned())),
    };
    if compression::is_deflated(&bytes) {
        return compression::inflate(&bytes, limits::EMBEDDED_TEXTURE_BYTES).map(Some);
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}
