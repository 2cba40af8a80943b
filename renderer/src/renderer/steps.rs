//! The passes and the draw calls that make one camera's picture, for the frame debugger to step through.

use hitofude_scene::sync::SceneView;
use hitofude_scene::{Camera, Rect, Scene};

use super::api::Renderer;
use crate::PassInfo;
use crate::cull::{self, Stroke, Subject};

#[derive(Debug)]
pub(crate) struct Step {
    pub title: String,
    pub view: StepView,
}

#[derive(Debug)]
pub(crate) enum StepView {
    /// What a pass made: a texture, or a part of one.
    Texture(wgpu::Texture, Option<Rect>),
    /// What a draw call paints, which is never nothing.
    Call(Vec<Stroke>),
}

impl Renderer {
    /// The steps of the frame that was last drawn with these arguments. Pictures that it only showed again are among them.
    pub(crate) fn steps(&self, scene: &Scene, camera: &Camera, pass: &PassInfo) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut add = |title: String, view| steps.push(Step { title, view });
        for image in scene.render_textures().iter().map(|it| it.image()) {
            if let Some(texture) = self.render_textures.texture(image) {
                let title = format!("The render texture {:?}", image.name());
                add(title, StepView::Texture(texture.clone(), None));
            }
        }
        let Some((state, view)) = self.latest(scene, camera, pass) else { return steps };
        if let Some([light, ..]) = view.gpu.lighting.as_ref().and_then(|it| it.planes()) {
            add("The light buffer".to_owned(), StepView::Texture(light.texture().clone(), None));
        }
        let pictures = view.gpu.pictures.as_ref();
        if let Some((planner, pool)) =
            pictures.and_then(|it| Some((&it.planner, it.pool.as_ref()?)))
        {
            for subject in planner.costs().into_iter().map(|it| it.subject) {
                let kind = if matches!(subject, Subject::Layer(_)) { "layer" } else { "backdrop" };
                let title = format!("The {kind} of {}", SceneView::new(scene).path(subject.node()));
                add(title, StepView::Texture(pool.texture().clone(), planner.place_of(subject)));
            }
        }
        let (parts, listing) =
            (state.retained.parts(), pictures.map(|it| &it.planner.plan.listing));
        let mut quads = (0..).zip(view.list.painters(parts, listing).map(|it| it.0));
        for (index, (run, range)) in view.list.calls(0).enumerate() {
            let strokes = cull::strokes(quads.by_ref().take(range.len()));
            let reason = run.map(|_| view.list.split_before(parts.batch_keys, index - 1).1);
            let split = reason.map(|it| format!(", split by {it}")).unwrap_or_default();
            if !strokes.is_empty() {
                add(format!("A draw call{split}"), StepView::Call(strokes));
            }
        }
        steps
    }
}
