//! Gosper's HashLife, on the CPU: cells as a quadtree that remembers what each square becomes.

mod copies;
mod heap;
mod leap;
mod paint;
mod stepper;
#[cfg(test)]
mod tests;
mod universe;
mod walk;
mod walker;
mod workers;

pub(super) use paint::paint;
pub(super) use universe::HashLifeUniverse;
