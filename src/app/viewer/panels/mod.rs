//! The timeline, the side panels and the overlays. Each reads the parts that it shows, and returns actions.

mod avatar;
mod clip_list;
mod clip_tools;
mod dialogs;
mod edit_bar;
mod file_chooser;
pub mod help;
mod inspector;
mod joint_map;
mod joint_tree;
mod layers;
mod layout;
mod look;
pub mod messages;
mod morphs;
mod name_prefix;
mod props;
mod reports;
mod review;
mod ruler;
mod settings;
mod timeline;
mod toolbar;
mod typed_path;
mod vertex_weights;
pub mod viewport_menus;
mod widgets;

pub use self::layout::{PanelInputs, Panels};
