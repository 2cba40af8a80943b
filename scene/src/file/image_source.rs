//! The keys by which an object names its image.

keys! {
    /// One of `image`, `frame` and `render_texture`. `atlas` says which file holds a `frame`.
    ImageSource { image: String, frame: String, atlas: String, render_texture: String }
}

/// Declares an object that names an image, with [`ImageSource`]'s keys first.
macro_rules! image_keys {
    ($name:ident { $($key:ident: $type:ty),* $(,)? }) => {
        keys! { $name { image: String, frame: String, atlas: String, render_texture: String, $($key: $type),* } }

        impl $name {
            fn take_source(&mut self) -> $crate::file::image_source::ImageSource {
                let (image, frame) = (self.image.take(), self.frame.take());
                let (atlas, render_texture) = (self.atlas.take(), self.render_texture.take());
                $crate::file::image_source::ImageSource { image, frame, atlas, render_texture }
            }

            fn from_source(source: $crate::file::image_source::ImageSource) -> Self {
                let $crate::file::image_source::ImageSource { image, frame, atlas, render_texture } = source;
                let mut keys = Self::default();
                (keys.image, keys.frame, keys.atlas, keys.render_texture) = (image, frame, atlas, render_texture);
                keys
            }
        }
    };
}

pub(super) use image_keys;
