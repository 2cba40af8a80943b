//! Reads and writes `mesh`, `polygon` and `line`.

use glam::Vec2;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{Hex, Integer, List, Number, Pair, non_default, pairs};
use crate::drawable::Recipe;
use crate::{Color, Mesh, Vertex};

image_keys! {
    MeshKeys { points: Vec<Pair>, uvs: Vec<Pair>, colors: Vec<Hex>, triangles: Vec<List<Integer, 3>>, filter: FilterName, antialias: bool }
}
keys! { PolygonKeys { points: Vec<Pair>; color: Hex, antialias: bool } }
keys! { LineKeys { points: Vec<Pair>; width: Number, color: Hex, closed: bool, antialias: bool } }

impl MeshKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Mesh, ValueError> {
        let image = assets.optional_image(self.take_source())?;
        let points = self.points.ok_or("missing key `points`")?;
        let triangles = self.triangles.ok_or("missing key `triangles`")?;
        if image.is_some() && self.uvs.is_none() {
            return Err("a mesh with an image needs `uvs`".into());
        }
        let uvs = self.uvs.unwrap_or_else(|| vec![Vec2::ZERO.into(); points.len()]);
        let colors = self.colors.unwrap_or_else(|| vec![Hex(Color::WHITE); points.len()]);
        for (key, count) in [("uvs", uvs.len()), ("colors", colors.len())] {
            if count != points.len() {
                return Err(
                    format!("there are {count} `{key}` for {} `points`", points.len()).into()
                );
            }
        }
        if let Some(Integer(index)) = triangles.iter().flat_map(|it| it.0).find(|index| index.0 < 0)
        {
            return Err(format!("a triangle names vertex {index}").into());
        }
        let vertices = points.into_iter().zip(uvs).zip(colors);
        let mut mesh = Mesh::new(
            vertices
                .map(|((point, uv), color)| Vertex::new(point, uv).with_color(color.0))
                .collect(),
            triangles.into_iter().map(|it| it.0.map(|index| index.0.cast_unsigned())).collect(),
        )?;
        mesh.filter = self.filter.map(Into::into);
        Ok(image.iter().fold(mesh, Mesh::with_image).with_antialias(self.antialias == Some(true)))
    }
}

impl PolygonKeys {
    pub fn read(self) -> Result<Mesh, ValueError> {
        let mesh = Mesh::polygon(self.points, self.color.map_or(Color::WHITE, |hex| hex.0))?;
        Ok(mesh.with_antialias(self.antialias == Some(true)))
    }
}

impl LineKeys {
    pub fn read(self) -> Result<Mesh, ValueError> {
        let (width, color) =
            (self.width.map_or(1.0, |it| it.0), self.color.map_or(Color::WHITE, |hex| hex.0));
        let mesh = match self.closed {
            _ if width < 0.0 => return Err(format!("`width` {width} is negative").into()),
            Some(true) => Mesh::closed_line(self.points, width, color)?,
            _ => Mesh::line(self.points, width, color)?,
        };
        Ok(mesh.with_antialias(self.antialias == Some(true)))
    }
}

/// The keys of a mesh, in the simplest of the three forms that describes it.
#[cfg_attr(
    target_pointer_width = "64",
    expect(clippy::large_enum_variant, reason = "one lives only while its node is written")
)]
pub(super) enum MeshForm {
    Polygon(PolygonKeys),
    Line(LineKeys),
    Mesh(MeshKeys),
}

pub(super) fn write(mesh: &Mesh, names: &mut AssetNames<'_>) -> Result<MeshForm, ValueError> {
    let vertices = || mesh.vertices().iter();
    let points = vertices().map(|vertex| vertex.position.into()).collect();
    let antialias = non_default(mesh.antialias(), false);
    // Only `mesh` has the key `filter`, which also holds for an image that an animation sets later.
    Ok(match (mesh.recipe(), mesh.image(), mesh.filter) {
        (&Recipe::Polygon(color), None, None) => MeshForm::Polygon(PolygonKeys {
            points,
            color: non_default(color, Color::WHITE).map(Hex),
            antialias,
        }),
        (Recipe::Line { points, width, color, closed }, None, None) => MeshForm::Line(LineKeys {
            points: pairs(points),
            width: non_default(width.max(0.0), 1.0).map(Number),
            color: non_default(*color, Color::WHITE).map(Hex),
            closed: non_default(*closed, false),
            antialias,
        }),
        (_, image, _) => {
            let has_uvs = image.is_some() || vertices().any(|vertex| vertex.uv != Vec2::ZERO);
            let has_colors = vertices().any(|vertex| vertex.color != Color::WHITE);
            let triangles =
                mesh.triangles().iter().map(|it| List(it.map(|index| Integer(index as i32))));
            MeshForm::Mesh(MeshKeys {
                points: Some(points),
                uvs: has_uvs.then(|| vertices().map(|vertex| vertex.uv.into()).collect()),
                colors: has_colors.then(|| vertices().map(|vertex| Hex(vertex.color)).collect()),
                triangles: Some(triangles.collect()),
                filter: mesh.filter.map(Into::into),
                antialias,
                ..MeshKeys::from_source(
                    image.map(|image| names.image(image)).transpose()?.unwrap_or_default(),
                )
            })
        }
    })
}
