//! Images that change, that come from the application's textures, or that move in the texture array.

use std::time::Duration;

use hitofude::{Color, EditableImage, Image, Node, Rect, Renderer, Scene, Sprite, wgpu};

use crate::canvas::{
    BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern, renderer,
};

fn corner(image: &Image) -> Node {
    Node::sprite(Sprite::new(image).with_anchor([0.0, 0.0]))
}

#[test]
fn random_writes_show_in_every_renderer_and_in_mip_levels() {
    // It is wide enough to be stored as two pieces.
    let (size, mut rng) = ([2112, 72], fastrand::Rng::with_seed(5));
    let editable = EditableImage::from_image(&image(size, pattern));
    let mut expected =
        Vec::from_iter((0..size[0] * size[1]).map(|at| pattern(at % size[0], at / size[0])));
    let [mut full, mut half] = [1, 2].map(|by| Canvas::new(size[0] / by, size[1] / by));
    full.add(corner(editable.image()));
    half.add(corner(editable.image()).with_scale([0.5, 0.5]));
    for round in 0..12 {
        for _ in 0..round % 4 {
            let [width, height] = [rng.u32(1..[40, 1500][round % 2]), rng.u32(1..=size[1])];
            let (left, top) = (size[0] - width - rng.u32(0..100), rng.u32(0..=size[1] - height));
            let patch = painted([width, height], |x, y| pattern(x + round as u32, y + left));
            editable.write([left, top], [width, height], patch.rgba()).unwrap();
            for (x, y) in (0..width * height).map(|at| (at % width, at / width)) {
                expected[((top + y) * size[0] + left + x) as usize] = patch.pixel(x, y).unwrap();
            }
        }
        let texel = |x: u32, y: u32| expected[(y * size[0] + x) as usize];
        assert_same(&full.draw(), &painted(size, texel), 1);
        if round % 3 == 0 {
            let mean = |x: u32, y: u32| {
                let four = [0, 1, 2, 3].map(|at| texel(2 * x + at % 2, 2 * y + at / 2).to_array());
                Color::from_array(std::array::from_fn(|at| {
                    (four.iter().map(|it| u32::from(it[at])).sum::<u32>() / 4) as u8
                }))
            };
            assert_same(&half.draw(), &painted(half.size, mean), 2);
        }
    }
}

#[test]
fn a_written_pixel_is_premultiplied_as_a_loaded_one_is() {
    let all = painted([256, 256], |x, y| Color::rgba(x as u8, 255 - x as u8, 7, y as u8));
    let editable = EditableImage::new("all", [256, 256]).unwrap();
    editable.write([0, 0], [256, 256], all.rgba()).unwrap();
    let [written, loaded] =
        [editable.image().clone(), Image::from_rgba("all", [256, 256], all.into_rgba()).unwrap()]
            .map(|image| {
                let mut canvas = Canvas::new(256, 256);
                canvas.add(corner(&image));
                canvas.draw()
            });
    assert_same(&written, &loaded, 0);
}

#[test]
fn a_render_texture_is_drawn_again_only_when_an_image_in_it_is_edited() {
    let (mut canvas, editable) = (Canvas::new(2, 1), EditableImage::new("dot", [1, 1]).unwrap());
    for x in [0.0, 1.0] {
        let mut inner = Scene::new();
        inner.add(inner.root(), corner(editable.image()));
        let texture = canvas.scene.add_render_texture("inner", [1, 1], inner).unwrap();
        canvas.add(corner(&texture).at(x, 0.0));
    }
    for color in [RED, GREEN] {
        editable.write([0, 0], [1, 1], &color.to_array()).unwrap();
        assert_same(&canvas.draw(), &painted([2, 1], |_, _| color), 0);
        canvas.draw();
        assert_eq!(canvas.stats.render_passes, 1);
    }
}

#[test]
fn a_bad_write_names_the_image_and_changes_nothing() {
    let (mut canvas, fog) = (Canvas::new(4, 4), EditableImage::new("fog", [4, 4]).unwrap());
    canvas.add(corner(fog.image()));
    let cases = [
        ([3, 0], [2, 1], 8, "reach beyond"),
        ([0, u32::MAX], [1, 2], 8, "reach beyond"),
        ([0, 0], [2, 2], 15, "16 bytes"),
    ];
    for (at, size, bytes, cause) in cases {
        let error = fog.write(at, size, &vec![255; bytes]).unwrap_err().to_string();
        assert!(error.contains("fog") && error.contains(cause), "{error}");
    }
    fog.write([4, 4], [0, 0], &[]).unwrap();
    assert_same(&canvas.draw(), &painted([4, 4], |_, _| Color::BLACK), 0);
    assert!(EditableImage::new("none", [0, 4]).is_err());
}

fn texture(
    renderer: &Renderer,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    width: u32,
) -> wgpu::Texture {
    renderer.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: 16, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

#[test]
fn the_applications_texture_shares_the_draw_and_follows_updates() {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba8UnormSrgb};
    for format in [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm] {
        let mut canvas = Canvas::new(16, 16);
        let own = texture(&canvas.renderer, format, wgpu::TextureUsages::TEXTURE_BINDING, 16);
        let shown = canvas.renderer.image_from_texture("own", &own).unwrap();
        canvas.add(Node::rect([4.0, 4.0], BLUE));
        canvas.add(corner(&shown));
        for shift in [0, 9] {
            let expected = painted([16, 16], |x, y| pattern(x + shift, y));
            let mut bytes = expected.rgba().to_vec();
            bytes.chunks_mut(4).filter(|_| format == Bgra8Unorm).for_each(|it| it.swap(0, 2));
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(64), ..Default::default() };
            canvas.renderer.queue().write_texture(own.as_image_copy(), &bytes, layout, own.size());
            canvas.renderer.update_image(&shown, &own).unwrap();
            assert_same(&canvas.draw(), &expected, 1);
            assert_eq!(canvas.stats.draw_calls, 1);
        }
        // Another renderer has no copy of it.
        canvas.renderer = renderer();
        assert_pixel(&canvas.draw(), [0, 0], BLUE, 0);
    }
}

#[test]
fn a_texture_that_cannot_be_shown_is_an_error_that_says_why() {
    use wgpu::TextureFormat::{Depth16Unorm, Rgba8Uint, Rgba8Unorm};
    let (mut renderer, usage) = (renderer(), wgpu::TextureUsages::TEXTURE_BINDING);
    let good = texture(&renderer, Rgba8Unorm, usage, 16);
    let own = renderer.image_from_texture("own", &good).unwrap();
    for (bad, cause) in [
        (texture(&renderer, Rgba8Unorm, usage, 8), "8×16"),
        (texture(&renderer, Rgba8Unorm, wgpu::TextureUsages::empty(), 16), "TEXTURE_BINDING"),
        (texture(&renderer, Rgba8Uint, usage, 16), "Rgba8Uint"),
        (texture(&renderer, Depth16Unorm, usage, 16), "Depth16Unorm"),
    ] {
        let error = renderer.update_image(&own, &bad).unwrap_err().to_string();
        assert!(error.contains("own") && error.contains(cause), "{error}");
    }
    let error = renderer.update_image(&image([16, 16], pattern), &good).unwrap_err().to_string();
    assert!(error.contains("image_from_texture"), "{error}");
    good.destroy();
    assert!(renderer.update_image(&own, &good).is_err());
}

#[test]
fn what_stays_is_unchanged_while_levels_come_and_go() {
    let (mut canvas, mut rng) = (Canvas::new(96, 32), fastrand::Rng::with_seed(3));
    let (sheet, mut inner) = (image([64, 64], pattern), Scene::new());
    inner.add(inner.root(), corner(&sheet));
    let texture = canvas.scene.add_render_texture("inner", [32, 32], inner).unwrap();
    canvas.add(corner(&texture));
    canvas.add(corner(&sheet).at(32.0, 0.0).with_scale([0.4, 0.4]));
    let region = Sprite::new(&sheet).with_region(7, 9, 50, 41);
    let masked = Node::sprite(&region).at(80.0, 16.0).with_scale([0.6, 0.6]);
    canvas.add(
        masked
            .with_mask(region.with_region(1, 1, 40, 40))
            .with_clip(Rect::new(-20.0, -20.0, 35.0, 35.0)),
    );
    let first = canvas.draw();
    for level in 0..8 {
        let group = canvas.add(Node::group().at(-5000.0, 0.0));
        let sizes = (0..[3, 40, 0, 12][level % 4]).map(|_| [rng.u32(1..500), rng.u32(1..500)]);
        let images = Vec::from_iter(sizes.map(|size| image(size, |_, _| RED)));
        if level > 3 {
            while !canvas.renderer.preload(&images, Duration::ZERO).unwrap().is_done() {}
        }
        images.iter().for_each(|it| _ = canvas.scene.add(group, corner(it)));
        (0..2).for_each(|_| assert_same(&canvas.draw(), &first, 1));
        canvas.scene.remove(group);
    }
}

#[test]
fn a_view_too_large_for_one_binding_is_drawn_whole() {
    let adapter = pollster::block_on(
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
            .request_adapter(&Default::default()),
    );
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 18, ..Default::default() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.unwrap().request_device(&descriptor)).unwrap();
    let mut canvas =
        Canvas { renderer: Renderer::new(&device, &queue).unwrap(), ..Canvas::new(100, 70) };
    for (x, y) in (0..7000).map(|at| (at % 100, at / 100)) {
        canvas.add(Node::rect([1.0, 1.0], pattern(x, y)).at(x as f32 + 0.5, y as f32 + 0.5));
    }
    assert_same(&canvas.draw(), &painted([100, 70], pattern), 0);
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn a_render_texture_follows_exactly_the_changing_images_that_it_shows() {
    let (mut first, mut inner) = (Canvas::new(8, 8), Scene::new());
    let square = inner.add(inner.root(), Node::rect([64.0, 64.0], RED));
    let source = first.scene.add_render_texture("source", [8, 8], inner).unwrap();
    let (mut second, mut inner) = (Scene::new(), Scene::new());
    inner.add(inner.root(), corner(&source));
    let copy = second.add_render_texture("copy", [8, 8], inner).unwrap();
    let minimap = EditableImage::new("minimap", [2, 2]).unwrap();
    _ = [&copy, minimap.image()].map(|image| second.add(second.root(), corner(image)));
    for (color, passes) in [(RED, 2), (RED, 1), (BLUE, 2), (BLUE, 1)] {
        let inner = &mut first.scene.render_texture_mut(&source).unwrap().scene;
        inner.node_mut(square).set_drawable(hitofude::Rectangle::new([64.0, 64.0], color));
        first.draw();
        minimap.write([0, 0], [1, 1], &color.to_array()).unwrap();
        let (picture, stats) = first.renderer.capture(&mut second, &first.camera, [8, 8]).unwrap();
        assert_eq!((picture.pixel(4, 4), picture.pixel(0, 0)), (Some(color), Some(color)));
        assert_eq!(stats.render_passes, passes);
    }
}

#[test]
fn a_texture_from_the_renderer_can_be_written_and_shown() {
    let mut canvas = Canvas::new(1, 1);
    let texture = canvas.renderer.create_texture([1, 1]).unwrap();
    let (place, queue) = (texture.as_image_copy(), canvas.renderer.queue());
    queue.write_texture(place, &GREEN.to_array(), Default::default(), texture.size());
    let video = canvas.renderer.image_from_texture("video", &texture).unwrap();
    canvas.add(corner(&video));
    assert_pixel(&canvas.draw(), [0, 0], GREEN, 0);
}

#[test]
fn a_prepared_view_keeps_its_region_after_its_scene_is_dropped() {
    let Canvas { mut renderer, camera, .. } = Canvas::new(8, 8);
    let sheet = image([64, 64], |_, y| if y < 8 { RED } else { BLUE });
    let pass = hitofude::PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, [8, 8]);
    let scene_of = |regions: &mut dyn Iterator<Item = [u32; 4]>| {
        let mut scene = Scene::new();
        for [x, y, width, height] in regions {
            let sprite = Sprite::new(&sheet).with_region(x, y, width, height);
            scene.add(scene.root(), Node::sprite(sprite.with_filter(hitofude::Filter::Nearest)));
        }
        scene
    };
    let blue =
        |count: u32, width| scene_of(&mut (0..count).map(|at| [at % 50, 10 + at / 50, width, 4]));
    // These make the frame table large enough not to be replaced later.
    let mut kept = vec![blue(1500, 3), blue(2000, 6)];
    kept.iter_mut().for_each(|scene| _ = renderer.capture(scene, &camera, [8, 8]).unwrap());
    let mut view = hitofude::View::new();
    renderer
        .prepare(&mut view, &mut scene_of(&mut [[0, 0, 8, 8]].into_iter()), &camera, &pass)
        .unwrap();
    for width in 7..14 {
        let other = kept.push_mut(blue(150, width));
        renderer.prepare(&mut hitofude::View::new(), other, &camera, &pass).unwrap();
    }
    let texture = renderer.create_texture([8, 8]).unwrap();
    let mut encoder = renderer.device().create_command_encoder(&Default::default());
    view.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    }));
    renderer.queue().submit([encoder.finish()]);
    assert_pixel(&renderer.read_texture(&texture).unwrap(), [2, 2], RED, 0);
}

#[test]
fn edits_reach_every_mip_level_of_an_image_and_of_its_regions() {
    // Its sizes are odd, and it is stored as two pieces.
    let (editable, mut rng) =
        (EditableImage::new("fog", [2151, 75]).unwrap(), fastrand::Rng::with_seed(2));
    let canvas = || {
        let (mut canvas, whole) =
            (Canvas::new(720, 240), Sprite::new(editable.image()).with_anchor([0.0, 0.0]));
        for (row, scale) in (0_u8..).zip([0.33, 0.1, 0.03, 0.015]) {
            for (sprite, y) in
                [(whole.clone(), 0), (whole.clone().with_region(1901, 7, 213, 61), 30)]
            {
                canvas.add(
                    Node::sprite(sprite).with_scale([scale; 2]).at(0.0, f32::from(row * 60 + y)),
                );
            }
        }
        canvas
    };
    let mut kept = canvas();
    for _ in 0..16 {
        kept.draw();
        let (size, color) =
            ([rng.u32(1..30), rng.u32(1..30)], [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        let corner = [rng.u32(1850..2120), rng.u32(0..45)];
        editable.write(corner, size, &color.repeat((size[0] * size[1]) as usize)).unwrap();
    }
    assert_same(&kept.draw(), &canvas().draw(), 1);
}
