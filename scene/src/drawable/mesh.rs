//! Triangles: textured meshes, convex polygons and lines.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::stroke;
use crate::primitive::Triangle;
use crate::{Color, Error, Filter, Image, Rect, Vertex};

/// How a mesh was described, which is how it is saved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Recipe {
    Triangles,
    Polygon(Color),
    Line { points: Vec<Vec2>, width: f32, color: Color, closed: bool },
}

#[derive(Clone, Debug, PartialEq)]
struct Geometry {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    bounds: Rect,
    recipe: Recipe,
}

/// Triangles of either winding, painted in order. Cloning one is cheap. Edges are smooth only
/// [when asked](Self::with_antialias).
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Mesh};
///
/// let kite = Mesh::polygon([[0.0, -20.0], [10.0, 0.0], [0.0, 30.0], [-10.0, 0.0]], Color::WHITE)?;
/// assert_eq!(kite.triangles().len(), 2);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    geometry: Arc<Geometry>,
    image: Option<Image>,
    pub(crate) filter: Option<Filter>,
    /// If it is antialiased: for each triangle, a bit for each edge that no other shares.
    smooth_edges: Option<Arc<[u8]>>,
}

impl Mesh {
    /// Triangles that each name three of `vertices`.
    ///
    /// # Errors
    /// If an index is out of range, or a number is not finite.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        Self::build(vertices, triangles, Recipe::Triangles)
    }

    /// A filled convex polygon.
    ///
    /// # Errors
    /// If it has fewer than three points, is not convex, or a number is not finite.
    pub fn polygon(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        color: Color,
    ) -> Result<Self, Error> {
        let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
        if points.len() < 3 {
            return refuse(format!("a polygon needs 3 points or more, not {}", points.len()));
        }
        if !is_convex(&points) {
            return refuse("the polygon is not convex; split it, or give its triangles as a mesh");
        }
        let fan = (2..points.len() as u32).map(|last| [0, last - 1, last]).collect();
        Self::build(plain(points, color), fan, Recipe::Polygon(color))
    }

    /// A line of `width` through the points, with flat ends and mitred corners.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn line(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        width: f32,
        color: Color,
    ) -> Result<Self, Error> {
        Self::stroked(points.into_iter().map(Into::into).collect(), width, color, false)
    }

    /// As [`line`](Self::line), and back to the first point.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn closed_line(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        width: f32,
        color: Color,
    ) -> Result<Self, Error> {
        Self::stroked(points.into_iter().map(Into::into).collect(), width, color, true)
    }

    /// Textures it with `image`.
    #[must_use]
    pub fn with_image(mut self, image: &Image) -> Self {
        self.image = Some(image.clone());
        self
    }

    /// Sets how texels are sampled, whatever the scene or the atlas of this or any later image says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// Sets whether its outer edges are smooth. Those are the edges whose two vertices no other triangle
    /// shares, and each takes one more quad.
    #[must_use]
    pub fn with_antialias(mut self, antialiased: bool) -> Self {
        self.smooth_edges = antialiased.then(|| outer_edges(self.triangles()));
        self
    }

    /// Whether its outer edges are smooth.
    pub fn antialias(&self) -> bool {
        self.smooth_edges.is_some()
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.geometry.vertices
    }

    /// Three indices into the vertices for each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.geometry.triangles
    }

    /// The texture, if it has one.
    pub fn image(&self) -> Option<&Image> {
        self.image.as_ref()
    }

    /// How texels are sampled: as was set, or else as the image's atlas says, or else linearly.
    pub fn filter(&self) -> Filter {
        self.own_filter().unwrap_or_default()
    }

    fn own_filter(&self) -> Option<Filter> {
        self.filter.or(self.image().and_then(Filter::of_atlas))
    }

    /// Takes as many finite vertices as it has. It allocates only if it shares the old ones with a clone.
    pub(crate) fn set_vertices(&mut self, vertices: &[Vertex]) {
        let geometry = Arc::make_mut(&mut self.geometry);
        geometry.vertices.copy_from_slice(vertices);
        geometry.bounds = Rect::around(vertices.iter().map(|vertex| vertex.position));
        geometry.recipe = Recipe::Triangles;
    }

    pub(crate) fn recipe(&self) -> &Recipe {
        &self.geometry.recipe
    }

    pub(super) fn bounds(&self) -> Rect {
        self.geometry.bounds
    }

    pub(super) fn primitives(&self) -> impl Iterator<Item = Triangle<'_>> {
        let filter = self.own_filter();
        self.triangles().iter().enumerate().map(move |(at, indices)| Triangle {
            image: self.image(),
            vertices: indices.map(|index| self.vertices()[index as usize]),
            filter,
            smooth_edges: self.smooth_edges.as_ref().map_or(0, |edges| edges[at]),
        })
    }

    fn stroked(points: Vec<Vec2>, width: f32, color: Color, closed: bool) -> Result<Self, Error> {
        if !width.is_finite() || !points.iter().all(|point| point.is_finite()) {
            return refuse("the line's width or one of its points is not finite");
        }
        let (outline, triangles) = stroke::stroke(&points, width, closed);
        Self::build(plain(outline, color), triangles, Recipe::Line { points, width, color, closed })
    }

    fn build(
        vertices: Vec<Vertex>,
        triangles: Vec<[u32; 3]>,
        recipe: Recipe,
    ) -> Result<Self, Error> {
        let count = vertices.len();
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count)
        {
            return refuse(format!("a triangle names vertex {index}, but there are only {count}"));
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return refuse(format!("vertex {index} is not finite"));
        }
        let bounds = Rect::around(vertices.iter().map(|vertex| vertex.position));
        let geometry = Arc::new(Geometry { vertices, triangles, bounds, recipe });
        Ok(Self { geometry, image: None, filter: None, smooth_edges: None })
    }
}

fn refuse<T>(cause: impl ToString) -> Result<T, Error> {
    Err(Error::Geometry { cause: cause.to_string() })
}

fn outer_edges(triangles: &[[u32; 3]]) -> Arc<[u8]> {
    let edges = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]);
    let mut users = FxHashMap::<_, u32>::default();
    triangles.iter().flat_map(edges).for_each(|edge| *users.entry(edge).or_default() += 1);
    let bits = |all: [_; 3]| (0..3).map(|at| u8::from(users[&all[at]] == 1) << at).sum();
    triangles.iter().map(edges).map(bits).collect()
}

/// Vertices of one colour, with an image stretched over their bounds.
fn plain(points: Vec<Vec2>, color: Color) -> Vec<Vertex> {
    let bounds = Rect::around(points.iter().copied());
    let uv = |point: Vec2| (point - bounds.min) / bounds.size().max(Vec2::splat(1e-20));
    points.into_iter().map(|point| Vertex::new(point, uv(point)).with_color(color)).collect()
}

/// Whether it turns only one way, and only once around. Rounding may leave a slight dent.
fn is_convex(points: &[Vec2]) -> bool {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let edges: Vec<_> = edges.filter_map(|(&from, &to)| (to - from).try_normalize()).collect();
    let turns = edges.iter().zip(edges.iter().cycle().skip(1));
    let turned: f64 = turns.map(|(a, b)| f64::from(a.perp_dot(*b).atan2(a.dot(*b)).abs())).sum();
    turned < std::f64::consts::TAU + 0.02
}
