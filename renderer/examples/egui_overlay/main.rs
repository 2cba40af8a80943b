//! An egui window over a scene, as a tool would have. Frames are drawn only when something changes.

mod painter;

use hitofude::window::{App, Fit, MouseButton, Stage, Window};
use hitofude::winit::event::WindowEvent;
use hitofude::{Camera, Color, Image, Node, NodeId, RenderError, Scene};
use hitofude_assets::duel::TREE;

use crate::painter::Painter;

struct Inspector {
    context: egui::Context,
    /// Turns winit's events into egui's. It is made once there is a window.
    events: Option<egui_winit::State>,
    painter: Painter,
    tree: NodeId,
    degrees: f32,
    scale: f32,
    tint: [u8; 3],
}

impl Inspector {
    fn show(&mut self, ui: &mut egui::Ui) {
        egui::Window::new("Tree").show(ui, |ui| {
            ui.add(egui::Slider::new(&mut self.degrees, -180.0..=180.0).text("rotation"));
            ui.add(egui::Slider::new(&mut self.scale, 0.2..=3.0).text("scale"));
            ui.color_edit_button_srgb(&mut self.tint);
            ui.label("Drag in the scene to move it.");
        });
    }
}

impl App for Inspector {
    fn on_event(&mut self, stage: &mut Stage, event: &WindowEvent) -> bool {
        self.events.as_mut().is_some_and(|it| it.on_window_event(stage.window(), event).consumed)
    }

    fn update(&mut self, stage: &mut Stage) {
        let context = self.context.clone();
        let mut events = self.events.take().unwrap_or_else(|| {
            egui_winit::State::new(
                context.clone(),
                egui::ViewportId::ROOT,
                stage.window(),
                None,
                None,
                None,
            )
        });
        let output = context.run_ui(events.take_egui_input(stage.window()), |ui| self.show(ui));
        events.handle_platform_output(stage.window(), output.platform_output);
        self.events = Some(events);
        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        if let Err(error) =
            self.painter.paint(stage, output.textures_delta, meshes, context.zoom_factor())
        {
            eprintln!("{error}");
        }

        let [red, green, blue] = self.tint;
        let mut tree = stage.scene.node_mut(self.tree);
        tree.set_rotation(self.degrees.to_radians())
            .set_scale([self.scale; 2])
            .set_tint(Color::rgb(red, green, blue));
        if let Some(pointer) =
            stage.input.pointer().filter(|_| stage.input.button_down(MouseButton::Left))
        {
            tree.set_position(stage.camera.screen_to_world(pointer));
        }
    }
}

fn main() -> Result<(), RenderError> {
    let mut scene = Scene::new();
    let tree = scene
        .add(scene.root(), Node::sprite(Image::decode(TREE.name, TREE.bytes)?).at(500.0, 240.0));
    let (context, painter) = Default::default();
    let mut app = Inspector {
        context,
        events: None,
        painter,
        tree,
        degrees: 0.0,
        scale: 1.0,
        tint: [255; 3],
    };
    Window::new("egui", [800, 480])
        .with_camera(Camera::new([800.0, 480.0]).with_background(Color::rgb(70, 90, 130)))
        .with_fit(Fit::Resize)
        .with_draw_on_change(true)
        .run_app(scene, &mut app)
}
