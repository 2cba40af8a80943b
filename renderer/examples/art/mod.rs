//! Art that several examples share. It is compiled in, so that they also run in a browser.

use hitofude::Files;

macro_rules! embed {
    ($($name:literal),+) => {
        Files::new()$(.with_bytes($name, include_bytes!(concat!("../../../assets/art/", $name))))+
    };
}

pub fn files() -> Files {
    embed!(
        "battle/sheet.atlas",
        "battle/sheet.png",
        "battle/party_ske.json",
        "meadow/meadow.tmx",
        "meadow/tiles.png"
    )
}
