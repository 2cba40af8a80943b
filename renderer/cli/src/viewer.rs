//! `hitofude view`: a window that pans, zooms, steps through animations and follows the files as they are saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hitofude::motion::{AnimationClip, Playback};
use hitofude::window::{App, KeyCode, MouseButton, Stage, Window};
use hitofude::{
    Camera, Color, Node, NodeId, Rect, Rectangle, Renderer, Scene, SceneFile, Text, Vec2,
};

use crate::input::{check_frame, open};
use crate::messages::{self, CommandResult};

/// The steps between checks for changed files.
const POLL_STEPS: u64 = 12;
/// The steps between attempts while loading fails. A failed load does not report which files it
/// lacks, so they cannot be watched.
const RETRY_STEPS: u64 = 60;

const ZOOM_PER_LINE: f32 = 1.2;
const ZOOM_LIMITS: (f32, f32) = (1e-3, 1e3);

const ERROR_COLOR: Color = Color::rgba(150, 20, 30, 235);
const CAPTION_COLOR: Color = Color::rgba(0, 0, 0, 150);

/// The smallest screen, so that a message fits beside a tiny asset.
const MIN_SCREEN: Vec2 = Vec2::new(320.0, 180.0);

/// A file's modification time and length, or `None` if the file is missing.
type FileVersion = Option<(SystemTime, u64)>;

struct Viewer {
    path: PathBuf,
    watched: Vec<(PathBuf, FileVersion)>,
    /// The file's own camera, fitted to the screen.
    home: Camera,
    /// Whether the user has panned or zoomed away from `home`.
    is_moved: bool,
    /// Where the pointer was at the last step of a drag, on the screen.
    drag_position: Option<Vec2>,
    paused: bool,
    /// Those of a skeleton or an atlas, each after the node that plays it.
    animations: Vec<(NodeId, AnimationClip)>,
    /// The one that the user has stepped to.
    shown: Option<usize>,
    error: Option<String>,
    /// Draws each new version once, to find faults such as a bad shader before it is shown.
    validator: Renderer,
}

pub fn run(path: &Path) -> CommandResult {
    let mut file = open(path, 0.0)?;
    let screen = file.size.as_vec2().max(MIN_SCREEN);
    let home = fitted_camera(&file, screen);
    let window = Window::new(format!("{} – Hitofude", path.display()), screen.as_uvec2())
        .with_camera(home.clone());
    let mut validator = Renderer::headless()?;
    validate(&mut validator, path, &mut file)?;
    let (path, watched) = (path.to_owned(), with_versions(file.sources()));
    let mut viewer = Viewer {
        path,
        watched,
        home,
        is_moved: false,
        drag_position: None,
        paused: false,
        animations: file.previewed_clips().to_vec(),
        shown: None,
        error: None,
        validator,
    };
    if !viewer.animations.is_empty() {
        messages::print(format_args!(
            "the left and right arrows step through {} animations",
            viewer.animations.len()
        ));
    }
    Ok(window.run_app(file.scene, &mut viewer)?)
}

fn file_version(path: &Path) -> FileVersion {
    path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

fn with_versions<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<(PathBuf, FileVersion)> {
    paths.into_iter().map(|path| (path.clone(), file_version(path))).collect()
}

/// Returns the file's camera, with its picture scaled to fit a window that was opened for another size.
fn fitted_camera(file: &SceneFile, screen: Vec2) -> Camera {
    let (mut camera, size) = (file.camera.clone(), file.size.as_vec2());
    let scale = (screen / size).min_element();
    let [min, max] = [camera.viewport().min, camera.viewport().max]
        .map(|at| (at - size / 2.0) * scale + screen / 2.0);
    camera.set_viewport(Rect { min, max }).set_zoom(file.camera.zoom() * scale);
    camera
}

/// Draws `file` into a tiny picture, and fails if any node cannot be drawn.
fn validate(renderer: &mut Renderer, path: &Path, file: &mut SceneFile) -> CommandResult {
    // Replace the viewport, because that of a very wide or tall picture would cover no pixel.
    let camera = fitted_camera(file, Vec2::splat(8.0))
        .with_viewport(Rect::new(0.0, 0.0, 8.0, 8.0))
        .with_culling(hitofude::Culling::None);
    let drawn = renderer.capture(&mut file.scene, &camera, [8, 8]);
    check_frame(path, file, drawn).map(drop)
}

impl Viewer {
    fn reload(&mut self, stage: &mut Stage) {
        // Record the versions before reading, so that the next check sees a save made in between.
        let mut watched = with_versions(self.watched.iter().map(|(path, _)| path));
        let loaded = SceneFile::preview(&self.path).map_err(Into::into).and_then(|mut file| {
            let is_new = |source: &&PathBuf| watched.iter().all(|(known, _)| known != *source);
            watched.extend(with_versions(file.sources().iter().filter(is_new)));
            validate(&mut self.validator, &self.path, &mut file).map(|()| file)
        });
        self.watched = watched;
        match loaded {
            Ok(file) => {
                messages::print_warnings(&file);
                self.watched.retain(|(path, _)| file.sources().contains(path));
                self.home = fitted_camera(&file, stage.screen_size());
                let before = std::mem::replace(&mut stage.camera, self.home.clone());
                if self.is_moved {
                    stage
                        .camera
                        .set_center(before.center())
                        .set_zoom(before.zoom())
                        .set_follow(None);
                }
                self.animations = file.previewed_clips().to_vec();
                (stage.scene, stage.overlay, self.error) = (file.scene, None, None);
                self.show_animation(stage);
            }
            Err(error) if self.error.as_ref() != Some(&error.to_string()) => {
                messages::print(&error);
                stage.overlay = Some(banner(&error.to_string(), ERROR_COLOR, stage.screen_size()));
                self.error = Some(error.to_string());
            }
            Err(_) => {}
        }
    }

    fn step_through_animations(&mut self, stage: &mut Stage) {
        let [back, on] =
            [KeyCode::ArrowLeft, KeyCode::ArrowRight].map(|it| stage.input.key_pressed(it));
        if let Some(last) = self.animations.len().checked_sub(1).filter(|_| back != on) {
            let step = if on { 1 } else { last };
            self.shown =
                Some(self.shown.map_or(if on { 0 } else { last }, |it| (it + step) % (last + 1)));
            self.show_animation(stage);
        }
    }

    /// Loops the chosen animation, and hides all else.
    fn show_animation(&self, stage: &mut Stage) {
        let Some((at, (node, clip))) =
            self.shown.and_then(|at| Some((at, self.animations.get(at)?)))
        else {
            return;
        };
        let scene = &mut stage.scene;
        for child in
            Vec::from_iter(scene.node(scene.root()).into_iter().flat_map(|it| it.children()))
        {
            scene.node_mut(child).set_visible(child == *node);
        }
        scene.animator(*node).play(Playback::new(clip).with_fade(0.0).forever());
        let owner = scene
            .node(*node)
            .and_then(|it| it.name())
            .map_or(String::new(), |name| format!("{name}: "));
        let caption = format!(
            "{} of {}   {owner}{}   {:.2} s",
            at + 1,
            self.animations.len(),
            clip.name(),
            clip.seconds()
        );
        stage.overlay = Some(banner(&caption, CAPTION_COLOR, stage.screen_size()));
    }

    fn pan_and_zoom(&mut self, stage: &mut Stage) {
        let (input, camera) = (&stage.input, &mut stage.camera);
        let pointer = input.pointer().unwrap_or(camera.viewport().center());
        let dragging =
            [MouseButton::Left, MouseButton::Middle].into_iter().any(|it| input.button_down(it));
        let held = self.drag_position.filter(|_| dragging).unwrap_or(pointer);
        self.drag_position = dragging.then_some(pointer);
        if held != pointer || input.scroll().y != 0.0 {
            let world = camera.screen_to_world(held);
            let zoom = camera.zoom() * ZOOM_PER_LINE.powf(input.scroll().y);
            camera.set_zoom(zoom.clamp(ZOOM_LIMITS.0, ZOOM_LIMITS.1)).set_follow(None);
            camera.set_center(camera.center() + world - camera.screen_to_world(pointer));
            self.is_moved = true;
        }
        if input.key_pressed(KeyCode::Home) {
            (*camera, self.is_moved) = (self.home.clone(), false);
        }
    }
}

impl App for Viewer {
    fn update(&mut self, stage: &mut Stage) {
        self.pan_and_zoom(stage);
        self.step_through_animations(stage);
        let is_saved = || self.watched.iter().any(|(path, known)| file_version(path) != *known);
        if stage.input.key_pressed(KeyCode::KeyR)
            || stage.steps().is_multiple_of(POLL_STEPS) && is_saved()
            || stage.steps().is_multiple_of(RETRY_STEPS) && self.error.is_some()
        {
            self.reload(stage);
        }
        self.paused ^= stage.input.key_pressed(KeyCode::Space);
        stage.scene.set_speed(if self.paused { 0.0 } else { 1.0 });
        if stage.input.key_pressed(KeyCode::Escape) {
            stage.exit();
        }
    }
}

/// Builds an overlay that shows `message` across the top of the screen.
fn banner(message: &str, color: Color, screen: Vec2) -> (Scene, Camera) {
    let size = (screen.x / 60.0).max(11.0);
    // Paths have no spaces, so they are given a chance to break at each slash.
    let message: String = message.replace('/', "/\u{200b}").chars().take(1000).collect();
    let text = Text::new(message, size).with_width(screen.x - 2.0 * size).with_anchor(Vec2::ZERO);
    let background = Rectangle::new([screen.x, text.size().y + size], color);
    let mut scene = Scene::new();
    scene.add(scene.root(), Node::new(background.with_anchor(Vec2::ZERO)));
    scene.add(scene.root(), Node::new(text).at(size, size / 2.0));
    (scene, Camera::new(screen).with_background(Color::TRANSPARENT))
}
