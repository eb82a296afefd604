//! Golly's algorithms. They choose no engine here, but scripts read them back, and each has its
//! own base for the step.

use crate::rule::{Background, Family, Rule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::script) enum Algorithm {
    #[default]
    QuickLife,
    HashLife,
    Generations,
    LargerThanLife,
    JvN,
    Super,
    RuleLoader,
}

impl Algorithm {
    /// The algorithms in the order of Golly's menu.
    pub const ALL: [Self; 7] = [
        Self::QuickLife,
        Self::HashLife,
        Self::Generations,
        Self::LargerThanLife,
        Self::JvN,
        Self::Super,
        Self::RuleLoader,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::QuickLife => "QuickLife",
            Self::HashLife => "HashLife",
            Self::Generations => "Generations",
            Self::LargerThanLife => "Larger than Life",
            Self::JvN => "JvN",
            Self::Super => "Super",
            Self::RuleLoader => "RuleLoader",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "RuleTable" | "RuleTree" => Some(Self::RuleLoader),
            _ => Self::ALL.into_iter().find(|algorithm| algorithm.name() == name),
        }
    }

    pub fn default_base(self) -> u32 {
        if matches!(self, Self::QuickLife | Self::LargerThanLife) { 10 } else { 8 }
    }

    /// The algorithm that Golly changes to from this one, when it is given `rule`.
    pub fn for_rule(self, rule: &Rule) -> Self {
        let is_jvn = |name: &str| ["JvN29", "Nobili32", "Hutton32"].contains(&name);
        match rule.family() {
            Family::Local(_) if rule.states() > 2 => Self::Generations,
            Family::Local(_) if rule.background() == Background::Alternating => Self::QuickLife,
            Family::Local(_) if self == Self::HashLife => Self::HashLife,
            Family::Local(_) => Self::QuickLife,
            Family::LargerThanLife(_) => Self::LargerThanLife,
            Family::Marked(_) => Self::Super,
            Family::Table(table) if is_jvn(&table.name) => Self::JvN,
            Family::Table(_) => Self::RuleLoader,
        }
    }
}
