//! Painting the cels of one frame into one picture.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::header::Header;

use super::blend;
use crate::atlas::data::Pixels;
use crate::syntax::compression::inflate;
use crate::{Error, limits};

/// The bits of a layer's flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 1 << 3;
const REFERENCE: u16 = 1 << 6;

/// The bits of the header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 1 << 1;

type Rgba = [u8; 4];

struct Layer {
    is_shown: bool,
    is_background: bool,
    opacity: f32,
    mode: BlendMode,
    tileset: Option<u32>,
    /// It and the groups around it, outermost first.
    lineage: Vec<usize>,
}

/// All that the cels refer to.
pub struct Painter<'a> {
    pub palette: [Rgba; 256],
    pub tilesets: Vec<TilesetChunk<'a>>,
    header: Header,
    layers: Vec<Layer>,
    /// The pixels that have been unpacked or painted.
    work: usize,
}

impl Painter<'_> {
    pub fn new(header: Header) -> Self {
        Self { palette: [[0; 4]; 256], tilesets: Vec::new(), header, layers: Vec::new(), work: 0 }
    }

    pub fn add_layer(&mut self, chunk: &LayerChunk) -> Result<(), Error> {
        limits::check(self.layers.len() + 1, limits::LAYERS, "layers")?;
        limits::check(chunk.child_level.into(), limits::DEPTH, "levels of groups")?;
        if let BlendMode::Unknown(code) = chunk.blend_mode {
            return Err(Error::Unsupported(format!("a layer has the unknown blend mode {code}")));
        }
        let mut lineage = self.layers.last().map_or(Vec::new(), |it| it.lineage.clone());
        lineage.truncate(chunk.child_level.into());
        let (flags, has_opacity) =
            (chunk.flags.bits(), self.header.flags & LAYERS_HAVE_OPACITY != 0);
        let is_shown = flags & (VISIBLE | REFERENCE) == VISIBLE
            && lineage.last().is_none_or(|&it| self.layers[it].is_shown);
        lineage.push(self.layers.len());
        self.layers.push(Layer {
            is_shown,
            is_background: flags & BACKGROUND != 0,
            opacity: if has_opacity { f32::from(chunk.opacity) / 255.0 } else { 1.0 },
            mode: chunk.blend_mode,
            tileset: chunk.tileset_index,
            lineage,
        });
        Ok(())
    }

    /// Each cel comes with the one that has its pixels, which is another if it is linked.
    pub fn paint(&mut self, mut cels: Vec<(&CelChunk, &CelChunk)>) -> Result<Pixels, Error> {
        let size = [self.header.width, self.header.height].map(usize::from);
        cels.sort_by_key(|(cel, _)| {
            (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index)
        });
        // The picture, and then each group that is being painted apart.
        let mut canvases = vec![(0, self.blank(size)?)];
        for (cel, source) in cels {
            let index = usize::from(cel.layer_index);
            let layer = self
                .layers
                .get(index)
                .ok_or_else(|| Error::Damaged(format!("there is no layer {index}")))?;
            if !layer.is_shown {
                continue;
            }
            let is_apart = |&it: &usize| {
                let Layer { opacity, mode, .. } = self.layers[it];
                it != index
                    && self.header.flags & GROUPS_ARE_COMPOSED != 0
                    && (opacity, mode) != (1.0, BlendMode::Normal)
            };
            let groups = Vec::from_iter(layer.lineage.iter().copied().filter(is_apart));
            let (opacity, mode) = (layer.opacity * f32::from(source.opacity) / 255.0, layer.mode);
            let open = canvases[1..]
                .iter()
                .zip(&groups)
                .take_while(|(canvas, group)| canvas.0 == **group)
                .count();
            self.close_groups(&mut canvases, 1 + open);
            for &group in &groups[open..] {
                canvases.push((group, self.blank(size)?));
            }
            let ((width, pixels), top) = (self.unpack(source, index)?, canvases.len() - 1);
            for (y, row) in (isize::from(source.y)..).zip(pixels.chunks(width.max(1))) {
                for (x, &pixel) in (isize::from(source.x)..).zip(row) {
                    if (x as usize) < size[0] && (y as usize) < size[1] {
                        let own = &mut canvases[top].1[y as usize * size[0] + x as usize];
                        *own = blend::over(*own, pixel, opacity, mode);
                    }
                }
            }
        }
        self.close_groups(&mut canvases, 1);
        Ok(Pixels {
            size: size.map(|side| side as u32),
            rgba: canvases.swap_remove(0).1.into_flattened(),
        })
    }

    fn close_groups(&self, canvases: &mut Vec<(usize, Vec<Rgba>)>, kept: usize) {
        while canvases.len() > kept
            && let Some((group, pixels)) = canvases.pop()
        {
            let (Layer { opacity, mode, .. }, below) = (&self.layers[group], canvases.len() - 1);
            canvases[below]
                .1
                .iter_mut()
                .zip(pixels)
                .for_each(|(own, pixel)| *own = blend::over(*own, pixel, *opacity, *mode));
        }
    }

    /// Counts a picture that is about to be made, and returns its number of pixels.
    fn count(&mut self, [width, height]: [usize; 2]) -> Result<usize, Error> {
        let pixels = width.saturating_mul(height);
        self.work = self.work.saturating_add(pixels);
        limits::check(pixels, limits::CEL_PIXELS, "pixels in a frame, a cel or a tileset")?;
        limits::check(self.work, limits::PAINTED_PIXELS, "pixels in all the frames and cels")
            .map(|()| pixels)
    }

    fn blank(&mut self, size: [usize; 2]) -> Result<Vec<Rgba>, Error> {
        Ok(vec![[0; 4]; self.count(size)?])
    }

    /// The width and the pixels of a cel of `layer`.
    fn unpack(&mut self, cel: &CelChunk, layer: usize) -> Result<(usize, Vec<Rgba>), Error> {
        match cel.content {
            CelContent::Image(ref image) => {
                let size = [image.width, image.height].map(usize::from);
                Ok((size[0], self.colors(image.data, image.compressed, size, layer)?))
            }
            // The parser has the names of the masks for the two flips the wrong way round.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id,
                bitmask_x_flip: flips_y,
                bitmask_y_flip: flips_x,
                bitmask_diagonal_flip,
                data,
            } => {
                let tileset =
                    self.tilesets.iter().find(|it| Some(it.id) == self.layers[layer].tileset);
                let Some(TilesetChunk {
                    width: across,
                    height: down,
                    number_of_tiles,
                    tiles: Some(tiles),
                    ..
                }) = tileset
                else {
                    return Err(Error::Unsupported(
                        "a tilemap's tileset is not in the file".to_owned(),
                    ));
                };
                let ([across, down, columns, rows], count, packed) = (
                    [*across, *down, width, height].map(usize::from),
                    *number_of_tiles as usize,
                    tiles.data,
                );
                let tiles =
                    self.colors(packed, true, [across, down.saturating_mul(count)], layer)?;
                let ids =
                    exactly(inflate(data, 4 * self.count([columns, rows])?)?, 4 * columns * rows)?;
                let mut pixels = self.blank([columns * across, rows * down])?;
                for (at, pixel) in pixels.iter_mut().enumerate() {
                    let (x, y) = (at % (columns * across), at / (columns * across));
                    let id = u32::from_le_bytes(ids.as_chunks().0[y / down * columns + x / across]);
                    let flipped = |at: usize, side: usize, mask: u32| {
                        if id & mask == 0 { at % side } else { side - 1 - at % side }
                    };
                    let (x, y) = (flipped(x, across, flips_x), flipped(y, down, flips_y));
                    let (x, y) = if id & bitmask_diagonal_flip == 0 { (x, y) } else { (y, x) };
                    let tile = (id & bitmask_tile_id) as usize;
                    if x < across && y < down && tile < count {
                        *pixel = tiles[(tile * down + y) * across + x];
                    }
                }
                Ok((columns * across, pixels))
            }
            _ => Err(Error::Unsupported("a cel is of an unknown kind".to_owned())),
        }
    }

    fn colors(
        &mut self,
        data: &[u8],
        is_packed: bool,
        size: [usize; 2],
        layer: usize,
    ) -> Result<Vec<Rgba>, Error> {
        let depth = usize::from(self.header.color_depth.bpp() / 8);
        let length = depth * self.count(size)?;
        let bytes = exactly(
            if is_packed {
                inflate(data, length)?
            } else {
                data[..length.min(data.len())].to_vec()
            },
            length,
        )?;
        let color = |pixel: &[u8]| match *pixel {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [index]
                if index != self.header.transparent_index || self.layers[layer].is_background =>
            {
                self.palette[usize::from(index)]
            }
            _ => [0; 4],
        };
        Ok(bytes.chunks_exact(depth).map(color).collect())
    }
}

fn exactly(bytes: Vec<u8>, length: usize) -> Result<Vec<u8>, Error> {
    match bytes.len() == length {
        true => Ok(bytes),
        false => Err(Error::Damaged(format!(
            "a cel has {} bytes, but its size takes {length}",
            bytes.len()
        ))),
    }
}
