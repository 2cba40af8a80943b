//! The meshes and the tracks of a binary file. They lie in six arrays, and its JSON header has offsets into those.

use super::context::{Draft, Named};
use super::curve::Curve;
use super::data::{Action, Animation, Deform, Mesh, Weight};
use super::track::Track;
use crate::syntax::fields::Fields;
use crate::syntax::tree::Value;
use crate::{Error, limits};

/// Little-endian numbers, with the array's name for a message.
#[derive(Clone, Copy)]
struct Array<'a, const BYTES: usize>(&'a [[u8; BYTES]], &'static str);

impl<const BYTES: usize> Array<'_, BYTES> {
    fn get(self, at: usize) -> Result<[u8; BYTES], Error> {
        self.0
            .get(at)
            .copied()
            .ok_or_else(|| Error::Damaged(format!("an offset lies beyond the array of {}", self.1)))
    }

    fn from(self, start: usize) -> Self {
        Self(self.0.get(start..).unwrap_or_default(), self.1)
    }
}

impl Array<'_, 2> {
    /// Writers let a large offset or count overflow into the sign.
    fn index(self, at: usize) -> Result<usize, Error> {
        self.get(at).map(|it| u16::from_le_bytes(it).into())
    }

    fn signed(self, at: usize) -> Result<f32, Error> {
        self.get(at).map(|it| i16::from_le_bytes(it).into())
    }

    fn four(self, at: usize) -> Result<[f32; 4], Error> {
        Ok([self.signed(at)?, self.signed(at + 1)?, self.signed(at + 2)?, self.signed(at + 3)?])
    }
}

impl Array<'_, 4> {
    fn number(self, at: usize) -> Result<f32, Error> {
        let number = f32::from_le_bytes(self.get(at)?);
        let is_sound = f64::from(number.abs()) <= limits::MAGNITUDE;
        is_sound
            .then_some(number)
            .ok_or_else(|| Error::Damaged(format!("the array of {} holds {number}", self.1)))
    }

    fn pair(self, at: usize) -> Result<[f32; 2], Error> {
        Ok([self.number(at)?, self.number(at + 1)?])
    }
}

#[derive(Clone, Copy)]
pub struct Arrays<'a> {
    integers: Array<'a, 2>,
    floats: Array<'a, 4>,
    key_integers: Array<'a, 2>,
    key_floats: Array<'a, 4>,
    /// Each key is its frame, and then its curve or its value.
    keys: Array<'a, 2>,
    /// Each track is its scale and its delay in percent, its number of keys, a word for a deformation, where its
    /// values start, and then where each key lies.
    tracks: Array<'a, 2>,
}

/// One key of a track.
struct Key<'a> {
    index: usize,
    /// What follows its frame.
    words: Array<'a, 2>,
    /// Where its track's values start.
    values: usize,
}

impl<'a> Arrays<'a> {
    pub fn new(header: &Value, body: &'a [u8]) -> Result<Self, Error> {
        fn array<'a, const BYTES: usize>(
            body: &'a [u8],
            spans: &[u32],
            name: &'static str,
        ) -> Result<Array<'a, BYTES>, Error> {
            let bytes = spans
                .first_chunk()
                .and_then(|&[start, length]| body.get(start as usize..)?.get(..length as usize));
            let bytes = bytes.ok_or_else(|| {
                Error::Damaged(format!("the file ends before the array of {name} does"))
            })?;
            Ok(Array(bytes.as_chunks().0, name))
        }
        let spans = header.scalars::<u32>("offset")?;
        let span = |index: usize| spans.get(2 * index..).unwrap_or_default();
        Ok(Self {
            integers: array(body, span(0), "integers")?,
            floats: array(body, span(1), "floats")?,
            key_integers: array(body, span(2), "integers for keys")?,
            key_floats: array(body, span(3), "floats for keys")?,
            keys: array(body, span(4), "keys")?,
            tracks: array(body, span(5), "tracks")?,
        })
    }

    /// A mesh is its numbers of vertices and triangles, where its floats and its weights start, and its triangles.
    pub fn add_mesh(&self, offset: usize, draft: &mut Draft) -> Result<usize, Error> {
        let header = self.integers.from(offset);
        let (vertices, floats) = (header.index(0)?, self.floats.from(header.index(2)?));
        let mut mesh = Mesh { starts: vec![0], ..Mesh::default() };
        for first in (0..header.index(1)?).map(|triangle| 4 + 3 * triangle) {
            mesh.triangles.push(
                [header.index(first)?, header.index(first + 1)?, header.index(first + 2)?]
                    .map(|it| it as u32),
            );
        }
        // Weights are a number of bones, where their floats start, those bones, and for each vertex a count and
        // as many places in that list of bones.
        let weights = (header.signed(3)? != -1.0).then_some(self.integers.from(header.index(3)?));
        let mut at = weights.map_or(Ok(0), |it| it.index(0))? + 2;
        for vertex in 0..vertices {
            mesh.uvs.push(floats.pair(2 * (vertices + vertex))?);
            if let Some(weights) = weights {
                let count = weights.index(at)?;
                for place in at + 1..=at + count {
                    let own = self.floats.from(weights.index(1)? + 3 * mesh.weights.len());
                    let bone = Some(weights.index(2 + weights.index(place)?)?);
                    mesh.weights.push(Weight { bone, share: own.number(0)?, point: own.pair(1)? });
                }
                at += 1 + count;
            } else {
                mesh.weights.push(Weight {
                    bone: None,
                    share: 1.0,
                    point: floats.pair(2 * vertex)?,
                });
            }
            mesh.starts.push(mesh.weights.len() as u32);
        }
        let index = draft.add_mesh(mesh, Vec::new())?;
        draft.meshes_by_offset.insert(offset, index);
        Ok(index)
    }

    /// `actions` are the armature's, which keys refer to.
    pub fn fill(
        &self,
        animation: &mut Animation,
        entry: &Value,
        actions: &[Value],
        draft: &mut Draft,
    ) -> Result<(), Error> {
        let &[integers, floats, keys] = &entry.scalars::<u32>("offset")?[..] else {
            return Err(Error::Damaged("`offset` must be three numbers".to_owned()));
        };
        let own = Self {
            key_integers: self.key_integers.from(integers as usize),
            key_floats: self.key_floats.from(floats as usize),
            keys: self.keys.from(keys as usize),
            ..*self
        };
        for (table, kind) in
            [("bone", Named::Bone), ("slot", Named::Slot), ("constraint", Named::Constraint)]
        {
            for (name, tracks) in entry.entries(table) {
                let (Some(index), Value::List(tracks)) = (draft.find(kind, name), tracks) else {
                    continue;
                };
                for [code, offset] in tracks.as_chunks().0 {
                    let (code, offset): (u32, u32) =
                        (code.as_scalar().read(name)?, offset.as_scalar().read(name)?);
                    own.add_track(animation, (kind, index), (code, offset as usize), draft)?;
                }
            }
        }
        if let Some(offset) = entry.optional::<u32>("zOrder")? {
            animation.order = Some(own.track(offset as usize, false, draft, slot_order)?);
        }
        if let Some(offset) = entry.optional::<u32>("action")? {
            own.track(offset as usize, false, draft, |key, draft| {
                let frame =
                    own.keys.index(own.tracks.index(offset as usize + 5 + key.index)?)? as u32;
                for at in 1..=key.words.index(0)? {
                    let action = actions.get(key.words.index(at)?).ok_or_else(|| {
                        Error::Damaged("a key names an action that is missing".to_owned())
                    })?;
                    animation.cues.extend(draft.cue(action, frame, true, &Action::Play)?);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn add_track(
        &self,
        animation: &mut Animation,
        (kind, index): (Named, usize),
        (code, offset): (u32, usize),
        draft: &mut Draft,
    ) -> Result<(), Error> {
        let mut pairs = |stride: usize, part: usize| {
            let pair = |key: Key, _: &mut Draft| {
                self.key_floats.pair(key.values + stride * key.index + part)
            };
            self.track(offset, true, draft, pair).map(|track| (index, track))
        };
        match (kind, code) {
            (Named::Bone, 10) => {
                animation.positions.push(pairs(6, 0)?);
                animation.angles.push(pairs(6, 2)?);
                animation.scales.push(pairs(6, 4)?);
            }
            (Named::Bone, 11) => animation.positions.push(pairs(2, 0)?),
            (Named::Bone, 12) => animation.angles.push(pairs(2, 0)?),
            (Named::Bone, 13) => animation.scales.push(pairs(2, 0)?),
            (Named::Slot, 20) => {
                let choice =
                    |key: Key, _: &mut Draft| Ok((key.words.signed(0)? as i64).try_into().ok());
                animation.choices.push((index, self.track(offset, false, draft, choice)?));
            }
            (Named::Slot, 21) => {
                let color = |key: Key, draft: &mut Draft| {
                    let at = self.key_integers.index(key.values + key.index)?;
                    Ok(draft.color(self.integers.four(at)?, self.integers.four(at + 4)?))
                };
                animation.colors.push((index, self.track(offset, true, draft, color)?));
            }
            (Named::Slot, 22) => animation.deforms.push(self.deform(index, offset, draft)?),
            (Named::Constraint, 30) => {
                let setting = |key: Key, _: &mut Draft| {
                    let words = self.key_integers.from(key.values + 2 * key.index);
                    Ok([words.signed(1)? / 100.0, words.signed(0)?])
                };
                animation.settings.push((index, self.track(offset, true, draft, setting)?));
            }
            _ => draft.warn(format_args!(
                "tracks of the type {code} are not supported, and are left out"
            )),
        }
        Ok(())
    }

    /// Only the numbers that change are stored for each key. Those before and after them are stored once.
    fn deform(&self, slot: usize, offset: usize, draft: &mut Draft) -> Result<Deform, Error> {
        let header = self.key_integers.from(self.tracks.index(offset + 3)?);
        let mesh = draft.meshes_by_offset.get(&header.index(0)?);
        let mesh = *mesh.ok_or_else(|| {
            Error::Damaged("a deformation names a mesh that is missing".to_owned())
        })?;
        let (count, before, fixed) = (header.index(2)?, header.index(3)?, header.index(4)?);
        let track = self.track(offset, true, draft, |key, draft| {
            let number = |at: usize| {
                self.key_floats.number(match at.checked_sub(before) {
                    None => fixed + at,
                    Some(place) if place < count => key.values + count * key.index + place,
                    Some(_) => fixed + at - count,
                })
            };
            draft.add_offsets(mesh, |weight| Ok([number(2 * weight)?, number(2 * weight + 1)?]))
        })?;
        Ok(Deform { slot, mesh, track })
    }

    fn track<T>(
        &self,
        offset: usize,
        has_curves: bool,
        draft: &mut Draft,
        mut value: impl FnMut(Key, &mut Draft) -> Result<T, Error>,
    ) -> Result<Track<T>, Error> {
        let header = self.tracks.from(offset);
        let mut track = draft.new_track(header.signed(0)? / 100.0, header.signed(1)? / 100.0)?;
        for index in 0..header.index(2)?.max(1) {
            let key = self.keys.from(header.index(5 + index)?);
            let (start, words) = (key.index(0)? as u32, key.from(1));
            if track.starts.last().is_some_and(|&before| before >= start) {
                return Err(Error::Damaged("a track's keys are out of order".to_owned()));
            }
            draft.reserve(8)?;
            track.starts.push(start);
            track.curves.push(if has_curves { curve(words, draft)? } else { Curve::Step });
            track.values.push(value(Key { index, words, values: header.index(4)? }, draft)?);
        }
        Ok(track)
    }
}

fn curve(words: Array<2>, draft: &mut Draft) -> Result<Curve, Error> {
    let strength = || words.signed(1).map(|percent| percent / 100.0);
    Ok(match words.index(0)? {
        0 => Curve::Step,
        1 => Curve::Linear,
        2 => {
            draft.reserve(words.index(1)?)?;
            let samples = (0..words.index(1)?)
                .map(|at| words.signed(2 + at))
                .collect::<Result<Vec<_>, _>>()?;
            Curve::through(samples.into_iter().map(|it| it / 10_000.0))
        }
        3 => Curve::In(strength()?),
        4 => Curve::Out(strength()?),
        5 => Curve::InOut(strength()?),
        other => return Err(Error::Damaged(format!("there is no curve of the type {other}"))),
    })
}

fn slot_order(key: Key, draft: &mut Draft) -> Result<Vec<usize>, Error> {
    draft.reserve(2 * key.words.index(0)?)?;
    let order =
        (1..=key.words.index(0)?).map(|at| key.words.index(at)).collect::<Result<Vec<_>, _>>()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    match order.is_empty() || sorted.into_iter().eq(0..draft.armature.slots.len()) {
        true => Ok(order),
        false => Err(Error::Damaged("an order of the slots does not list each once".to_owned())),
    }
}
