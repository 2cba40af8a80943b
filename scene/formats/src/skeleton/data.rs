//! The plain data that a skeleton file is read into. Every index is valid.

use std::f32::consts::TAU;

use super::track::Track;

/// One skeleton file.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// There is at least one.
    pub armatures: Vec<Armature>,
    /// What was left out.
    pub warnings: Vec<String>,
}

/// One character, or a part that another shows in a slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Armature {
    /// Its name.
    pub name: String,
    /// In the file's order.
    pub bones: Vec<Bone>,
    /// Each bone comes after its parent, and after the targets of its constraints.
    pub bone_order: Vec<usize>,
    /// Its inverse kinematics.
    pub constraints: Vec<Ik>,
    /// Back to front.
    pub slots: Vec<Slot>,
    /// The names of its skins. The first is the default, which fills the slots that another leaves out.
    pub skins: Vec<String>,
    /// Those of all its skins.
    pub attachments: Vec<Attachment>,
    /// The shapes of those that are meshes.
    pub meshes: Vec<Mesh>,
    /// In the file's order.
    pub animations: Vec<Animation>,
    /// The one that plays when another armature shows this one.
    pub default_animation: Option<usize>,
}

/// A place in a parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Its origin.
    pub position: [f32; 2],
    /// The angle of its x axis, and how much further its y axis is turned.
    pub angles: [f32; 2],
    /// The lengths of its axes.
    pub scale: [f32; 2],
}

impl Transform {
    /// It changes nothing.
    pub const IDENTITY: Self = Self { position: [0.0; 2], angles: [0.0; 2], scale: [1.0; 2] };
}

/// The angle within half a turn that leads to the same direction as `radians`.
#[inline]
pub fn shortest_turn(radians: f32) -> f32 {
    radians - TAU * (radians / TAU).round()
}

/// A joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    /// Its name.
    pub name: String,
    /// `None` for a root.
    pub parent: Option<usize>,
    /// In the set-up pose.
    pub transform: Transform,
    /// Along its x axis.
    pub length: f32,
    /// Whether it follows its parent's translation, rotation, scale and mirroring.
    pub inherits: [bool; 4],
    /// The constraints that start at it.
    pub constraints: Vec<usize>,
    /// Whether it is the second bone of one of its parent's constraints.
    pub is_chained: bool,
}

/// A constraint that turns one or two bones towards a third.
#[derive(Clone, Debug, PartialEq)]
pub struct Ik {
    /// The second bone, which is a child of the one that lists the constraint.
    pub second: Option<usize>,
    /// The bone to reach.
    pub target: usize,
    /// Its weight, and 1 or 0 for the side that the joint bends to.
    pub setting: [f32; 2],
}

/// How a slot is mixed with what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It covers.
    Normal,
    /// It adds light.
    Add,
    /// It darkens.
    Multiply,
    /// It lightens.
    Screen,
}

/// A place in the paint order that shows one attachment at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its name.
    pub name: String,
    /// The bone that carries it.
    pub bone: usize,
    /// Which of its choices it shows in the set-up pose.
    pub choice: Option<usize>,
    /// RGBA with straight alpha.
    pub color: [f32; 4],
    /// Its blending.
    pub blend: Blend,
    /// For each skin that fills it: the skin, and the attachment of each choice.
    pub choices: Vec<(usize, Vec<Option<usize>>)>,
}

/// What a slot can show.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    /// Its name.
    pub name: String,
    /// The slot that it belongs to.
    pub slot: usize,
    /// The name of its frame in the atlas, or of its armature.
    pub path: String,
    /// Its place on the slot's bone.
    pub transform: Transform,
    /// Its kind.
    pub shown: Shown,
}

/// The kinds of attachment.
#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// An image, with its pivot as a fraction of its untrimmed size.
    Image([f32; 2]),
    /// An image on one of the armature's meshes, and whether that mesh's deformations apply.
    Mesh(usize, bool),
    /// Another armature, with the animation that it starts on if that is not its default.
    Armature(Option<String>),
}

/// One bone's pull on one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    /// `None` stands for the attachment's own space.
    pub bone: Option<usize>,
    /// It is not negative.
    pub share: f32,
    /// Where the vertex lies in that space.
    pub point: [f32; 2],
}

/// Triangles whose vertices follow bones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// For each vertex, as fractions of the untrimmed image.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices each.
    pub triangles: Vec<[u32; 3]>,
    /// Where each vertex's weights start, and where the last one's end. Each has at least one.
    pub starts: Vec<u32>,
    /// Those of all the vertices.
    pub weights: Vec<Weight>,
    /// The keys of its deformations, in all animations. Each has an offset for each weight's point.
    pub offsets: Vec<Vec<[f32; 2]>>,
}

/// The deformation of a mesh over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deform {
    /// It applies while this slot shows `mesh`.
    pub slot: usize,
    /// The mesh.
    pub mesh: usize,
    /// Its values are indices into the mesh's `offsets`.
    pub track: Track<u16>,
}

/// One animation. Each track comes after the bone, slot or constraint that it changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// Its name.
    pub name: String,
    /// Its length, which is at least 1.
    pub frames: u32,
    /// It is above 0.
    pub frames_per_second: f64,
    /// How often it plays. `None` is for ever.
    pub rounds: Option<u32>,
    /// The seconds over which it takes over from another.
    pub fade: f32,
    /// These add to the set-up pose.
    pub positions: Vec<(usize, Track<[f32; 2]>)>,
    /// These add too.
    pub angles: Vec<(usize, Track<[f32; 2]>)>,
    /// These multiply it.
    pub scales: Vec<(usize, Track<[f32; 2]>)>,
    /// These and the rest replace it.
    pub choices: Vec<(usize, Track<Option<usize>>)>,
    /// The slots' colours.
    pub colors: Vec<(usize, Track<[f32; 4]>)>,
    /// The constraints' settings.
    pub settings: Vec<(usize, Track<[f32; 2]>)>,
    /// The meshes' deformations.
    pub deforms: Vec<Deform>,
    /// Each value lists every slot from back to front, or is empty for the set-up order.
    pub order: Option<Track<Vec<usize>>>,
    /// In order of time.
    pub cues: Vec<Cue>,
    /// Whether any track runs at a speed or with a delay of its own.
    pub has_shifted_tracks: bool,
}

/// Something that happens at one frame of an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// When.
    pub frame: u32,
    /// The name of the event, or of the animation to play.
    pub name: String,
    /// What.
    pub action: Action,
}

/// What a [`Cue`] does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// It tells the game, with these numbers and strings.
    Event(Vec<f32>, Vec<String>),
    /// It switches the armature to another animation.
    Play,
    /// The same for the armature that this slot shows.
    PlayInSlot(usize),
    /// The same for all the slots of this bone.
    PlayOnBone(usize),
}
