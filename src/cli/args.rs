//! The command line's grammar. The doc comments are the help text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::device::{ComputeArgs, DeviceArgs};
use super::scene::{SceneArgs, SizeArg};
use crate::analysis::collide::{OutcomeFilter, SweepLimits};
use crate::editor::Speed;
use crate::engine::{Density, NamedSymmetry};
use crate::export::Clip;
use crate::geometry::{MAX_COORDINATE, Rect};
use crate::numbers::{self, parse_count};
use crate::view::{GridLines, IconUse, ImageSize, Mode, Palette};

fn parse_positive(text: &str) -> Result<u64, String> {
    numbers::parse_positive(text).map(u64::from)
}

fn parse_soups(text: &str) -> Result<u32, String> {
    parse_positive(text)?.try_into().map_err(|_| format!("one seed has {} soups", u32::MAX))
}

fn parse_view(text: &str) -> Result<Rect, &'static str> {
    let numbers: Result<Vec<i64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let Ok(&[x, y, width @ (1..), height @ (1..)]) = numbers.as_deref() else {
        return Err("write the top-left cell and the size, such as -20,-10,40,20");
    };
    let is_in_range = |start: i64, length| {
        start >= -MAX_COORDINATE
            && start.checked_add(length - 1).is_some_and(|last| last <= MAX_COORDINATE)
    };
    let fits = is_in_range(x, width) && is_in_range(y, height);
    if fits { Ok(Rect { x, y, width, height }) } else { Err("cells lie within ±2^61") }
}

fn parse_filter(text: &str) -> Result<FilterArg, &'static str> {
    if let Some(("makes", object)) = text.split_once(['=', ':']) {
        return Ok(FilterArg::Makes(object.into()));
    }
    Ok(FilterArg::Ready(match text {
        "nothing" => OutcomeFilter::NothingLeft,
        "target-survives" | "target" => OutcomeFilter::TargetSurvives,
        "piece-survives" | "piece" => OutcomeFilter::PieceSurvives,
        "spaceship" => OutcomeFilter::EmitsSpaceship,
        _ => {
            return Err(
                "the filters are nothing, target-survives, piece-survives, spaceship, and makes=OBJECT as in makes=block",
            );
        }
    }))
}

fn parse_selection(text: &str) -> Result<SelectArg, &'static str> {
    if text == "all" { Ok(SelectArg::All) } else { parse_view(text).map(SelectArg::Rect) }
}

/// Conway's Game of Life and its relatives on the GPU. With no command, opens the window.
#[derive(Parser)]
#[command(name = "lifescope", version, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Subcommand)]
pub(super) enum CliCommand {
    /// Run a pattern without a window, or convert it to another format
    Run(RunArgs),
    /// Draw a pattern as a PNG picture, a GIF animation or a video
    Render(RenderArgs),
    /// Find a pattern's period, speed and apgcode, or what becomes of it
    Identify(IdentifyArgs),
    /// Count the objects that a pattern leaves
    Census(CensusArgs),
    /// Take a pattern's spaceships and oscillators back in time
    Rewind(RewindArgs),
    /// Run many random soups until they settle, and count what they leave
    Search(SearchArgs),
    /// Try every collision of a piece with a target, and group them by what they leave
    Collide(CollideArgs),
    /// Run one of Golly's Lua or Python scripts without a window
    Script(ScriptArgs),
    /// List the built-in patterns
    Patterns,
    /// Measure this machine's speed
    Bench(BenchArgs),
    /// Check this machine's GPU against the CPU, and print a report
    Doctor(DoctorArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct ColourArgs {
    /// A palette's name, or dead and live colours such as '#102030,#ffcc00'
    #[arg(long, value_name = "NAME")]
    pub palette: Option<Palette>,
    /// What the colours show
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Draw cells as icons, from about 7 pixels a cell [default: auto]
    #[arg(long, value_name = "WHEN")]
    pub icons: Option<IconUse>,
}

#[derive(Args)]
pub(super) struct ModuleArgs {
    /// Golly's Scripts folder, or one of its two halves, for gplus and glife [default: an installed Golly's]
    #[arg(long, value_name = "DIR")]
    pub path: Vec<PathBuf>,
}

#[derive(Args)]
pub(super) struct WindowArgs {
    #[command(flatten)]
    pub colours: ColourArgs,
    /// From 0.5 upwards, max, or a leap such as 2^20/frame
    #[arg(long, value_name = "GENS_PER_SECOND|max", allow_negative_numbers = true)]
    pub speed: Option<Speed>,
    /// Start without running
    #[arg(long)]
    pub paused: bool,
    #[command(flatten)]
    pub modules: ModuleArgs,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct RunArgs {
    /// How many generations to run
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count, required_unless_present = "until_settled")]
    pub generations: Option<u64>,
    /// Stop where the pattern settles, or else after --generations [default: 100000]
    #[arg(long)]
    pub until_settled: bool,
    /// Save the result as .rle, .cells, .lif or .mc, each perhaps with .gz; - prints RLE
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the generation, population and bounding box as CSV; - prints it
    #[arg(long, value_name = "FILE.csv")]
    pub stats: Option<PathBuf>,
    /// Generations from one row of --stats to the next
    #[arg(long, value_name = "N", default_value_t = 1, requires = "stats", value_parser = parse_positive)]
    pub every: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Run the slow CPU reference too, and compare every cell
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct RenderArgs {
    /// Generations to run before the picture, or the first frame [default: 0; for an atlas, 200]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    pub generations: Option<u64>,
    /// Show the middle of the scene under up to 64 rules side by side
    #[arg(long, value_name = "RULES", num_args = 0..=1, require_equals = true, default_missing_value = "neighbours", conflicts_with_all = ["mode", "icons", "view", "to_view", "grid_lines", "repeat", "ride", "labels", "fixed_levels"])]
    pub atlas: Option<AtlasArg>,
    /// A .png or .gif file; or, where ffmpeg is installed, .mp4 or .webm
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// The picture's size in pixels [default: 1024x1024, or the shape of --view within that]
    #[arg(long, value_name = "WxH")]
    pub image: Option<ImageSize>,
    /// The cells to show [default: the whole pattern or grid]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = parse_view)]
    pub view: Option<Rect>,
    /// Fly from --view to these cells in the course of a clip, zooming evenly
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = parse_view)]
    pub to_view: Option<Rect>,
    /// The lines between cells
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub grid_lines: GridLines,
    /// Fill the picture with copies of a torus
    #[arg(long)]
    pub repeat: bool,
    /// Draw the pattern's LifeViewer labels
    #[arg(long)]
    pub labels: bool,
    /// Zoomed out, give each density a fixed colour, in place of one that suits the picture
    #[arg(long)]
    pub fixed_levels: bool,
    /// Keep pace with a spaceship
    #[arg(long)]
    pub ride: bool,
    /// The frames of a clip [default: 60, and more to close an oscillator's loop]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Clip::MAX_FRAMES)))]
    pub frames: Option<u32>,
    /// Frames a second [default: 20 for a GIF, 30 for a video]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Clip::MAX_RATE)))]
    pub fps: Option<u32>,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_positive)]
    pub every: u64,
    #[command(flatten)]
    pub colours: ColourArgs,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum AtlasArg {
    /// Those that differ by one count or one Hensel letter
    Neighbours,
    /// Random ones of the same family, picked by --seed
    Random,
    /// Those in which the pattern, which must repeat, does the same
    Range,
}

#[derive(Args)]
pub(super) struct SearchArgs {
    /// How many soups to run
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_soups)]
    pub soups: u32,
    /// A two-state or Generations rule on the 3×3 neighbourhood
    #[arg(long, default_value = "B3/S23")]
    pub rule: String,
    /// The same seed gives the same census on every machine
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Run Catagolue's soups, whose ids are this text followed by a number. Nothing is uploaded
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["seed", "soup_size", "random"])]
    pub root: Option<String>,
    /// As Catagolue names it: C1, C2_1, D2_+1, D4_x4, D8_4 and so on
    #[arg(long, value_name = "NAME", default_value = "C1")]
    pub symmetry: NamedSymmetry,
    /// The whole soup [default: 16x16, doubled where a symmetry folds it]
    #[arg(long, value_name = "WxH")]
    pub soup_size: Option<SizeArg>,
    /// The share of a soup's cells that are alive
    #[arg(long, value_name = "DENSITY", default_value = "0.5", allow_negative_numbers = true)]
    pub random: Density,
    /// Save the rare finds, their soups and the longest-lived soups in this folder, as RLE
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Write each soup's lifespan and final population as CSV; - prints it
    #[arg(long, value_name = "FILE.csv")]
    pub stats: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct CollideArgs {
    /// A pattern file, - for standard input, a built-in name or an apgcode. It may be active
    pub target: PathBuf,
    /// Still lifes, oscillators or spaceships, given like the target and tried in turn; or catalysts
    #[arg(value_name = "PIECE", default_value = "glider")]
    pub pieces: Vec<PathBuf>,
    /// A two-state or Generations rule on the 3×3 neighbourhood [default: the target's]
    #[arg(long)]
    pub rule: Option<String>,
    /// A collision that lasts longer counts as unsettled
    #[arg(long, value_name = "N", default_value_t = SweepLimits::default().generations, allow_negative_numbers = true, value_parser = parse_positive)]
    pub generations: u64,
    /// The generations within which a piece must meet an active target [default: until it settles]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_positive)]
    pub within: Option<u64>,
    /// Keep only some outcomes: nothing, target-survives, piece-survives, spaceship or makes=OBJECT; all that are given must hold
    #[arg(long, value_name = "FILTER", value_parser = parse_filter)]
    pub keep: Vec<FilterArg>,
    /// Save an example of each outcome that is kept in this folder, as RLE
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Clone)]
pub(super) enum FilterArg {
    Ready(OutcomeFilter),
    /// The collision makes the object that this names, which has yet to be read.
    Makes(PathBuf),
}

#[derive(Args)]
pub(super) struct IdentifyArgs {
    /// Give up after so many generations [default: 4096, and more while that is quick]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_generations: Option<u64>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct CensusArgs {
    /// Generations to run before counting
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, value_parser = parse_count)]
    pub generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct RewindArgs {
    /// How many generations to go back
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    pub generations: u64,
    /// Save the result as .rle, .cells, .lif or .mc, each perhaps with .gz; - prints RLE
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub compute: ComputeArgs,
}

#[derive(Args)]
pub(super) struct ScriptArgs {
    /// A .lua or .py file
    pub file: PathBuf,
    /// A pattern file, - for standard input, a built-in name or an apgcode [default: an empty plane]
    pub pattern: Option<PathBuf>,
    /// The selection that the script starts with
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT|all", allow_hyphen_values = true, value_parser = parse_selection)]
    pub select: Option<SelectArg>,
    /// The answer to the script's next question; may be given more than once
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub answer: Vec<String>,
    #[command(flatten)]
    pub modules: ModuleArgs,
    /// A folder to look for .rule files in; may be given more than once
    #[arg(long, value_name = "DIR")]
    pub rules: Vec<PathBuf>,
    /// Save the current layer as .rle, .cells, .lif or .mc, each perhaps with .gz; - prints RLE
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the result and the script's messages as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Be the process of a Lua script, whose host listens at this address
    #[arg(long, hide = true)]
    pub connect: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub(super) enum SelectArg {
    /// The bounding box of the pattern.
    All,
    Rect(Rect),
}

#[derive(Args)]
pub(super) struct DoctorArgs {
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub device: DeviceArgs,
}

#[derive(Args)]
pub(super) struct BenchArgs {
    /// Check and time each kernel shape, and keep the fastest for this adapter
    #[arg(long, group = "instead")]
    pub tune: bool,
    /// Time the window's frames on huge grids
    #[arg(long, group = "instead")]
    pub frames: bool,
    /// Time drawing on a large pattern in HashLife, beside drawing on a glider
    #[arg(long, group = "instead")]
    pub strokes: bool,
    /// Time the preview and the sweep of collisions, beside the soup search
    #[arg(long, group = "instead")]
    pub collisions: bool,
    /// Write the WGSL of each B3/S23 kernel shape into a folder
    #[arg(long, value_name = "DIR", group = "instead", conflicts_with = "json")]
    pub dump_kernels: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub device: DeviceArgs,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rule::strategies::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_value_is_accepted_or_refused_with_the_name_of_its_flag(
            flag in "generations|size|random|seed|image|frames|every|view|fps|grid-lines|palette|max-memory",
            value in "([0-9]{1,40}|[-+.,_exX×# ]|NaN|inf|[a-f]{6}|\\PC){0,5}",
        ) {
            let words = ["lifescope", "render", "--output=a.gif", &format!("--{flag}={value}")];
            if let Err(error) = Arguments::try_parse_from(words) {
                prop_assert!(error.to_string().contains(&flag), "{}", error);
            }
        }
    }
}
