//! What painted a pixel.

use hitofude::{Camera, Color, Material, Node, Scene};

use crate::canvas::{image, renderer};

#[test]
fn a_pixel_lists_what_painted_it_in_order_and_ends_with_the_pictures_colour() {
    let (mut scene, red) = (Scene::new(), Color::rgb(255, 0, 0));
    let top = scene.add(scene.root(), Node::group().at(16.0, 16.0).with_pickable(false));
    let ring = image([16, 16], |x, _| if x % 15 == 0 { Color::WHITE } else { Color::TRANSPARENT });
    let swap =
        Material::new("swap", "fn material(in: Fragment) -> vec4f { return in.color.bgra; }");
    for node in [
        Node::rect([20.0; 2], red).named("floor"),
        Node::rect([20.0; 2], red).named("same colour"),
        Node::sprite(ring).named("clear there"),
        Node::rect([4.0; 2], red).named("elsewhere").at(10.0, 0.0),
        Node::rect([8.0; 2], red).named("card").with_layer([]).with_opacity(0.5),
        Node::rect([8.0; 2], red).named("glass").with_material(swap).with_opacity(0.5).with_z(3),
    ] {
        scene.add(top, node);
    }
    let (mut renderer, camera) = (renderer(), Camera::new([32.0; 2]));
    let history = renderer.pixel_history(&mut scene, &camera, [32, 32], [16, 16]).unwrap();
    let nodes = Vec::from_iter(history.iter().map(|it| &it.node[5..]));
    assert_eq!(nodes, ["floor", "same colour", "card", "glass"]);
    assert_eq!(
        history[3].description,
        r#"a rectangle, position (0, 0), z 3, opacity 0.5, material "swap""#
    );
    let (picture, _) = renderer.capture(&mut scene, &camera, [32, 32]).unwrap();
    assert_eq!(
        [Some(history[0].color), Some(history[3].color)],
        [Some(red), picture.pixel(16, 16)]
    );
    assert_eq!(renderer.pixel_history(&mut scene, &camera, [32, 32], [0, 0]).unwrap(), []);
    assert!(renderer.pixel_history(&mut scene, &camera, [32, 32], [32, 0]).is_err());
}

#[test]
fn a_crowd_that_only_comes_near_does_not_hide_what_painted_the_pixel() {
    let mut scene = Scene::new();
    scene.add(scene.root(), Node::rect([8.0; 2], Color::WHITE).named("floor").at(4.0, 4.0));
    for _ in 0..600 {
        scene.add(scene.root(), Node::rect([1.0; 2], Color::BLACK).at(5.5, 4.5));
    }
    let (mut renderer, camera) = (renderer(), Camera::new([8.0; 2]));
    let mut history = |x| renderer.pixel_history(&mut scene, &camera, [8, 8], [x, 4]).unwrap();
    assert_eq!(Vec::from_iter(history(4).into_iter().map(|it| it.node)), ["/0/floor"]);
    assert_eq!(history(5).len(), 512);
}
