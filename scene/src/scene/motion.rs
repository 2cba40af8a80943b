//! Advancing a scene and its cameras, and starting and stopping what moves in it.

use glam::Vec2;

use super::camera::Camera;
use super::state::Scene;
use crate::graph::{Activity, NodeIndex};
use crate::motion::{Action, ActionId, Animation, Timeline};
use crate::{Error, NodeId};

/// # Motion
impl Scene {
    /// Moves timelines, clips, actions, particles, trails and animated tiles on by `seconds`, in that order, and
    /// then the scenes of render textures. A time of 0 does only what takes no time, and one that is
    /// negative or not finite does nothing.
    pub fn advance(&mut self, seconds: f32) {
        self.advance_between_steps(Some(seconds), None);
    }

    /// With a `fraction` of the next step, it also interpolates. That comes after the actions, which must see the
    /// nodes' true places, and before the trails and particles, which must start where their nodes are shown.
    pub(crate) fn advance_between_steps(&mut self, seconds: Option<f32>, fraction: Option<f32>) {
        let speed = self.motion.speed;
        let seconds = seconds.map(|it| it * speed);
        let seconds = seconds.filter(|it| *it >= 0.0 && it.is_finite() && speed > 0.0);
        if let Some(seconds) = seconds {
            self.seconds += f64::from(seconds);
            self.nodes.start_trails();
            self.motion.advance(&mut self.nodes, seconds);
        }
        if let Some(fraction) = fraction {
            self.nodes.show_between_steps(fraction);
        }
        if let Some(seconds) = seconds.filter(|&it| it > 0.0) {
            // Skeletons advance here too, and are cheap beside the clips that drive them.
            self.nodes.time_step(
                (Activity::Particles, &mut ()),
                |(), nodes| nodes.advance_drawables(seconds),
                |(), nodes, ledger| nodes.note_advanced_drawables(ledger),
            );
        }
        for texture in &mut self.render_textures {
            texture.scene.advance_between_steps(seconds, fraction);
            fraction.into_iter().for_each(|it| texture.camera.show_between_steps(it));
            seconds.into_iter().for_each(|it| texture.camera.advance(&texture.scene, it));
        }
    }

    /// The seconds that the scene has advanced in all.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What [`advance`](Self::advance) multiplies its time by: 0 pauses, and 1 is the default.
    pub fn speed(&self) -> f32 {
        self.motion.speed
    }

    /// Sets the [`speed`](Self::speed). A negative one counts as 0.
    pub fn set_speed(&mut self, speed: f32) {
        match speed.is_finite() {
            true => self.motion.speed = speed.max(0.0),
            false => {
                self.nodes.warn(NodeIndex::ROOT, format!("the scene's speed {speed} is ignored"))
            }
        }
    }

    /// Starts `action` on a node, beside any that are running. It ends if the node is removed.
    ///
    /// ```
    /// # use hitofude_scene as hitofude;
    /// use hitofude::motion::{move_by, rotate_by};
    /// use hitofude::{Node, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let coin = scene.add(scene.root(), Node::group());
    /// let spin = scene.run(coin, rotate_by(1.0, 6.0).forever());
    /// let jump = scene.run(coin, move_by(0.5, [0.0, -40.0]));
    /// scene.advance(0.6);
    /// assert!(scene.is_running(spin) && !scene.is_running(jump));
    /// scene.stop_action(spin);
    /// assert!(!scene.has_actions(coin));
    /// ```
    pub fn run(&mut self, node: NodeId, action: Action) -> ActionId {
        self.motion.run(&mut self.nodes, node, action)
    }

    /// Loops `animation` on a node, in place of any other that loops there. If it is looping
    /// already it goes on, so a character may call this at every step. Other actions are left alone,
    /// and one that [`animate`](crate::motion::animate)s the node shows in front of the loop until it ends.
    ///
    /// A loop is `animate(..).forever()`, however it was started.
    pub fn loop_animation(&mut self, node: NodeId, animation: &Animation) -> ActionId {
        self.motion.loop_animation(&mut self.nodes, node, animation)
    }

    /// Whether an action has neither ended nor been stopped.
    pub fn is_running(&self, action: ActionId) -> bool {
        self.motion.node_of(action).is_some_and(|node| self.contains(node))
    }

    /// Ends one action where it is. One that has ended is left alone.
    pub fn stop_action(&mut self, action: ActionId) {
        self.motion.stop(&mut self.nodes, action);
    }

    /// Ends all the node's actions where they are.
    pub fn stop_actions(&mut self, node: NodeId) {
        self.motion.stop_all(&mut self.nodes, node);
    }

    /// Whether any action is running on the node.
    pub fn has_actions(&self, node: NodeId) -> bool {
        self.motion.has_actions(&self.nodes, node)
    }

    /// Keeps `timeline` under `name`, in place of any other of that name. It is not yet playing.
    pub fn add_timeline(&mut self, name: &str, timeline: Timeline) {
        self.motion.add_timeline(name, timeline);
    }

    /// Plays a timeline from its start.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn play_timeline(&mut self, name: &str) -> Result<(), Error> {
        self.motion.play_timeline(&mut self.nodes, name)
    }

    /// Stops a timeline, and leaves its nodes as they are.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn stop_timeline(&mut self, name: &str) -> Result<(), Error> {
        self.motion.stop_timeline(name)
    }

    /// Whether a timeline of that name is playing.
    pub fn is_playing(&self, name: &str) -> bool {
        self.motion.is_playing(name)
    }

    /// Each timeline after its name, in the order that they were added.
    pub fn timelines(&self) -> impl Iterator<Item = (&str, &Timeline)> {
        self.motion.timelines().map(|(name, timeline, _)| (name, timeline))
    }

    /// Takes a timeline out of the scene, and leaves its nodes as they are.
    pub fn remove_timeline(&mut self, name: &str) -> Option<Timeline> {
        self.motion.remove_timeline(name)
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = (NodeId, &Action)> {
        self.motion.actions()
    }
}

/// # Following
impl Camera {
    /// Moves towards the node that it follows, if any. A window does this for its cameras; with
    /// infinite `seconds` the camera jumps there.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        let Some((follow, node)) = self.follow().and_then(|it| Some((it, scene.node(it.node)?)))
        else {
            return;
        };
        let target = node.world_matrix_from(Some(self.center())).translation;
        let reach = follow.dead_zone / 2.0;
        let wanted = self.center().max(target - reach).min(target + reach);
        let kept = if follow.lag > 0.0 { (-seconds.max(0.0) / follow.lag).exp() } else { 0.0 };
        let mut center = wanted + (self.center() - wanted) * kept;
        if let Some(limits) = follow.limits {
            let play = ((limits.size() - self.world_bounds().size()) / 2.0).max(Vec2::ZERO);
            center = center.max(limits.center() - play).min(limits.center() + play);
        }
        if center.is_finite() {
            self.set_center(center);
        }
    }
}
