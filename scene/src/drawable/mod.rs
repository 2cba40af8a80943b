//! What a node can show. The larger kinds have folders of their own beside this one.

mod kinds;
mod mesh;
mod nine_slice;
mod pattern;
mod rectangle;
mod rope;
mod sprite;
mod stroke;

pub use kinds::Drawable;
pub use mesh::Mesh;
pub(crate) use mesh::Recipe;
pub use nine_slice::NineSlice;
pub use pattern::FillDirection;
pub use rectangle::Rectangle;
pub use rope::Rope;
pub use sprite::Sprite;
