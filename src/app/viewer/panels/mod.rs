//! The timeline, the side panels and the overlays. Each reads the parts that it shows, and returns actions.

mod clip_list;
mod dialogs;
pub mod help;
mod inspector;
mod joint_map;
mod joint_tree;
mod layout;
pub mod messages;
mod reports;
mod ruler;
mod settings;
mod timeline;
mod toolbar;
mod widgets;

pub use self::layout::{PanelInputs, Panels};
