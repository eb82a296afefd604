//! Running: how many generations are due, and the counts and checkpoints on the way.

mod pacer;
mod player;
mod speed;

pub(super) use player::{Allowance, Player, Portion};
pub(crate) use speed::Speed;
