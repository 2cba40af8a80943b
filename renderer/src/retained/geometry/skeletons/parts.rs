//! The shape of one attachment in the track table, which all the skeletons of its rig share.
//!
//! It is a *record* for each quad, and then the vertices. A record is the texels at which three vertices start, and a triangle's third uv. A
//! vertex is a *pull* for each of its bones: a point, a weight, and the bone's texel in a pose. After each pull come its offsets in
//! the keys of the mesh's deformations, two to a texel.

use glam::{Vec2, Vec3};
use hitofude_scene::sync::{
    Form, NodeIndex, Part, PartId, PrimitiveSink, Pull, SkeletonData, TexturedRect, Triangle,
};
use hitofude_scene::{Blend, Vertex};

use super::poses::PoseLayout;
use crate::atlas::FrameHold;
use crate::layout::{FrameId, LAST_PULL, TableTexel};
use crate::retained::geometry::context::{Output, QuadSink, Source};
use crate::retained::geometry::local_quad::LocalQuad;
use crate::retained::geometry::tracks::Block;
use crate::retained::geometry::writer::QuadWriter;

#[derive(Debug)]
pub(super) struct Shape {
    pub block: Block,
    /// Their corners mean nothing. The record of each lies at its own place in the block.
    pub quads: Vec<LocalQuad>,
    pub blend: Blend,
    /// The word of its slot's colour in a pose. Then the texels of a pull, with the texel of its slot's deformation above them.
    pub words: [u32; 2],
    /// An image that a game has put in a slot is known by its address, which must stay its own.
    _image: hitofude_scene::Image,
    _holds: Vec<FrameHold>,
}

/// The texels of one shape's vertices.
struct Vertices<'a> {
    part: Part<'a>,
    texels: Vec<TableTexel>,
    /// By vertex of the mesh: where it starts, if it has been added.
    known: Vec<Option<u32>>,
}

impl Shape {
    #[cold]
    pub fn new(
        source: Source<'_>,
        (node, data): (NodeIndex, SkeletonData<'_>),
        (id, part): (PartId, Part<'_>),
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> Self {
        let (image, filter) = (Some(part.image), data.filter_for(part.image));
        let (mut sink, mut ends) = (writer.begin(source, node, out.images), Vec::new());
        match part.form {
            Form::Rect(area) => sink.rect(TexturedRect {
                transform: Some(part.transform),
                filter,
                ..TexturedRect::new(image, area.min, area.max)
            }),
            Form::Mesh(mesh) => {
                // A triangle may be cut. With these corners, those of its pieces say how much of each vertex they are.
                for indices in &mesh.triangles {
                    let vertices = [0, 1, 2].map(|at| {
                        Vertex::new(
                            [Vec2::ZERO, Vec2::X, Vec2::Y][at],
                            mesh.uvs[indices[at] as usize],
                        )
                    });
                    sink.triangle(Triangle { image, vertices, filter, smooth_edges: 0 });
                    ends.push(sink.quad_count());
                }
            }
        }
        sink.finish(node, out.diagnostics);

        let (quads, mut vertices) = (
            writer.tessellator().quads().to_vec(),
            Vertices { part, texels: Vec::new(), known: Vec::new() },
        );
        let starts = Vec::from_iter(quads.iter().enumerate().map(|(at, quad)| {
            let triangle = ends.partition_point(|&end| end <= at);
            [0, 1, 2].map(|corner| vertices.add(quad.corners[corner], triangle))
        }));
        let block = writer.tracks.take((quads.len() + vertices.texels.len()) as u32);
        let first = block.first + quads.len() as u32;
        let records = starts.iter().zip(&quads).map(|([a, b, c], quad)| {
            [first + a, first + b, first + c, bytemuck::cast(quad.triangle.0)]
        });
        writer
            .tracks
            .write(block.first, &Vec::from_iter(records.chain(vertices.texels.iter().copied())));

        let (layout, regions) = (PoseLayout::of(data), quads.iter().filter(|quad| quad.is_region));
        let keys = if let Form::Mesh(mesh) = part.form { mesh.offsets.len() as u32 } else { 0 };
        Self {
            block,
            blend: part.blend,
            words: [
                layout.color_word(id.slot),
                (1 + keys.div_ceil(2)) | layout.deform_texel(id.slot) << 16,
            ],
            _image: part.image.clone(),
            _holds: regions.map(|quad| out.images.hold(FrameId::in_word(quad.frame))).collect(),
            quads,
        }
    }
}

impl Vertices<'_> {
    /// Returns where the vertex for a corner starts. For a mesh, the corner is that of a piece of one `triangle`.
    fn add(&mut self, corner: Vec2, triangle: usize) -> u32 {
        let (start, part) = (self.texels.len() as u32, self.part);
        let pull = |bone: usize, share: f32, point: Vec2| {
            [point.x.to_bits(), point.y.to_bits(), share.to_bits(), PoseLayout::bone_texel(bone)]
        };
        let Form::Mesh(mesh) = part.form else {
            self.texels.push(pull(part.bone, 1.0, corner));
            self.texels[start as usize][3] |= LAST_PULL;
            return start;
        };
        let shares = Vec3::new(1.0 - corner.element_sum(), corner.x, corner.y).to_array();
        let blended = mesh.triangles[triangle].into_iter().zip(shares).filter(|it| it.1 != 0.0);
        if let Some((vertex, _)) = blended.clone().find(|it| it.1 == 1.0) {
            self.known.resize(mesh.uvs.len(), None);
            if let Some(known) = self.known[vertex as usize] {
                return known;
            }
            self.known[vertex as usize] = Some(start);
        }
        let mut last = 0;
        for (own @ Pull { bone, share, point, .. }, factor) in blended
            .flat_map(|(vertex, factor)| part.pulls(mesh, vertex).map(move |it| (it, factor)))
        {
            last = self.texels.len();
            self.texels.push(pull(bone, share * factor, point));
            let offset = |key: usize| {
                if key < mesh.offsets.len() { part.offset(mesh, &own, key) } else { Vec2::ZERO }
            };
            self.texels.extend(
                (0..mesh.offsets.len())
                    .step_by(2)
                    .map(|key| bytemuck::cast::<_, TableTexel>([offset(key), offset(key + 1)])),
            );
        }
        self.texels[last][3] |= LAST_PULL;
        start
    }
}
