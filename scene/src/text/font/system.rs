//! The fonts that are installed on the computer, as a last fallback.

use std::sync::{LazyLock, OnceLock};

use super::face::{Face, FontStyle};
use super::opentype::OpenTypeFace;

/// A face that is read only once some text needs it.
struct Installed {
    id: fontdb::ID,
    /// The first and last character of each run that it has.
    coverage: OnceLock<Vec<(char, char)>>,
    face: OnceLock<Option<Face>>,
}

/// Upright faces of a normal weight and width come first, and sans-serif ones among those.
static INSTALLED: LazyLock<(fontdb::Database, Vec<Installed>)> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        let is_odd = face.style != fontdb::Style::Normal || face.stretch != fontdb::Stretch::Normal;
        let name = &face.post_script_name;
        (is_odd, face.weight.0.abs_diff(400), face.monospaced, name.contains("Serif"), name)
    });
    let installed = |face: &fontdb::FaceInfo| Installed {
        id: face.id,
        coverage: OnceLock::new(),
        face: OnceLock::new(),
    };
    let faces = faces.into_iter().map(installed).collect();
    (database, faces)
});

/// The installed faces in one style.
pub(super) struct SystemFaces {
    style: FontStyle,
    faces: OnceLock<Vec<OnceLock<Option<Box<Face>>>>>,
}

impl SystemFaces {
    pub fn new(style: FontStyle) -> Self {
        Self { style, faces: OnceLock::new() }
    }

    /// The indices of the faces that have `character`, best first.
    pub fn having(&self, character: char) -> impl Iterator<Item = usize> {
        let (database, faces) = &*INSTALLED;
        (0..faces.len()).filter(move |&at| {
            let runs = faces[at].coverage.get_or_init(|| coverage(database, faces[at].id));
            let run = runs.get(runs.partition_point(|run| run.1 < character));
            run.is_some_and(|run| run.0 <= character) && self.get(at).is_some()
        })
    }

    /// `None` for a face that cannot be read.
    pub fn get(&self, index: usize) -> Option<&Face> {
        let (database, installed) = &*INSTALLED;
        let faces = self.faces.get_or_init(|| installed.iter().map(|_| OnceLock::new()).collect());
        let styled = faces.get(index)?.get_or_init(|| {
            let Installed { id, face, .. } = &installed[index];
            let face = face.get_or_init(|| read(database, *id).map(Face::from));
            face.as_ref().map(|face| face.styled(self.style).into())
        });
        styled.as_deref()
    }
}

fn read(database: &fontdb::Database, id: fontdb::ID) -> Option<OpenTypeFace> {
    database.with_face_data(id, |bytes, index| OpenTypeFace::decode(bytes.to_vec(), index))?.ok()
}

fn coverage(database: &fontdb::Database, id: fontdb::ID) -> Vec<(char, char)> {
    let mut runs: Vec<(char, char)> = Vec::new();
    let Some(face) = read(database, id) else { return runs };
    let mapped = face.font.charmap().unicodes().take(char::MAX as usize);
    for character in mapped.filter_map(|(code, _)| char::from_u32(code)) {
        match runs.last_mut() {
            Some(run) if u32::from(run.1) + 1 == u32::from(character) => run.1 = character,
            _ => runs.push((character, character)),
        }
    }
    runs
}
