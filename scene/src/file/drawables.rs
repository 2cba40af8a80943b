//! Reads and writes `sprite`, `mask`, `rect` and `nine_slice`.

use glam::{UVec2, Vec2};

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::check_share;
use super::enum_names::{FillDirectionName, FilterName};
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{Hex, Integer, List, Number, Object, Pair, non_default};
use crate::rect::CENTER;
use crate::{Color, Image, NineSlice, Rectangle, Sprite};

pub(super) type Region = List<Integer, 4>;

image_keys! { SpriteKeys { region: Region, size: Pair, anchor: Pair, flip_x: bool, flip_y: bool, filter: FilterName, repeat: bool, scroll: Pair, fill: Object<FillKeys> } }
keys! { FillKeys { direction: FillDirectionName, amount: Number } }
image_keys! { NineSliceKeys { size: Pair, insets: List<Number, 4>, border_scale: Number, anchor: Pair, filter: FilterName, repeat: bool } }
keys! { RectKeys { size: Pair; color: Hex, anchor: Pair } }

impl SpriteKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Sprite, ValueError> {
        let mut sprite = read_region(&assets.image(self.take_source())?, self.region)?
            .with_flip(self.flip_x.unwrap_or(false), self.flip_y.unwrap_or(false));
        sprite.filter = self.filter.map(Into::into);
        sprite = self.size.map(read_size).transpose()?.into_iter().fold(sprite, Sprite::with_size);
        sprite = self.anchor.into_iter().fold(sprite, Sprite::with_anchor);
        if let Some(Object(fill)) = self.fill {
            let amount = check_share("fill's amount", fill.amount.unwrap_or(Number(1.0)))?;
            sprite = sprite.with_fill(FillDirectionName::read(fill.direction), amount);
        }
        sprite = self.scroll.into_iter().fold(sprite, Sprite::with_scroll);
        Ok(sprite.with_repeat(self.repeat.unwrap_or(false)))
    }

    pub fn read_mask(self, assets: &mut AssetCache<'_>) -> Result<Sprite, ValueError> {
        let mask = self.read(assets)?;
        if mask.is_plain() {
            Ok(mask)
        } else {
            Err("it cannot have `repeat`, `scroll` or `fill`".into())
        }
    }

    /// It leaves out what a mask ignores.
    pub fn write_mask(mask: &Sprite, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        Ok(Self { repeat: None, scroll: None, fill: None, ..Self::write(mask, names)? })
    }

    pub fn write(sprite: &Sprite, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        Ok(Self {
            region: write_region(sprite)?,
            size: sprite.size.get().map(write_size),
            anchor: sprite.anchor.get().map(Into::into),
            flip_x: non_default(sprite.flip()[0], false),
            flip_y: non_default(sprite.flip()[1], false),
            filter: sprite.filter.map(Into::into),
            repeat: non_default(sprite.repeat(), false),
            scroll: non_default(sprite.scroll(), Vec2::ZERO).map(Into::into),
            fill: sprite.fill().map(|(direction, amount)| {
                FillKeys {
                    direction: FillDirectionName::write(direction),
                    amount: Some(Number(amount)),
                }
                .into()
            }),
            ..Self::from_source(names.image(sprite.image())?)
        })
    }
}

impl NineSliceKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<NineSlice, ValueError> {
        let image = assets.image(self.take_source())?;
        let size = self.size.map_or(Ok(image.size().as_vec2()), read_size)?;
        let panel = NineSlice::new(&image, size);
        let panel = self.filter.map(Into::into).into_iter().fold(panel, NineSlice::with_filter);
        let insets = self.insets.map_or(panel.insets(), |insets| insets.0.map(|inset| inset.0));
        let (anchor, scale) = (
            self.anchor.map_or(panel.anchor(), Into::into),
            self.border_scale.map_or(1.0, |it| it.0),
        );
        if scale <= 0.0 {
            return Err(format!("`border_scale` {scale} is not above 0").into());
        }
        let panel = panel.with_insets(insets).with_anchor(anchor).with_border_scale(scale);
        let panel = panel.with_repeat(self.repeat.unwrap_or(false));
        check_insets(&panel)?;
        Ok(panel)
    }

    pub fn write(panel: &NineSlice, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        check_insets(panel)?;
        Ok(Self {
            size: Some(write_size(panel.size())),
            insets: Some(List(panel.insets().map(Number))),
            border_scale: non_default(panel.border_scale(), 1.0).map(Number),
            anchor: non_default(panel.anchor(), panel.image().pivot().unwrap_or(CENTER))
                .map(Into::into),
            filter: panel.explicit_filter().map(Into::into),
            repeat: non_default(panel.repeat(), false),
            ..Self::from_source(names.image(panel.image())?)
        })
    }
}

impl RectKeys {
    pub fn read(self) -> Result<Rectangle, ValueError> {
        let rectangle =
            Rectangle::new(read_size(self.size)?, self.color.map_or(Color::WHITE, |hex| hex.0));
        Ok(rectangle.with_anchor(self.anchor.map_or(CENTER, Into::into)))
    }

    pub fn write(rectangle: &Rectangle) -> Self {
        Self {
            size: write_size(rectangle.size()),
            color: non_default(rectangle.color(), Color::WHITE).map(Hex),
            anchor: non_default(rectangle.anchor(), CENTER).map(Into::into),
        }
    }
}

pub(super) fn read_size(size: Pair) -> Result<Vec2, ValueError> {
    match Vec2::from(size) {
        size if size.min_element() < 0.0 => {
            Err(format!("`size` {size} is negative; mirror with `scale`").into())
        }
        size => Ok(size),
    }
}

pub(super) fn write_size(size: Vec2) -> Pair {
    size.max(Vec2::ZERO).into()
}

/// Returns a sprite that shows `region` of `image`, or all of it. Fails if the region is not inside
/// the image.
pub(super) fn read_region(image: &Image, region: Option<Region>) -> Result<Sprite, ValueError> {
    let Some(region) = region.map(|region| region.0.map(|Integer(number)| number)) else {
        return Ok(Sprite::new(image));
    };
    let UVec2 { x: columns, y: rows } = image.size();
    let [x, y, width, height] = region.map(i32::cast_unsigned);
    if region.iter().any(|&number| number < 0) || x + width > columns || y + height > rows {
        let name = image.name();
        return Err(
            format!("`region` {region:?} is not inside {name}, which is {columns}×{rows}").into()
        );
    }
    Ok(Sprite::new(image).with_region(x, y, width, height))
}

pub(super) fn write_region(sprite: &Sprite) -> Result<Option<Region>, ValueError> {
    let region = sprite.region.map(|region| List(region.map(|number| Integer(number.into()))));
    read_region(sprite.image(), region).map(|_| region)
}

fn check_insets(panel: &NineSlice) -> Result<(), ValueError> {
    let (insets @ [left, top, right, bottom], image) = (panel.insets(), panel.image());
    let fits = Vec2::new(left + right, top + bottom).cmple(image.size().as_vec2()).all();
    if fits && insets.iter().all(|&inset| inset >= 0.0) {
        return Ok(());
    }
    let (name, UVec2 { x, y }) = (image.name(), image.size());
    Err(format!("`insets` {insets:?} are negative or do not fit {name}, which is {x}×{y}").into())
}
