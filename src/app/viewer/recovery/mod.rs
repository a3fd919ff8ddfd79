//! Recovery files: a log of a model's unsaved edits, which is on disk before each edit shows.
//!
//! So it does not matter how the program ends. A running viewer holds a lock on its logs, and one that nobody
//! has locked is offered when its model is next opened.

mod folder;
pub mod format;
mod log;
pub mod prop_records;
pub mod records;
pub mod steps;

pub use self::folder::{Abandoned, RecoveryFolder};
pub use self::log::RecoveryLog;
