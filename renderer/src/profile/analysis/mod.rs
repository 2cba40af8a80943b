//! From a scene that has just been drawn to its findings. It reads everything and changes nothing.
//!
//! The [`survey`] and the [`splits`] blame single nodes, and [`grouping`] gathers those by subtree.
//! [`overdraw`] blames places on the screen, and then finds their subtrees.

mod analyser;
mod drawables;
mod drawn_scene;
mod flat_tree;
mod footprint;
mod grid;
mod grouping;
mod layers;
mod overdraw;
mod primitives;
mod splits;
mod transparency;

pub(crate) use self::drawn_scene::DrawnScene;
use self::grouping::Blame;
use super::Report;

impl DrawnScene<'_> {
    /// A report with the scene's node counts, overdraw, draws and findings.
    pub fn examine(&self) -> Report {
        let mut blame = Blame::default();
        let (nodes, footprints) = self.analyser(&mut blame);
        let draws = self.draws(&mut blame);
        let layers = self.layers(&mut blame);
        let mut findings = blame.findings(&self.tree);
        findings.extend(self.overdraw(&footprints));
        let shaded = footprints.iter().fold(0.0, |sum, (_, it)| sum + it.area_in(self.viewport));
        Report {
            nodes,
            draws,
            layers,
            findings,
            overdraw: shaded / self.pixels(),
            shaded_pixels: shaded,
            ..Report::default()
        }
    }
}
