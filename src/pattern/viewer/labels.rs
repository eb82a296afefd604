//! Reads and writes a script's labels, with the style that the commands before each have set.

use std::ops::Range;

use glam::DVec2;

use super::words::{ScriptReader, unescaped};
use crate::geometry::{MAX_COORDINATE, Point};
use crate::pattern::text::one_line;

/// The lowest and highest zoom that is written for a label, in hundredths.
const ZOOM_LIMITS: [f64; 2] = [4.0, 6400.0];

/// Text that is centred on a cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub cell: Point,
    /// The zoom, in points per cell, at which the label has its normal size.
    pub zoom: f64,
    pub text: String,
    /// `None` in a script that has nothing but labels, such as those that the user puts on the grid.
    pub style: Option<LabelStyle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LabelAlignment {
    Left,
    #[default]
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LabelStyle {
    /// The font's size at the label's own zoom, in points.
    pub size: f64,
    pub is_size_fixed: bool,
    pub colour: Option<[u8; 3]>,
    pub opacity: f64,
    /// The clockwise rotation.
    pub degrees: f64,
    pub alignment: LabelAlignment,
    /// The lowest and the highest zoom at which the label shows.
    pub zoom_range: Option<[f64; 2]>,
    /// How near the middle of the view must be for the label to show, in cells.
    pub view_distance: Option<f64>,
    /// The first and the last generation at which it shows, and those that it takes to fade.
    pub generations: Option<[u64; 3]>,
    /// The cells that it moves by in each generation.
    pub velocity: DVec2,
}

impl Default for LabelStyle {
    fn default() -> Self {
        Self {
            size: 18.0,
            is_size_fixed: false,
            colour: None,
            opacity: 1.0,
            degrees: 0.0,
            alignment: LabelAlignment::default(),
            zoom_range: None,
            view_distance: None,
            generations: None,
            velocity: DVec2::ZERO,
        }
    }
}

impl LabelStyle {
    /// Carries out a `command`, if it is one that sets the style and has its arguments.
    fn apply(&mut self, command: &str, script: &mut ScriptReader) -> Option<()> {
        match command {
            "LABELSIZE" => {
                self.size = script.number()?;
                self.is_size_fixed = script.take("FIXED");
            }
            "COLOR" | "COLOUR" if script.take("LABEL") => self.colour = Some(script.colour()?),
            "LABELALPHA" => self.opacity = script.number()?.clamp(0.0, 1.0),
            "LABELANGLE" => self.degrees = script.number()? % 360.0,
            "LABELALIGN" if script.take("LEFT") => self.alignment = LabelAlignment::Left,
            "LABELALIGN" if script.take("RIGHT") => self.alignment = LabelAlignment::Right,
            "LABELALIGN" => self.alignment = LabelAlignment::Centre,
            "LABELZOOMRANGE" => self.zoom_range = script.zoom().zip(script.zoom()).map(Into::into),
            "LABELVIEWDIST" => self.view_distance = script.number(),
            "LABELT" if script.take("ALL") => self.generations = None,
            "LABELT" => {
                let [first, last] = [script.generations()?, script.generations()?];
                self.generations = Some([first, last, script.generations().unwrap_or(0)]);
            }
            "LABELTRACK" => {
                self.velocity = script.number().zip(script.number()).unwrap_or_default().into()
            }
            _ => {}
        }
        Some(())
    }

    /// The script that sets all of this style.
    fn script(&self) -> String {
        let Self { size, opacity, degrees, velocity: DVec2 { x, y }, .. } = self;
        let fixed = if self.is_size_fixed { " FIXED" } else { "" };
        let [red, green, blue] = self.colour.unwrap_or([240, 255, 255]);
        let alignment = ["LEFT", "CENTER", "RIGHT"][self.alignment as usize];
        let zooms = self.zoom_range.map_or("OFF".into(), |[min, max]| format!("{min} {max}"));
        let distance = self.view_distance.map_or("OFF".into(), |cells| cells.to_string());
        let times = self
            .generations
            .map_or("ALL".into(), |[first, last, fade]| format!("{first} {last} {fade}"));
        format!(
            "[[ LABELSIZE {size}{fixed} COLOR LABEL {red} {green} {blue} LABELALPHA {opacity} \
             LABELANGLE {degrees} LABELALIGN {alignment} LABELZOOMRANGE {zooms} \
             LABELVIEWDIST {distance} LABELT {times} LABELTRACK {x} {y} ]]"
        )
    }
}

impl Label {
    pub fn translated(&self, by: Point) -> Self {
        Self { cell: self.cell + by, ..self.clone() }
    }

    /// The script that defines this label without its style, as one line of comment.
    fn script(&self) -> String {
        let zoom = (self.zoom * 100.0).round().clamp(ZOOM_LIMITS[0], ZOOM_LIMITS[1]) / 100.0;
        let text = self.text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        // A lone # would start one of LifeViewer's substitutions.
        let text = text.replace('#', "##");
        one_line(&format!("[[ LABEL {} {} {zoom} \"{text}\" ]]", self.cell.x, self.cell.y))
    }
}

/// The lines of comment that define `labels`. A style is set only where it changes.
pub(in crate::pattern) fn scripts_for<'a>(
    labels: impl IntoIterator<Item = &'a Label>,
) -> Vec<String> {
    let mut lines = Vec::new();
    let mut style = None;
    for label in labels {
        if std::mem::replace(&mut style, label.style) != label.style {
            lines.extend(label.style.as_ref().map(LabelStyle::script));
        }
        lines.push(label.script());
    }
    lines
}

/// Parses a coordinate, rounding a fraction to the nearest cell.
fn coordinate(word: &str) -> Option<i64> {
    let fraction = || word.parse::<f64>().ok().filter(|number| number.is_finite());
    let number = word.parse::<i64>().ok().or_else(|| Some((fraction()? + 0.5).floor() as i64))?;
    (number.unsigned_abs() <= 3 * MAX_COORDINATE as u64).then_some(number)
}

/// The text of a label's coordinate after a move by `shift`. A fraction is kept.
pub(in crate::pattern) fn moved_coordinate(word: &str, shift: i64) -> String {
    match (word.parse::<f64>(), word.split_once('.')) {
        (Ok(number), Some((_, decimals))) if (number + shift as f64).abs() < 1e9 => {
            format!("{:.*}", decimals.len().min(6), number + shift as f64)
        }
        _ => coordinate(word).unwrap_or_default().saturating_add(shift).to_string(),
    }
}

/// A `LABEL` command, with the byte ranges of the whole command and of its two coordinates.
pub(in crate::pattern) struct LabelCommand {
    pub label: Label,
    pub command: Range<usize>,
    pub coordinates: [Range<usize>; 2],
}

/// Reads the arguments of a `LABEL` command.
fn read_label(script: &mut ScriptReader, style: LabelStyle) -> Option<LabelCommand> {
    let start = script.last_range().start;
    let mut read_coordinate = || Some((script.parse(coordinate)?, script.last_range()));
    let [(x, x_range), (y, y_range)] = [read_coordinate()?, read_coordinate()?];
    let zoom = script.zoom()?;
    script.take("FIXED");
    let text = script.parse(unescaped)?;
    Some(LabelCommand {
        label: Label { cell: Point::new(x, y), zoom, text, style: Some(style) },
        command: start..script.last_range().end,
        coordinates: [x_range, y_range],
    })
}

/// The `LABEL` commands in `text`, in order. A malformed command is skipped.
pub(in crate::pattern) fn label_commands(text: &str) -> Vec<LabelCommand> {
    let mut script = ScriptReader::new(text);
    let mut style = LabelStyle::default();
    let mut found = Vec::new();
    let mut has_other_commands = false;
    while let Some(command) = script.word() {
        if command == "LABEL" {
            found.extend(read_label(&mut script, style));
        } else {
            has_other_commands = true;
            style.apply(command, &mut script);
        }
    }
    if !has_other_commands {
        found.iter_mut().for_each(|found| found.label.style = None);
    }
    found
}
