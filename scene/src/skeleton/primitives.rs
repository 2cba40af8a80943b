//! A skeleton as plain primitives, for picking, for its bounds and for the profiler.

use glam::Vec2;

use super::drawable::Skeleton;
use super::part::Form;
use crate::primitive::{PrimitiveSink, TexturedRect, Triangle};
use crate::{Color, Rect, Vertex};

impl Skeleton {
    /// Skins it on the CPU, which drawing never does.
    pub(crate) fn send(&self, sink: &mut impl PrimitiveSink) {
        let pose = self.present_pose();
        for (slot, part) in
            pose.parts.iter().filter_map(|&id| Some((pose.slots[id.slot as usize], self.part(id)?)))
        {
            let (image, filter) = (Some(part.image), self.filter_for(part.image));
            match part.form {
                Form::Rect(Rect { min, max }) => {
                    let transform = Some(pose.bones[part.bone] * part.transform);
                    sink.rect(TexturedRect {
                        transform,
                        filter,
                        color: slot.color,
                        ..TexturedRect::new(image, min, max)
                    });
                }
                Form::Mesh(mesh) => {
                    let vertex = |index: u32| {
                        let pulled = part.pulls(mesh, index).map(|pull| {
                            let terms = slot.deform.iter().filter(|term| term.1 != 0.0);
                            let offset: Vec2 = terms
                                .map(|&(key, weight)| part.offset(mesh, &pull, key.into()) * weight)
                                .sum();
                            pose.bones[pull.bone].transform_point2(pull.point + offset) * pull.share
                        });
                        Vertex::new(pulled.sum::<Vec2>(), mesh.uvs[index as usize])
                            .with_color(Color::from_premultiplied(slot.color))
                    };
                    for indices in &mesh.triangles {
                        sink.triangle(Triangle {
                            image,
                            vertices: indices.map(vertex),
                            filter,
                            smooth_edges: 0,
                        });
                    }
                }
            }
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        let mut corners = Corners(Vec::new());
        self.send(&mut corners);
        Rect::around(corners.0)
    }

    /// Whether `point` lies on a texel of an image that has any alpha, or inside a triangle.
    pub(crate) fn is_hit(&self, point: Vec2) -> bool {
        let mut probe = Probe { point, is_hit: false };
        if point.length() <= self.radius() {
            self.send(&mut probe);
        }
        probe.is_hit
    }
}

struct Corners(Vec<Vec2>);

impl PrimitiveSink for Corners {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let corners = Rect { min: rect.from, max: rect.to }.corners();
        self.0.extend(corners.map(|it| rect.transform.unwrap_or_default().transform_point2(it)));
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        self.0.extend(triangle.vertices.map(|it| it.position));
    }
}

struct Probe {
    point: Vec2,
    is_hit: bool,
}

impl PrimitiveSink for Probe {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        self.is_hit |= rect.color.w > 0.0 && rect.is_solid_at(self.point);
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        self.is_hit |= triangle.vertices[0].color.alpha() > 0 && triangle.contains(self.point);
    }
}
