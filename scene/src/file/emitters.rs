//! Reads and writes `particles`. Each key overrides the default emitter, or the one in `file`.

use glam::{Vec2, Vec4};
use serde::{Deserialize, Deserializer, Serialize};

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::emitter_lists::{
    BurstKeys, ColorKeys, ParticleFrameKeys, SizeKeys, check_curve, read_list, write_list,
};
use super::enum_names::FilterName;
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{
    Angle, Count, Hex, Integer, List, Number, Object, OneOrMany, Pair, non_default, non_empty,
};
use crate::image::Origin;
use crate::{Color, Emitter, Orbit, Particles, Spread, limits};

image_keys! {
    EmitterKeys {
        file: String,
        emitting: bool,
        frames: Vec<Object<ParticleFrameKeys>>,
        random_frame: bool,
        filter: FilterName,
        additive: bool,
        seed: Count<u64>,
        trails: bool,
        capacity: Integer,
        rate: Number,
        bursts: Vec<Object<BurstKeys>>,
        duration: Number,
        life: MeanVariance<Number>,
        area: Pair,
        angle: MeanVariance<Angle>,
        speed: MeanVariance<Number>,
        gravity: Pair,
        radial: MeanVariance<Number>,
        tangential: MeanVariance<Number>,
        aligned: bool,
        orbit: OrFalse<Object<OrbitKeys>>,
        start_size: MeanVariance<Number>,
        end_size: OrFalse<MeanVariance<Number>>,
        size_curve: Vec<Object<SizeKeys>>,
        start_spin: MeanVariance<Angle>,
        end_spin: MeanVariance<Angle>,
        start_color: Channels,
        start_color_variance: Channels,
        end_color: Channels,
        end_color_variance: Channels,
        color_curve: Vec<Object<ColorKeys>>,
    }
}

keys! { OrbitKeys { start_radius: MeanVariance<Number>; end_radius: MeanVariance<Number>, turn: MeanVariance<Angle> } }

/// A number, or `[mean, variance]`.
#[derive(Debug, Serialize)]
pub(super) struct MeanVariance<T>(OneOrMany<T>);

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for MeanVariance<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match OneOrMany::deserialize(deserializer)? {
            OneOrMany::Many(list) if list.len() != 2 => {
                Err(serde::de::Error::custom("write a number, or [mean, variance]"))
            }
            value => Ok(Self(value)),
        }
    }
}

/// A value, or `false` to turn off the setting that the emitter's `file` has.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum OrFalse<T> {
    On(T),
    Off(bool),
}

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for OrFalse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Bool(false) => Ok(Self::Off(false)),
            value => T::deserialize(value).map(Self::On).map_err(serde::de::Error::custom),
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "write #rrggbb, #rrggbbaa, or 4 numbers from 0 to 1")]
pub(super) enum Channels {
    Hex(Hex),
    Numbers(List<Number, 4>),
}

/// Converts between a setting's value `T` and its form in the file.
trait Setting<T> {
    fn read(self) -> T;
    fn write(value: T) -> Self;
}

macro_rules! setting {
    ($form:ty as $value:ty: $read:expr, $write:expr) => {
        impl Setting<$value> for $form {
            fn read(self) -> $value {
                $read(self)
            }

            fn write(value: $value) -> Self {
                $write(value)
            }
        }
    };
}

setting!(bool as bool: bool::from, bool::from);
setting!(Count<u64> as u64: |count: Count<u64>| count.0, Count);
setting!(Pair as Vec2: Vec2::from, Pair::from);
setting!(Number as f32: |number: Number| number.0, Number);
setting!(Angle as f32: |angle: Angle| angle.0, Angle);
setting!(Integer as u32: |whole: Integer| whole.0.cast_unsigned(), |count: u32| Integer(count.min(limits::PARTICLES) as i32));
setting!(Number as Option<f32>: |time: Number| (time.0 >= 0.0).then_some(time.0), |time: Option<f32>| Number(time.map_or(-1.0, |time| time.max(0.0))));

impl<T: Setting<f32> + Copy> Setting<Spread> for MeanVariance<T> {
    fn read(self) -> Spread {
        match self.0 {
            OneOrMany::One(mean) => mean.read().into(),
            OneOrMany::Many(pair) => Spread::new(pair[0].read(), pair[1].read()),
        }
    }

    fn write(Spread { mean, variance }: Spread) -> Self {
        Self(if variance == 0.0 {
            OneOrMany::One(T::write(mean))
        } else {
            OneOrMany::Many([mean, variance].map(T::write).into())
        })
    }
}

impl<V, T: Setting<V>> Setting<Option<V>> for OrFalse<T> {
    fn read(self) -> Option<V> {
        if let Self::On(value) = self { Some(value.read()) } else { None }
    }

    fn write(value: Option<V>) -> Self {
        value.map_or(Self::Off(false), |value| Self::On(T::write(value)))
    }
}

impl Setting<Orbit> for Object<OrbitKeys> {
    fn read(self) -> Orbit {
        let OrbitKeys { start_radius, end_radius, turn } = *self.0;
        let turn = turn.map(Setting::read).unwrap_or_default();
        Orbit { start_radius: start_radius.read(), end_radius: end_radius.map(Setting::read), turn }
    }

    fn write(Orbit { start_radius, end_radius, turn }: Orbit) -> Self {
        let (start_radius, end_radius) =
            (MeanVariance::write(start_radius), end_radius.map(MeanVariance::write));
        OrbitKeys {
            start_radius,
            end_radius,
            turn: non_default(turn, Spread::default()).map(MeanVariance::write),
        }
        .into()
    }
}

impl Setting<Vec4> for Channels {
    fn read(self) -> Vec4 {
        match self {
            Self::Hex(hex) => Vec4::from(hex.0.to_array().map(f32::from)) / 255.0,
            Self::Numbers(list) => list.0.map(|number| number.0).into(),
        }
    }

    fn write(channels: Vec4) -> Self {
        let bytes = (channels * 255.0).round().to_array().map(|channel| channel as u8);
        let hex = Hex(Color::from_array(bytes));
        if Self::Hex(hex).read() == channels {
            Self::Hex(hex)
        } else {
            Self::Numbers(List(channels.to_array().map(Number)))
        }
    }
}

/// Generates `apply` for loading and `record` for saving, from one list of keys and their fields.
macro_rules! settings {
    ($($key:ident = $($field:ident).+),+) => {
        impl EmitterKeys {
            fn apply(self, emitter: &mut Emitter) {
                $(if let Some(value) = self.$key {
                    emitter.$($field).+ = value.read();
                })+
            }

            fn record(&mut self, emitter: &Emitter, base: &Emitter) {
                $(self.$key = non_default(emitter.$($field).+, base.$($field).+).map(Setting::write);)+
            }
        }
    };
}

settings! {
    additive = additive, seed = seed, trails = trails, capacity = capacity, rate = rate,
    random_frame = random_frame,
    duration = duration, life = life, area = area, angle = angle, speed = speed, gravity = gravity,
    radial = radial, tangential = tangential, aligned = aligned, orbit = orbit,
    start_size = start_size, end_size = end_size, start_spin = start_spin, end_spin = end_spin,
    start_color = start_color.mean, start_color_variance = start_color.variance,
    end_color = end_color.mean, end_color_variance = end_color.variance
}

impl EmitterKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Particles, ValueError> {
        self.check()?;
        let mut emitter =
            self.file.as_ref().map(|file| assets.emitter(file)).transpose()?.unwrap_or_default();
        emitter.image = assets.optional_image(self.take_source())?.or(emitter.image);
        let frames = self.frames.take().into_iter().flatten();
        emitter.frames = frames.map(|Object(keys)| keys.read(assets)).collect::<Result<_, _>>()?;
        emitter.filter = self.filter.map(Into::into);
        emitter.bursts = read_list("bursts", self.bursts.take(), BurstKeys::read)?;
        emitter.size_curve = read_list("size_curve", self.size_curve.take(), SizeKeys::read)?;
        emitter.color_curve = read_list("color_curve", self.color_curve.take(), ColorKeys::read)?;
        check_curves(&emitter)?;
        let emitting = self.emitting.unwrap_or(true);
        self.apply(&mut emitter);
        let mut particles = Particles::new(emitter);
        particles.set_emitting(emitting);
        Ok(particles)
    }

    pub fn write(particles: &Particles, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let emitter = particles.emitter();
        let (mut keys, base) = match emitter.image.as_ref().map(|image| (image, image.origin())) {
            Some((_, Origin::Emitter(file))) => {
                let keys = Self { file: Some(names.file(file)?), ..Self::default() };
                (keys, Emitter::load_from(names.source, &file.path)?)
            }
            Some((image, _)) => (Self::from_source(names.image(image)?), Emitter::default()),
            None => Default::default(),
        };
        keys.record(emitter, &base);
        check_curves(emitter)?;
        let frames = emitter.frames.iter().map(|image| ParticleFrameKeys::write(image, names));
        keys.frames = non_empty(frames.collect::<Result<_, _>>()?);
        keys.filter = emitter.filter.map(Into::into);
        keys.bursts = write_list(&emitter.bursts, BurstKeys::write);
        keys.size_curve = write_list(&emitter.size_curve, SizeKeys::write);
        keys.color_curve = write_list(&emitter.color_curve, ColorKeys::write);
        keys.emitting = particles.is_stopped().then_some(false);
        keys.check().map(|()| keys)
    }

    /// Refuses values that would silently show nothing or only white, for loading and saving alike.
    fn check(&self) -> Result<(), ValueError> {
        if let Some(Integer(count)) =
            self.capacity.filter(|count| count.0.cast_unsigned() > limits::PARTICLES)
        {
            return Err(format!("`capacity` {count} is not from 0 to {}", limits::PARTICLES).into());
        }
        let life = self.life.as_ref().map(|life| match &life.0 {
            OneOrMany::One(mean) => *mean,
            OneOrMany::Many(pair) => pair[0],
        });
        for (key, value) in [("rate", self.rate), ("life", life)] {
            if let Some(Number(value)) = value.filter(|value| value.0 < 0.0) {
                return Err(format!("`{key}` {value} is negative").into());
            }
        }
        for (key, color) in [("start_color", &self.start_color), ("end_color", &self.end_color)] {
            if let Some(Channels::Numbers(List(numbers))) = color
                && let Some(Number(number)) =
                    numbers.iter().find(|number| !(0.0..=1.0).contains(&number.0))
            {
                return Err(format!("`{key}` has {number}; its numbers are from 0 to 1").into());
            }
        }
        Ok(())
    }
}

fn check_curves(emitter: &Emitter) -> Result<(), ValueError> {
    check_curve("size_curve", &emitter.size_curve)?;
    check_curve("color_curve", &emitter.color_curve)
}
