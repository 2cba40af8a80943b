//! What the readers of an armature's parts share: the armature so far, its names, and the file's totals.

use std::collections::HashMap;

use super::data::{Action, Armature, Cue, Mesh, Transform, shortest_turn};
use super::track::Track;
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Error, limits};

const MOST_WARNINGS: usize = 100;

/// What a whole file has come to so far.
#[derive(Default)]
pub struct Tally {
    pub warnings: Vec<String>,
    numbers: usize,
}

/// The kinds of things that an armature names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Bone,
    Slot,
    Constraint,
}

/// An armature that is being read.
pub struct Draft<'a> {
    pub armature: Armature,
    /// Of two with one name, the first counts.
    pub names: HashMap<(Named, String), usize>,
    /// By the names of its skin, its slot and its attachment.
    pub meshes_by_name: HashMap<[String; 3], usize>,
    /// In a binary file: by where it lies.
    pub meshes_by_offset: HashMap<usize, usize>,
    /// By mesh. In a JSON file, each weight has the matrix that takes an offset to its bone's space.
    pub to_bones: Vec<Vec<[f32; 4]>>,
    /// Whether a track with a clock of its own has been read since this was last cleared.
    pub has_shifted_tracks: bool,
    tally: &'a mut Tally,
}

pub fn name_of(entry: &Value) -> String {
    entry.optional("name").ok().flatten().unwrap_or_default()
}

/// The text at `key`. Files leave the name of a default skin or animation empty.
pub fn name_or_default(entry: &Value, key: &str) -> Result<String, Error> {
    Ok(entry
        .optional::<String>(key)?
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| "default".to_owned()))
}

/// The list at `key`, in groups of `N` numbers.
pub fn groups<const N: usize>(entry: &Value, key: &str) -> Result<Vec<[f32; N]>, Error> {
    match entry.scalars::<f32>(key)?.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => Err(Error::Damaged(format!("`{key}` must have a multiple of {N} numbers"))),
    }
}

pub fn transform(entry: &Value) -> Result<Transform, Error> {
    let Some(table) = entry.get("transform") else { return Ok(Transform::IDENTITY) };
    let read = || {
        let angles = |keys| {
            table
                .each_or(keys, 0.0_f32)
                .map(|all: [_; 2]| all.map(|it| shortest_turn(it.to_radians())))
        };
        let angles = match table.get("rotate").or(table.get("skew")) {
            Some(_) => angles(["rotate", "skew"])?,
            None => angles(["skY", "skX"]).map(|[x_axis, y_axis]| [x_axis, y_axis - x_axis])?,
        };
        Ok(Transform {
            position: table.each_or(["x", "y"], 0.0)?,
            angles,
            scale: table.each_or(["scX", "scY"], 1.0)?,
        })
    };
    read().at(|| "`transform`".to_owned())
}

impl<'a> Draft<'a> {
    pub fn new(name: String, tally: &'a mut Tally) -> Self {
        let (names, meshes_by_name, meshes_by_offset, to_bones) = Default::default();
        let armature = Armature { name, ..Armature::default() };
        Self {
            armature,
            names,
            meshes_by_name,
            meshes_by_offset,
            to_bones,
            has_shifted_tracks: false,
            tally,
        }
    }

    pub fn warn(&mut self, message: impl std::fmt::Display) {
        let warnings = &mut self.tally.warnings;
        if warnings.len() < MOST_WARNINGS {
            let warning = format!("armature {}: {message}", quote(&self.armature.name));
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
    }

    /// Warns of each of `keys` that `entry` has. Each comes with the words for what it holds.
    pub fn warn_of_keys(&mut self, entry: &Value, keys: &[(&str, &str)]) {
        for (key, what) in keys {
            if entry.get(key).is_some_and(|it| *it != Value::List(Vec::new())) {
                self.warn(format_args!("{what} are not supported, and are left out"));
            }
        }
    }

    /// Counts numbers that are about to be stored, since a few bytes can ask for many.
    pub fn reserve(&mut self, numbers: usize) -> Result<(), Error> {
        self.tally.numbers = self.tally.numbers.saturating_add(numbers);
        limits::check(self.tally.numbers, limits::SKELETON_NUMBERS, "numbers in keys and meshes")
    }

    pub fn declare(&mut self, kind: Named, name: &str, index: usize) -> Result<(), Error> {
        self.names.entry((kind, name.to_owned())).or_insert(index);
        limits::check(index + 1, limits::SKELETON_PARTS, "bones, slots or constraints")
    }

    pub fn require(&self, kind: Named, name: &str) -> Result<usize, Error> {
        let word = ["bone", "slot", "constraint"][kind as usize];
        let missing = || Error::Damaged(format!("there is no {word} {}", quote(name)));
        self.names.get(&(kind, name.to_owned())).copied().ok_or_else(missing)
    }

    /// As [`require`](Self::require), for a name that the editor may have left behind. It only warns.
    pub fn find(&mut self, kind: Named, name: &str) -> Option<usize> {
        self.require(kind, name)
            .inspect_err(|error| self.warn(format_args!("{error}, so what names it is left out")))
            .ok()
    }

    /// A colour from its four factors in percent, with alpha first, and its four offsets.
    pub fn color(&mut self, [alpha, red, green, blue]: [f32; 4], offsets: [f32; 4]) -> [f32; 4] {
        if offsets != [0.0; 4] {
            self.warn("the offsets of colours are not supported, and are left out");
        }
        [red, green, blue, alpha].map(|percent| (percent / 100.0).clamp(0.0, 1.0))
    }

    pub fn color_in(&mut self, table: Option<&Value>) -> Result<[f32; 4], Error> {
        let table = table.unwrap_or(&Value::Null);
        Ok(self.color(
            table.each_or(["aM", "rM", "gM", "bM"], 100.0)?,
            table.each_or(["aO", "rO", "gO", "bO"], 0.0)?,
        ))
    }

    /// A track with no keys yet. `scale` and `ahead` are those of its clock.
    pub fn new_track<T>(&mut self, scale: f32, ahead: f32) -> Result<Track<T>, Error> {
        if scale < 0.01 {
            return Err(Error::Damaged(format!(
                "a track's `scale` is {scale}, but must be at least 0.01"
            )));
        }
        let shift = Some([scale, ahead]).filter(|&it| it != [1.0, 0.0]);
        self.has_shifted_tracks |= shift.is_some();
        self.reserve(32).map(|()| Track {
            starts: Vec::new(),
            curves: Vec::new(),
            values: Vec::new(),
            shift,
        })
    }

    /// Checks a mesh, and returns its index.
    pub fn add_mesh(&mut self, mesh: Mesh, to_bones: Vec<[f32; 4]>) -> Result<usize, Error> {
        let (vertices, bones) = (mesh.starts.len() - 1, self.armature.bones.len());
        self.reserve(4 * (mesh.weights.len() + mesh.triangles.len()))?;
        let counts = || mesh.starts.windows(2).map(|it| (it[1] - it[0]) as usize);
        limits::check(
            counts().max().unwrap_or(0),
            limits::VERTEX_WEIGHTS,
            "weights on one vertex",
        )?;
        let is_sound = |number: &f32| f64::from(number.abs()) <= limits::MAGNITUDE;
        let cause = if mesh.uvs.len() != vertices {
            format!("it has {vertices} vertices and {} uvs", mesh.uvs.len())
        } else if let Some(index) =
            mesh.triangles.as_flattened().iter().find(|&&it| it as usize >= vertices)
        {
            format!("a triangle names vertex {index}, but there are only {vertices}")
        } else if let Some(vertex) = counts().position(|count| count == 0) {
            format!("vertex {vertex} follows no bone")
        } else if let Some(bone) =
            mesh.weights.iter().find_map(|it| it.bone.filter(|&bone| bone >= bones))
        {
            format!("a weight names bone {bone}, but there are only {bones}")
        } else if !mesh.weights.iter().all(|it| it.share >= 0.0 && it.point.iter().all(is_sound)) {
            "a weight is negative, or its bone's pose has no area".to_owned()
        } else {
            self.armature.meshes.push(mesh);
            self.to_bones.push(to_bones);
            return Ok(self.to_bones.len() - 1);
        };
        Err(Error::Damaged(cause))
    }

    /// Adds a key of a deformation to a mesh, and returns its index. `offset` is given each weight's index.
    pub fn add_offsets(
        &mut self,
        mesh: usize,
        offset: impl FnMut(usize) -> Result<[f32; 2], Error>,
    ) -> Result<u16, Error> {
        let weights = self.armature.meshes[mesh].weights.len();
        self.reserve(2 * weights + 8)?;
        let keys = &mut self.armature.meshes[mesh].offsets;
        limits::check(keys.len() + 1, u16::MAX.into(), "keys that deform one mesh")?;
        keys.push((0..weights).map(offset).collect::<Result<_, _>>()?);
        Ok(keys.len() as u16 - 1)
    }

    /// Reads an entry of a list of events or actions. `plays` is what it does unless it says, and `owner` what it then plays on.
    pub fn cue(
        &mut self,
        entry: &Value,
        frame: u32,
        plays: bool,
        owner: &Action,
    ) -> Result<Option<Cue>, Error> {
        let kind = entry.or("type", String::new())?.to_lowercase();
        let plays = entry.get("gotoAndPlay").is_some()
            || if kind.is_empty() { plays } else { ["0", "play"].contains(&&*kind) };
        let name = match entry {
            Value::Text(name) => name.clone(),
            _ => entry.optional("gotoAndPlay")?.unwrap_or_else(|| name_of(entry)),
        };
        let action = match (entry.optional::<String>("slot")?, entry.optional::<String>("bone")?) {
            _ if !plays => Some(Action::Event(
                [entry.scalars("ints")?, entry.scalars("floats")?].concat(),
                entry.scalars("strings")?,
            )),
            (Some(slot), _) => self.find(Named::Slot, &slot).map(Action::PlayInSlot),
            (_, Some(bone)) => self.find(Named::Bone, &bone).map(Action::PlayOnBone),
            _ => Some(owner.clone()),
        };
        let data = match &action {
            Some(Action::Event(numbers, strings)) => {
                numbers.len() + strings.iter().map(|it| 6 + it.len()).sum::<usize>()
            }
            _ => 0,
        };
        self.reserve(32 + name.len() + data)?;
        Ok(action.filter(|_| !name.is_empty()).map(|action| Cue { frame, name, action }))
    }

    /// The animation that the last of the actions at `key` plays.
    pub fn played_by(&mut self, entry: &Value, key: &str) -> Result<Option<String>, Error> {
        let cues = entry
            .list(key)?
            .iter()
            .map(|it| self.cue(it, 0, true, &Action::Play))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(cues
            .into_iter()
            .flatten()
            .rfind(|it| !matches!(it.action, Action::Event(..)))
            .map(|it| it.name))
    }
}
