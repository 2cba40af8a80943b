//! What a node can show. The larger kinds have folders of their own beside this one.

mod blend;
mod kinds;
mod mesh;
mod nine_slice;
mod rectangle;
mod sprite;
mod stroke;

pub use blend::Blend;
pub use kinds::Drawable;
pub use mesh::Mesh;
pub(crate) use mesh::Recipe;
pub use nine_slice::NineSlice;
pub use rectangle::Rectangle;
pub use sprite::Sprite;
