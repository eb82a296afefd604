//! The colours that cells are drawn in.

use std::{fmt, str::FromStr};

/// Red, green and blue in sRGB, written as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// The colour that is `thirds` thirds of the way from this colour to `other`.
    fn mix(self, other: Self, thirds: u16) -> Self {
        let channel =
            |i: usize| (u16::from(self.0[i]) * (3 - thirds) + u16::from(other.0[i]) * thirds) / 3;
        Self(std::array::from_fn(|i| channel(i) as u8))
    }

    pub(super) fn to_vec4(self) -> [f32; 4] {
        let [red, green, blue] = self.0.map(|channel| f32::from(channel) / 255.0);
        [red, green, blue, 1.0]
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let is_valid = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
        rgb.map(Self::hex).ok_or_else(|| format!("{text:?} is not a colour such as #1a2b3c"))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// A ramp of four colours from dead to alive. Densities, ages and dying states lie along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Palette(pub [Colour; 4]);

const fn palette(dead: u32, low: u32, middle: u32, alive: u32) -> Palette {
    Palette([Colour::hex(dead), Colour::hex(low), Colour::hex(middle), Colour::hex(alive)])
}

pub(crate) const PALETTES: [(&str, Palette); 10] = [
    ("aurora", palette(0x0a0e1a, 0x3d4fb8, 0x22b8cf, 0xb8ffd9)),
    ("ember", palette(0x120a0a, 0x9c2a2a, 0xf0772b, 0xffe9a8)),
    ("orchid", palette(0x130a1c, 0x6a32a8, 0xe055a5, 0xffe0ef)),
    ("moss", palette(0x0b120c, 0x2f6b3c, 0x7fb648, 0xeaf7b5)),
    ("phosphor", palette(0x000000, 0x0b6b24, 0x1cb841, 0x4dff79)),
    ("mono", palette(0x000000, 0x555555, 0xaaaaaa, 0xffffff)),
    // Blue to yellow with rising lightness, which stays distinct in every common colour blindness.
    ("colour-blind", palette(0x000000, 0x0072b2, 0xe69f00, 0xfff7a8)),
    ("blueprint", palette(0x0d2f5e, 0x3a73b8, 0x8fbdee, 0xffffff)),
    ("paper", palette(0xffffff, 0xaaaaaa, 0x555555, 0x000000)),
    ("sepia", palette(0xf6efe0, 0xd2a263, 0x9c5a2e, 0x35200f)),
];

impl Palette {
    pub(super) fn between(dead: Colour, alive: Colour) -> Self {
        Self([dead, dead.mix(alive, 1), dead.mix(alive, 2), alive])
    }

    /// The colour at `tone`, from 0 to 1. This matches `ramp` in `shaders/view/colour.wgsl`.
    pub(super) fn at(self, tone: f32) -> Colour {
        let first = ((tone * 3.0) as usize).min(2);
        let [low, high] = [first, first + 1].map(|n| glam::U8Vec3::from(self.0[n].0).as_vec3());
        Colour(low.lerp(high, tone * 3.0 - first as f32).round().as_u8vec3().into())
    }

    pub fn dead(self) -> Colour {
        self.0[0]
    }

    pub fn alive(self) -> Colour {
        self.0[3]
    }

    /// The colours of cells not yet seen to run, and of still, oscillating and chaotic cells.
    pub fn activity_colours(self) -> [Colour; 4] {
        [self.grey(), self.0[1], self.0[2], self.0[3]]
    }

    /// The colours of cells that are the same in two patterns, only in this pattern, and only in
    /// the other. The last two are an orange and a blue that stay distinct in colour blindness.
    pub fn comparison_colours(self) -> [Colour; 3] {
        [self.grey(), Colour::hex(0xff8a1f), Colour::hex(0x2fa8ff)]
    }

    /// The grey that is halfway between the dead and live colours.
    fn grey(self) -> Colour {
        let sum: u16 = self.dead().0.into_iter().chain(self.alive().0).map(u16::from).sum();
        Colour([(sum / 6) as u8; 3])
    }

    /// The palette's name in [`PALETTES`], or `None` for a custom palette.
    pub fn name(self) -> Option<&'static str> {
        PALETTES.into_iter().find(|&(_, palette)| palette == self).map(|(name, _)| name)
    }

    /// The next palette in a cycle of [`PALETTES`] and then the user's `custom` palette.
    pub fn next(self, custom: Option<Self>) -> Self {
        let mut all = PALETTES.map(|(_, palette)| palette).to_vec();
        all.extend(custom.filter(|custom| custom.name().is_none()));
        let index = all.iter().position(|&palette| palette == self);
        all[index.map_or(0, |index| (index + 1) % all.len())]
    }
}

impl Default for Palette {
    fn default() -> Self {
        PALETTES[0].1
    }
}

/// Parses a palette's name, or two or four colours from dead to alive, separated by commas.
impl FromStr for Palette {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = text.to_lowercase().replace("color", "colour");
        if let Some((_, palette)) = PALETTES.into_iter().find(|&(name, _)| name == wanted) {
            return Ok(palette);
        } else if !text.contains(',') {
            let names = PALETTES.map(|(name, _)| name).join(", ");
            return Err(format!(
                "the palettes are {names}; or give dead and live colours, as in #102030,#ffcc00"
            ));
        }
        match text.split(',').map(str::parse).collect::<Result<Vec<Colour>, _>>()?[..] {
            [dead, alive] => Ok(Self::between(dead, alive)),
            [dead, low, middle, alive] => Ok(Self([dead, low, middle, alive])),
            _ => Err("a palette has two or four colours".into()),
        }
    }
}

impl TryFrom<String> for Palette {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Palette> for String {
    fn from(palette: Palette) -> Self {
        let colours = || palette.0.map(|colour| colour.to_string()).join(",");
        palette.name().map_or_else(colours, Self::from)
    }
}
