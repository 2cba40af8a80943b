//! The values of a scene file. Each checks itself as it is read, so that an error has a line.

use std::fmt;
use std::marker::PhantomData;

use glam::Vec2;
use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Color, Rect};

/// A JSON number, before its range is checked.
struct AnyNumber;

impl de::Visitor<'_> for AnyNumber {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }
}

/// A number that fits an `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number(pub f32);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wide = deserializer.deserialize_f64(AnyNumber)?;
        match wide as f32 {
            narrow if narrow.is_finite() => Ok(Self(narrow)),
            _ => Err(de::Error::custom(format!("{wide:e} is too large; the limit is 3.4e38"))),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i32 {
            _ if !self.0.is_finite() => {
                Err(serde::ser::Error::custom(format!("{} cannot be saved", self.0)))
            }
            whole if f64::from(whole) == f64::from(self.0) => serializer.serialize_i32(whole),
            _ => serializer.serialize_f32(self.0),
        }
    }
}

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Seconds(pub Number);

impl From<f32> for Seconds {
    fn from(seconds: f32) -> Self {
        Self(Number(seconds))
    }
}

impl From<Seconds> for f32 {
    fn from(seconds: Seconds) -> Self {
        seconds.0.0
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Number::deserialize(deserializer)? {
            Number(seconds) if seconds < 0.0 => {
                Err(de::Error::custom(format!("{seconds} is negative")))
            }
            seconds => Ok(Self(seconds)),
        }
    }
}

/// An angle: degrees in the file, radians here. Saving and loading gives back the same bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Angle(pub f32);

impl Angle {
    fn from_degrees(degrees: f64) -> Self {
        Self(degrees.to_radians() as f32)
    }
}

impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let degrees = deserializer.deserialize_f64(AnyNumber)?;
        Number::deserialize(de::value::F64Deserializer::new(degrees))?;
        Ok(Self::from_degrees(degrees))
    }
}

impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let exact = f64::from(self.0).to_degrees();
        if !(exact as f32).is_finite() {
            return Err(serde::ser::Error::custom(format!(
                "an angle of {exact:e} degrees is too large"
            )));
        }
        // Use the fewest decimals that read back as the same angle, so that 15 stays 15.
        let shortest = (0..8)
            .map(|decimals| (exact * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals))
            .find(|&degrees| Self::from_degrees(degrees) == *self)
            .unwrap_or(exact);
        match shortest as i32 {
            whole if f64::from(whole) == shortest => serializer.serialize_i32(whole),
            _ => serializer.serialize_f64(shortest),
        }
    }
}

/// An integer, which tools often write as `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Integer(pub i32);

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wide = deserializer.deserialize_f64(AnyNumber)?;
        match wide as i32 {
            whole if f64::from(whole) == wide => Ok(Self(whole)),
            _ if wide.fract() == 0.0 => {
                Err(de::Error::custom(format!("{wide:e} is beyond ±{}", i32::MAX)))
            }
            _ => Err(de::Error::custom(format!("{wide} is not a whole number"))),
        }
    }
}

/// An unsigned integer. It may be written as `3.0`, and a large one keeps every digit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Count<T>(pub T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Count<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let exact = |wide: &f64| wide.fract() == 0.0 && (0.0..u64::MAX as f64).contains(wide);
        let whole = number.as_u64().or(number.as_f64().filter(exact).map(|wide| wide as u64));
        let count = whole.and_then(|whole| T::try_from(whole).ok()).map(Self);
        count.ok_or_else(|| {
            de::Error::custom(format!("{number} is negative, too large or not whole"))
        })
    }
}

/// A list of exactly `N` values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct List<T, const N: usize>(pub [T; N]);

pub(super) type Pair = List<Number, 2>;

impl From<Vec2> for Pair {
    fn from(vector: Vec2) -> Self {
        Self(vector.to_array().map(Number))
    }
}

impl From<Pair> for Vec2 {
    fn from(pair: Pair) -> Self {
        pair.0.map(|number| number.0).into()
    }
}

pub(super) fn pairs(points: &[Vec2]) -> Vec<Pair> {
    points.iter().map(|&point| point.into()).collect()
}

/// x, y, width and height.
pub(super) type RectValue = List<Number, 4>;

impl From<Rect> for RectValue {
    fn from(rect: Rect) -> Self {
        Self([rect.min.x, rect.min.y, rect.size().x, rect.size().y].map(Number))
    }
}

#[doc(hidden)]
impl From<RectValue> for Rect {
    fn from(List([x, y, width, height]): RectValue) -> Self {
        Self::new(x.0, y.0, width.0, height.0)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T, const N: usize>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>, const N: usize> de::Visitor<'de> for Visitor<T, N> {
            type Value = List<T, N>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list of {N} values")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(
                self,
                mut list: A,
            ) -> Result<Self::Value, A::Error> {
                let mut items = Vec::with_capacity(N);
                while items.len() < N
                    && let Some(item) = list.next_element()?
                {
                    items.push(item);
                }
                let mut length = items.len();
                while length >= N && list.next_element::<de::IgnoredAny>()?.is_some() {
                    length += 1;
                }
                let exact = items.try_into().ok().filter(|_| length == N);
                exact.map(List).ok_or_else(|| de::Error::invalid_length(length, &self))
            }
        }

        deserializer.deserialize_seq(Visitor(PhantomData))
    }
}

impl<T: Serialize, const N: usize> Serialize for List<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}

/// A colour as text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hex(pub Color);

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.trim().parse().map(Self).map_err(de::Error::custom)
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// One value, or a list of them.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<'de, T: de::DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            list @ serde_json::Value::Array(_) => Vec::deserialize(list).map(Self::Many),
            one => T::deserialize(one).map(Self::One),
        }
        .map_err(de::Error::custom)
    }
}

impl<T: Serialize> Serialize for OneOrMany<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::One(one) => one.serialize(serializer),
            Self::Many(many) => many.serialize(serializer),
        }
    }
}

/// Returns `None` if `value` is the default, so that its key is left out.
pub(super) fn non_default<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

/// Returns `None` if `list` is empty, so that its key is left out.
pub(super) fn non_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    (!list.is_empty()).then_some(list)
}

/// A JSON object. A derived struct would also accept a list of its fields, which would tie the
/// format to their order.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub(super) struct Object<T>(pub Box<T>);

impl<T> From<T> for Object<T> {
    fn from(fields: T) -> Self {
        Self(Box::new(fields))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
            type Value = Object<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(Object::from)
            }
        }

        deserializer.deserialize_map(Visitor(PhantomData))
    }
}
