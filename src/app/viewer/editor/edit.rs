//! The edits that the user can ask for, as values.

use glam::{Quat, Vec3};

use crate::animation::{Mix, NodeId};
use crate::app::viewer::changes::PropEdit;
use crate::math::Transform;

/// One step of the history, or a move through it.
#[derive(Clone)]
pub enum Edit {
    /// Keys the selected joint as it is shown.
    SetKey,
    Keys(KeyCommand),
    /// Holds the selected hand or foot across the range.
    Pin,
    Prop(PropEdit),
    NewClip,
    DuplicateClip,
    RenameClip(String),
    SetDuration(f32),
    RemoveClip,
    Tool(ClipTool),
    Mix(MixEdit),
    Undo,
    Redo,
}

/// With no keys selected, these work on the editable keys at the playhead.
#[derive(Clone, Copy)]
pub enum KeyCommand {
    /// Brings the first key to this time.
    Move(f32),
    Delete,
    Copy,
    Cut,
    /// At the playhead.
    Paste,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClipTool {
    /// To the selected range.
    Trim,
    /// To the cycle that starts at the playhead.
    TrimToCycle,
    /// At the playhead.
    Split,
    /// To last this many seconds.
    Retime(f32),
    Mirror,
    InPlace,
    CloseLoop,
}

#[derive(Clone)]
pub enum MixEdit {
    Set(Mix),
    /// Belongs to the step before it, as the rest of a slider's drag does.
    Amend(Mix),
    /// From the clip that plays to this one.
    BlendWith(usize),
    Bake,
}

/// A change to the selected instance's pose.
#[derive(Clone, Copy)]
pub enum PoseChange {
    Translation(NodeId, Vec3),
    Rotation(NodeId, Quat),
    Scale(NodeId, Vec3),
    MorphWeight(usize, f32),
    /// Moves the selected hand or foot by so much more, in model space, and bends its limb.
    LimbStep(Vec3),
}

impl PoseChange {
    /// The changes that give `node` this transform.
    pub fn to_transform(node: NodeId, Transform { translation, rotation, scale }: Transform) -> [Self; 3] {
        [Self::Translation(node, translation), Self::Rotation(node, rotation), Self::Scale(node, scale)]
    }
}
