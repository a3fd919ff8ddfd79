//! What each key does. The help window lists this same table.

use egui::{Event, Key, Modifiers};

use super::Viewer;
use super::files::{Departure, Dialog};
use super::gizmo::Tool;
use crate::render::{View, Weights};
use crate::skinning::Method;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const BOTH: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub struct Binding {
    pub label: &'static str,
    pub help: &'static str,
    keys: &'static [(Modifiers, Key)],
    /// Given which of `keys` was pressed.
    act: fn(&mut Viewer, usize),
    /// Whether holding the key down does it again.
    repeats: bool,
}

const fn bind(
    label: &'static str,
    help: &'static str,
    keys: &'static [(Modifiers, Key)],
    act: fn(&mut Viewer, usize),
) -> Binding {
    Binding { label, help, keys, act, repeats: false }
}

impl Binding {
    const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }
}

pub const BINDINGS: &[Binding] = &[
    bind("Space", "Pause or play", &[(PLAIN, Key::Space)], |viewer, _| viewer.toggle_pause()),
    bind("Left, Right", "Step a frame", &[(PLAIN, Key::ArrowLeft), (PLAIN, Key::ArrowRight)], |viewer, key| {
        viewer.step_frame(key == 1)
    })
    .repeating(),
    bind("Shift+Left, Right", "Step to a key", &[(SHIFT, Key::ArrowLeft), (SHIFT, Key::ArrowRight)], |viewer, key| {
        viewer.step_key(key == 1)
    })
    .repeating(),
    bind("Up, Down", "Previous or next clip", &[(PLAIN, Key::ArrowUp), (PLAIN, Key::ArrowDown)], |viewer, key| {
        viewer.step_clip(key == 1)
    })
    .repeating(),
    bind("A", "Animate, rest pose, last frame", &[(PLAIN, Key::A)], |viewer, _| viewer.cycle_hold()),
    bind("J or S", "Joints", &[(PLAIN, Key::J), (PLAIN, Key::S)], |viewer, _| viewer.show.options.joints ^= true),
    bind("W", "Weights", &[(PLAIN, Key::W)], |viewer, _| viewer.toggle_weights()),
    bind("M", "Skinning method", &[(PLAIN, Key::M)], |viewer, _| viewer.cycle_method()),
    bind("G", "G-buffer view", &[(PLAIN, Key::G)], |viewer, _| viewer.cycle_view()),
    // Which of these needs Shift depends on the keyboard.
    bind(
        "+, -",
        "More or fewer instances",
        &[(PLAIN, Key::Minus), (PLAIN, Key::Plus), (SHIFT, Key::Plus), (PLAIN, Key::Equals), (SHIFT, Key::Equals)],
        |viewer, key| viewer.step_instances(key > 0),
    ),
    bind("F", "Frame the scene", &[(PLAIN, Key::F)], |viewer, _| viewer.frame()),
    bind("C", "Follow with the camera", &[(PLAIN, Key::C)], |viewer, _| viewer.toggle_following()),
    bind("R, T", "Rotate or move the joint", &[(PLAIN, Key::R), (PLAIN, Key::T)], |viewer, key| {
        viewer.panels.tool = [Tool::Rotate, Tool::Move][key]
    }),
    bind("K", "Set a key", &[(PLAIN, Key::K)], |viewer, _| viewer.set_key()),
    bind("Delete", "Delete the key", &[(PLAIN, Key::Delete), (PLAIN, Key::Backspace)], |viewer, _| {
        viewer.move_keys(viewer.time(), None)
    }),
    bind("Ctrl+Z", "Undo", &[(COMMAND, Key::Z)], |viewer, _| viewer.travel(true)).repeating(),
    bind("Ctrl+Y, Ctrl+Shift+Z", "Redo", &[(COMMAND, Key::Y), (BOTH, Key::Z)], |viewer, _| viewer.travel(false))
        .repeating(),
    bind("Ctrl+O", "Open", &[(COMMAND, Key::O)], |viewer, _| {
        viewer.dialog = Some(Dialog::Open { path: String::new() })
    }),
    bind("Ctrl+S, Ctrl+Shift+S", "Save, or save as", &[(COMMAND, Key::S), (BOTH, Key::S)], |viewer, key| {
        viewer.save(key == 1, None)
    }),
    bind("F5", "Reload", &[(PLAIN, Key::F5)], |viewer, _| viewer.depart(Departure::Reload)),
    bind("F12", "Screenshot", &[(PLAIN, Key::F12)], |viewer, _| viewer.wants_screenshot = true),
    bind("Tab", "Panels", &[(PLAIN, Key::Tab)], |viewer, _| viewer.panels.visible ^= true),
    bind("F1", "This list", &[(PLAIN, Key::F1)], |viewer, _| viewer.panels.help ^= true),
    bind("Esc", "Quit", &[(PLAIN, Key::Escape)], |viewer, _| viewer.escape()),
];

impl Viewer {
    /// Acts on the keys that are bound, and takes them out of `events` so that no widget acts on them too.
    pub(super) fn take_keys(&mut self, events: &mut Vec<Event>) {
        events.retain(|event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return true };
            let matches = |&(wanted, own): &(Modifiers, Key)| own == key && modifiers.matches_exact(wanted);
            let found = BINDINGS.iter().find_map(|binding| Some((binding, binding.keys.iter().position(matches)?)));
            let Some((binding, index)) = found.filter(|_| self.dialog.is_none()) else { return true };
            if binding.repeats || !repeat {
                (binding.act)(self, index);
            }
            false
        });
    }

    fn escape(&mut self) {
        if !std::mem::take(&mut self.panels.help) {
            self.depart(Departure::Quit);
        }
    }

    pub(super) fn toggle_weights(&mut self) {
        let weights = &mut self.show.options.weights;
        *weights = if *weights == Weights::Hidden { Weights::Selected } else { Weights::Hidden };
    }

    fn cycle_method(&mut self) {
        let is_linear = self
            .show
            .scene
            .actors
            .iter()
            .all(|actor| matches!(actor.deformer().technique(), crate::skinning::Technique::Linear));
        self.set_method(match self.method {
            // Where the file asks for nothing else, `auto` already looks like the first method.
            Method::Auto if !is_linear => Method::Linear,
            Method::Auto | Method::Linear => Method::DualQuaternion,
            Method::DualQuaternion => Method::CentresOfRotation,
            Method::CentresOfRotation => Method::Auto,
        });
    }

    fn cycle_view(&mut self) {
        let views = super::panels::VIEWS;
        let next = views.iter().position(|&(view, _)| view == self.show.options.view).map_or(0, |index| index + 1);
        let (view, name): (View, _) = views[next % views.len()];
        self.show.options.view = view;
        self.tell(name);
    }
}
