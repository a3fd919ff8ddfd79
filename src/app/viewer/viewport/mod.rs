//! The scene's part of the window: what a click picks in it, and the handles that are dragged there.

mod area;
mod gizmo;
mod limb_handle;
mod picked_vertex;
mod picking;
mod projection;

pub use self::area::Viewport;
#[cfg(test)]
pub use self::gizmo::Handles;
pub use self::gizmo::{Gizmo, GizmoMode};
pub use self::limb_handle::LimbHandle;
pub use self::picked_vertex::PickedVertex;
#[cfg(test)]
pub use self::projection::Projection;
