//! The flags that say which cells to start from.

use std::path::PathBuf;
use std::str::FromStr;

use crate::engine::{Density, NamedSymmetry};
use crate::geometry::Point;
use crate::pattern::{MAX_AREA, MAX_SIDE};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Scene")]
pub(super) struct SceneArgs {
    /// A pattern, .rule or .zip file, - for standard input, a built-in name, an apgcode or a Catagolue soup's id [default: a soup]
    pub pattern: Option<PathBuf>,
    /// A rule such as B36/S23, 345/2/4, HighLife or WireWorld [default: the pattern's, or B3/S23]
    #[arg(long)]
    pub rule: Option<String>,
    /// A folder to look for .rule files in; may be given more than once
    #[arg(long, value_name = "DIR")]
    pub rules: Vec<PathBuf>,
    /// A bounded grid; alone, a torus
    #[arg(long, value_name = "WxH")]
    pub size: Option<SizeArg>,
    /// What lies beyond the grid's edges
    #[arg(long)]
    pub edges: Option<Edges>,
    /// Fill the grid at random; from 0 to 1
    #[arg(long, value_name = "DENSITY", allow_negative_numbers = true)]
    pub random: Option<Density>,
    /// The same seed gives the same soup on every machine
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The soup's symmetry, as Catagolue names it: C2_1, D2_+1, D4_x4, D8_4 and so on
    #[arg(long, value_name = "NAME")]
    pub symmetry: Option<NamedSymmetry>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Edges {
    /// The opposite edge
    Wrap,
    /// Cells that stay dead
    Dead,
    /// An unbounded plane; --size is then the size of the soup
    Open,
}

#[derive(Clone, Copy)]
pub(super) struct SizeArg(pub Point);

impl FromStr for SizeArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse::<u128>().ok().filter(|&side| side > 0);
        let (width, height) = side(width)
            .zip(side(height))
            .ok_or("write a size such as 1920x1080, each side at least 1")?;
        if width.max(height) > MAX_SIDE as u128 || width * height > MAX_AREA.into() {
            let square = MAX_AREA.isqrt();
            return Err(format!(
                "that grid is too large: a side is at most {MAX_SIDE} cells, and with enough memory up to {square}x{square} would fit"
            ));
        }
        Ok(Self(Point::new(width as i64, height as i64)))
    }
}
