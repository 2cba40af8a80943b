//! The overlay's scene, in the window's own pixels.

use glam::Vec2;
use hitofude_scene::{Camera, Color, Node, NodeId, Rectangle, Scene};

use super::graph::{self, GRAPH_TOP, Graph, MARGIN};
use super::outlines::Outlines;
use super::page::Page;
use crate::profile::{Report, SlowFrame, Timings};
use crate::window::KeyCode;
use crate::{PassInfo, RenderError, Renderer, Target};

const WIDTH: f32 = graph::SIZE.x + 2.0 * MARGIN;

/// The panel shrinks in a window that is less tall than this, so that its longest text fits.
const TALLEST: f32 = 540.0;

#[derive(Debug)]
pub(super) struct Panel {
    pub scene: Scene,
    pub outlines: Outlines,
    background: NodeId,
    graph: Graph,
    #[cfg(feature = "text")]
    readout: super::readout::Readout,
    #[cfg(not(feature = "text"))]
    has_printed: bool,
}

impl Panel {
    /// `key` is the one that turns its pages.
    pub fn new(
        #[cfg_attr(not(feature = "text"), expect(unused, reason = "no font"))] key: KeyCode,
    ) -> Self {
        let mut scene = Scene::new();
        let size = [WIDTH, GRAPH_TOP + graph::SIZE.y + MARGIN];
        let background = Rectangle::new(size, Color::rgba(10, 12, 20, 222)).with_anchor(Vec2::ZERO);
        let background = scene.add(scene.root(), Node::new(background));
        Self {
            graph: Graph::new(&mut scene, background, Vec2::new(MARGIN, GRAPH_TOP)),
            #[cfg(feature = "text")]
            readout: super::readout::Readout::new(key),
            #[cfg(not(feature = "text"))]
            has_printed: false,
            outlines: Outlines::default(),
            background,
            scene,
        }
    }

    pub fn show(&mut self, page: Page, sample: Timings, report: Option<(&Report, &[SlowFrame])>) {
        self.graph.add(&mut self.scene, sample);
        if page != Page::Culling {
            self.outlines.hide(&mut self.scene);
        }
        let Some(report) = report else { return };
        #[cfg(feature = "text")]
        {
            let height =
                self.readout.show((&mut self.scene, self.background), page, &self.graph, report);
            self.scene.node_mut(self.background).set_size([WIDTH, height + MARGIN]);
        }
        // With no font, the words go to the terminal.
        #[cfg(not(feature = "text"))]
        if !std::mem::replace(&mut self.has_printed, true) {
            _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", report.0));
        }
    }

    /// Shows paragraphs that each have a heading, in place of the graph and the figures.
    pub fn show_paragraphs(&mut self, paragraphs: &[[String; 2]]) {
        self.scene.node_mut(self.graph.plate).set_visible(false);
        #[cfg(feature = "text")]
        {
            let height = self.readout.show_paragraphs(&mut self.scene, self.background, paragraphs);
            self.scene.node_mut(self.background).set_size([WIDTH, height + MARGIN]);
        }
        #[cfg(not(feature = "text"))]
        for [heading, body] in paragraphs {
            _ = std::io::Write::write_fmt(
                &mut std::io::stderr(),
                format_args!("{heading}\n    {body}\n"),
            );
        }
    }

    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: &Target<'_>,
        scale_factor: f32,
    ) -> Result<(), RenderError> {
        let size = target.pass.size.as_vec2();
        let scale = (size / Vec2::new(WIDTH, TALLEST)).min_element().min(scale_factor);
        self.scene.node_mut(self.background).set_scale(Vec2::splat(scale));
        let mut camera = Camera::new(size);
        camera.set_background(Color::TRANSPARENT);
        let pass = PassInfo { screen_size: None, ..target.pass.clone() };
        let target = Target { view: target.view, pass, clear: false };
        renderer.render(&mut self.scene, &camera, &target).map(drop)
    }
}
