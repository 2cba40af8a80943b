//! Reads and writes the keys of timelines and clips, and the names of eases.

use super::checks::{check_not_negative, check_opacity, check_share};
use super::error::ValueError;
use super::parameters::NamedValueKeys;
use super::values::{Angle, Hex, Number, Object, Pair, RectValue, Seconds, non_default};
use crate::Error;
use crate::motion::{Ease, Key, Property};

keys! {
    KeyKeys {
        time: Seconds,
        position: Pair,
        rotation: Angle,
        scale: Pair,
        opacity: Number,
        tint: Hex,
        visible: bool,
        clip: RectValue,
        reveal: Number,
        flash: Hex,
        saturation: Number,
        fill: Number,
        scroll: Pair,
        parameter: Object<NamedValueKeys>,
        ease: String,
    }
}

/// Returns a key for each property in each of `keys`, which are those of the node at `path`.
pub(super) fn read_keys(path: &str, keys: Vec<Object<KeyKeys>>) -> Result<Vec<Key>, ValueError> {
    let mut all = Vec::new();
    for Object(key) in keys {
        let time = key.time.ok_or_else(|| format!("a key of {path:?} has no `time`"))?;
        let ease = key.ease.as_deref().map_or(Ok(Ease::Linear), read_ease)?;
        let values = [
            key.position.map(|value| Property::Position(value.into())),
            key.rotation.map(|value| Property::Rotation(value.0)),
            key.scale.map(|value| Property::Scale(value.into())),
            key.opacity.map(check_opacity).transpose()?.map(Property::Opacity),
            key.tint.map(|value| Property::Tint(value.0)),
            key.visible.map(Property::Visible),
            key.clip.map(|value| Property::Clip(value.into())),
            key.reveal.map(|value| Property::Reveal(value.0)),
            key.flash.map(|value| Property::Flash(value.0)),
            key.saturation
                .map(|it| check_not_negative("saturation", it))
                .transpose()?
                .map(Property::Saturation),
            key.fill.map(|it| check_share("fill", it)).transpose()?.map(Property::Fill),
            key.scroll.map(|value| Property::Scroll(value.into())),
            key.parameter.map(|keys| keys.0.read()).transpose()?,
        ];
        all.extend(values.into_iter().flatten().map(|value| Key {
            time: time.into(),
            value,
            ease,
        }));
    }
    Ok(all)
}

pub(super) fn write_keys(keys: &[Key]) -> Vec<Object<KeyKeys>> {
    let write = |key: &Key| {
        let mut keys = KeyKeys {
            time: Some(key.time.into()),
            ease: write_ease(key.ease),
            ..KeyKeys::default()
        };
        match key.value {
            Property::Position(value) => keys.position = Some(value.into()),
            Property::Rotation(value) => keys.rotation = Some(Angle(value)),
            Property::Scale(value) => keys.scale = Some(value.into()),
            Property::Opacity(value) => keys.opacity = Some(Number(value.clamp(0.0, 1.0))),
            Property::Tint(value) => keys.tint = Some(Hex(value)),
            Property::Visible(value) => keys.visible = Some(value),
            Property::Clip(value) => keys.clip = Some(value.into()),
            Property::Reveal(value) => keys.reveal = Some(Number(value)),
            Property::Flash(value) => keys.flash = Some(Hex(value)),
            Property::Saturation(value) => keys.saturation = Some(Number(value.max(0.0))),
            Property::Fill(value) => keys.fill = Some(Number(value.clamp(0.0, 1.0))),
            Property::Scroll(value) => keys.scroll = Some(value.into()),
            Property::Parameter(value) => {
                keys.parameter = Some(NamedValueKeys::write(value).into())
            }
        }
        keys.into()
    };
    keys.iter().map(write).collect()
}

/// Returns an ease's name in a file, such as `back_out` for `BackOut`.
fn word(ease: Ease) -> String {
    let name = format!("{ease:?}").replace("In", "_in").replace("Out", "_out");
    name.to_lowercase()
}

pub(super) fn read_ease(written: &str) -> Result<Ease, Error> {
    let words: Vec<_> = Ease::ALL.iter().copied().map(word).collect();
    let found = words.iter().position(|word| word == written).map(|index| Ease::ALL[index]);
    found.ok_or_else(|| {
        Error::not_found("there is no ease", written, words.iter().map(String::as_str))
    })
}

pub(super) fn write_ease(ease: Ease) -> Option<String> {
    non_default(ease, Ease::Linear).map(word)
}
