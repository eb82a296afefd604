//! The names of the three engines, and the rules that each can run.

use std::fmt;

use crate::rule::{Family, Rule, Topology};

/// One of the three ways to hold and step cells. All give exactly the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// A grid on the GPU, which is best for large chaos.
    Gpu,
    /// Tiles on the CPU's cores, which are best for small chaos or without a GPU.
    Cpu,
    /// HashLife on the CPU, which is best for what is regular, sparse or vast.
    HashLife,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum EngineChoice {
    /// Whichever is faster, changing as the pattern does
    #[default]
    Auto,
    /// A grid on the GPU, which is best for large chaos
    Gpu,
    /// Tiles on the CPU's cores, which are best for small chaos or without a GPU
    Cpu,
    /// HashLife on the CPU, which is best for what is regular, sparse or vast
    #[cfg_attr(feature = "cli", value(name = "hashlife"))]
    HashLife,
}

impl EngineKind {
    /// The engines, in the order in which they are offered a pattern that another has no room for.
    pub(crate) const ALL: [Self; 3] = [Self::Cpu, Self::HashLife, Self::Gpu];

    /// Why this engine cannot run a rule, or `None` if it can.
    pub(crate) fn why_cannot_run(self, rule: &Rule) -> Option<&'static str> {
        let is_3x3 = match rule.family() {
            Family::Local(_) | Family::Marked(_) | Family::Table(_) => true,
            Family::LargerThanLife(_) => false,
        };
        match self {
            Self::HashLife if !is_3x3 || rule.topology() != Topology::UNBOUNDED => {
                Some("HashLife runs only 3×3 rules on the unbounded plane")
            }
            Self::Gpu if rule.matcher().is_some() => {
                Some("This table is too intricate for the GPU")
            }
            _ => None,
        }
    }

    pub(crate) fn can_run(self, rule: &Rule) -> bool {
        self.why_cannot_run(rule).is_none()
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
            Self::HashLife => "HashLife",
        })
    }
}

impl From<EngineKind> for EngineChoice {
    fn from(kind: EngineKind) -> Self {
        match kind {
            EngineKind::Gpu => Self::Gpu,
            EngineKind::Cpu => Self::Cpu,
            EngineKind::HashLife => Self::HashLife,
        }
    }
}

impl EngineChoice {
    /// The chosen engine, or `None` if the choice is automatic.
    pub fn kind(self) -> Option<EngineKind> {
        match self {
            Self::Auto => None,
            Self::Gpu => Some(EngineKind::Gpu),
            Self::Cpu => Some(EngineKind::Cpu),
            Self::HashLife => Some(EngineKind::HashLife),
        }
    }
}
