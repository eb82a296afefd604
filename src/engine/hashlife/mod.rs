//! Gosper's HashLife, on the CPU: cells as a quadtree that remembers what each node becomes.

mod copies;
mod heap;
mod leap;
mod lookup;
mod lookup_stepper;
mod paint;
mod stepper;
#[cfg(test)]
mod tests;
mod universe;
mod workers;

pub(super) use paint::paint;
pub(super) use universe::HashLifeUniverse;
