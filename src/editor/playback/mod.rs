//! Runs a pattern: decides which generations are due, and counts and takes checkpoints on the way.
//!
//! Five controllers set the pace of a run. From the outside in:
//!
//! 1. **The user's [`Speed`]** and step size decide which generations are due. The `generation_clock` turns the
//!    time that has passed into a goal, and chooses the length of the steps towards it.
//! 2. **The picture timer** (`simulation/picture_timer.rs`) decides how much work fits between two
//!    pictures, and so how long the next portion may take. The [`Player`] passes that time and the
//!    step length down to the universe as a [`Pace`](crate::engine::Pace).
//! 3. **The upkeep timers** (`player`) give counts and checkpoints their share between portions:
//!    each at most a thirty-second of the time, though a run with time to spare counts more often.
//! 4. **The policy** (`engine/policy`), inside the universe, picks the engine before each portion.
//! 5. **The engine** sizes its own portion to the `Pace`. The GPU's throttle submits as many steps,
//!    or as large a slice of one, as should fit in the time. The CPU engine and HashLife work until
//!    the time is up, and resume an unfinished step or leap in the next portion. HashLife also
//!    adapts its longest leap, which grows while leaps are quick.
//!
//! A seek, which goes to a given generation as fast as it can, has all of these but the first.

mod generation_clock;
mod player;
mod speed;

pub(super) use player::{Player, Portion, WorkBudget};
pub(crate) use speed::Speed;
