//! The open models, each with its edits, its history and its recovery file.

mod document;
mod encoding;
mod list;
mod restore;

pub use self::document::{Document, file_name};
pub use self::encoding::encode;
pub use self::list::Documents;
pub use self::restore::{Restored, restore};
