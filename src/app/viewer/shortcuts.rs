//! The keyboard shortcuts. The help window lists this same table.

use egui::{Event, Key, Modifiers};

use super::action::Action;
use super::camera::Axis;
use super::dialog::CloseReason;
use super::editor::{Edit, KeyCommand};
use super::files::FileCommand;
use super::overlays::Overlay;
use super::playback::Direction::{Backward, Forward};
use super::playback::PlaybackCommand::{CycleFreeze, Seek, StepClip, StepFrame, StepKey, TogglePause};
use super::viewport::GizmoMode;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// One line of the help, and the keys that it describes.
pub struct Shortcut {
    pub label: &'static str,
    pub help: &'static str,
    bindings: Vec<(Modifiers, Key, Action)>,
    /// Whether holding the key down does it again.
    repeats: bool,
}

impl Shortcut {
    fn new(label: &'static str, help: &'static str) -> Self {
        Self { label, help, bindings: Vec::new(), repeats: false }
    }

    fn repeating(label: &'static str, help: &'static str) -> Self {
        Self { repeats: true, ..Self::new(label, help) }
    }

    fn on(mut self, modifiers: Modifiers, key: Key, action: Action) -> Self {
        self.bindings.push((modifiers, key, action));
        self
    }
}

pub fn all() -> Vec<Shortcut> {
    let on_keys = |command| Action::Edit(Edit::Keys(command));
    vec![
        Shortcut::new("Space", "Pause or play").on(PLAIN, Key::Space, Action::Playback(TogglePause)),
        Shortcut::repeating("Left, Right", "Step a frame")
            .on(PLAIN, Key::ArrowLeft, Action::Playback(StepFrame(Backward)))
            .on(PLAIN, Key::ArrowRight, Action::Playback(StepFrame(Forward))),
        Shortcut::repeating("Shift+Left, Right", "Step to a key")
            .on(SHIFT, Key::ArrowLeft, Action::Playback(StepKey(Backward)))
            .on(SHIFT, Key::ArrowRight, Action::Playback(StepKey(Forward))),
        Shortcut::new("Home, End", "First or last frame").on(PLAIN, Key::Home, Action::Playback(Seek(0.0))).on(
            PLAIN,
            Key::End,
            Action::Playback(Seek(f32::MAX)),
        ),
        Shortcut::repeating("Up, Down", "Previous or next clip")
            .on(PLAIN, Key::ArrowUp, Action::Playback(StepClip(Backward)))
            .on(PLAIN, Key::ArrowDown, Action::Playback(StepClip(Forward))),
        Shortcut::new("A", "Animate, rest pose, last frame").on(PLAIN, Key::A, Action::Playback(CycleFreeze)),
        Shortcut::new("J or S", "Joints").on(PLAIN, Key::J, Action::ToggleJoints).on(
            PLAIN,
            Key::S,
            Action::ToggleJoints,
        ),
        Shortcut::new("W", "Weights").on(PLAIN, Key::W, Action::ToggleWeights),
        Shortcut::new("L", "Trails").on(PLAIN, Key::L, Action::ToggleOverlay(Overlay::Trails)),
        Shortcut::new("B", "Foot contacts").on(PLAIN, Key::B, Action::ToggleOverlay(Overlay::Contacts)),
        Shortcut::new("N", "Ghosts").on(PLAIN, Key::N, Action::ToggleOverlay(Overlay::Ghosts)),
        Shortcut::new("Z", "Wireframe").on(PLAIN, Key::Z, Action::ToggleWireframe),
        Shortcut::new("M", "Skinning method").on(PLAIN, Key::M, Action::NextMethod),
        Shortcut::new("G", "G-buffer view").on(PLAIN, Key::G, Action::NextView),
        // Which of these needs Shift depends on the keyboard.
        Shortcut::new("+, -", "More or fewer instances")
            .on(PLAIN, Key::Minus, Action::FewerInstances)
            .on(PLAIN, Key::Plus, Action::MoreInstances)
            .on(SHIFT, Key::Plus, Action::MoreInstances)
            .on(PLAIN, Key::Equals, Action::MoreInstances)
            .on(SHIFT, Key::Equals, Action::MoreInstances),
        Shortcut::new("V", "Wander").on(PLAIN, Key::V, Action::ToggleWander),
        Shortcut::new("F", "Frame the selected joint").on(PLAIN, Key::F, Action::FrameSelection),
        Shortcut::new("Shift+F", "Frame the scene").on(SHIFT, Key::F, Action::FrameScene),
        Shortcut::new("1, 3, 7", "Front, side or top view")
            .on(PLAIN, Key::Num1, Action::LookAlong(Some(Axis::Front)))
            .on(PLAIN, Key::Num3, Action::LookAlong(Some(Axis::Side)))
            .on(PLAIN, Key::Num7, Action::LookAlong(Some(Axis::Top))),
        Shortcut::new("5", "Perspective view").on(PLAIN, Key::Num5, Action::LookAlong(None)),
        Shortcut::new("C", "Follow with the camera").on(PLAIN, Key::C, Action::ToggleFollow),
        Shortcut::new("R, T", "Rotate or translate the joint")
            .on(PLAIN, Key::R, Action::SetGizmoMode(GizmoMode::Rotate))
            .on(PLAIN, Key::T, Action::SetGizmoMode(GizmoMode::Translate)),
        Shortcut::new("K", "Set a key").on(PLAIN, Key::K, Action::Edit(Edit::SetKey)),
        Shortcut::new("I, O", "Start or end the range here").on(PLAIN, Key::I, Action::StartRangeAtPlayhead).on(
            PLAIN,
            Key::O,
            Action::EndRangeAtPlayhead,
        ),
        Shortcut::new("Delete", "Delete keys").on(PLAIN, Key::Delete, on_keys(KeyCommand::Delete)).on(
            PLAIN,
            Key::Backspace,
            on_keys(KeyCommand::Delete),
        ),
        Shortcut::new("Ctrl+C, X, V", "Copy, cut or paste keys")
            .on(CTRL, Key::C, on_keys(KeyCommand::Copy))
            .on(CTRL, Key::X, on_keys(KeyCommand::Cut))
            .on(CTRL, Key::V, on_keys(KeyCommand::Paste)),
        Shortcut::repeating("Ctrl+Z", "Undo").on(CTRL, Key::Z, Action::Edit(Edit::Undo)),
        Shortcut::repeating("Ctrl+Y, Ctrl+Shift+Z", "Redo").on(CTRL, Key::Y, Action::Edit(Edit::Redo)).on(
            CTRL_SHIFT,
            Key::Z,
            Action::Edit(Edit::Redo),
        ),
        Shortcut::new("Ctrl+O", "Open").on(CTRL, Key::O, Action::File(FileCommand::ShowOpenDialog)),
        Shortcut::new("Ctrl+S, Ctrl+Shift+S", "Save, or save as")
            .on(CTRL, Key::S, Action::File(FileCommand::Save { then_close: None }))
            .on(CTRL_SHIFT, Key::S, Action::File(FileCommand::ShowSaveDialog)),
        Shortcut::new("F5", "Reload").on(PLAIN, Key::F5, Action::Close(CloseReason::Reload)),
        Shortcut::new("F12", "Screenshot").on(PLAIN, Key::F12, Action::Screenshot),
        Shortcut::new("Tab", "Panels").on(PLAIN, Key::Tab, Action::TogglePanels),
        Shortcut::new("F1", "This list").on(PLAIN, Key::F1, Action::ToggleHelp),
        Shortcut::new("Ctrl+Q", "Quit"),
        Shortcut::new("Esc", "Deselect, then quit").on(PLAIN, Key::Escape, Action::Escape),
    ]
}

/// Whether `events` has Ctrl+Q, which is removed. Like the close button, it works whatever has the keyboard.
pub fn take_quit(events: &mut Vec<Event>) -> bool {
    let is_quit = |event: &mut Event| match *event {
        Event::Key { key: Key::Q, pressed: true, repeat: false, modifiers, .. } => modifiers.matches_exact(CTRL),
        _ => false,
    };
    events.extract_if(.., is_quit).count() > 0
}

/// The actions of the bound keys in `events`. Those events are removed, so that no widget acts on them too.
pub fn take_actions(events: &mut Vec<Event>) -> Vec<Action> {
    let mut actions = Vec::new();
    events.retain(|event| {
        let (modifiers, key, repeat) = match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => (modifiers, key, repeat),
            // The window sends these in place of their keys.
            Event::Copy => (CTRL, Key::C, false),
            Event::Cut => (CTRL, Key::X, false),
            Event::Paste(_) => (CTRL, Key::V, false),
            _ => return true,
        };
        let Some((action, repeats)) = find(modifiers, key) else { return true };
        if repeats || !repeat {
            actions.push(action);
        }
        false
    });
    actions
}

/// The key's action, and whether it repeats.
fn find(modifiers: Modifiers, key: Key) -> Option<(Action, bool)> {
    for shortcut in all() {
        for (bound_modifiers, bound_key, action) in shortcut.bindings {
            if key == bound_key && modifiers.matches_exact(bound_modifiers) {
                return Some((action, shortcut.repeats));
            }
        }
    }
    None
}
