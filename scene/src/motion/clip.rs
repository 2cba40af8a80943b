//! Animation clips, and the settings that one is played with.

use std::fmt;
use std::sync::Arc;

use hitofude_formats::skeleton::Action;

use super::keys::KeyTracks;
use super::time::non_negative;
use super::{Animation, Ease, Property};
use crate::skeleton::Library;

/// An animation that any number of characters can play, each at its own time. Cloning one is cheap.
///
/// It holds keys and frames for the nodes of a subtree, which it names by their paths from the node that plays it. The empty path is that
/// node itself. An [`Armature`](crate::Armature::clip) and an [`Atlas`](crate::Atlas::clip) have clips too.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::motion::{AnimationClip, Ease, Property};
/// use hitofude::{Node, Scene};
///
/// let wave = AnimationClip::new("wave")
///     .with_key("arm", 0.0, Property::Rotation(0.0), Ease::Linear)
///     .with_key("arm", 1.0, Property::Rotation(2.0), Ease::Linear)
///     .with_event(0.5, "hello");
/// let mut scene = Scene::new();
/// let hero = scene.add(scene.root(), Node::group());
/// let arm = scene.add(hero, Node::group().named("arm"));
/// scene.animator(hero).play(&wave);
/// scene.advance(0.75);
/// assert_eq!(scene.node(arm).unwrap().rotation(), 1.5);
/// assert_eq!(scene.take_clip_events()[0].name(), Some("hello"));
/// ```
#[derive(Clone)]
pub struct AnimationClip(pub(crate) Arc<Content>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Content {
    pub name: String,
    /// As it was set.
    pub length: Option<f32>,
    /// The end of its last key, frame or event.
    end: f64,
    /// `None` is for ever.
    pub times: Option<u32>,
    /// The seconds over which it takes over from another.
    pub(super) fade: f32,
    /// In order of time.
    pub markers: Vec<Marker>,
    pub keys: KeyTracks<String>,
    pub frames: Vec<(String, Animation)>,
    pub skeletal: Option<Skeletal>,
}

/// An animation of an armature.
#[derive(Clone, Debug)]
pub(crate) struct Skeletal {
    pub library: Arc<Library>,
    pub armature: usize,
    pub animation: usize,
    /// Its length in frames, and the frames in a second.
    pub(super) frames: (f64, f64),
}

/// An event, or a handover to another animation of the same armature.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marker {
    pub time: f64,
    pub name: String,
    pub(super) numbers: Vec<f32>,
    pub(super) strings: Vec<String>,
    pub(super) handover: Option<usize>,
}

impl PartialEq for Skeletal {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.library, &other.library)
            && (self.armature, self.animation) == (other.armature, other.animation)
    }
}

impl PartialEq for AnimationClip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl fmt::Debug for AnimationClip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnimationClip").field(&self.name()).finish()
    }
}

impl AnimationClip {
    /// A clip with no keys, which plays once.
    pub fn new(name: &str) -> Self {
        Self(Arc::new(Content { name: name.to_owned(), times: Some(1), ..Content::default() }))
    }

    /// Adds a key for the node at `path`, as [`Timeline::with_key`](super::Timeline::with_key) does.
    #[must_use]
    pub fn with_key(self, path: &str, time: f32, value: Property, ease: Ease) -> Self {
        self.edited(time, |it| it.keys.add(path.to_owned(), time, value, ease))
    }

    /// Has the node at `path` show the frames of `animation` from the start, and then stay on the last.
    #[must_use]
    pub fn with_frames(self, path: &str, animation: &Animation) -> Self {
        self.edited(animation.seconds(), |it| it.frames.push((path.to_owned(), animation.clone())))
    }

    /// Adds an [event](crate::Scene::take_clip_events).
    #[must_use]
    pub fn with_event(self, time: f32, name: &str) -> Self {
        let marker =
            Marker { time: non_negative(time).into(), name: name.to_owned(), ..Marker::default() };
        self.edited(time, |it| {
            it.markers.insert(it.markers.partition_point(|known| known.time <= marker.time), marker)
        })
    }

    /// Sets its length, in place of the end of its last key, frame or event.
    #[must_use]
    pub fn with_seconds(self, seconds: f32) -> Self {
        self.edited(0.0, |it| it.length = Some(non_negative(seconds)))
    }

    /// Sets whether it repeats for ever, unless its [`Playback`] says otherwise.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        self.edited(0.0, |it| it.times = (!looping).then_some(1))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The length of one round.
    pub fn seconds(&self) -> f32 {
        self.length() as f32
    }

    #[inline]
    pub(super) fn length(&self) -> f64 {
        self.0.length.map_or(self.0.end, f64::from)
    }

    fn edited(mut self, end: f32, edit: impl FnOnce(&mut Content)) -> Self {
        let content = Arc::make_mut(&mut self.0);
        content.end = content.end.max(non_negative(end).into());
        edit(content);
        self
    }

    pub(crate) fn skeletal(library: &Arc<Library>, armature: usize, animation: usize) -> Self {
        let all = &library.armatures[armature].animations;
        let (own, rate) = (&all[animation], all[animation].frames_per_second);
        let markers = own.cues.iter().filter_map(|cue| {
            let marker = Marker {
                time: f64::from(cue.frame) / rate,
                name: cue.name.clone(),
                ..Marker::default()
            };
            match &cue.action {
                Action::Event(numbers, strings) => {
                    Some(Marker { numbers: numbers.clone(), strings: strings.clone(), ..marker })
                }
                Action::Play => Some(Marker {
                    handover: Some(all.iter().position(|it| it.name == cue.name)?),
                    ..marker
                }),
                Action::PlayInSlot(_) | Action::PlayOnBone(_) => None,
            }
        });
        Self(Arc::new(Content {
            name: own.name.clone(),
            end: f64::from(own.frames) / rate,
            times: own.rounds,
            fade: own.fade,
            markers: markers.collect(),
            skeletal: Some(Skeletal {
                library: Arc::clone(library),
                armature,
                animation,
                frames: (own.frames.into(), rate),
            }),
            ..Content::default()
        }))
    }
}

/// A clip with no name that shows the frames on the node that plays it.
impl From<&Animation> for AnimationClip {
    fn from(animation: &Animation) -> Self {
        Self::new("").with_frames("", animation)
    }
}

/// A clip, and how to play it. Whatever takes one takes a clip or an [`Animation`] too.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Playback {
    pub(crate) clip: AnimationClip,
    pub(crate) speed: f32,
    /// `None` is for ever.
    pub(crate) times: Option<u32>,
    pub(crate) is_ping_pong: bool,
    pub(crate) fade: Option<f32>,
    pub(crate) start: Option<f32>,
    pub(crate) track: Option<u8>,
    pub(crate) only: Vec<String>,
}

impl Playback {
    /// Plays `clip` forwards, as often as it says.
    pub fn new(clip: &AnimationClip) -> Self {
        let (clip, times) = (clip.clone(), clip.0.times);
        Self {
            clip,
            speed: 1.0,
            times,
            is_ping_pong: false,
            fade: None,
            start: None,
            track: None,
            only: Vec::new(),
        }
    }

    /// Sets the factor on its time. A negative one plays it in reverse, from its end. One that is not finite counts as 1.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed: if speed.is_finite() { speed } else { 1.0 }, ..self }
    }

    /// Plays this many rounds, and at least one.
    pub fn repeat(self, times: u32) -> Self {
        Self { times: Some(times.max(1)), ..self }
    }

    /// Plays it again and again.
    pub fn forever(self) -> Self {
        Self { times: None, ..self }
    }

    /// Plays every second round backwards.
    pub fn ping_pong(self) -> Self {
        Self { is_ping_pong: true, ..self }
    }

    /// Blends into it over `seconds`, in place of the time that its file gives.
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: Some(non_negative(seconds)), ..self }
    }

    /// Starts at this time of the clip.
    pub fn starting_at(self, seconds: f32) -> Self {
        Self { start: Some(non_negative(seconds)), ..self }
    }

    /// Plays it on another track than 0. It then goes over the lower tracks wherever it has keys, and fades out again when it ends.
    pub fn on_track(self, track: u8) -> Self {
        Self { track: Some(track), ..self }
    }

    /// Limits it to one bone or path and all below that. Each call adds another.
    pub fn only(mut self, name: &str) -> Self {
        self.only.push(name.to_owned());
        self
    }
}

impl From<&AnimationClip> for Playback {
    fn from(clip: &AnimationClip) -> Self {
        Self::new(clip)
    }
}

impl From<AnimationClip> for Playback {
    fn from(clip: AnimationClip) -> Self {
        Self::new(&clip)
    }
}

impl From<&Animation> for Playback {
    fn from(animation: &Animation) -> Self {
        Self::new(&animation.into())
    }
}
