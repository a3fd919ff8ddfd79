//! The camera: how the pointer and the commands move it, and the views along an axis.

mod axis_view;
mod control;

pub use self::axis_view::{Axis, AxisView};
pub use self::control::CameraControl;
