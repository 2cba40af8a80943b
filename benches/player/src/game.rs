//! The workloads with particles and labels in Hitofude, using only its public API.

use std::collections::VecDeque;
use std::fmt::Write;

use hitofude::{Burst, Color, Emitter, Font, Image, Node, NodeId, Scene, Spread, Text, Vec2};
use hitofude_workloads::{
    Atlas, Counters, Motion, STEP_SECONDS, SceneSpec, Sparks, Survivors, digits,
};

use super::files::{self, BoxError};

fn color([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::rgba(red, green, blue, alpha)
}

fn emitter(sparks: &Sparks, image: &Image, seed: u64) -> Emitter {
    let spread = |[mean, variance]: [f32; 2]| Spread::new(mean, variance);
    let mut emitter = Emitter::default();
    (emitter.image, emitter.seed, emitter.rate) = (Some(image.clone()), seed, sparks.rate);
    emitter.bursts.extend((sparks.burst > 0).then(|| Burst::new(0.0, sparks.burst)));
    (emitter.life, emitter.speed) = (spread(sparks.life), spread(sparks.speed));
    emitter.gravity = Vec2::Y * sparks.gravity;
    (emitter.start_size, emitter.end_size) = (sparks.size[0].into(), Some(sparks.size[1].into()));
    [emitter.start_color, emitter.end_color] = sparks.color.map(|it| color(it).into());
    emitter
}

/// Adds an emitter for each motion, and warms them up.
pub(super) fn add_fountains(
    scene: &mut Scene,
    motions: &mut [Motion],
    image: &Image,
) -> Vec<NodeId> {
    let add = |(seed, motion): (u64, &Motion)| {
        let node = Node::new(emitter(&Sparks::FOUNTAIN, image, seed));
        scene.add(scene.root(), node.with_position(motion.position))
    };
    let ids = Vec::from_iter((0..).zip(&*motions).map(add));
    (0..Sparks::WARM_UP_STEPS).for_each(|_| move_fountains(scene, &ids, motions));
    ids
}

pub(super) fn move_fountains(scene: &mut Scene, ids: &[NodeId], motions: &mut [Motion]) {
    for (&id, motion) in ids.iter().zip(motions) {
        scene.node_mut(id).set_position(motion.step());
    }
    scene.advance(STEP_SECONDS);
}

pub(super) fn add_counters(
    scene: &mut Scene,
    spec: &SceneSpec,
    counters: &Counters,
) -> Result<Vec<NodeId>, BoxError> {
    let (font, size) = (digit_font(spec)?, spec.sprite_size as f32);
    let add = |&(position, value): &([f32; 2], u32)| {
        let label = Node::new(Text::in_font(&font, value.to_string(), size));
        scene.add(scene.root(), label.with_position(position))
    };
    Ok(counters.numbers.iter().map(add).collect())
}

pub(super) fn count(scene: &mut Scene, labels: &[NodeId], counters: &mut Counters) {
    counters.step();
    for (&id, &(_, value)) in labels.iter().zip(&counters.numbers) {
        let string = digits(value).map(|digit| b'0' + digit);
        scene.node_mut(id).set_string(str::from_utf8(&string).unwrap_or_default());
    }
}

/// The nodes that show a game of [`Survivors`].
pub(super) struct Arena {
    pub enemies: Vec<NodeId>,
    /// Each has its parent, and its nodes with the oldest first.
    bullets: (NodeId, VecDeque<NodeId>),
    bursts: (NodeId, VecDeque<NodeId>),
    numbers: (NodeId, VecDeque<NodeId>),
    image: Image,
    font: Font,
    seed: u64,
}

impl Arena {
    pub fn new(
        scene: &mut Scene,
        spec: &SceneSpec,
        game: &Survivors,
        image: &Image,
    ) -> Result<Self, BoxError> {
        let [crowd, bullets, bursts, numbers] = [true, false, false, false]
            .map(|y_sort| scene.add(scene.root(), Node::group().with_y_sort(y_sort)));
        let mut add =
            |parent, at: &Motion| scene.add(parent, Node::sprite(image).with_position(at.position));
        Ok(Self {
            enemies: game.enemies.iter().map(|enemy| add(crowd, &enemy.0)).collect(),
            bullets: (bullets, game.bullets.iter().map(|bullet| add(bullets, bullet)).collect()),
            bursts: (bursts, VecDeque::new()),
            numbers: (numbers, VecDeque::new()),
            image: image.clone(),
            font: digit_font(spec)?,
            seed: 0,
        })
    }

    pub fn step(&mut self, scene: &mut Scene, game: &mut Survivors) {
        let flash = |scene: &mut Scene, first, color| {
            let flashing = self.enemies.iter().skip(first).step_by(Survivors::FLASH_PERIOD);
            flashing.for_each(|&id| _ = scene.node_mut(id).set_flash(color));
        };
        let earlier = game.first_flashing();
        game.step();
        for (&id, enemy) in self.enemies.iter().zip(&game.enemies) {
            scene.node_mut(id).set_position(enemy.0.position);
        }
        flash(scene, earlier, Color::TRANSPARENT);
        let silhouette =
            Color::from_array(SceneSpec::color(Survivors::FLASH_TEXTURE)).with_alpha(255);
        flash(scene, game.first_flashing(), silhouette);

        let bullets = game.bullets.iter().map(|it| (it.position, ()));
        follow(scene, &mut self.bullets, bullets, Survivors::NEW_BULLETS, |()| {
            Node::sprite(&self.image)
        });
        let numbers = game.numbers.iter().map(|it| (it.position, it.value));
        follow(scene, &mut self.numbers, numbers, Survivors::NEW_NUMBERS, |value| {
            let size = self.image.size().y as f32;
            Node::new(Text::in_font(&self.font, value.to_string(), size))
        });

        let (parent, bursts) = &mut self.bursts;
        if bursts.len() == Survivors::EFFECT_STEPS {
            bursts.pop_front().map(|id| scene.remove(id));
        }
        self.seed += 1;
        let burst = Node::new(emitter(&Sparks::BURST, &self.image, self.seed));
        bursts.push_back(scene.add(*parent, burst.with_position(game.burst)));
        scene.advance(STEP_SECONDS);
    }
}

/// Brings some nodes into line with a list that has lost its oldest items, and whose last `new` are new.
fn follow<T>(
    scene: &mut Scene,
    (parent, ids): &mut (NodeId, VecDeque<NodeId>),
    mut items: impl ExactSizeIterator<Item = ([f32; 2], T)>,
    new: usize,
    node: impl Fn(T) -> Node,
) {
    ids.drain(..ids.len() + new - items.len()).for_each(|id| _ = scene.remove(id));
    for (&id, (position, _)) in ids.iter().zip(&mut items) {
        scene.node_mut(id).set_position(position);
    }
    ids.extend(
        items.map(|(position, item)| scene.add(*parent, node(item).with_position(position))),
    );
}

/// A bitmap font whose digits are the first ten textures.
fn digit_font(spec: &SceneSpec) -> Result<Font, BoxError> {
    let (atlas, side) = (Atlas::straight(spec), spec.sprite_size);
    let mut text = format!(
        "info size={side}\ncommon lineHeight={side} base={side} pages=1\npage id=0 file=\"atlas.png\"\n"
    );
    for digit in 0..10 {
        let ([x, y], id) = (atlas.center(digit).map(|at| at as u32 - side / 2), b'0' + digit);
        writeln!(
            text,
            "char id={id} x={x} y={y} width={side} height={side} xoffset=0 yoffset=0 xadvance={side} page=0"
        )?;
    }
    Ok(Font::load_from(&files::with_atlas(&atlas)?.with_bytes("digits.fnt", text), "digits.fnt")?)
}
