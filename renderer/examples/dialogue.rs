//! An RPG's dialogue box in one draw call: a portrait, a name, coloured words, an item's icon, ruby, a
//! typewriter and pages. Space or a click goes on. Point at an underlined word to learn about it.

mod art;

use hitofude::motion::{move_by, reveal_to};
use hitofude::window::{KeyCode, MouseButton, Stage, Window};
use hitofude::{
    Atlas, Camera, Color, Drawable, GlyphEffect, Markup, NineSlice, Node, NodeId, Scene, Span,
    Sprite, Text, TextStyle,
};

const GRAPHEMES_PER_SECOND: f32 = 30.0;

/// What a translator would be given.
const SPEECH: &str = "[name]{player}[/name]、この[img=potion][item][link=体力を50回復する。]\
    [ruby=かいふくやく]回復薬[/ruby][/link][/item]を持っていって。[ruby=とうげ]峠[/ruby]の向こうには、\
    [shake][ruby=りゅう]竜[/ruby]がいる[/shake]らしいの。\n\
    Take this [img=potion][item][link=Restores 50 health.]potion[/link][/item], {player}. They say a \
    [shake]dragon[/shake] sleeps beyond the pass, and it is [i]not[/i] a [b]heavy[/b] sleeper. \
    [wave]Good luck![/wave]";

fn main() -> Result<(), hitofude::RenderError> {
    let sheet = Atlas::load_from(&art::files(), "battle/sheet.atlas")?;
    let colored = |red, green, blue| TextStyle::new().with_color(Color::rgb(red, green, blue));
    let markup = Markup::new()
        .with_style("name", colored(130, 210, 255))
        .with_style("item", colored(255, 210, 90).with_underline(true))
        .with_style("shake", colored(255, 120, 100))
        .with_style("wave", colored(150, 240, 160))
        .with_image("potion", &sheet.frame("icon_potion")?);
    // The brackets in the player's name stay brackets.
    let spans = markup.parse(SPEECH, &[("player", "[Ren]")])?;

    let mut scene = Scene::new();
    let panel = NineSlice::new(&sheet.frame("panel")?, [600.0, 140.0]).with_border_scale(0.5);
    let panel = scene.add(scene.root(), Node::new(panel).at(320.0, 270.0));
    let face = Sprite::new(&sheet.frame("hibana_head")?).with_size([94.0, 92.0]);
    let face = scene.add(panel, Node::new(face).at(-234.0, 0.0));
    let eyes = Sprite::new(&sheet.frame("hibana_eyes")?).with_size([34.0, 20.0]);
    scene.add(face, Node::new(eyes).at(-6.0, 22.0));
    let plate = NineSlice::new(&sheet.frame("button")?, [130.0, 34.0]).with_border_scale(0.5);
    let plate = scene.add(panel, Node::new(plate).at(-220.0, -74.0));
    let name = Text::new("火花 Hibana", 17.0).with_weight(700).with_color(Color::rgb(30, 30, 70));
    scene.add(plate, Node::new(name));

    let speech = Text::new("", 20.0)
        .with_spans(spans)
        .with_width(440.0)
        .with_height(108.0)
        .with_line_height(2.0)
        .with_shadow([0.0, 1.0], Color::BLACK)
        .with_anchor([0.0, 0.0]);
    let speech = scene.add(panel, Node::new(speech).at(-170.0, -40.0));
    let more = scene.add(panel, Node::text("▼", 14.0).at(274.0, 44.0));
    scene.run(more, move_by(0.3, [0.0, 4.0]).then(move_by(0.3, [0.0, -4.0])).forever());
    let hint = scene.add(scene.root(), Node::text("", 16.0).at(320.0, 150.0));
    show_page(&mut scene, speech, 0);

    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(46, 58, 96));
    Window::new("Dialogue", [640, 360]).with_camera(camera).run(scene, |stage| {
        let Some(text) = text_of(&stage.scene, speech) else { return };
        let (is_typing, next_page) =
            (text.reveal().is_some(), (text.page() + 1) % text.page_count());
        let line = link_under_pointer(stage, speech)
            .unwrap_or_else(|| format!("Draw calls: {}", stage.stats().draw_calls));
        let (input, scene) = (&stage.input, &mut stage.scene);
        if input.key_pressed(KeyCode::Space) || input.button_pressed(MouseButton::Left) {
            scene.stop_actions(speech);
            match is_typing {
                true => _ = scene.node_mut(speech).set_reveal(None),
                false => show_page(scene, speech, next_page),
            }
        }
        let seconds = scene.seconds() as f32;
        scene.node_mut(speech).set_glyph_effects(|at, span| effect(at as f32, span, seconds));
        scene.node_mut(more).set_visible(!is_typing);
        scene.node_mut(hint).set_string(line);
    })
}

fn text_of(scene: &Scene, node: NodeId) -> Option<&Text> {
    match scene.node(node)?.drawable()? {
        Drawable::Text(text) => Some(text),
        _ => None,
    }
}

fn show_page(scene: &mut Scene, speech: NodeId, page: usize) {
    scene.node_mut(speech).set_page(page).set_reveal(0);
    let graphemes = text_of(scene, speech).map_or(0, Text::grapheme_count);
    scene.run(speech, reveal_to(graphemes as f32 / GRAPHEMES_PER_SECOND, 1.0));
}

fn link_under_pointer(stage: &Stage, speech: NodeId) -> Option<String> {
    let world = stage.camera.screen_to_world(stage.input.pointer()?);
    let point = stage.scene.node(speech)?.world_to_local(world)?;
    text_of(&stage.scene, speech)?.span_at(point)?.link().map(str::to_owned)
}

fn effect(grapheme: f32, span: Option<&Span>, seconds: f32) -> GlyphEffect {
    let swing = |speed: f32, phase: f32| (seconds * speed + grapheme * phase).sin();
    match span {
        Some(span) if span.has_tag("wave") => {
            GlyphEffect::NONE.with_offset([0.0, 3.0 * swing(6.0, -0.6)])
        }
        Some(span) if span.has_tag("shake") => {
            GlyphEffect::NONE.with_offset([swing(47.0, 2.1), swing(59.0, 3.7)])
        }
        _ => GlyphEffect::NONE,
    }
}
