//! The tracks of an animation in a JSON file.

use std::f32::consts::TAU;

use super::context::{Draft, Named, groups, name_of, name_or_default, transform};
use super::curve::Curve;
use super::data::{Action, Animation, Cue, Deform, shortest_turn};
use super::track::Track;
use crate::Error;
use crate::error::Context;
use crate::syntax::fields::{Fields, Scalar};
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

/// Reads the keys of one animation.
struct Keys<'a, 'b> {
    draft: &'a mut Draft<'b>,
    frames: u32,
    cues: Vec<Cue>,
}

pub fn fill(animation: &mut Animation, entry: &Value, draft: &mut Draft) -> Result<(), Error> {
    let mut keys = Keys { draft, frames: animation.frames, cues: Vec::new() };
    let mut frame = 0_u32;
    for key in entry.list("frame")? {
        keys.add_cues(key, frame, &Action::Play)?;
        frame = frame.saturating_add(key.or("duration", 1)?);
    }
    for (list, kind) in [("bone", Named::Bone), ("slot", Named::Slot), ("ik", Named::Constraint)] {
        for tracks in entry.list(list)? {
            let Some(index) = keys.draft.find(kind, &name_of(tracks)) else { continue };
            let read = match kind {
                Named::Bone => keys.add_bone(animation, index, tracks),
                Named::Slot => keys.add_slot(animation, index, tracks),
                Named::Constraint => keys
                    .track(tracks, "frame", None, |key, _| ik_setting(key))
                    .map(|it| animation.settings.extend(it.map(|it| (index, it)))),
            };
            read.at(|| format!("{list} {}", quote(&name_of(tracks))))?;
        }
    }
    for deform in entry.list("ffd")? {
        let read = keys.deform(deform).at(|| format!("mesh {}", quote(&name_of(deform))))?;
        animation.deforms.extend(read);
    }
    if let Some(order) = entry.get("zOrder") {
        animation.order = keys.track(order, "frame", None, slot_order)?;
    }
    animation.cues = keys.cues;
    Ok(())
}

pub fn ik_setting(entry: &Value) -> Result<[f32; 2], Error> {
    Ok([entry.or("weight", 1.0)?, f32::from(u8::from(entry.or("bendPositive", true)?))])
}

impl Keys<'_, '_> {
    /// Reads the list of keys at `list`, if there are any. With an `owner`, their events and actions are kept.
    fn track<T>(
        &mut self,
        entry: &Value,
        list: &str,
        owner: Option<&Action>,
        mut value: impl FnMut(&Value, &mut Draft) -> Result<T, Error>,
    ) -> Result<Option<Track<T>>, Error> {
        let (keys, mut start) = (entry.list(list)?, 0);
        if keys.is_empty() {
            return Ok(None);
        }
        let mut track = self.draft.new_track(entry.or("scale", 1.0)?, entry.or("offset", 0.0)?)?;
        for (at, key) in keys.iter().enumerate() {
            let left = self.frames - start;
            let length = if at + 1 == keys.len() { left } else { key.or("duration", 1)? };
            track.starts.push(start);
            track.curves.push(self.curve(key, length)?);
            track.values.push(value(key, self.draft)?);
            owner.map(|owner| self.add_cues(key, start, owner)).transpose()?;
            // The format gives each key a frame of its own, even one that lasts no time.
            if length.max(1) > left {
                break;
            }
            start += length.max(1);
        }
        Ok(Some(track))
    }

    fn curve(&mut self, key: &Value, length: u32) -> Result<Curve, Error> {
        let inner = groups::<2>(key, "curve")?;
        Ok(match key.scalar("tweenEasing") {
            _ if length == 0 => Curve::Step,
            _ if !inner.is_empty() => {
                let points = match inner.len() % 3 {
                    2 => [&[[0.0; 2]], &inner[..], &[[1.0; 2]]].concat(),
                    1 if inner.len() > 1 => inner,
                    _ => {
                        return Err(Error::Damaged(
                            "`curve` is not a whole number of Béziers".to_owned(),
                        ));
                    }
                };
                self.draft.reserve(length as usize + 3)?;
                Curve::of_beziers(&points, length.saturating_add(1))
            }
            None | Some(Scalar::Text("NaN")) => Curve::Step,
            Some(easing) => Curve::of_easing(easing.read("tweenEasing")?),
        })
    }

    fn add_cues(&mut self, key: &Value, frame: u32, owner: &Action) -> Result<(), Error> {
        for (list, plays) in [
            ("event", false),
            ("sound", false),
            ("action", true),
            ("events", false),
            ("actions", true),
        ] {
            let entries = match key.get(list) {
                Some(Value::List(entries)) => entries,
                Some(name @ Value::Text(_)) => std::slice::from_ref(name),
                Some(_) => {
                    self.draft
                        .warn(format_args!("an `{list}` that is no name and no list is left out"));
                    continue;
                }
                None => continue,
            };
            for entry in entries {
                self.cues.extend(self.draft.cue(entry, frame, plays, owner)?);
            }
        }
        Ok(())
    }

    fn add_bone(
        &mut self,
        animation: &mut Animation,
        bone: usize,
        entry: &Value,
    ) -> Result<(), Error> {
        let of_bone = |track| (bone, track);
        let pair = |default| move |key: &Value, _: &mut Draft| key.each_or(["x", "y"], default);
        animation
            .positions
            .extend(self.track(entry, "translateFrame", None, pair(0.0))?.map(of_bone));
        animation.scales.extend(self.track(entry, "scaleFrame", None, pair(1.0))?.map(of_bone));
        let mut turning = Turning::default();
        let angles = self.track(entry, "rotateFrame", None, |key, _| {
            Ok(turning.next(
                key.each_or(["rotate", "skew"], 0.0)?.map(f32::to_radians),
                key.or("clockwise", 0.0)?,
            ))
        })?;
        animation.angles.extend(angles.map(of_bone));

        // Before version 5.5, one key holds all three.
        let mut turning = Turning::default();
        let whole = self.track(entry, "frame", Some(&Action::PlayOnBone(bone)), |key, _| {
            let place = transform(key)?;
            Ok([
                place.position,
                turning.next(place.angles, key.or("tweenRotate", 0.0)?),
                place.scale,
            ])
        })?;
        for (part, list) in [&mut animation.positions, &mut animation.angles, &mut animation.scales]
            .into_iter()
            .enumerate()
        {
            list.extend(whole.as_ref().map(|track| of_bone(track.map(|all| all[part]))));
        }
        Ok(())
    }

    fn add_slot(
        &mut self,
        animation: &mut Animation,
        slot: usize,
        entry: &Value,
    ) -> Result<(), Error> {
        let list = |own| if entry.get(own).is_some() { own } else { "frame" };
        let choice = |key: &Value, _: &mut Draft| {
            Ok(key.or("value", key.or("displayIndex", 0_i64)?)?.try_into().ok())
        };
        let choices =
            self.track(entry, list("displayFrame"), Some(&Action::PlayInSlot(slot)), choice)?;
        animation.choices.extend(choices.map(|it| (slot, it)));
        let colors = self.track(entry, list("colorFrame"), None, |key, draft| {
            draft.color_in(key.get("value").or(key.get("color")))
        })?;
        animation.colors.extend(colors.map(|it| (slot, it)));
        Ok(())
    }

    fn deform(&mut self, entry: &Value) -> Result<Option<Deform>, Error> {
        let names =
            [name_or_default(entry, "skin")?, entry.or("slot", String::new())?, name_of(entry)];
        let Some(slot) = self.draft.find(Named::Slot, &names[1]) else { return Ok(None) };
        let Some(&mesh) = self.draft.meshes_by_name.get(&names) else {
            self.draft.warn(format_args!(
                "there is no mesh {}, so what names it is left out",
                quote(&names[2])
            ));
            return Ok(None);
        };
        let track = self.track(entry, "frame", None, |key, draft| {
            let (numbers, skipped) =
                (key.scalars::<f32>("vertices")?, key.or("offset", 0_u32)? as usize);
            let number = |at: usize| {
                at.checked_sub(skipped).and_then(|at| numbers.get(at)).copied().unwrap_or(0.0)
            };
            let (starts, to_bones) =
                (draft.armature.meshes[mesh].starts.clone(), draft.to_bones[mesh].clone());
            draft.add_offsets(mesh, |weight| {
                let vertex = starts[1..].partition_point(|&end| end as usize <= weight);
                let ([a, b, c, d], x, y) =
                    (to_bones[weight], number(2 * vertex), number(2 * vertex + 1));
                let offset = [a * x + c * y, b * x + d * y];
                let overflow = || Error::Damaged("an offset is too large".to_owned());
                offset.iter().all(|it| it.is_finite()).then_some(offset).ok_or_else(overflow)
            })
        })?;
        Ok(track.map(|track| Deform { slot, mesh, track }))
    }
}

/// Unwinds the angles of one track, so that they can be blended as numbers.
#[derive(Default)]
struct Turning {
    /// The previous key's angle, and the turns that it asks for on the way to the next.
    previous: Option<(f32, f32)>,
}

impl Turning {
    fn next(&mut self, [angle, skew]: [f32; 2], turns: f32) -> [f32; 2] {
        let angle = match self.previous {
            None => angle,
            Some((before, 0.0)) => before + shortest_turn(angle - before),
            // The first turn is the one that leads to the angle in that direction.
            Some((before, turns)) if (angle - before) * turns >= 0.0 => {
                angle + TAU * (turns - turns.signum())
            }
            Some((_, turns)) => angle + TAU * turns,
        };
        self.previous = Some((angle, turns));
        [angle, skew]
    }
}

/// A key lists pairs of a slot and how far it moves. The other slots fill the gaps in their own order.
fn slot_order(key: &Value, draft: &mut Draft) -> Result<Vec<usize>, Error> {
    let (moves, count) = (groups::<2>(key, "zOrder")?, draft.armature.slots.len());
    if moves.is_empty() {
        return Ok(Vec::new());
    }
    draft.reserve(2 * count)?;
    let (mut places, mut is_moved) = (vec![None; count], vec![false; count]);
    for [slot, by] in moves {
        match (is_moved.get_mut(slot as usize), places.get_mut((slot + by) as usize)) {
            (Some(moved @ false), Some(place @ None)) => {
                (*moved, *place) = (true, Some(slot as usize))
            }
            _ => return Err(Error::Damaged(format!("`zOrder` cannot move slot {slot} by {by}"))),
        }
    }
    let mut others = (0..count).filter(|&slot| !is_moved[slot]);
    Ok(places.into_iter().filter_map(|place| place.or_else(|| others.next())).collect())
}
