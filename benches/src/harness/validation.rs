//! Checks that every candidate draws the whole scene, so that none is faster by drawing less.

use hitofude_workloads::worker::{BoxError, VALIDATION_FRAME};
use hitofude_workloads::{Characters, ManualGame, ManualScene, Point, SCREEN, Script};

use super::{Comparison, Measurement};

/// Two colour channels count as equal within this many levels, because engines round their blending
/// differently.
const TOLERANCE: u8 = 12;

/// The fraction of painted pixels that may differ by more than `TOLERANCE`. Some always do: an edge
/// through a pixel's centre can go either way, and Bevy has no additive sprites.
const MAX_MISMATCH: f64 = 0.01;

/// Checks that each candidate submitted at least one quad for every sprite in view.
pub(super) fn check_quads(comparison: &Comparison) -> Result<(), BoxError> {
    for measurements in comparison.chunk_by(|a, b| a.workload.name == b.workload.name) {
        let spec = (measurements[0].workload.generate)();
        let mut scene = ManualScene::new(&spec);
        (0..VALIDATION_FRAME).for_each(|_| scene.step());
        let mut needed = scene.sprites_in_view();
        let is_inside = |at: Point| (0..2).all(|axis| (0.0..SCREEN[axis]).contains(&at[axis]));
        if let Script::Act(mut characters) = spec.script.clone() {
            (0..VALIDATION_FRAME).for_each(|_| characters.step());
            needed += (Characters::QUADS
                * characters.members.iter().filter(|it| is_inside(it.0.position)).count())
                as u64;
        }
        if let Some(mut game) = ManualGame::new(&spec) {
            (0..VALIDATION_FRAME).for_each(|_| game.step());
            game.paint(|_, stamp| needed += u64::from(is_inside(stamp.position)));
        }
        for measurement in measurements {
            let quads = measurement.cpu.ready.counts.quads;
            if quads < needed {
                return Err(validation_error(
                    measurement,
                    &format!("{quads} quads for {needed} sprites in view"),
                ));
            }
        }
    }
    Ok(())
}

/// Returns the fraction of painted pixels that differ, or an error if it is above `MAX_MISMATCH`.
pub(super) fn compare(
    measurement: &Measurement,
    picture: &[u8],
    reference: &[u8],
) -> Result<f64, BoxError> {
    let share = match (measurement.workload.generate)().script {
        Script::Fountains(_) => mismatch(&block_means(picture), &block_means(reference)),
        _ => mismatch(picture, reference),
    };
    match share {
        share @ ..=MAX_MISMATCH => Ok(share),
        share => Err(validation_error(
            measurement,
            &format!("{:.1}% of its pixels wrongly", share * 100.0),
        )),
    }
}

/// The mean colour of each square of 80 pixels. Engines draw their own random numbers, so pictures of
/// particles are alike only at this scale.
fn block_means(picture: &[u8]) -> Vec<u8> {
    let (width, block) = (SCREEN[0] as usize, 80);
    let mut sums = vec![0; picture.len() / (block * block)];
    for (at, &channel) in picture.iter().enumerate() {
        let (x, y) = (at / 4 % width / block, at / 4 / width / block);
        if let Some(sum) = sums.get_mut((y * width / block + x) * 4 + at % 4) {
            *sum += usize::from(channel);
        }
    }
    sums.into_iter().map(|sum| (sum / (block * block)) as u8).collect()
}

/// The fraction of painted pixels that differ. It is 1 if the sizes differ or nothing is painted.
fn mismatch(picture: &[u8], reference: &[u8]) -> f64 {
    let (mut painted, mut different) = (0_u32, 0_u32);
    for (a, b) in picture.chunks_exact(4).zip(reference.chunks_exact(4)) {
        painted += u32::from(a[..3] != [0; 3] || b[..3] != [0; 3]);
        different += u32::from((0..3).any(|channel| a[channel].abs_diff(b[channel]) > TOLERANCE));
    }
    if painted == 0 || picture.len() != reference.len() {
        return 1.0;
    }
    f64::from(different) / f64::from(painted)
}

fn validation_error(measurement: &Measurement, what: &str) -> BoxError {
    format!("on {}, {} drew {what}", measurement.workload.name, measurement.candidate.name()).into()
}

#[cfg(test)]
mod tests {
    use super::mismatch;

    #[test]
    fn only_painted_pixels_count_and_a_blank_picture_never_passes() {
        let (black, red, darker) = ([0, 0, 0, 255], [200, 0, 0, 255], [190, 0, 0, 255]);
        let reference = [red, red, black, black].concat();
        assert_eq!(mismatch(&[darker, red, black, black].concat(), &reference), 0.0);
        assert_eq!(mismatch(&[red, black, black, black].concat(), &reference), 0.5);
        assert_eq!(mismatch(&[red, red].concat(), &reference), 1.0);
        assert_eq!(mismatch(&black, &black), 1.0);
    }
}
