//! Seats, which are the player slots of a match, and arrays that are indexed by them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The most players in a match.
pub const SEATS: usize = 8;

/// A player slot in a match. In a duel, the first seat is on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Seat(pub(crate) u8);

impl Seat {
    /// Every seat, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SEATS as u8).map(Self)
    }

    /// The seat as a number below [`SEATS`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<u8> for Seat {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        if usize::from(index) < SEATS { Ok(Self(index)) } else { Err("there is no such seat") }
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> Self {
        seat.0
    }
}

/// A value for each seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct BySeat<T>(pub [T; SEATS]);

impl<T> BySeat<Option<T>> {
    /// Iterates over the seats that have a value.
    pub fn occupied(&self) -> impl Iterator<Item = (Seat, &T)> {
        Seat::all().zip(&self.0).filter_map(|(seat, value)| Some((seat, value.as_ref()?)))
    }

    /// Iterates mutably over the seats that have a value.
    pub fn occupied_mut(&mut self) -> impl Iterator<Item = (Seat, &mut T)> {
        Seat::all().zip(&mut self.0).filter_map(|(seat, value)| Some((seat, value.as_mut()?)))
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
