//! Typed values by key, with the same tolerance and the same messages in every notation.

use super::text::quote;
use crate::{Error, limits};

/// A value as a file spells it.
#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Number(f64),
    Text(&'a str),
    Flag(bool),
    /// A value that is not a scalar, with a description for a message, such as "a list".
    Compound(&'static str),
}

impl Scalar<'_> {
    /// Converts the value to `T`. `key` is only used in an error's message.
    pub fn read<T: FromScalar>(self, key: &str) -> Result<T, Error> {
        T::from_scalar(self).ok_or_else(|| {
            let found = match self {
                Self::Number(number) => format!("{number:?}").trim_end_matches(".0").to_owned(),
                Self::Text(text) => quote(text),
                Self::Flag(flag) => flag.to_string(),
                Self::Compound(name) => name.to_owned(),
            };
            Error::Damaged(format!("`{key}` is {found}, but must be {}", T::EXPECTED))
        })
    }
}

/// A type that a field can have.
pub trait FromScalar: Sized {
    /// Describes the valid values, to follow "must be" in a message.
    const EXPECTED: &str;

    fn from_scalar(scalar: Scalar) -> Option<Self>;
}

impl FromScalar for f64 {
    const EXPECTED: &str = "a number within ±4294967295";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        let number = match scalar {
            Scalar::Number(number) => number,
            Scalar::Text(text) => text.trim().parse().ok()?,
            Scalar::Flag(flag) => f64::from(u8::from(flag)),
            Scalar::Compound(_) => return None,
        };
        (number.abs() <= limits::MAGNITUDE).then_some(number)
    }
}

impl FromScalar for f32 {
    const EXPECTED: &str = f64::EXPECTED;

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        f64::from_scalar(scalar).map(|number| number as f32)
    }
}

/// Whole numbers are rounded, since tools that scale their output write texels as reals.
impl FromScalar for i64 {
    const EXPECTED: &str = f64::EXPECTED;

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        f64::from_scalar(scalar).map(|number| number.round() as i64)
    }
}

impl FromScalar for u32 {
    const EXPECTED: &str = "a number from 0 to 4294967295";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        i64::from_scalar(scalar)?.try_into().ok()
    }
}

impl FromScalar for bool {
    const EXPECTED: &str = "true or false";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        let is =
            |word| matches!(scalar, Scalar::Text(text) if text.trim().eq_ignore_ascii_case(word));
        match f64::from_scalar(scalar) {
            Some(1.0) => Some(true),
            Some(0.0) => Some(false),
            _ if is("true") || is("yes") => Some(true),
            _ if is("false") || is("no") => Some(false),
            _ => None,
        }
    }
}

impl FromScalar for String {
    const EXPECTED: &str = "text";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Text(text) => Some(text.to_owned()),
            Scalar::Number(number) => Some(number.to_string()),
            Scalar::Flag(_) | Scalar::Compound(_) => None,
        }
    }
}

/// Numbers between commas, in any braces: `1, 2` and `{{1,2},{3,4}}`.
impl<T: FromScalar> FromScalar for [T; 2] {
    const EXPECTED: &str = "two numbers, with no size below 0";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        list(scalar)
    }
}

impl<T: FromScalar> FromScalar for [T; 4] {
    const EXPECTED: &str = "four numbers, with no size below 0";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        list(scalar)
    }
}

fn list<T: FromScalar, const N: usize>(scalar: Scalar) -> Option<[T; N]> {
    let Scalar::Text(text) = scalar else { return None };
    let bare = |part| str::trim_matches(part, |c: char| c.is_whitespace() || "{}".contains(c));
    let parts = text.split(',').take(N + 1).map(|part| T::from_scalar(Scalar::Text(bare(part))));
    parts.collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// An object, a dictionary, an element or a line with named values.
pub trait Fields {
    fn scalar(&self, key: &str) -> Option<Scalar<'_>>;

    /// Returns the value at `key`, if there is one. Empty text counts as absent unless `T` is text.
    fn optional<T: FromScalar>(&self, key: &str) -> Result<Option<T>, Error> {
        match self.scalar(key) {
            None => Ok(None),
            Some(blank @ Scalar::Text("")) => Ok(T::from_scalar(blank)),
            Some(scalar) => scalar.read(key).map(Some),
        }
    }

    fn or<T: FromScalar>(&self, key: &str, default: T) -> Result<T, Error> {
        Ok(self.optional(key)?.unwrap_or(default))
    }

    fn required<T: FromScalar>(&self, key: &str) -> Result<T, Error> {
        self.scalar(key).ok_or_else(|| missing(key))?.read(key)
    }

    fn required_each<T: FromScalar + Copy + Default, const N: usize>(
        &self,
        keys: [&str; N],
    ) -> Result<[T; N], Error> {
        let mut values = [T::default(); N];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = self.required(key)?;
        }
        Ok(values)
    }

    fn each_or<T: FromScalar + Copy, const N: usize>(
        &self,
        keys: [&str; N],
        default: T,
    ) -> Result<[T; N], Error> {
        let mut values = [default; N];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = self.or(key, default)?;
        }
        Ok(values)
    }
}

/// The keys and values of a text format's record.
impl Fields for Vec<(&str, &str)> {
    fn scalar(&self, key: &str) -> Option<Scalar<'_>> {
        self.iter().find(|(name, _)| *name == key).map(|(_, text)| Scalar::Text(text))
    }
}

pub fn missing(key: &str) -> Error {
    Error::Damaged(format!("`{key}` is missing"))
}
