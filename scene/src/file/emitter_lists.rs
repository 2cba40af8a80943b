//! Reads and writes the lists of an emitter: its frames, its bursts and its curves.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{Count, Hex, Number, Object, Seconds, non_default};
use crate::{Burst, Color, Image, limits};

image_keys! { ParticleFrameKeys {} }

keys! { BurstKeys { count: Count<u32>; time: Seconds, every: Seconds } }

keys! { SizeKeys { at: Number, factor: Number; } }

keys! { ColorKeys { at: Number, color: Hex; } }

impl ParticleFrameKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Image, ValueError> {
        assets.image(self.take_source())
    }

    pub fn write(image: &Image, names: &mut AssetNames<'_>) -> Result<Object<Self>, ValueError> {
        Ok(Self::from_source(names.image(image)?).into())
    }
}

impl BurstKeys {
    pub fn read(self) -> Burst {
        Burst {
            every: self.every.map(f32::from),
            ..Burst::new(self.time.map_or(0.0, f32::from), self.count.0)
        }
    }

    pub fn write(&Burst { time, count, every }: &Burst) -> Self {
        let every = every.filter(|&it| it > 0.0).map(Into::into);
        Self { count: Count(count), time: non_default(time.max(0.0), 0.0).map(Into::into), every }
    }
}

impl SizeKeys {
    pub fn read(self) -> (f32, f32) {
        (self.at.0, self.factor.0)
    }

    pub fn write(&(at, factor): &(f32, f32)) -> Self {
        Self { at: Number(at), factor: Number(factor) }
    }
}

impl ColorKeys {
    pub fn read(self) -> (f32, Color) {
        (self.at.0, self.color.0)
    }

    pub fn write(&(at, color): &(f32, Color)) -> Self {
        Self { at: Number(at), color: Hex(color) }
    }
}

/// Reads the list under `key`.
pub(super) fn read_list<K, T>(
    key: &str,
    list: Option<Vec<Object<K>>>,
    read: fn(K) -> T,
) -> Result<Vec<T>, ValueError> {
    match list.unwrap_or_default() {
        list if list.len() > limits::EMITTER_KEYS => Err(format!(
            "`{key}` has {} entries, and the most is {}",
            list.len(),
            limits::EMITTER_KEYS
        )
        .into()),
        list => Ok(list.into_iter().map(|Object(keys)| read(*keys)).collect()),
    }
}

pub(super) fn write_list<K, T>(list: &[T], write: fn(&T) -> K) -> Option<Vec<Object<K>>> {
    (!list.is_empty()).then(|| list.iter().map(|it| write(it).into()).collect())
}

/// Refuses a curve whose keys lie outside a particle's life.
pub(super) fn check_curve<T>(key: &str, curve: &[(f32, T)]) -> Result<(), ValueError> {
    match curve.iter().find(|(at, _)| !(0.0..=1.0).contains(at)) {
        Some((at, _)) => {
            Err(format!("`{key}` has a key at {at}; `at` is a share of the life, from 0 to 1")
                .into())
        }
        None => Ok(()),
    }
}
