//! The pages of the settings and of the keys.

use super::choice::Choice;
use crate::controls::{Action, Bindings, key_name};
use crate::lights::LightSetting;
use crate::settings::{MAX_VOLUME, Settings};
use crate::ui::{Item, Page};

/// `lights` is the setting in force, and `message` tells of anything that does not work.
pub(super) fn settings(settings: &Settings, lights: LightSetting, message: &str) -> Page<Choice> {
    let switch = |is_on| if is_on { "on" } else { "off" };
    let items = [
        Item::slider("Music", settings.music, MAX_VOLUME, Choice::Music),
        Item::slider("Sound effects", settings.effects, MAX_VOLUME, Choice::Effects),
        Item::option(
            "Shadows",
            if lights == LightSetting::Low { "low" } else { "high" },
            Choice::Lights,
        ),
        Item::option("Camera shake", switch(settings.shake), Choice::Shake),
        Item::option("Fullscreen", switch(settings.fullscreen), Choice::Fullscreen),
        Item::option(
            "Next Ricochet match",
            if settings.rollback { "rollback" } else { "lockstep" },
            Choice::Rollback,
        ),
        Item::button("Keys", Choice::Keys),
        Item::button("Back", Choice::Back),
    ];
    Page::new("Settings", message, items)
}

pub(super) fn keys(bindings: &Bindings, awaited: Option<Action>) -> Page<Choice> {
    let row = |action: Action| {
        let key = if awaited == Some(action) {
            "press a key, or Esc".to_owned()
        } else {
            key_name(bindings.key(action))
        };
        Item::option(action.label(), &key, Choice::Rebind(action))
    };
    Page::new(
        "Keys",
        "",
        Action::all().map(row).chain([
            Item::button("Reset them all", Choice::ResetKeys),
            Item::button("Back", Choice::Back),
        ]),
    )
}
