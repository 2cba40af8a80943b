//! The memory, writes and allocations that images take.

use std::time::Duration;

use hitofude::{EditableImage, Image, Node, NodeId, Sprite};

use crate::meter::Meter;

/// The smallest texture array and frame table.
const SMALLEST_BYTES: u64 = (4 << 20) + (128 << 10);

fn filled([width, height]: [u32; 2]) -> Image {
    Image::from_rgba("filled", [width, height], vec![255; (width * height * 4) as usize]).unwrap()
}

fn show(meter: &mut Meter, images: impl IntoIterator<Item = Image>) -> NodeId {
    let group = meter.scene.add(meter.scene.root(), Node::group());
    images.into_iter().for_each(|image| _ = meter.scene.add(group, Node::sprite(image)));
    group
}

#[test]
fn any_mix_of_sizes_takes_at_most_twice_its_pixels_with_mip_levels() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut mixes = vec![
        vec![[16, 16]; 6000],
        vec![[32, 32]; 3000],
        vec![[5000, 3000]],
        [[9000, 150], [150, 9000]].repeat(3),
    ];
    for side in [257_u32, 700, 1024, 1100, 1500, 2048, 2049] {
        mixes.extend(
            [3, 5, 7]
                .map(|count| vec![[side, side]; count * (1 + 1_000_000 / side.pow(2)) as usize]),
        );
    }
    for most in [100, 600, 3000] {
        mixes.push(
            (0..60_000 / most)
                .map(|_| [rng.u32(1..most), rng.u32(1..most)])
                .take(15_000_000 / most.pow(2) as usize * 4)
                .collect(),
        );
    }
    for sizes in mixes {
        let mut meter = Meter::new();
        meter.camera.set_zoom(0.1);
        show(&mut meter, sizes.iter().copied().map(filled));
        let pixels: u64 = sizes.iter().map(|[x, y]| u64::from(x * y * 4)).sum();
        let bytes = meter.report().atlas.bytes;
        assert!(
            bytes <= SMALLEST_BYTES.max(2 * pixels),
            "{bytes} for {pixels}: {} like {:?}",
            sizes.len(),
            sizes[0]
        );
    }
}

#[test]
fn memory_follows_images_that_come_one_by_one_and_goes_back_when_they_go() {
    let (mut meter, mut groups) = (Meter::new(), Vec::new());
    meter.camera.set_zoom(0.5);
    let bound = |count: usize| SMALLEST_BYTES.max(2 * 4 * 512 * 512 * count as u64);
    for count in 1..=60 {
        groups.push(show(&mut meter, [filled([512, 512])]));
        assert!(meter.report().atlas.bytes <= bound(count), "{count}");
    }
    // A little is given back after a wait, and a lot at once.
    for (count, frames) in [(48, 130), (10, 2), (0, 2)] {
        groups.drain(count..).for_each(|group| assert!(meter.scene.remove(group)));
        (0..frames).for_each(|_| _ = meter.frame());
        assert!(meter.report().atlas.bytes <= bound(count), "{count}");
    }
}

#[test]
fn small_images_share_their_writes() {
    let mut meter = Meter::new();
    meter.camera.set_zoom(0.5);
    show(&mut meter, (0..1000).map(|_| filled([16, 16])));
    let stats = meter.frame();
    assert!(stats.writes < 16 && stats.bytes_uploaded < 2 * 1000 * 1024, "{stats:?}");
}

#[test]
fn a_preload_reports_its_progress_and_leaves_the_frame_no_texels_to_send() {
    let mut meter = Meter::new();
    meter.camera.set_zoom(0.5);
    let level = show(&mut meter, [[4000, 2500], [64, 64], [900, 900], [900, 900]].map(filled));
    meter.scene.node_mut(level).set_visible(false).set_mask(Sprite::from(filled([300, 300])));
    let mut images = meter.scene.images();
    assert_eq!(images.len(), 5);
    images.push(images[1].clone());
    let mut fractions = vec![0.0];
    while fractions.last() != Some(&1.0) {
        fractions.push(meter.renderer.preload(&images, Duration::ZERO).unwrap().fraction());
        assert!(fractions.is_sorted_by(|a, b| a < b), "{fractions:?}");
        assert!(meter.frame().bytes_uploaded < 1000);
    }
    assert!(fractions.len() > 4, "{fractions:?}");
    meter.scene.node_mut(level).set_visible(true);
    assert!(meter.frame().bytes_uploaded < 2000);
    assert!(meter.renderer.preload(&[], Duration::ZERO).unwrap().is_done());
}

#[test]
fn an_edit_sends_little_more_than_its_pixels_and_no_quad() {
    let (mut meter, video) = (Meter::new(), EditableImage::new("video", [1280, 720]).unwrap());
    show(&mut meter, [video.image().clone()]);
    meter.frame();
    video.write([0, 0], [1280, 720], &vec![9; 1280 * 720 * 4]).unwrap();
    let whole = meter.frame();
    assert_eq!([whole.writes, whole.bytes_uploaded, whole.nodes_visited], [1, 1280 * 720 * 4, 0]);
    [[5, 5], [1200, 700]].into_iter().for_each(|at| video.write(at, [1, 1], &[9; 4]).unwrap());
    assert!((1..10_000).contains(&meter.frame().bytes_uploaded));
    assert_eq!(meter.frame().writes, 0);
}

#[test]
fn a_region_that_keeps_changing_does_not_fill_the_memory() {
    let (mut meter, sheet) = (Meter::new(), filled([800, 800]));
    meter.camera.set_zoom(0.5);
    let node = meter.scene.add(meter.scene.root(), Node::group());
    for step in 0..3000 {
        meter.scene.node_mut(node).set_drawable(Sprite::new(&sheet).with_region(
            step % 500,
            step / 500,
            200,
            200,
        ));
        meter.frame();
    }
    assert!(meter.report().atlas.bytes <= 2 * 800 * 800 * 4 + (128 << 10));
}

#[test]
fn a_small_edit_of_a_shrunk_image_remakes_few_mip_texels() {
    let (mut meter, fog) = (Meter::new(), EditableImage::new("fog", [4096, 4096]).unwrap());
    meter.scene.add(meter.scene.root(), Node::sprite(fog.image()).with_scale([0.1, 0.1]));
    meter.frame();
    fog.write([1000, 1000], [1, 1], &[255; 4]).unwrap();
    // Making all of them would take over 40,000 bytes of jobs.
    let bytes = meter.frame().bytes_uploaded;
    assert!(bytes < 32 * 32 * 4 + 5000, "{bytes}");
}
