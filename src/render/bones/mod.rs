//! The bone buffer: each instance's transforms at its own offset, in the form that its technique needs.

mod buffer;
mod layout;
mod pages;
mod writer;

pub use buffer::BoneBuffer;
pub use layout::BoneLayout;
pub use writer::BoneWriter;
