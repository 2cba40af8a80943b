//! The frame debugger: a paused frame, drawn up to any pass, draw call or node, and the history of any pixel.

use glam::{UVec2, Vec2};
use hitofude_scene::sync::SceneView;
use hitofude_scene::{Color, Node, NodeId, Rect, Scene, Sprite};
use winit::event::WindowEvent;
use winit::keyboard::PhysicalKey;

use super::panel::Panel;
use crate::profile::{describe, path_in};
use crate::renderer::{Step, StepView};
use crate::window::cameras::Cameras;
use crate::window::{Input, KeyCode, MouseButton};
use crate::{RenderError, Renderer, Target};

/// A key that has been held for this many updates repeats, and ever faster.
const REPEAT_DELAY: usize = 40;

/// Only this many of the frontmost nodes of a pixel are listed.
const LISTED_NODES: usize = 9;

/// The game does not see these go down.
const KEYS: [KeyCode; 5] =
    [KeyCode::Space, KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown];

const HELP: &str = "Left and Right step through the passes and draw calls, and Up and Down through a call's nodes. \
    Click a pixel to list what painted it. Space runs one update.";

/// What the user wants of the game at one update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Wait,
    Step,
    Resume,
}

#[derive(Debug)]
pub(super) struct Debugger {
    pub panel: Panel,
    key: KeyCode,
    /// It has its own, so that the game's keeps each press and release until the game's next update.
    input: Input,
    /// Each after the index of its camera. It is `None` until the frame has been drawn once.
    steps: Option<Vec<(usize, Step)>>,
    /// The step that is shown, and how many of its last nodes are left out. With `None` the whole frame is.
    position: Option<(usize, usize)>,
    held_updates: usize,
    /// A pixel that waits to be looked at, and what was found at the last one.
    click: Option<UVec2>,
    history: Vec<[String; 2]>,
    /// What the panel shows besides its text.
    picture: Option<NodeId>,
    /// The node that the frame was last drawn up to.
    last_node: Option<[String; 2]>,
    is_panel_stale: bool,
}

impl Debugger {
    pub fn new(key: KeyCode, input: &Input) -> Self {
        Self {
            key,
            input: input.fork(),
            panel: Panel::new(key),
            steps: None,
            position: None,
            held_updates: 0,
            click: None,
            history: Vec::new(),
            picture: None,
            last_node: None,
            is_panel_stale: true,
        }
    }

    /// Returns whether `event` is for the debugger alone.
    pub fn handle(&mut self, event: &WindowEvent) -> bool {
        self.input.handle(event, false);
        match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => KEYS
                .iter()
                .chain([&self.key])
                .any(|&it| event.physical_key == PhysicalKey::Code(it)),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => state.is_pressed(),
            _ => false,
        }
    }

    /// Acts on what has been pressed since the last call.
    pub fn update(&mut self) -> Command {
        if self.input.button_pressed(MouseButton::Left) {
            self.click = self.input.pointer().map(|it| it.as_uvec2());
        }
        self.follow_arrows();
        let command = match [self.key, KeyCode::Space].map(|it| self.input.key_pressed(it)) {
            [true, _] => Command::Resume,
            [_, true] => Command::Step,
            _ => Command::Wait,
        };
        self.input.end_step();
        command
    }

    fn follow_arrows(&mut self) {
        let input = &self.input;
        let Some(steps) = self.steps.as_ref().filter(|it| !it.is_empty()) else { return };
        let is_held = input.key_down(KeyCode::ArrowUp) || input.key_down(KeyCode::ArrowDown);
        self.held_updates = if is_held { self.held_updates + 1 } else { 0 };
        let repeats = (self.held_updates / REPEAT_DELAY).pow(2);
        let nodes =
            |key| usize::from(input.key_pressed(key)) + usize::from(input.key_down(key)) * repeats;
        let (before, last) = (self.position, steps.len() - 1);
        if input.key_pressed(KeyCode::ArrowLeft) {
            self.position = Some((before.map_or(last, |it| it.0.saturating_sub(1)), 0));
        } else if input.key_pressed(KeyCode::ArrowRight) {
            self.position = before.filter(|it| it.0 < last).map(|it| (it.0 + 1, 0));
        } else if let [back, forth] = [KeyCode::ArrowUp, KeyCode::ArrowDown].map(nodes)
            && back != forth
            && let (step, left_out) = before.unwrap_or((last, 0))
            && let StepView::Call(strokes) = &steps[step].1.view
        {
            self.position =
                Some((step, (left_out + back).saturating_sub(forth).min(strokes.len() - 1)));
        }
        self.is_panel_stale |= self.position != before;
    }

    /// Draws the frame as far as the step that is chosen.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        cameras: &mut Cameras<'_>,
        target: &Target<'_>,
    ) -> Result<(), RenderError> {
        renderer.set_timing(false);
        let plain = target.clone().for_diagram(true);
        cameras.each(|scene, _, _| {
            // The application still gets events, and may edit its scene in them.
            if !SceneView::new(scene).changed().is_empty() {
                self.forget_frame();
            }
            Ok(())
        })?;
        if let Some(pixel) = self.click.take() {
            self.list_history(renderer, cameras, (target, pixel));
        }
        self.last_node = None;
        let (mut index, mut listed) = (0, Vec::new());
        let shown = self.position.zip(self.steps.as_ref()).map(|((at, cut), all)| (&all[at], cut));
        cameras.each(|scene, camera, name| {
            let is_whole = self.steps.is_some() && shown.is_none();
            let mut target = if is_whole { target } else { &plain }
                .clone()
                .with_clear(target.clear && name.is_none());
            index += 1;
            match shown {
                Some(((last, _), _)) if index > *last => return Ok(()),
                Some(((last, Step { view: StepView::Call(strokes), .. }), cut))
                    if index == *last =>
                {
                    let (painter, quads) = &strokes[strokes.len() - 1 - cut];
                    target.pass.last_quad = Some(quads.end);
                    if self.is_panel_stale {
                        let (_, path, description) = describe(scene, *painter);
                        let (number, count) = (strokes.len() - cut, strokes.len());
                        self.last_node =
                            Some([format!("Up to node {number} of {count}: {path}"), description]);
                    }
                }
                _ => {}
            }
            renderer.draw_frame(scene, camera, &target)?;
            if self.steps.is_none() {
                for mut step in renderer.steps(scene, camera, &target.pass) {
                    step.title.extend(name.map(|it| format!(" ({it})")));
                    listed.push((index, step));
                }
            }
            Ok(())
        })?;
        if self.steps.is_none() {
            (self.steps, self.is_panel_stale) = (Some(listed), true);
        }
        Ok(())
    }

    /// Forgets what it knows of the frame, which belongs to an earlier scene, size or device.
    pub fn forget_frame(&mut self) {
        (self.steps, self.position) = (None, None);
        self.history.clear();
    }

    fn list_history(
        &mut self,
        renderer: &mut Renderer,
        cameras: &mut Cameras<'_>,
        (target, pixel): (&Target<'_>, UVec2),
    ) {
        let mut painted = Vec::new();
        let searched = cameras.each(|scene, camera, name| {
            let history = renderer.history_in(scene, camera, &target.pass, pixel)?.into_iter();
            painted.extend(history.map(|it| {
                [format!("{} after {}", it.color, path_in(name, &it.node)), it.description]
            }));
            Ok(())
        });
        let summary = match searched {
            Ok(()) => {
                format!("Nodes that painted it: {}. The frontmost comes first.", painted.len())
            }
            Err(error) => error.to_string(),
        };
        self.history = vec![[format!("The pixel at {}, {}", pixel.x, pixel.y), summary]];
        self.history.extend(painted.into_iter().rev().take(LISTED_NODES));
        self.is_panel_stale = true;
    }

    /// Brings the panel up to date. `own` is the renderer that draws it.
    pub fn update_panel(
        &mut self,
        own: &mut Renderer,
        target_size: Vec2,
    ) -> Result<(), RenderError> {
        let (true, Some(steps)) = (std::mem::take(&mut self.is_panel_stale), &self.steps) else {
            return Ok(());
        };
        let scene = &mut self.panel.scene;
        self.picture.take().map(|it| scene.remove(it));
        let mut paragraphs =
            vec![["Frame debugger: the game is paused".to_owned(), HELP.to_owned()]];
        paragraphs.push(match self.position.map(|(at, _)| (at + 1, &steps[at].1)) {
            None => ["The whole frame".to_owned(), format!("Steps: {}", steps.len())],
            Some((number, Step { title, view })) => {
                if let StepView::Texture(texture, region) = view {
                    let sprite = Sprite::new(&own.image_from_texture(title, texture)?);
                    self.picture = Some(add_picture(scene, (sprite, *region), target_size));
                }
                [format!("Step {number} of {}", steps.len()), title.clone()]
            }
        });
        paragraphs.extend(self.last_node.iter().chain(&self.history).cloned());
        self.panel.show_paragraphs(&paragraphs);
        Ok(())
    }
}

/// Covers the frame with a sprite's region, on grey.
fn add_picture(scene: &mut Scene, (sprite, region): (Sprite, Option<Rect>), size: Vec2) -> NodeId {
    let region = region.unwrap_or(sprite.region());
    let scale = (size / region.size()).min_element().min(4.0);
    let cover = Node::rect(size, Color::rgb(48, 48, 56)).with_position(size / 2.0).with_z(-1);
    let cover = scene.add(scene.root(), cover);
    let [corner, extent] = [region.min, region.size()].map(Vec2::as_uvec2);
    let sprite = sprite.with_region(corner.x, corner.y, extent.x, extent.y);
    scene.add(cover, Node::new(sprite).with_scale([scale; 2]));
    cover
}
