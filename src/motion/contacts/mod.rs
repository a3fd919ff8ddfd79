//! Finds when a humanoid's feet are on the ground.

mod detection;
mod intervals;

pub(super) use detection::{FootContacts, PLANTED_SPEED, runs};
pub use intervals::{Contact, foot_contacts};
