//! The sandbox's pictures, which are painted in code.

use hitofude::{Error, Image, Tileset};

pub const SIDE: u32 = 8;

/// The first sixteen tiles are earth, and the next sixteen stone. Each has one choice of sides that go on.
pub const BRICK: u32 = 32;
pub const WALL: u32 = 33;
pub const TORCH: u32 = 34;

/// The same number from 0 to 1 for the same place.
pub fn noise(x: i32, y: i32) -> f32 {
    let mixed = (x.wrapping_mul(374_761_393) ^ y.wrapping_mul(668_265_263)).cast_unsigned();
    ((mixed ^ mixed >> 13).wrapping_mul(1_274_126_177) >> 16) as f32 / 65536.0
}

fn texel(id: u32, x: u32, y: u32) -> [u8; 4] {
    let grain = 0.85 + 0.3 * noise((x + id * SIDE) as i32, y as i32);
    let shaded =
        |[red, green, blue]: [u8; 3]| [red, green, blue].map(|it| (f32::from(it) * grain) as u8);
    let at_edges = [y < 2, x == SIDE - 1, y == SIDE - 1, x == 0];
    let open_side = (0..4).find(|&side| at_edges[side] && id >> side & 1 == 0);
    let [red, green, blue] = match (id, open_side) {
        (0..16, Some(0)) => shaded([96, 186, 72]),
        (0..16, Some(_)) => shaded([104, 68, 42]),
        (0..16, None) => shaded([150, 102, 62]),
        (16..BRICK, Some(_)) => shaded([176, 176, 190]),
        (16..BRICK, None) => shaded([118, 120, 138]),
        (BRICK, _) if y % 4 == 3 || x == y / 4 * 4 => [200, 190, 170],
        (BRICK, _) => shaded([190, 84, 60]),
        (WALL, _) => shaded([124, 104, 92]),
        _ if (3..5).contains(&x) && y > 3 => [140, 90, 40],
        _ if (3..5).contains(&x) && y >= id - TORCH => [255, 140 + 28 * y as u8, 70],
        _ => return [0; 4],
    };
    [red, green, blue, 255]
}

pub fn tileset() -> Result<Tileset, Error> {
    let width = (TORCH + 3) * SIDE;
    let texels = (0..width * SIDE).flat_map(|at| texel(at % width / SIDE, at % SIDE, at / width));
    let sheet = Image::from_rgba("sandbox", [width, SIDE], texels.collect())?;
    let sides = |id: u32| (id, (0..4).map(|side| (id as u8 >> side & 1) << (2 * side)).sum());
    Tileset::new(&sheet, [SIDE; 2])?
        .with_terrain("earth", (0..16).map(sides))?
        .with_terrain("stone", (16..BRICK).map(sides))?
        .with_animation(TORCH, [0, 1, 0, 2].map(|frame| (TORCH + frame, 0.11)))
}
