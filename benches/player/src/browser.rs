//! What the benchmark's web page calls.

use hitofude::{Renderer, Target, wgpu};
use hitofude_workloads::{Atlas, Playhead, SceneSpec, Script};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::player::Player;

/// The frames of numbers that [`describe`] lists for labels.
const LISTED_FRAMES: usize = 16;

fn generate(workload: &str) -> Result<SceneSpec, JsError> {
    Ok((hitofude_workloads::find(workload)
        .ok_or_else(|| JsError::new("there is no such workload"))?
        .generate)())
}

/// A workload as JSON, from which another engine builds the same scene.
#[wasm_bindgen]
pub fn describe(workload: &str) -> Result<String, JsError> {
    let spec = generate(workload)?;
    let nodes =
        spec.nodes.iter().map(|it| json!([it.parent, it.position[0], it.position[1], it.rotation]));
    let atlas = Atlas::straight(&spec);
    let centers = Vec::from_iter((0..spec.textures).map(|it| atlas.center(it)));
    let mut all = json!({"nodes": Value::from_iter(nodes), "side": spec.sprite_size, "atlasSize": atlas.size, "texels": atlas.texels, "centers": centers});
    match spec.script {
        Script::Bounce(motions) => {
            all["motions"] =
                motions.iter().map(|it| json!([it.position, it.velocity].as_flattened())).collect()
        }
        Script::Animate(playheads) => {
            let clip = |clip| {
                Vec::from_iter((0..Playhead::FRAMES).map(|at| Playhead::texture_of(clip, at)))
            };
            all["clips"] = (0..Playhead::CLIPS).map(clip).collect();
            all["playheads"] = playheads.iter().map(|it| json!([it.clip, it.age])).collect();
        }
        Script::Count(mut counters) => {
            all["places"] = counters.numbers.iter().map(|it| json!(it.0)).collect();
            let next = |_| {
                counters.step();
                Vec::from_iter(counters.numbers.iter().map(|it| it.1))
            };
            all["numbers"] = (0..LISTED_FRAMES).map(next).collect();
        }
        _ => return Err(JsError::new("that workload has no twin for the browser")),
    }
    Ok(all.to_string())
}

/// A workload in Hitofude, on a canvas.
#[wasm_bindgen]
pub struct Engine {
    player: Player,
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
}

#[wasm_bindgen]
impl Engine {
    pub async fn open(
        workload: &str,
        canvas: web_sys::HtmlCanvasElement,
    ) -> Result<Engine, JsError> {
        let player =
            Player::new(generate(workload)?).map_err(|error| JsError::new(&error.to_string()))?;
        let (instance, width, height) =
            (wgpu::Instance::default(), canvas.width(), canvas.height());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let config = surface.get_default_config(&adapter, width, height);
        surface
            .configure(&device, &config.ok_or_else(|| JsError::new("the canvas has no format"))?);
        Ok(Self { player, renderer: Renderer::new(&device, &queue)?, surface })
    }

    /// Makes one frame's edits and draws. Returns the quads that were drawn.
    pub fn frame(&mut self) -> Result<u32, JsError> {
        self.player.edit();
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas gave no texture"));
        };
        let view = frame.texture.create_view(&Default::default());
        let stats = self.renderer.render(
            &mut self.player.scene,
            &self.player.camera,
            &Target::new(&view),
        )?;
        self.renderer.queue().present(frame);
        Ok(stats.quads_drawn as u32)
    }
}
