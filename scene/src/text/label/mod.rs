//! The text drawable.

mod builder;
mod measure;
mod state;

pub use self::state::Text;
