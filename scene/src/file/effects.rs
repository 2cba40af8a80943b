//! Reads and writes `layer`, `backdrop` and a camera's `effects`.

use glam::Vec2;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::{at_most_one, check_not_negative, check_share};
use super::error::ValueError;
use super::image_source::image_keys;
use super::materials::MaterialKeys;
use super::values::{Hex, List, Number, Object, Pair, non_empty};
use crate::effect::EffectKind;
use crate::{Color, Effect, Parameter, limits};

pub(super) type EffectList = Vec<Object<EffectKeys>>;

keys! { LayerKeys { effects: EffectList } }

keys! {
    /// An effect has exactly one key.
    EffectKeys {
        blur: Number,
        shadow: Object<ShadowKeys>,
        outline: Object<OutlineKeys>,
        bloom: Object<BloomKeys>,
        color_matrix: Object<MatrixKeys>,
        lookup: Object<LookupKeys>,
        pixelate: Number,
        vignette: Object<VignetteKeys>,
        displacement: Object<DisplacementKeys>,
        wipe: Object<WipeKeys>,
        dissolve: Object<DissolveKeys>,
        material: Object<MaterialKeys>,
    }
}

keys! { ShadowKeys { offset: Pair, blur: Number, color: Hex } }
keys! { OutlineKeys { width: Number, color: Hex } }
keys! { BloomKeys { threshold: Number, blur: Number, intensity: Number } }
keys! { MatrixKeys { rows: List<List<Number, 5>, 4>; amount: Number } }
image_keys! { LookupKeys { amount: Number } }
keys! { VignetteKeys { radius: Number, softness: Number, color: Hex } }
image_keys! { DisplacementKeys { strength: Pair, offset: Pair } }
keys! { WipeKeys { progress: Number, direction: Pair, softness: Number } }
keys! { DissolveKeys { progress: Number, size: Number } }

impl LayerKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Vec<Effect>, ValueError> {
        read_effects(self.effects.unwrap_or_default(), assets)
    }

    pub fn write(effects: &[Effect], names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        Ok(Self { effects: write_effects(effects, names)? })
    }
}

pub(super) fn read_effects(
    list: EffectList,
    assets: &mut AssetCache<'_>,
) -> Result<Vec<Effect>, ValueError> {
    check_count(list.len())?;
    let read = |(index, keys): (usize, Object<EffectKeys>)| {
        keys.0.read(assets).and_then(checked).map_err(|it| it.under(&format!("effect {index}")))
    };
    list.into_iter().enumerate().map(read).collect()
}

/// Returns `None` for an empty list, so that its key is left out.
pub(super) fn write_effects(
    effects: &[Effect],
    names: &mut AssetNames<'_>,
) -> Result<Option<EffectList>, ValueError> {
    check_count(effects.len())?;
    let write = |it: &Effect| Ok(EffectKeys::write(&checked(in_range(it))?, names)?.into());
    effects.iter().map(write).collect::<Result<_, _>>().map(non_empty)
}

fn check_count(count: usize) -> Result<(), String> {
    match count > limits::EFFECTS {
        true => Err(format!("it has {count} effects; the limit is {}", limits::EFFECTS)),
        false => Ok(()),
    }
}

fn is_share(name: &str) -> bool {
    matches!(name, "threshold" | "amount" | "progress")
}

/// An ease may have carried a number out of its range, where it counts as the nearest end.
fn in_range(effect: &Effect) -> Effect {
    let mut copy = effect.clone();
    for (name, value) in effect.parameters().filter(|_| effect.name() != "material") {
        if let Parameter::Number(number) = value {
            let most = if is_share(name) { 1.0 } else { f32::INFINITY };
            copy.replace_parameter(name, number.clamp(0.0, most).into());
        }
    }
    copy
}

fn checked(effect: Effect) -> Result<Effect, ValueError> {
    let padding = match effect.kind() {
        EffectKind::Material(material) => Some(("padding", material.padding().into())),
        _ => None,
    };
    for (name, value) in effect.parameters().filter(|_| padding.is_none()).chain(padding) {
        let largest = value.to_vec4().abs().max_element();
        match value {
            Parameter::Number(number) if is_share(name) => check_share(name, Number(number))?,
            // It scrolls a map that repeats, so it costs nothing however large it is.
            _ if (effect.name(), name) == ("displacement", "offset") => 0.0,
            _ if largest > limits::EFFECT_LENGTH => {
                let limit = limits::EFFECT_LENGTH;
                return Err(format!("`{name}` {largest} is too large; the limit is {limit}").into());
            }
            Parameter::Number(number) => check_not_negative(name, Number(number))?,
            _ => 0.0,
        };
    }
    Ok(effect)
}

impl EffectKeys {
    fn read(self, assets: &mut AssetCache<'_>) -> Result<Effect, ValueError> {
        let number = |given: Option<Number>, default| given.map_or(default, |it| it.0);
        let pair = |given: Option<Pair>, default| given.map_or(default, Vec2::from);
        let color = |given: Option<Hex>| given.map_or(Color::BLACK, |it| it.0);
        let matrix = self.color_matrix.map(|Object(keys)| {
            Effect::color_matrix(keys.rows.0.map(|row| row.0.map(|it| it.0)))
                .with_parameter("amount", number(keys.amount, 1.0))
        });
        let lookup = self.lookup.map(|Object(mut keys)| -> Result<_, ValueError> {
            let effect = Effect::lookup(&assets.image(keys.take_source())?)?;
            Ok(effect.with_parameter("amount", number(keys.amount, 1.0))?)
        });
        let displacement = self.displacement.map(|Object(mut keys)| -> Result<_, ValueError> {
            let (map, strength) = (assets.image(keys.take_source())?, Vec2::splat(4.0));
            let effect = Effect::displacement(&map, pair(keys.strength, strength));
            Ok(effect.with_parameter("offset", pair(keys.offset, Vec2::ZERO))?)
        });
        let shadow = self.shadow.map(|Object(it)| {
            Effect::shadow(pair(it.offset, Vec2::ZERO), number(it.blur, 0.0), color(it.color))
        });
        let outline =
            self.outline.map(|Object(it)| Effect::outline(number(it.width, 1.0), color(it.color)));
        let bloom = self.bloom.map(|Object(it)| {
            Effect::bloom(
                number(it.threshold, 0.7),
                number(it.blur, 8.0),
                number(it.intensity, 1.0),
            )
        });
        let vignette = self.vignette.map(|Object(it)| {
            Effect::vignette(number(it.radius, 0.5), number(it.softness, 0.6), color(it.color))
        });
        let wipe = self.wipe.map(|Object(it)| {
            let direction = pair(it.direction, Vec2::X);
            Effect::wipe(number(it.progress, 0.0), direction, number(it.softness, 0.0))
        });
        let dissolve = self
            .dissolve
            .map(|Object(it)| Effect::dissolve(number(it.progress, 0.0), number(it.size, 1.0)));
        let material = self.material.map(|keys| keys.0.read(assets).map(Effect::material));
        let choices = [
            ("blur", self.blur.map(|it| Effect::blur(it.0))),
            ("shadow", shadow),
            ("outline", outline),
            ("bloom", bloom),
            ("color_matrix", matrix.transpose()?),
            ("lookup", lookup.transpose()?),
            ("pixelate", self.pixelate.map(|it| Effect::pixelate(it.0))),
            ("vignette", vignette),
            ("displacement", displacement.transpose()?),
            ("wipe", wipe),
            ("dissolve", dissolve),
            ("material", material.transpose()?),
        ];
        let effect = at_most_one(choices, "give each an object of its own in the list")?;
        Ok(effect.ok_or("it needs a key that says what it does, such as `blur`")?)
    }

    fn write(effect: &Effect, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let values = effect.values();
        let number = |at: usize| Some(Number(values[at].to_vec4().x));
        let pair = |at: usize| Some(Pair::from(values[at].to_vec4().truncate().truncate()));
        let color = values
            .iter()
            .find_map(|it| if let Parameter::Color(it) = it { Some(Hex(*it)) } else { None });
        let mut keys = Self::default();
        match effect.kind() {
            EffectKind::Blur => keys.blur = number(0),
            EffectKind::Shadow => {
                keys.shadow = Some(ShadowKeys { offset: pair(0), blur: number(1), color }.into())
            }
            EffectKind::Outline => {
                keys.outline = Some(OutlineKeys { width: number(0), color }.into())
            }
            EffectKind::Bloom => {
                let [threshold, blur, intensity] = [0, 1, 2].map(number);
                keys.bloom = Some(BloomKeys { threshold, blur, intensity }.into());
            }
            EffectKind::ColorMatrix(rows) => {
                let rows = List(rows.map(|row| List(row.map(Number))));
                keys.color_matrix = Some(MatrixKeys { rows, amount: number(0) }.into());
            }
            EffectKind::Lookup(image, _) => {
                let source = LookupKeys::from_source(names.image(image)?);
                keys.lookup = Some(LookupKeys { amount: number(0), ..source }.into());
            }
            EffectKind::Pixelate => keys.pixelate = number(0),
            EffectKind::Vignette => {
                keys.vignette =
                    Some(VignetteKeys { radius: number(0), softness: number(1), color }.into())
            }
            EffectKind::Displacement(image) => {
                let source = DisplacementKeys::from_source(names.image(image)?);
                keys.displacement =
                    Some(DisplacementKeys { strength: pair(0), offset: pair(1), ..source }.into());
            }
            EffectKind::Wipe => {
                let (progress, direction, softness) = (number(0), pair(1), number(2));
                keys.wipe = Some(WipeKeys { progress, direction, softness }.into());
            }
            EffectKind::Dissolve => {
                keys.dissolve = Some(DissolveKeys { progress: number(0), size: number(1) }.into())
            }
            EffectKind::Material(material) => {
                keys.material = Some(MaterialKeys::write(material, names)?.into())
            }
        }
        Ok(keys)
    }
}
