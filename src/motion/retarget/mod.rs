//! Puts one model's clips on another.
//!
//! `strategy` chooses how the two skeletons pair, and so which solver runs: `copy` for one skeleton, `body` for two
//! humanoids, and `paired` for any others. The last two solve each frame in world space, and `baker` makes tracks of that.

mod add_clips;
mod baker;
mod body;
mod copy;
mod error;
mod face;
mod follower;
mod joint_map;
mod likeness;
mod losses;
mod paired;
mod retargeter;
mod strategy;
mod structure;

pub use add_clips::add_clips;
pub use error::{NoMap, RetargetError};
pub use joint_map::{JointMap, JointMapError};
pub use retargeter::{Pairing, RetargetOptions, Retargeter};
