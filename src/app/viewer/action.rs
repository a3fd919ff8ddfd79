//! Everything that the user can ask of the viewer, as values that shortcuts, panels and the viewport return.

use std::ops::Range;
use std::path::PathBuf;

use super::camera::Axis;
use super::dialog::CloseReason;
use super::editor::{ClipTool, Edit, PoseChange};
use super::files::FileCommand;
use super::overlays::Overlay;
use super::playback::PlaybackCommand;
use super::retargeting::RetargetCommand;
use super::review::ReviewCommand;
use super::selection::Selection;
use super::viewport::GizmoMode;
use crate::motion::edit::KeySelection;
use crate::render::RenderOptions;
use crate::scene::Look;
use crate::skinning::Method;

#[derive(Clone)]
pub enum Action {
    Playback(PlaybackCommand),
    Edit(Edit),
    /// Is previewed until the pointer is released or another action comes, and then keyed.
    Pose(PoseChange),
    File(FileCommand),
    Retarget(RetargetCommand),
    Review(ReviewCommand),
    /// Asks first if there are unsaved edits.
    Close(CloseReason),
    CloseWithoutSaving(CloseReason),
    Select(Selection),
    /// In seconds of the clip that plays.
    SelectRange(Option<Range<f32>>),
    StartRangeAtPlayhead,
    EndRangeAtPlayhead,
    SelectKeys(Option<KeySelection>),
    SetEase(f32),
    ToggleIk,

    SetInstanceCount(usize),
    /// Leaves each model a quarter of its own.
    QuarterInstances,
    MoreInstances,
    FewerInstances,
    SetLightCount(usize),
    ToggleWander,
    /// Asks before it replaces a file, unless `overwrite`.
    SaveScene {
        path: PathBuf,
        overwrite: bool,
    },
    SetMethod(Method),
    NextMethod,

    SetRenderOptions(RenderOptions),
    SetLook(Look),
    /// Of one turn of the turntable, in seconds.
    SetDuration(f64),
    ToggleJoints,
    ToggleWeights,
    NextView,
    ToggleWireframe,
    ToggleOverlay(Overlay),
    /// In frames.
    SetGhostSpacing(u32),

    /// The selected joint, or with none the scene.
    FrameSelection,
    FrameScene,
    /// Without perspective, and the second time from the other side. None brings the perspective back.
    LookAlong(Option<Axis>),
    ToggleFollow,
    ToggleTurntable,

    SetGizmoMode(GizmoMode),
    TogglePanels,
    ToggleHelp,
    /// Closes the help, or else deselects, or else quits.
    Escape,
    Screenshot,
}

impl Action {
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Pose(_) | Self::Retarget(RetargetCommand::SetPair(..)))
    }

    /// Whether it gives the clip that plays other times, or another place.
    pub fn reshapes_clip(&self) -> bool {
        matches!(self, Self::Edit(Edit::Tool(tool)) if !matches!(tool, ClipTool::CloseLoop))
    }

    /// Whether instances go on to other clips, which may need more room.
    pub fn starts_clips(&self) -> bool {
        matches!(
            self,
            Self::Playback(PlaybackCommand::PlayClip(_) | PlaybackCommand::StepClip(_))
                | Self::Review(ReviewCommand::GoTo(_))
                | Self::Edit(Edit::NewClip | Edit::DuplicateClip | Edit::Undo | Edit::Redo)
        )
    }
}
