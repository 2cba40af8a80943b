//! The macro that declares the keys of a JSON object.

/// Declares the struct for one kind of object. The keys before the `;` are required, and the rest
/// are wrapped in `Option`.
macro_rules! keys {
    ($(#[$doc:meta])* $name:ident { $($needed:ident: $needed_type:ty),* ; $($key:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, serde::Deserialize, serde::Serialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $(pub $needed: $needed_type,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$type>,)*
        }
    };
    ($(#[$doc:meta])* $name:ident { $($key:ident: $type:ty),* $(,)? }) => {
        keys! { $(#[$doc])* #[derive(Default)] $name { ; $($key: $type),* } }
    };
}
