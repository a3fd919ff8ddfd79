//! The interactive viewer. [`Viewer`] is all its state and behaviour, and needs no window:
//! egui's input goes in, and a scene and an interface to draw come out.

mod document;
mod editing;
mod files;
mod fonts;
mod gizmo;
mod interface;
mod job;
mod keys;
mod panels;
mod picking;
mod playback;
mod saving;
mod screen;
#[cfg(test)]
mod tests;
mod viewport;
mod watch;
mod window;

use std::path::PathBuf;
use std::time::Instant;

use glam::{UVec2, Vec3};

use self::document::Document;
use self::files::{Dialog, Outcome};
use self::job::Job;
use self::playback::Hold;
use self::watch::Watch;
use super::Result;
use super::args::SceneArgs;
use super::role::Role;
use super::show::Show;
use crate::animation::{Clip, NodeId, Player};
use crate::gpu::GpuError;
use crate::math::Bounds;
use crate::model::Model;
use crate::render::{FrameStats, Selection};
use crate::scene::Actor;
use crate::skinning::{Instance, Method};

/// The time that the lamps take for one round, and the turntable for one turn.
const PERIOD: f64 = 12.0;

/// Opens a window on these models, and returns when it is closed.
pub fn run(models: Vec<PathBuf>, args: SceneArgs) -> Result<()> {
    let roles = Role::load_aloud(&models, &args.motion)?;
    window::run(Viewer::new(models, roles, args)?)
}

/// The instance that the timeline and the panels speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Focus {
    actor: usize,
    instance: usize,
    /// Whether it was clicked. Then a clip is chosen for it alone, and else for all of its model.
    picked: bool,
    joint: Option<NodeId>,
}

/// A line for the user. Bad news stays until it is dismissed or outdated.
struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

struct Viewer {
    args: SceneArgs,
    /// What was asked to be shown; none for the demo.
    paths: Vec<PathBuf>,
    show: Show,
    /// One for each actor.
    documents: Vec<Document>,
    focus: Focus,
    method: Method,

    paused: bool,
    /// Seconds played, which the lamps and the turntable go by.
    clock: f64,
    hold: Option<Hold>,

    /// The size of the scene's part of the window.
    view_size: UVec2,
    /// Until the user moves the camera, it keeps the scene in frame.
    keeps_frame: bool,
    /// The scene as it was when last framed.
    framed: Bounds,
    /// While the camera follows the focus: where that last was.
    following: Option<Vec3>,

    panels: panels::State,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    job: Option<Job<Outcome>>,
    /// Dropped files that wait for the job to end.
    dropped: Vec<PathBuf>,
    watch: Option<Watch>,

    stats: FrameStats,
    /// Whether the device cannot hold even one instance of each model, so that only the interface is drawn.
    is_too_large: bool,
    wants_screenshot: bool,
    wants_quit: bool,
}

impl Viewer {
    fn new(paths: Vec<PathBuf>, roles: Vec<Role>, args: SceneArgs) -> Result<Self> {
        let mut show = Show::new(&roles, &args, paths.is_empty())?;
        show.period = PERIOD;
        show.note_sizes();
        show.animate(0.0, args.motion.time);
        let mut viewer = Self {
            paths,
            framed: show.scene.bounds(),
            show,
            documents: roles.into_iter().map(Document::new).collect(),
            focus: Focus::default(),
            method: args.motion.skinning.into(),
            paused: false,
            clock: args.motion.time,
            hold: None,
            view_size: args.picture.size(),
            keeps_frame: args.stage.camera.is_none() && args.stage.target.is_none(),
            following: None,
            panels: panels::State::new(!args.picture.no_ui),
            dialog: None,
            notice: None,
            job: None,
            dropped: Vec::new(),
            watch: None,
            stats: FrameStats::default(),
            is_too_large: false,
            wants_screenshot: false,
            wants_quit: false,
            args,
        };
        viewer.watch_files();
        Ok(viewer)
    }

    fn actor(&self) -> &Actor {
        &self.show.scene.actors[self.focus.actor]
    }

    fn instance(&self) -> &Instance {
        &self.actor().instances[self.focus.instance]
    }

    fn player(&self) -> Player {
        self.instance().player
    }

    /// The model whose joints and clips move the focus.
    fn rig(&self) -> &std::sync::Arc<Model> {
        self.actor().deformer().posed_model()
    }

    fn clip(&self) -> Option<&Clip> {
        self.rig().clips().get(self.player().clip?)
    }

    /// Keeps the focus on something that exists, and tells the renderer of it.
    fn settle_focus(&mut self) {
        self.focus.actor = self.focus.actor.min(self.show.scene.actors.len() - 1);
        self.focus.instance = self.focus.instance.min(self.actor().instances.len() - 1);
        self.focus.joint = self.focus.joint.filter(|joint| joint.index() < self.rig().skeleton().len());
        let Focus { actor, instance, joint, .. } = self.focus;
        self.show.options.selection = joint.map(|node| Selection { actor, instance, node });
    }

    fn tell(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_error: false, since: Instant::now() });
    }

    fn complain(&mut self, text: impl ToString) {
        super::terminal::warn(text.to_string());
        self.notice = Some(Notice { text: text.to_string(), is_error: true, since: Instant::now() });
    }

    /// Asks less of a device that could not hold the scene.
    fn scale_back(&mut self, error: GpuError) {
        let count = self.show.scene.actors.iter().map(|actor| actor.instances.len()).max().unwrap_or(0);
        let remedy = if count > 1 {
            self.set_instances(count / 4);
            "now with fewer instances"
        } else {
            self.is_too_large = true;
            "nothing can be drawn"
        };
        self.complain(format_args!("{error}; {remedy}"));
    }

    fn title(&self) -> String {
        let names: Vec<String> = self.documents.iter().map(Document::name).collect();
        let shown = if self.paths.is_empty() { "demo".into() } else { names.join(", ") };
        format!("{}{shown} - rigview", if self.first_unsaved().is_some() { "*" } else { "" })
    }

    fn first_unsaved(&self) -> Option<usize> {
        self.documents.iter().position(Document::has_unsaved_edits)
    }
}
