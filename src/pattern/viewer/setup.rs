//! Reads the commands of a script that say how a pattern is first shown and run.

use std::num::NonZeroU64;

use glam::DVec2;

use super::words::ScriptReader;

/// The commands that would have changed the cells.
const EDITING_COMMANDS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];

/// What a script asks of the view. Whatever it leaves open is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ViewSetup {
    /// The middle of the view on each axis, in cells from the middle of the pattern.
    pub centre: [Option<f64>; 2],
    /// The width of a cell, in points.
    pub zoom: Option<f64>,
    /// The cells that the view moves by in each generation.
    pub track: Option<DVec2>,
    pub steps_per_second: Option<f64>,
    pub step_size: Option<NonZeroU64>,
    pub starts_running: bool,
    /// The generations after which a run pauses.
    pub stop: Option<NonZeroU64>,
    /// The generations after which a run starts again.
    pub repeat: Option<NonZeroU64>,
    pub has_grid: Option<bool>,
    /// The name or the number of one of LifeViewer's themes.
    pub theme: Option<String>,
    pub dead_colour: Option<[u8; 3]>,
    pub live_colour: Option<[u8; 3]>,
    /// Whether the script goes on with waypoints, which make a film.
    pub has_waypoints: bool,
}

impl ViewSetup {
    pub(in crate::pattern) fn read(text: &str) -> Self {
        let mut setup = Self::default();
        let mut script = ScriptReader::new(text);
        // After a waypoint or a point of interest, the commands for the camera belong to that.
        let mut is_first_view = true;
        while let Some(command) = script.word() {
            let is_waypoint = command == "PAUSE"
                || (command == "T" && script.generations().is_some_and(|at| at > 0));
            setup.has_waypoints |= is_waypoint;
            is_first_view &= !is_waypoint && command != "POI";
            setup.apply_to_run(command, &mut script);
            if is_first_view {
                setup.apply_to_first_view(command, &mut script);
            }
        }
        setup
    }

    fn apply_to_first_view(&mut self, command: &str, script: &mut ScriptReader) -> Option<()> {
        match command {
            "X" => self.centre[0] = Some(script.number()?),
            "Y" => self.centre[1] = Some(script.number()?),
            "ZOOM" | "Z" => self.zoom = Some(script.zoom()?),
            "GPS" => self.steps_per_second = Some(script.number()?),
            "STEP" => self.step_size = NonZeroU64::new(script.generations()?),
            "THEME" => self.theme = Some(script.word()?.into()),
            "GRID" => self.has_grid = Some(!script.take("OFF")),
            _ => {}
        }
        Some(())
    }

    /// Carries out a command that holds wherever it stands in the script.
    fn apply_to_run(&mut self, command: &str, script: &mut ScriptReader) -> Option<()> {
        match command {
            "AUTOSTART" => self.starts_running = !script.take("OFF"),
            "STOP" => self.stop = script.generations().and_then(NonZeroU64::new),
            "LOOP" => self.repeat = script.generations().and_then(NonZeroU64::new),
            "TRACK" => self.track = Some(DVec2::new(script.number()?, script.number()?)),
            "TRACKLOOP" => {
                self.repeat = NonZeroU64::new(script.generations()?);
                self.apply_to_run("TRACK", script)?;
            }
            "COLOR" | "COLOUR" => match script.word()? {
                "BACKGROUND" | "OFF" | "0" => self.dead_colour = Some(script.colour()?),
                "ALIVE" | "ON" | "1" => self.live_colour = Some(script.colour()?),
                _ => {}
            },
            _ => {}
        }
        Some(())
    }
}

/// A warning for the user, if a script in `comments` would have changed the cells or played a film.
pub(in crate::pattern) fn warning(comments: &[String]) -> Option<String> {
    let text = comments.join("\n");
    let mut script = ScriptReader::new(&text);
    match std::iter::from_fn(|| script.word()).find(|word| EDITING_COMMANDS.contains(word)) {
        Some(word) => {
            Some(format!("its LifeViewer script is not run, so {word} changes no cells here"))
        }
        None => ViewSetup::read(&text).has_waypoints.then(|| {
            "its LifeViewer script is not run, so its waypoints move no camera here".into()
        }),
    }
}
