//! Generates rigs and clips from a seed, together with what each joint truly is.
//!
//! A [`Body`](body::Body) is a skeleton in a T pose, a [`Posture`](posture::Posture) poses it, and a
//! [`Rig`](rig::Rig) is the model that some tool would have saved of it.

pub mod body;
mod extras;
pub mod families;
pub mod humanoid;
pub mod motions;
mod names;
mod posture;
pub mod quadruped;
mod random;
pub mod rest_poses;
pub mod rig;
pub mod seeded;
mod skin;
