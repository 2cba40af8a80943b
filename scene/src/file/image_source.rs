//! The keys by which an object names its image.

keys! {
    /// One of `image`, `frame` and `render_texture`. `atlas` says which file holds a `frame`.
    ImageSource {
        image: String,
        frame: String,
        atlas: String,
        render_texture: String,
        normal_map: String,
        emissive_map: String,
    }
}

/// Declares an object that names an image, with [`ImageSource`]'s keys first.
macro_rules! image_keys {
    ($name:ident { $($key:ident: $type:ty),* $(,)? }) => {
        image_keys! { $name [image frame atlas render_texture normal_map emissive_map] $($key: $type),* }
    };
    ($name:ident [$($own:ident)+] $($key:ident: $type:ty),*) => {
        keys! { $name { $($own: String,)+ $($key: $type),* } }

        impl $name {
            fn take_source(&mut self) -> $crate::file::image_source::ImageSource {
                $crate::file::image_source::ImageSource { $($own: self.$own.take()),+ }
            }

            fn from_source(source: $crate::file::image_source::ImageSource) -> Self {
                let mut keys = Self::default();
                $(keys.$own = source.$own;)+
                keys
            }
        }
    };
}

pub(super) use image_keys;
