//! Opening and reloading. The work runs as a job, and until that succeeds nothing on screen changes.

use std::path::PathBuf;
use std::sync::Arc;

use super::document::Document;
use super::job::Job;
use super::watch::Watch;
use super::{Focus, Viewer};
use crate::app::role::{self, Role, warn_of_findings};
use crate::app::{Result, terminal};
use crate::model::Model;
use crate::skinning::{Deformer, Method};

/// Something that would lose unsaved edits.
pub enum Departure {
    Quit,
    Reload,
    Replace(Vec<PathBuf>, Vec<Role>),
}

/// A question that waits for the user.
pub enum Dialog {
    Open {
        path: String,
    },
    /// `then` follows once all is saved.
    Save {
        path: String,
        then: Option<Departure>,
    },
    Overwrite {
        path: PathBuf,
        is_source: bool,
        then: Option<Departure>,
    },
    Unsaved(Departure),
}

pub enum Outcome {
    Opened(Vec<PathBuf>, Vec<Role>),
    Reloaded(Vec<Role>),
    ClipsAdded(usize, Vec<PathBuf>, Deformer),
    Reskinned(Method, Vec<Deformer>),
    Saved { actor: usize, path: PathBuf, model: Arc<Model>, warnings: Vec<String>, then: Option<Departure> },
}

impl Viewer {
    /// Takes in what has finished or changed, and says whether anything had.
    pub(super) fn poll(&mut self) -> bool {
        if let Some(result) = Job::finished(&mut self.job) {
            if let Err(error) = result.and_then(|outcome| self.accept(outcome)) {
                self.complain(error);
            }
            return true;
        }
        if self.job.is_some() || self.dialog.is_some() {
            return false;
        }
        if !self.dropped.is_empty() {
            self.open_dropped();
        } else if self.watch.as_mut().is_some_and(Watch::has_changed) {
            self.depart(Departure::Reload);
        } else {
            return false;
        }
        true
    }

    pub(super) fn watch_files(&mut self) {
        let files = self.documents.iter().flat_map(|document| document.files.clone()).collect();
        match &mut self.watch {
            Some(watch) => watch.switch_to(files),
            None => self.watch = self.args.stage.watch.then(|| Watch::new(files)),
        }
    }

    /// Asks first if there are unsaved edits.
    pub(super) fn depart(&mut self, departure: Departure) {
        match self.first_unsaved() {
            Some(actor) => {
                self.focus = if actor == self.focus.actor { self.focus } else { Focus { actor, ..Focus::default() } };
                self.dialog = Some(Dialog::Unsaved(departure));
            }
            None => self.depart_now(departure),
        }
    }

    pub(super) fn depart_now(&mut self, departure: Departure) {
        match departure {
            Departure::Quit => self.wants_quit = true,
            Departure::Reload => {
                let (paths, motion, method) = (self.paths.clone(), self.args.motion.clone(), self.method);
                self.start("loading", move |report| {
                    Ok(Outcome::Reloaded(Role::load(&paths, &motion, method, report)?))
                });
            }
            Departure::Replace(paths, roles) => {
                if let Err(error) = self.replace(paths, roles) {
                    self.complain(error);
                }
            }
        }
    }

    pub(super) fn set_method(&mut self, method: Method) {
        let parts =
            |deformer: &Deformer| (deformer.model().clone(), deformer.cage().map(|_| deformer.posed_model().clone()));
        let models: Vec<_> = self.show.scene.actors.iter().map(|actor| parts(actor.deformer())).collect();
        self.start("changing the skinning method", move |report| {
            let deformers = models.into_iter().map(|(model, cage)| role::deformer(model, cage, method, report));
            Ok(Outcome::Reskinned(method, deformers.collect::<Result<_>>()?))
        });
    }

    pub(super) fn start(&mut self, doing: &str, work: impl FnOnce(role::Report) -> Result<Outcome> + Send + 'static) {
        if self.job.is_some() {
            return self.tell("wait for the work under way");
        }
        self.job = Some(Job::start(doing, work));
    }

    /// Files with clips and no mesh lend them to the focused model. Any others take the scene's place.
    fn open_dropped(&mut self) {
        let (paths, actor, method) = (std::mem::take(&mut self.dropped), self.focus.actor, self.method);
        let takes_clips = !self.rig().meshes().is_empty() && self.actor().deformer().cage().is_none();
        let (model, mut motion) = (self.rig().clone(), self.args.motion.clone());
        (motion.cage, motion.import.anim) = (None, Vec::new());
        self.start("loading", move |report| {
            let roles = Role::load(&paths, &motion, method, report)?;
            let only_clips =
                |role: &Role| role.deformer.model().meshes().is_empty() && !role.deformer.model().clips().is_empty();
            if !(takes_clips && roles.iter().all(only_clips)) {
                return Ok(Outcome::Opened(paths, roles));
            }
            let importer = motion.import.importer.importer();
            let model = paths.iter().try_fold(model, |model, path| importer.add_clips(&model, path).map(Arc::new))?;
            Ok(Outcome::ClipsAdded(actor, paths, role::deformer(model, None, method, report)?))
        });
    }

    fn accept(&mut self, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Opened(paths, roles) => self.depart(Departure::Replace(paths, roles)),
            Outcome::Reloaded(roles) => self.reload(roles)?,
            Outcome::ClipsAdded(actor, paths, deformer) => self.add_clips(actor, paths, deformer),
            Outcome::Reskinned(method, deformers) => {
                self.show
                    .scene
                    .actors
                    .iter_mut()
                    .zip(deformers)
                    .for_each(|(actor, deformer)| actor.set_deformer(deformer));
                self.method = method;
                self.tell(super::panels::method_name(method));
            }
            Outcome::Saved { actor, path, model, warnings, then } => {
                warnings.iter().for_each(terminal::warn);
                self.tell(
                    std::iter::once(format!("saved {}", path.display())).chain(warnings).collect::<Vec<_>>().join("; "),
                );
                self.documents[actor].mark_saved(model);
                self.documents[actor].saved_to = Some(path);
                // What was just written is no news to reload for.
                self.watch = None;
                self.watch_files();
                then.into_iter().for_each(|departure| self.depart(departure));
            }
        }
        Ok(())
    }

    /// A new scene, drawn in the same way as the old one.
    fn replace(&mut self, paths: Vec<PathBuf>, roles: Vec<Role>) -> Result<()> {
        roles.iter().for_each(|role| warn_of_findings(&role.path, role.deformer.model()));
        let mut args = self.args.clone();
        (args.motion.clip, args.motion.cage, args.motion.time, args.motion.import.anim) = (None, None, 0.0, Vec::new());
        (args.stage.camera, args.stage.target, args.stage.spacing, args.picture.weights) = (None, None, None, None);
        let mut new = Self::new(paths, roles, args)?;
        (new.show.options, new.show.turntable, new.method) =
            (self.show.options.clone(), self.show.turntable, self.method);
        (new.view_size, new.panels.visible) = (self.view_size, self.panels.visible);
        new.dropped = std::mem::take(&mut self.dropped);
        *self = new;
        self.frame();
        Ok(())
    }

    /// The camera, and each instance's place, clip and time, stay as they are.
    fn reload(&mut self, roles: Vec<Role>) -> Result<()> {
        if roles.len() != self.documents.len() {
            return self.replace(self.paths.clone(), roles);
        }
        self.resume();
        let joint = self.focus.joint.map(|joint| self.rig().skeleton().name(joint).to_owned());
        for (actor, role) in roles.into_iter().enumerate() {
            warn_of_findings(&role.path, role.deformer.model());
            let had_clips = !self.show.scene.actors[actor].deformer().posed_model().clips().is_empty();
            self.replace_deformer(actor, role.deformer.clone());
            if !had_clips && !role.deformer.posed_model().clips().is_empty() && !self.args.motion.rest {
                self.show.scene.actors[actor].instances.iter_mut().for_each(|instance| instance.player.clip = Some(0));
            }
            self.documents[actor] = Document::new(role);
        }
        self.focus.joint = joint.and_then(|name| self.rig().skeleton().find(&name));
        self.is_too_large = false;
        self.watch_files();
        self.tell("reloaded");
        Ok(())
    }

    /// The clips join those of `--anim`. They are on disk, so there is no more to save than before.
    fn add_clips(&mut self, actor: usize, paths: Vec<PathBuf>, deformer: Deformer) {
        self.resume();
        self.focus = Focus { actor, joint: None, ..self.focus };
        self.settle_focus();
        let (before, model) = (self.step(), deformer.model().clone());
        let (first_new, known_findings) = (self.rig().clips().len(), self.rig().findings().len());
        let document = &mut self.documents[actor];
        if !document.has_unsaved_edits() {
            document.mark_saved(model.clone());
        }
        document.record(Some(before), model.clone());
        document.files.extend(paths.clone());
        self.args.motion.import.anim.extend(paths);
        self.replace_deformer(actor, deformer);
        self.play_clip(Some(first_new).filter(|&clip| clip < model.clips().len()));
        self.watch_files();
        let findings = model.findings().iter().skip(known_findings).map(|finding| format!("; {finding}"));
        self.tell(format_args!(
            "clips added: {}{}",
            model.clips().len().saturating_sub(first_new),
            findings.collect::<String>()
        ));
    }
}
