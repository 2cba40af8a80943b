//! What skeletons cost in draws, poses and bytes.

use hitofude::motion::Playback;
use hitofude::{FrameStats, Node, NodeId, Skeleton};

use crate::canvas::puppet;
use crate::meter::Meter;

/// Puppets that wave out of phase, between sprites in a y-sorted group.
fn waving(count: u8) -> (Meter, Vec<NodeId>) {
    let (mut meter, armature) = (Meter::new(), puppet(["", ""]));
    let group = meter.scene.add(meter.scene.root(), Node::group().with_y_sort(true));
    let add = |index: u8| {
        let place = 20.0 + 5.0 * f32::from(index);
        meter.scene.add(group, meter.dot([place, place + 2.0]));
        let node = meter.scene.add(group, Node::new(Skeleton::new(&armature)).at(place, place));
        meter.scene.animator(node).play(
            Playback::from(armature.clip("wave").unwrap()).starting_at(0.0093 * f32::from(index)),
        );
        node
    };
    let nodes = (0..count).map(add).collect();
    (meter, nodes)
}

fn after(meter: &mut Meter, steps: u32) -> FrameStats {
    let step = |_| {
        meter.scene.advance(1.0 / 60.0);
        meter.frame()
    };
    (0..steps).map(step).reduce(|_, last| last).unwrap()
}

#[test]
fn a_frame_sends_bones_and_no_quads_and_a_paused_skeleton_sends_nothing() {
    let (mut meter, nodes) = waving(3);
    let frame = after(&mut meter, 70);
    assert_eq!(
        (frame.draw_calls, frame.skeletons_posed, frame.quads_uploaded, frame.quads_drawn),
        (1, 3, 0, 15)
    );
    assert!(frame.bytes_uploaded < 2000, "{frame:?}");
    nodes.iter().for_each(|&node| _ = meter.scene.animator(node).pause());
    assert_eq!(after(&mut meter, 2).bytes_uploaded, 0);
}

#[test]
fn a_crowd_shares_its_poses_except_for_one_that_is_steered() {
    let (mut meter, nodes) = waving(100);
    meter.scene.node_mut(nodes[0]).aim_bone("arm", [9.0; 2]);
    let frame = after(&mut meter, 130);
    assert_eq!((frame.draw_calls, frame.skeletons_posed, frame.quads_uploaded), (1, 1, 0));
    assert!(frame.bytes_uploaded < 100 * 16 + 2000, "{frame:?}");
}

#[test]
fn skeletons_out_of_view_only_keep_time() {
    let (mut meter, _) = waving(3);
    after(&mut meter, 2);
    let center = meter.camera.center();
    meter.camera.set_center([9000.0, 0.0]);
    let frame = after(&mut meter, 60);
    assert_eq!(
        (frame.skeletons_posed, frame.bytes_uploaded, meter.scene.take_clip_events().len()),
        (0, 0, 3)
    );
    meter.camera.set_center(center);
    assert_eq!((meter.frame().skeletons_posed, meter.frame().quads_drawn), (3, 15));
}
