//! Identifying and the census for other programs, with answers that are plain data.

use super::identify::{DEFAULT_WATCH_LIMIT, Identity};
use super::objects::ObjectClass;
use crate::engine::{EngineChoice, Engines, UniverseError};
use crate::gpu::AdapterChoice;
use crate::pattern::Pattern;
use crate::progress::CancelToken;

/// What a pattern is, or becomes. It prints as one line of plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identification(Identity);

impl Identification {
    /// One of `still life`, `oscillator`, `spaceship`, `dies` and `unknown`.
    pub fn kind(&self) -> &'static str {
        self.0.kind()
    }

    /// The generation from which nothing new happens, if the pattern is known to settle.
    pub fn settles_at(&self) -> Option<u64> {
        self.0.settles_at()
    }

    /// The generations after which the whole pattern repeats, if it does.
    pub fn period(&self) -> Option<u64> {
        if let Identity::Repeats { cycle, .. } = self.0 { Some(cycle.period) } else { None }
    }

    /// How far a pattern that repeats moves in one period, to the right and down.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        let Identity::Repeats { cycle, .. } = self.0 else { return None };
        Some(cycle.displacement.into())
    }

    /// Catagolue's name for a pattern that repeats, if it is small and has two states.
    pub fn apgcode(&self) -> Option<&str> {
        if let Identity::Repeats { apgcode, .. } = &self.0 { apgcode.as_deref() } else { None }
    }

    /// The common name, if the object is a well-known one.
    pub fn name(&self) -> Option<&str> {
        if let Identity::Repeats { name, .. } = self.0 { name } else { None }
    }
}

impl std::fmt::Display for Identification {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// How many objects of one kind a pattern has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectCount {
    /// Catagolue's name for the object, if it has one.
    pub apgcode: Option<String>,
    /// The common name or a description. Cells that do not repeat are named `unclassified`.
    pub name: Option<String>,
    /// The number of such objects.
    pub count: u64,
}

impl ObjectCount {
    /// Cells that could not be classified have no `class`.
    pub(crate) fn new(class: Option<&ObjectClass>, count: u64) -> Self {
        Self {
            apgcode: class.and_then(|class| class.apgcode.clone()),
            name: class.map_or(Some("unclassified".into()), |class| class.name.clone()),
            count,
        }
    }
}

fn automatic_engines() -> Engines {
    Engines::new(AdapterChoice::default(), EngineChoice::Auto)
}

/// Runs a pattern until it repeats or dies, or for some thousands of generations.
///
/// ```
/// let glider = lifescope::identify(&"bo$2bo$3o!".parse()?, &Default::default())?;
/// assert_eq!((glider.kind(), glider.period()), ("spaceship", Some(4)));
/// assert_eq!((glider.displacement(), glider.apgcode()), (Some((1, 1)), Some("xq4_153")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn identify(pattern: &Pattern, cancel: &CancelToken) -> Result<Identification, UniverseError> {
    let start = pattern.clone().into();
    let identity =
        super::identify::identify(&automatic_engines(), &start, DEFAULT_WATCH_LIMIT, &cancel.0);
    identity.map(Identification).map_err(UniverseError)
}

/// Splits a settled pattern into objects, and counts each kind. The commonest comes first.
///
/// ```
/// let mut universe = lifescope::Universe::new(&"b2o$2o$bo!".parse()?)?;
/// universe.step(1103)?;
/// let objects = lifescope::census(&universe.to_pattern()?, &Default::default())?;
/// assert_eq!((objects[0].name.as_deref(), objects[0].count), (Some("block"), 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn census(pattern: &Pattern, cancel: &CancelToken) -> Result<Vec<ObjectCount>, UniverseError> {
    let census = super::census::census(&automatic_engines(), &pattern.clone().into(), &cancel.0);
    let rows = census.map_err(UniverseError)?.rows.into_iter();
    Ok(rows.map(|row| ObjectCount::new(row.class.as_deref(), row.places.len() as u64)).collect())
}
