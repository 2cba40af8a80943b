//! A skeletal hero who follows the pointer with her free arm. Space attacks, F casts a spell over whatever else she does,
//! S changes her skin and W her weapon. At the hit, her opponent flinches.

mod art;

use hitofude::motion::{Playback, fade_out, move_by, remove};
use hitofude::window::{KeyCode, Window};
use hitofude::{Armature, Atlas, Color, Node, Scene, Skeleton, Sprite, Text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let atlas = Atlas::load_from(&art::files(), "battle/sheet.atlas")?;
    let armature = Armature::load_from(&art::files(), "battle/party_ske.json", [&atlas])?;
    let (idle, attack) = (armature.clip("idle")?, armature.clip("attack")?);
    let (flinch, cast) = (armature.clip("flinch")?, armature.clip("cast")?);

    let mut scene = Scene::new();
    let root = scene.root();
    scene.add(root, Node::rect([640.0, 360.0], Color::rgb(40, 36, 70)).at(320.0, 180.0));
    for (index, skin) in (0..14_u8).zip(armature.skins().collect::<Vec<_>>().into_iter().cycle()) {
        let onlooker = Node::new(Skeleton::new(&armature).with_skin(skin)?).with_scale([0.5; 2]);
        let onlooker = scene.add(root, onlooker.at(35.0 + 44.0 * f32::from(index), 100.0));
        scene.animator(onlooker).play(Playback::new(&idle).starting_at(0.23 * f32::from(index)));
    }
    let opponent = Node::new(Skeleton::new(&armature).with_skin("iwao")?).with_scale([-1.3, 1.3]);
    let opponent = scene.add(root, opponent.at(230.0, 330.0));
    let hero =
        scene.add(root, Node::new(Skeleton::new(&armature)).with_scale([1.3; 2]).at(410.0, 330.0));
    scene.animator(opponent).play(&idle);
    scene.animator(hero).play(&idle);

    let hand = scene.add(hero, Node::group());
    scene.set_bone(hand, Some("free-hand"))?;
    scene.add(
        hand,
        Node::new(Sprite::new(&atlas.frame("flame_0")?).with_size([18.0, 24.0])).at(0.0, 22.0),
    );

    let (spear, mut skin, mut has_spear) = (atlas.frame("iwao_weapon")?, 0, false);
    Window::new("Characters", [640, 360]).run(scene, move |stage| {
        let (scene, input) = (&mut stage.scene, &stage.input);
        let pointer = input.pointer().map(|it| stage.camera.screen_to_world(it));
        if let Some(point) = pointer.and_then(|it| scene.node(hero)?.world_to_local(it)) {
            scene.node_mut(hero).aim_bone("free-arm", point);
        }
        if input.key_pressed(KeyCode::Space) {
            scene.animator(hero).play(&attack).queue(&idle);
        }
        if input.key_pressed(KeyCode::KeyF) {
            scene.animator(hero).play(Playback::new(&cast).on_track(1).only("neck").only("cape"));
        }
        if input.key_pressed(KeyCode::KeyS) {
            skin = (skin + 1) % armature.skins().count();
            scene.node_mut(hero).set_skin(armature.skins().nth(skin).unwrap_or_default());
        }
        if input.key_pressed(KeyCode::KeyW) {
            has_spear = !has_spear;
            match has_spear {
                true => _ = scene.node_mut(hero).set_slot_image("weapon", &spear),
                false => _ = scene.node_mut(hero).reset_slot("weapon"),
            }
        }
        if scene.take_clip_events().iter().any(|event| event.name() == Some("hit")) {
            scene.animator(opponent).play(&flinch).queue(&idle);
            let damage = scene.add(root, Node::new(Text::new("120", 28.0)).at(230.0, 170.0));
            scene.run(damage, move_by(0.8, [0.0, -40.0]).with(fade_out(0.8)).then(remove()));
        }
    })?;
    Ok(())
}
