//! Shows egui's meshes as the stage's overlay, in one draw call.

use std::collections::HashMap;

use egui::epaint::{ClippedPrimitive, ImageData, Primitive};
use hitofude::window::Stage;
use hitofude::{Camera, Color, EditableImage, Error, Mesh, Node, Rect, Scene, Vec2, Vertex};

#[derive(Default)]
pub struct Painter {
    textures: HashMap<egui::TextureId, EditableImage>,
    /// The overlay is left alone while egui gives the same meshes, so that the window can rest.
    shown: Vec<(egui::Rect, egui::Mesh)>,
}

impl Painter {
    pub fn paint(
        &mut self,
        stage: &mut Stage,
        mut textures: egui::TexturesDelta,
        primitives: Vec<ClippedPrimitive>,
        zoom: f32,
    ) -> Result<(), Error> {
        let (changed, freed) =
            (std::mem::take(&mut textures.set), std::mem::take(&mut textures.free));
        if !changed.is_empty() {
            self.shown.clear();
        }
        for (id, deltas) in changed {
            deltas.iter().try_for_each(|delta| self.update_texture(id, delta))?;
        }
        let meshes = Vec::from_iter(primitives.into_iter().filter_map(|it| match it.primitive {
            Primitive::Mesh(mesh) => Some((it.clip_rect, mesh)),
            _ => None,
        }));
        let size = stage.screen_size();
        let (scene, camera) =
            stage.overlay.get_or_insert_with(|| (Scene::new(), Camera::new(size)));
        camera.set_background(Color::TRANSPARENT).set_center(size / 2.0 / zoom).set_zoom(zoom);
        if meshes != self.shown {
            let old =
                Vec::from_iter(scene.node(scene.root()).into_iter().flat_map(|it| it.children()));
            old.into_iter().for_each(|node| _ = scene.remove(node));
            for (clip, mesh) in &meshes {
                let clip = Rect::new(clip.min.x, clip.min.y, clip.width(), clip.height());
                scene.add(scene.root(), Node::new(self.mesh(mesh)?).with_clip(clip));
            }
            self.shown = meshes;
        }
        freed.iter().for_each(|id| _ = self.textures.remove(id));
        Ok(())
    }

    fn update_texture(
        &mut self,
        id: egui::TextureId,
        delta: &egui::epaint::ImageDelta,
    ) -> Result<(), Error> {
        let ImageData::Color(pixels) = &delta.image;
        let [corner, size] =
            [delta.pos.unwrap_or_default(), pixels.resolution()].map(|it| it.map(|it| it as u32));
        if delta.pos.is_none() {
            self.textures.insert(id, EditableImage::new("egui", size)?);
        }
        let rgba = Vec::from_iter(pixels.pixels().iter().flat_map(egui::Color32::to_array));
        self.textures[&id].write_premultiplied(corner, size, &rgba)
    }

    fn mesh(&self, mesh: &egui::Mesh) -> Result<Mesh, Error> {
        let image = self.textures[&mesh.texture_id].image();
        // egui takes plain colours from the very corner of its texture, where an image fades out.
        let least = 0.5 / image.size().as_vec2();
        let vertices = mesh.vertices.iter().map(|it| {
            let [red, green, blue, alpha] = it.color.to_srgba_unmultiplied();
            let mut vertex =
                Vertex::new([it.pos.x, it.pos.y], Vec2::new(it.uv.x, it.uv.y).max(least));
            vertex.color = Color::rgba(red, green, blue, alpha);
            vertex
        });
        Ok(Mesh::new(vertices.collect(), mesh.indices.as_chunks().0.to_vec())?.with_image(image))
    }
}
