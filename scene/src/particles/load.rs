//! From a Particle Designer file to an emitter.

use std::path::Path;

use glam::Vec4;
use hitofude_formats::Document;
use hitofude_formats::emitter::{self as format, Motion};

use super::{Emitter, Orbit, Spread};
use crate::image::{self, Origin};
use crate::reader::{Reader, needed_by};
use crate::{Error, Image};

impl Emitter {
    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, Self::from_document)
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let file = format::read(document).map_err(|error| Error::format(path, error))?;
        let image = match (&file.embedded_texture, &file.texture_name) {
            (Some(bytes), _) => {
                let decoded =
                    image::decode("its embedded texture", bytes).map_err(needed_by(path))?;
                reader.count_pixels(path, decoded.size())?;
                let origin = Origin::Emitter(reader.locate(path));
                Some(Image::from_decoded(path.display().to_string(), origin, decoded))
            }
            (None, Some(written)) => {
                let found = reader.find(path, written, true)?;
                Some(reader.image(&found).map_err(needed_by(path))?)
            }
            (None, None) => None,
        };
        let color = |(mean, variance): format::Range<[f32; 4]>| {
            Spread::new(Vec4::from(mean), variance.into())
        };
        let emitter = Self {
            image,
            additive: file.additive,
            capacity: file.capacity,
            rate: file.rate,
            duration: file.duration,
            life: spread(file.life),
            area: file.spread.into(),
            angle: spread(file.angle),
            start_size: spread(file.start_size),
            end_size: file.end_size.map(spread),
            start_spin: spread(file.start_spin),
            end_spin: spread(file.end_spin),
            start_color: color(file.start_color),
            end_color: color(file.end_color),
            ..Self::default()
        };
        let emitter = match file.motion {
            Motion::Gravity { speed, gravity, radial, tangential, aligned } => Self {
                speed: spread(speed),
                gravity: gravity.into(),
                radial: spread(radial),
                tangential: spread(tangential),
                aligned,
                ..emitter
            },
            Motion::Radius { start, end, turn } => {
                let orbit = Orbit {
                    start_radius: spread(start),
                    end_radius: end.map(spread),
                    turn: spread(turn),
                };
                Self { orbit: Some(orbit), ..emitter }
            }
        };
        match emitter.is_finite() {
            true => Ok(emitter),
            false => Err(Error::asset(path, "a value and its variance are too large together")),
        }
    }
}

fn spread((mean, variance): format::Range) -> Spread {
    Spread { mean, variance }
}
