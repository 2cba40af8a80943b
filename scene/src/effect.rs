//! What can be done to a finished picture.

use std::sync::Arc;

use glam::Vec2;

use crate::{Color, Error, Image, Material, Parameter};

/// A change to the picture of a [layer](crate::Node::with_layer), a [backdrop](crate::Node::with_backdrop) or a
/// [camera](crate::Camera::with_effects). Cloning one is cheap.
///
/// Lengths are in the units of the node, or in the screen's pixels for a camera. Offsets and directions do
/// not turn with the node. Each constructor names the effect's parameters, which
/// [`set_layer_parameter`](crate::NodeMut::set_layer_parameter) and [actions](crate::motion::layer_parameter_to) can change.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::motion::layer_parameter_to;
/// use hitofude::{Color, Effect, Node, Scene};
///
/// let mut scene = Scene::new();
/// let effects = [Effect::outline(2.0, Color::WHITE), Effect::blur(0.0)];
/// let hero = scene.add(scene.root(), Node::group().with_layer(effects));
/// scene.run(hero, layer_parameter_to(1.0, 1, "blur", 8.0));
/// scene.advance(0.5);
/// assert_eq!(scene.node(hero).unwrap().layer().unwrap()[1], Effect::blur(4.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    kind: EffectKind,
    /// In the order of the kind's names.
    values: [Parameter; 3],
}

/// What an [`Effect`] does. Its constructors describe each kind.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the constructors of `Effect` describe the variants")]
pub enum EffectKind {
    Blur,
    Shadow,
    Outline,
    Bloom,
    ColorMatrix(Arc<[[f32; 5]; 4]>),
    /// With the number of entries along each side of the cube.
    Lookup(Image, u32),
    Pixelate,
    Vignette,
    Displacement(Image),
    Wipe,
    Dissolve,
    Material(Material),
}

impl EffectKind {
    /// Its key in a scene file, and the names of its parameters.
    fn names(&self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Blur => ("blur", &["blur"]),
            Self::Shadow => ("shadow", &["offset", "blur", "color"]),
            Self::Outline => ("outline", &["width", "color"]),
            Self::Bloom => ("bloom", &["threshold", "blur", "intensity"]),
            Self::ColorMatrix(_) => ("color_matrix", &["amount"]),
            Self::Lookup(..) => ("lookup", &["amount"]),
            Self::Pixelate => ("pixelate", &["size"]),
            Self::Vignette => ("vignette", &["radius", "softness", "color"]),
            Self::Displacement(_) => ("displacement", &["strength", "offset"]),
            Self::Wipe => ("wipe", &["progress", "direction", "softness"]),
            Self::Dissolve => ("dissolve", &["progress", "size"]),
            Self::Material(_) => ("material", &[]),
        }
    }
}

impl Effect {
    /// A Gaussian blur. The parameter `blur` is its standard deviation.
    pub fn blur(blur: f32) -> Self {
        Self::of(EffectKind::Blur, &[blur.into()])
    }

    /// Puts the picture's alpha behind it: moved by `offset`, blurred by `blur`, and in `color`. With no offset
    /// it is a glow.
    pub fn shadow(offset: impl Into<Vec2>, blur: f32, color: Color) -> Self {
        Self::of(EffectKind::Shadow, &[offset.into().into(), blur.into(), color.into()])
    }

    /// Puts the picture's alpha behind it: grown by `width` in every direction, and in `color`.
    pub fn outline(width: f32, color: Color) -> Self {
        Self::of(EffectKind::Outline, &[width.into(), color.into()])
    }

    /// Blurs the parts that are brighter than `threshold`, from 0 to 1, by `blur`. It adds their light to the
    /// picture, times `intensity`.
    pub fn bloom(threshold: f32, blur: f32, intensity: f32) -> Self {
        Self::of(EffectKind::Bloom, &[threshold.into(), blur.into(), intensity.into()])
    }

    /// Makes red, green, blue and alpha each from one row. A row has a factor for each of those four, with
    /// straight alpha and from 0 to 1, and then a number to add. Clear pixels stay clear.
    ///
    /// The parameter `amount` is 1 at first. At 0 the picture is unchanged.
    pub fn color_matrix(rows: [[f32; 5]; 4]) -> Self {
        Self::of(EffectKind::ColorMatrix(rows.into()), &[1.0.into()])
    }

    /// Looks each colour up in a table, for colour grading. The table is a cube of n × n × n entries, cut into
    /// n squares that lie in a strip or a grid, such as 256 × 16 or 512 × 512. Red rises to the right and green
    /// downwards in each square, and blue from one square to the next.
    ///
    /// The parameter `amount` is 1 at first. At 0 the picture is unchanged.
    ///
    /// # Errors
    /// If the image's size is not that of such a table.
    pub fn lookup(table: &Image) -> Result<Self, Error> {
        let (size, entries) = (table.size(), table.size().element_product());
        let side = f64::from(entries).cbrt().round() as u32;
        if side < 2 || side.pow(3) != entries || size % side != glam::UVec2::ZERO {
            let cause = format!(
                "{} × {} is no size for a lookup table, which has n squares of n × n, such as 256 × 16",
                size.x, size.y
            );
            return Err(Error::Image { name: table.name().to_owned(), cause });
        }
        Ok(Self::of(EffectKind::Lookup(table.clone(), side), &[1.0.into()]))
    }

    /// Fills squares of `size` with the colour at their middle.
    pub fn pixelate(size: f32) -> Self {
        Self::of(EffectKind::Pixelate, &[size.into()])
    }

    /// Moves colours towards `color`, away from the picture's middle. That starts at `radius`, and is complete
    /// `softness` further out. The picture's corners lie at 1.
    pub fn vignette(radius: f32, softness: f32, color: Color) -> Self {
        Self::of(EffectKind::Vignette, &[radius.into(), softness.into(), color.into()])
    }

    /// Reads each pixel from elsewhere, as heat haze or water does. The red of `map` says how far to the right
    /// and its green how far down: 128 is not at all, and 255 is the whole `strength`.
    ///
    /// The map repeats, with a texel for each unit. The parameter `offset` moves it, and is 0 at first.
    pub fn displacement(map: &Image, strength: impl Into<Vec2>) -> Self {
        Self::of(
            EffectKind::Displacement(map.clone()),
            &[strength.into().into(), Vec2::ZERO.into()],
        )
    }

    /// Clears the picture behind an edge that crosses it in `direction`, as `progress` goes from 0 to 1. The
    /// edge is as wide as the share `softness` of the picture.
    pub fn wipe(progress: f32, direction: impl Into<Vec2>, softness: f32) -> Self {
        Self::of(EffectKind::Wipe, &[progress.into(), direction.into().into(), softness.into()])
    }

    /// Clears the picture in random squares of `size`, as `progress` goes from 0 to 1.
    pub fn dissolve(progress: f32, size: f32) -> Self {
        Self::of(EffectKind::Dissolve, &[progress.into(), size.into()])
    }

    /// Runs your own WGSL over the picture, as if that were one sprite. Its parameters are the material's, and
    /// the material's [padding](Material::with_padding) makes room around the picture.
    pub fn material(material: Material) -> Self {
        Self::of(EffectKind::Material(material), &[])
    }

    /// Its key in a scene file, such as `blur`.
    pub fn name(&self) -> &'static str {
        self.kind.names().0
    }

    /// Its parameters, each after its name.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Parameter)> {
        let own = self.kind.names().1.iter().copied().zip(self.values);
        own.chain(self.own_material().into_iter().flat_map(Material::parameters))
    }

    /// A copy in which the parameter `name` has `value`.
    ///
    /// # Errors
    /// If it has no parameter of that name and type.
    pub fn with_parameter(&self, name: &str, value: impl Into<Parameter>) -> Result<Self, Error> {
        let (mut copy, value) = (self.clone(), value.into());
        if copy.replace_parameter(name, value) {
            return Ok(copy);
        }
        let what = format!("the effect `{}` has no {} called", self.name(), value.type_name());
        let alike = self.parameters().filter(|(_, it)| it.type_name() == value.type_name());
        Err(Error::not_found(&what, name, alike.map(|(name, _)| name)))
    }

    /// Sets a parameter that it has, if the type stays the same. Returns whether it did.
    pub(crate) fn replace_parameter(&mut self, name: &str, value: Parameter) -> bool {
        if let EffectKind::Material(material) = &mut self.kind {
            return material.replace_parameter(name, value);
        }
        let place = self.kind.names().1.iter().position(|known| *known == name);
        let place = place.filter(|&at| self.values[at].type_name() == value.type_name());
        place.inspect(|&at| self.values[at] = value).is_some()
    }

    pub(crate) fn kind(&self) -> &EffectKind {
        &self.kind
    }

    pub(crate) fn values(&self) -> [Parameter; 3] {
        self.values
    }

    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        let own = match &self.kind {
            EffectKind::Lookup(image, _) | EffectKind::Displacement(image) => Some(image),
            _ => None,
        };
        let further = self.own_material().into_iter().flat_map(Material::images);
        own.into_iter().chain(further.map(|(_, image, _)| image))
    }

    pub(crate) fn is_finite(&self) -> bool {
        let rest = match &self.kind {
            EffectKind::ColorMatrix(rows) => rows.as_flattened().iter().all(|it| it.is_finite()),
            EffectKind::Material(material) => material.is_finite(),
            _ => true,
        };
        rest && self.values.iter().all(|value| value.to_vec4().is_finite())
    }

    pub(crate) fn own_material(&self) -> Option<&Material> {
        if let EffectKind::Material(material) = &self.kind { Some(material) } else { None }
    }

    /// A copy that runs `material` in place of its own.
    pub(crate) fn with_own_material(&self, material: Material) -> Self {
        Self { kind: EffectKind::Material(material), values: self.values }
    }

    fn of(kind: EffectKind, values: &[Parameter]) -> Self {
        Self { kind, values: std::array::from_fn(|at| *values.get(at).unwrap_or(&0.0.into())) }
    }
}
