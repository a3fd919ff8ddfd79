//! Finds the layers and textures of a USD file, and checks each layer before `openusd` sees it.
//!
//! `openusd` trusts the counts, indices and nesting in a file. A failed allocation or a stack overflow there would
//! end the process, so they are ruled out first.

mod arcs;
mod binary;
mod binary_values;
mod compression;
mod files;
mod resolver;
mod text;
mod worker;

pub(super) use files::Files;
pub(super) use resolver::{asset_name, open_stage, report_composition_errors};
pub(super) use worker::on_worker;
