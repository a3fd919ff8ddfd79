//! Changes to an open model, as values that can be applied, undone and logged.

mod change;
mod clip_import;
mod clip_origins;
mod history;
mod prop_edit;

pub use self::change::Change;
pub use self::clip_import::{ImportedClips, lacks_joint_map};
pub use self::clip_origins::{ClipOrigin, ClipOrigins, ClipSource, retarget_options};
pub use self::history::{History, Step};
pub use self::prop_edit::{LoadedProp, PropEdit, attachment_index};
