//! The `skeletons` workload in Hitofude, which loads its rig from files as a game would.

use hitofude::motion::Playback;
use hitofude::{Armature, Atlas, Node, NodeId, Scene, Skeleton};
use hitofude_workloads::{self as workloads, Characters, Motion, STEP_SECONDS, SceneSpec};
use serde_json::{Value, json};

use super::files::{self, BoxError};

pub(super) fn add(
    scene: &mut Scene,
    spec: &SceneSpec,
    characters: &Characters,
) -> Result<Vec<NodeId>, BoxError> {
    let armature = load(spec, characters)?;
    let clip = armature.clip("loop")?;
    let add = |&(motion, age): &(Motion, f32)| {
        let id = scene
            .add(scene.root(), Node::new(Skeleton::new(&armature)).with_position(motion.position));
        scene.animator(id).play(Playback::new(&clip).starting_at(age * STEP_SECONDS));
        id
    };
    Ok(characters.members.iter().map(add).collect())
}

pub(super) fn step(scene: &mut Scene, ids: &[NodeId], characters: &mut Characters) {
    for (&id, (motion, _)) in ids.iter().zip(&mut characters.members) {
        scene.node_mut(id).set_position(motion.step());
    }
    scene.advance(STEP_SECONDS);
}

fn load(spec: &SceneSpec, characters: &Characters) -> Result<Armature, BoxError> {
    let (atlas, side) = (workloads::Atlas::straight(spec), spec.sprite_size);
    let frame = |texture: u8| {
        let [x, y] = atlas.center(texture).map(|at| at as u32 - side / 2);
        json!({"name": texture.to_string(), "x": x, "y": y, "width": side, "height": side})
    };
    let frames = json!({"imagePath": "atlas.png", "SubTexture": Vec::from_iter((0..spec.textures).map(frame))});
    let files = files::with_atlas(&atlas)?
        .with_bytes("tex.json", frames.to_string())
        .with_bytes("ske.json", skeleton_file(characters).to_string());
    Ok(Armature::load_from(&files, "ske.json", [&Atlas::load_from(&files, "tex.json")?])?)
}

fn skeleton_file(characters: &Characters) -> Value {
    let (mut bones, mut tracks, mut origins) =
        (Vec::new(), Vec::new(), [[0.0; 2]; Characters::BONES]);
    for (index, bone) in characters.bones.iter().enumerate() {
        let (name, [x, y]) = (index.to_string(), bone.position);
        let parent = if index > 0 { bone.parent.to_string() } else { String::new() };
        let key = |angle: f32| json!({"duration": Characters::KEY_STEPS, "tweenEasing": 0, "rotate": angle.to_degrees()});
        bones.push(json!({"name": name, "parent": parent, "transform": {"x": x, "y": y}}));
        tracks.push(json!({"name": name, "rotateFrame": bone.angles.map(key)}));
        origins[index] = [origins[bone.parent][0] + x, origins[bone.parent][1] + y];
    }
    let weights = characters.mesh.iter().flat_map(|it| {
        let [a, b] = it.pulls;
        [2.0, a.0 as f32, a.1, b.0 as f32, b.1]
    });
    let poses =
        (0_u8..).zip(origins).flat_map(|(bone, [x, y])| [bone.into(), 1.0, 0.0, 0.0, 1.0, x, y]);
    let mesh = json!({
        "type": "mesh",
        "name": "0",
        "vertices": Vec::from_iter(characters.mesh.iter().flat_map(|it| it.position)),
        "uvs": Vec::from_iter(characters.mesh.iter().flat_map(|it| it.uv)),
        "triangles": Vec::from_iter(Characters::indices().filter(|&it| it < characters.mesh.len())),
        "weights": Vec::from_iter(weights),
        "bonePose": Vec::from_iter(poses),
    });
    let sprites = (0..Characters::SLOTS)
        .map(|bone| (bone, json!({"name": Characters::texture_of(bone).to_string()})));
    let slot = |(index, (bone, display)): (usize, (usize, Value))| json!({"name": index.to_string(), "parent": bone.to_string(), "display": [display]});
    let slots = Vec::from_iter([(0, mesh)].into_iter().chain(sprites).enumerate().map(slot));
    let animation = json!({"name": "loop", "duration": Characters::KEYS * Characters::KEY_STEPS, "playTimes": 0, "bone": tracks});
    json!({
        "version": "5.5",
        "frameRate": STEP_SECONDS.recip().round(),
        "armature": [{"name": "character", "bone": bones, "slot": slots, "skin": [{"slot": slots}], "animation": [animation]}],
    })
}
