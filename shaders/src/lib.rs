//! The WGSL of the Hitofude renderer, and the list of programs that are made of it.
//!
//! This crate holds text and knows nothing about wgpu. It belongs to the `hitofude` crate of the
//! same version: bindings and layouts are not public API.
//!
//! ```
//! assert!(hitofude_shaders::SPRITES.source.contains("@vertex"));
//! ```

/// The entry points of one pipeline, and the source that holds them.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// No other program has it.
    pub name: &'static str,
    /// A whole module of WGSL.
    pub source: &'static str,
    /// The entry points.
    pub stages: Stages,
    /// The names of its boolean overrides, in the order of their ids. Bit `id` of a *variant* says
    /// whether that one is on.
    pub switches: &'static [&'static str],
}

/// The names of a program's entry points.
#[derive(Clone, Copy, Debug)]
pub enum Stages {
    /// A vertex and a fragment shader.
    Render(&'static str, &'static str),
    /// A compute shader.
    Compute(&'static str),
}

impl Program {
    /// The combinations of its switches that can be used. To keep their number down, those for layers, maps and skeletons
    /// are listed only alone, and with all the others on.
    pub fn variants(&self) -> impl Iterator<Item = u32> {
        let is_on = |variant: u32, name: &str| {
            (0..).zip(self.switches).any(|(id, it)| *it == name && variant >> id & 1 == 1)
        };
        let implied = [
            ("SQUEEZES", "MIPS"),
            ("PATHS", "SHAPES"),
            ("LOOKS", "SNAPPING"),
            ("SNAPPING", "GENERAL"),
            ("SNAPPING", "SHIFTS"),
        ];
        let all = (1 << self.switches.len()) - 1;
        let is_listed = move |it: u32| {
            let is_alone = it.is_power_of_two() && self.name != EXPAND.name;
            is_alone
                || it == all
                || !["LAYERS", "MAPS", "SKELETONS"].iter().any(|name| is_on(it, name))
        };
        (0..=all).filter(move |&it| {
            is_listed(it) && implied.iter().all(|&(a, b)| !is_on(it, a) || is_on(it, b))
        })
    }

    /// The id and the value of each override in a variant.
    pub fn constants(&self, variant: u32) -> impl Iterator<Item = (&'static str, f64)> {
        let ids =
            ["0", "1", "2", "3", "4", "5", "6", "7", "8"].into_iter().take(self.switches.len());
        ids.zip((0..).map(move |id| f64::from(variant >> id & 1)))
    }

    /// Its name and the switches that are on, such as `general+mips`.
    pub fn variant_name(&self, variant: u32) -> String {
        let on = (0..).zip(self.switches).filter(|(id, _)| variant >> id & 1 == 1);
        on.fold(self.name.to_owned(), |name, (_, switch)| name + "+" + &switch.to_lowercase())
    }
}

macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!($file, ".wgsl"))),+)
    };
}

const DRAW: Stages = Stages::Render("vertex", "fragment");

/// Scatters one buffer of edits into a scene's tables.
pub const PATCH: Program = Program {
    name: "patch",
    source: wgsl!("packing", "patch"),
    stages: Stages::Compute("scatter"),
    switches: &[],
};

/// Turns the quads that a camera sees into vertices for [`SPRITES`], [`GENERAL`] or [`LOOKS`].
pub const EXPAND: Program = Program {
    name: "expand",
    source: wgsl!(
        "view",
        "packing",
        "palette",
        "frames",
        "footprint",
        "tracks",
        "records",
        "picture_table",
        "particles",
        "expand",
        "expand_looks",
        "skinning"
    ),
    stages: Stages::Compute("expand"),
    switches: &[
        "GENERAL",
        "MIPS",
        "SHIFTS",
        "FLIPBOOKS",
        "PARTICLES",
        "LOOKS",
        "SNAPPING",
        "LAYERS",
        "SKELETONS",
    ],
};

/// Works out where a scene's clips and masks lie on one camera's target.
pub const PROJECT_CLIPS: Program = Program {
    name: "project-clips",
    source: wgsl!("view", "packing", "palette", "frames", "footprint", "filter", "project_clips"),
    stages: Stages::Compute("project"),
    switches: &["MIPS"],
};

/// Draws plain sprites, rectangles and text.
pub const SPRITES: Program = Program {
    name: "sprites",
    source: wgsl!("view", "packing", "srgb", "vertex", "sprites", "diagrams"),
    stages: DRAW,
    switches: &["SRGB_TARGET"],
};

macro_rules! general_wgsl {
    ($($file:literal),+) => {
        wgsl!("view", "packing", "srgb", "vertex", "frames", "footprint", "filter", "sampling", "clips", "finish", $($file),+)
    };
}

macro_rules! looks_wgsl {
    ($file:literal) => {
        general_wgsl!(
            "records",
            "shapes",
            "paths",
            "patterns",
            "sharp",
            "picture_table",
            "pictures",
            "maps",
            "looks",
            $file
        )
    };
}

/// Draws triangles too, and images that are shrunk, clipped, lit or sampled as nearest.
pub const GENERAL: Program = Program {
    name: "general",
    source: general_wgsl!("general", "diagrams"),
    stages: DRAW,
    switches: &["SRGB_TARGET", "MIPS", "CLIPS", "LIGHTS", "SQUEEZES"],
};

/// Draws any quads.
pub const LOOKS: Program = Program {
    name: "looks",
    source: looks_wgsl!("diagrams"),
    stages: DRAW,
    switches: &[
        "SRGB_TARGET",
        "MIPS",
        "CLIPS",
        "LIGHTS",
        "SQUEEZES",
        "SHAPES",
        "PATHS",
        "LAYERS",
        "MAPS",
    ],
};

/// [`LOOKS`] for a device with dual-source blending, where multiplying and screening share the draw.
pub const LOOKS_DUAL_SOURCE: Program = Program {
    name: "looks-dual-source",
    source: concat!("enable dual_source_blending;\n", looks_wgsl!("dual_source")),
    stages: Stages::Render("vertex", "fragment_dual_source"),
    ..LOOKS
};

/// Calls a custom material. Its source needs the material's own text and its parameters beside it, and that
/// of [`LOOKS`] with `hitofude_` before every name that it declares.
pub const MATERIAL: Program = Program {
    name: "material",
    source: wgsl!("material"),
    stages: Stages::Render("hitofude_material_vertex", "hitofude_material"),
    ..LOOKS
};

/// [`MATERIAL`] for a device with dual-source blending, which the whole module must enable.
pub const MATERIAL_DUAL_SOURCE: Program = Program {
    name: "material-dual-source",
    source: wgsl!("material", "material_dual_source"),
    stages: Stages::Render("hitofude_material_vertex", "hitofude_material_dual_source"),
    ..LOOKS
};

/// What a material needs besides to read further images.
pub const MATERIAL_IMAGES: &str = wgsl!("material_images");

/// Enlarges the picture of a low-resolution camera.
pub const ENLARGE: Program =
    Program { name: "enlarge", source: wgsl!("srgb", "vertex", "sharp", "enlarge"), ..SPRITES };

macro_rules! effects {
    ($($entry:literal),+) => {
        [$(Program {
            name: concat!("effect-", $entry),
            source: wgsl!("view", "packing", "frames", "footprint", "filter", "sampling", "pictures", "effects"),
            stages: Stages::Render("vertex", $entry),
            switches: &[],
        }),+]
    };
}

/// One for each kind of step that effects are made of. They share their source.
pub const EFFECTS: [Program; 15] = effects!(
    "clear",
    "copy",
    "shrink",
    "blur",
    "shadow",
    "disc",
    "ring",
    "bloom",
    "color_matrix",
    "lookup",
    "pixelate",
    "dissolve",
    "vignette",
    "wipe",
    "displace"
);

const COUNT: Stages = Stages::Render("vertex", "count_layers");
const GREY: Stages = Stages::Render("vertex", "light_grey");

/// Counts the layers on each pixel, from the vertices of [`SPRITES`], of [`GENERAL`] and of [`LOOKS`].
pub const COUNT_LAYERS: [Program; 3] = [
    Program { name: "count-sprites", stages: COUNT, ..SPRITES },
    Program { name: "count-general", stages: COUNT, ..GENERAL },
    Program { name: "count-looks", stages: COUNT, ..LOOKS },
];

/// Draws in light grey, from the same three kinds of vertices.
pub const LIGHT_GREY: [Program; 3] = [
    Program { name: "grey-sprites", stages: GREY, ..SPRITES },
    Program { name: "grey-general", stages: GREY, ..GENERAL },
    Program { name: "grey-looks", stages: GREY, ..LOOKS },
];

/// Copies texels from a buffer into the texture array.
pub const SCATTER_TEXELS: Program = Program {
    name: "scatter-texels",
    source: wgsl!("packing", "srgb", "frames", "transfer"),
    stages: Stages::Compute("scatter"),
    switches: &[],
};

/// Copies a texture into the texture array.
pub const COPY_TEXELS: Program =
    Program { name: "copy-texels", stages: Stages::Compute("copy"), ..SCATTER_TEXELS };

/// Makes a mip level in a buffer, from the one before it.
pub const REDUCE_TEXELS: Program =
    Program { name: "reduce-texels", stages: Stages::Compute("reduce"), ..SCATTER_TEXELS };

/// Copies a finished picture to a target that can only be written as sRGB.
pub const COPY: Program = Program {
    name: "srgb-copy",
    source: wgsl!("cover", "copy", "srgb"),
    stages: DRAW,
    switches: &[],
};

/// Colours each pixel by the number of layers that were counted on it.
pub const HEAT: Program = Program { name: "heat-map", source: wgsl!("cover", "heat"), ..COPY };

/// Sums lights into the light buffer, testing each pixel's rays against the edges in their bins.
pub const LIGHT: Program = Program {
    name: "light",
    source: wgsl!("packing", "frames", "light"),
    stages: DRAW,
    switches: &["NO_SELF_SHADOW", "COOKIES"],
};

/// The same with two more planes, which say where the light comes from.
pub const LIGHT_DIRECTIONS: Program = Program {
    name: "light-directions",
    stages: Stages::Render("vertex", "fragment_with_directions"),
    ..LIGHT
};

/// Averages the squares of a light buffer whose texels tested different samples.
pub const SMOOTH: Program =
    Program { name: "smooth-light", source: wgsl!("cover", "smooth"), ..COPY };

/// Every program but those of materials, which are not whole by themselves.
pub fn all() -> impl Iterator<Item = Program> {
    [
        SPRITES,
        GENERAL,
        LOOKS,
        LOOKS_DUAL_SOURCE,
        EXPAND,
        PROJECT_CLIPS,
        PATCH,
        SCATTER_TEXELS,
        COPY_TEXELS,
        REDUCE_TEXELS,
        LIGHT,
        LIGHT_DIRECTIONS,
        SMOOTH,
        COPY,
        ENLARGE,
        HEAT,
    ]
    .into_iter()
    .chain(COUNT_LAYERS)
    .chain(LIGHT_GREY)
    .chain(EFFECTS)
}
