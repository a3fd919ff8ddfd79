//! Shows and corrects how the joints of a clip from another file are paired with the character's.

mod correction;
mod pairs;
pub mod source_skeleton;
mod state;

pub use self::correction::{Corrected, Correction, Outcome};
pub use self::pairs::{JointPairs, Pair, Rig, reason};
pub use self::state::{RetargetCommand, Retargeting, Subject};
