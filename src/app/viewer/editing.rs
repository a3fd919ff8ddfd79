//! Changes to keys and clips. Posing a joint sets its key at the playhead, so no pose is ever lost.

use std::sync::Arc;

use super::Viewer;
use super::document::Step;
use crate::animation::{Clip, Key, Keyable, MorphTrack, NodeTracks, Player, Pose, Track};
use crate::math::Transform;
use crate::skinning::Deformer;

/// Keys this close in time are on one frame.
const SAME_TIME: f32 = 1e-4;
const NEW_CLIP_SECONDS: f32 = 2.0;

/// Whether an edit can be undone by itself, or carries on the one before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    New,
    Continued,
}

impl Viewer {
    /// A cage's clips belong to another file than the model's.
    pub(super) fn can_edit(&self) -> bool {
        self.actor().deformer().cage().is_none() && self.job.is_none()
    }

    /// What the focus shows.
    pub(super) fn pose(&self) -> Pose {
        let (rig, mut pose) = (self.rig(), Pose::default());
        self.player().sample(rig.clips(), rig.rest_pose(), &mut pose, &mut Pose::default());
        pose
    }

    /// The keys that can be moved and deleted: the selected joint's or, with none selected, those of the morphs.
    pub(super) fn selected_key_times(&self) -> Option<Vec<f32>> {
        let Some(joint) = self.focus.joint else {
            let morphs = self.clip().map(|clip| clip.morphs.clone()).filter(|morphs| !morphs.is_empty())?;
            return Some(Clip { morphs, ..Clip::default() }.key_times());
        };
        let nodes =
            self.clip().iter().flat_map(|clip| &clip.nodes).filter(|tracks| tracks.node == joint).cloned().collect();
        Some(Clip { nodes, ..Clip::default() }.key_times())
    }

    /// Keys whichever of the selected joint's translation, rotation and scale differ from what shows.
    pub(super) fn pose_joint(&mut self, local: Transform, stroke: Stroke) {
        let Some(now) = self.focus.joint.map(|joint| self.pose().locals[joint.index()]).filter(|_| local.is_finite())
        else {
            return;
        };
        self.key_joint(
            local,
            [local.translation != now.translation, local.rotation != now.rotation, local.scale != now.scale],
            stroke,
        );
    }

    /// Keys the selected joint as it stands.
    pub(super) fn set_key(&mut self) {
        match self.focus.joint {
            Some(joint) => self.key_joint(self.pose().locals[joint.index()], [true; 3], Stroke::New),
            None => self.tell("select a joint to set a key"),
        }
    }

    /// Moves the selected keys at `from` to another time, or with none deletes them.
    pub(super) fn move_keys(&mut self, from: f32, to: Option<f32>) {
        let has_key =
            self.selected_key_times().is_some_and(|times| times.iter().any(|time| (time - from).abs() < SAME_TIME));
        if !has_key {
            return self.tell("no key is selected here");
        }
        if self.focus.joint.is_none() {
            self.edit_clip(Stroke::New, |clip| {
                clip.morphs.iter_mut().for_each(|track| move_key(&mut track.weight, from, to))
            });
        }
        self.edit_joint(Stroke::New, |tracks, _| {
            move_key(&mut tracks.translation, from, to);
            move_key(&mut tracks.rotation, from, to);
            move_key(&mut tracks.scale, from, to);
        });
        self.scrub_to(to.unwrap_or(from));
    }

    pub(super) fn key_morph(&mut self, morph: usize, weight: f32, stroke: Stroke) {
        self.edit_at_playhead(stroke, |clip, time| {
            let index = clip.morphs.iter().position(|track| track.morph == morph).unwrap_or_else(|| {
                clip.morphs.push(MorphTrack { morph, weight: Track::default() });
                clip.morphs.len() - 1
            });
            set_key(&mut clip.morphs[index].weight, time, weight);
        });
    }

    /// Adds an empty clip, or a copy of the one that plays, and goes to it.
    pub(super) fn add_clip(&mut self, copy: bool) {
        self.resume();
        let original = self.clip().filter(|_| copy).cloned();
        let name = self.free_name(&original.as_ref().map_or("New clip".into(), |clip| format!("{} copy", clip.name)));
        let clip = Clip { name, ..original.unwrap_or(Clip { duration: NEW_CLIP_SECONDS, ..Clip::default() }) };
        if self.edit(Stroke::New, |clips| clips.push(clip)) {
            self.panels.clip_search.clear();
            self.play_clip(Some(self.rig().clips().len() - 1));
        }
    }

    pub(super) fn rename_clip(&mut self, name: &str) {
        if !name.trim().is_empty() && self.clip().is_some_and(|clip| clip.name != name.trim()) {
            let name = self.free_name(name.trim());
            self.edit_clip(Stroke::New, |clip| clip.name = name);
        }
    }

    pub(super) fn remove_clip(&mut self) {
        self.resume();
        let Some(removed) = self.player().clip else { return };
        if self.edit(Stroke::New, |clips| drop(clips.remove(removed))) {
            let last = self.rig().clips().len().checked_sub(1);
            for instance in &mut self.show.scene.actors[self.focus.actor].instances {
                let clip = instance.player.clip.and_then(|clip| Some((clip - usize::from(clip > removed)).min(last?)));
                instance.player = Player { clip, fade: None, ..instance.player };
            }
        }
    }

    pub(super) fn edit_clip(&mut self, stroke: Stroke, change: impl FnOnce(&mut Clip)) {
        self.resume();
        if let Some(index) = self.player().clip.filter(|_| self.clip().is_some()) {
            self.edit(stroke, |clips| change(&mut clips[index]));
        }
    }

    /// Undoes or redoes, and goes to the place of the change.
    pub(super) fn travel(&mut self, back: bool) {
        self.resume();
        let (actor, now) = (self.focus.actor, self.actor().deformer().clone());
        let step = if self.can_edit() { self.documents[actor].travel(back, now.clone()) } else { None };
        let Some(Step { deformer, player }) = step else {
            return self.tell(if back { "nothing to undo" } else { "nothing to redo" });
        };
        // The skinning method is no part of the history.
        self.replace_deformer(actor, now.with_edits(deformer.model().clone()).unwrap_or(deformer));
        if player.clip.is_none_or(|clip| clip < self.rig().clips().len()) {
            let own = &mut self.show.scene.actors[actor].instances[self.focus.instance].player;
            (own.clip, own.time) = (player.clip, player.time);
        }
    }

    /// Puts another state of a model on stage. Instances keep their clips by name, as far as it has them.
    pub(super) fn replace_deformer(&mut self, actor: usize, deformer: Deformer) {
        let (old, new) =
            (self.show.scene.actors[actor].deformer().posed_model().clone(), deformer.posed_model().clone());
        let actor = &mut self.show.scene.actors[actor];
        let same = |index: usize| {
            let name = &old.clips().get(index)?.name;
            let unmoved = new.clips().get(index).is_some_and(|clip| clip.name == *name);
            if unmoved { Some(index) } else { new.clips().iter().position(|clip| clip.name == *name) }
        };
        for instance in &mut actor.instances {
            let clip =
                instance.player.clip.and_then(|clip| same(clip).or(Some(clip.min(new.clips().len().checked_sub(1)?))));
            instance.player = Player { clip, fade: None, ..instance.player };
        }
        actor.set_deformer(deformer);
        self.settle_focus();
    }

    pub(super) fn step(&self) -> Step {
        Step { deformer: self.actor().deformer().clone(), player: self.player() }
    }

    fn key_joint(&mut self, local: Transform, channels: [bool; 3], stroke: Stroke) {
        self.edit_joint(stroke, |tracks, time| {
            channels[0].then(|| set_key(&mut tracks.translation, time, local.translation));
            channels[1].then(|| set_key(&mut tracks.rotation, time, local.rotation.normalize()));
            channels[2].then(|| set_key(&mut tracks.scale, time, local.scale));
        });
    }

    fn edit_joint(&mut self, stroke: Stroke, change: impl FnOnce(&mut NodeTracks, f32)) {
        let Some(joint) = self.focus.joint else { return };
        self.edit_at_playhead(stroke, |clip, time| {
            let index = clip.nodes.iter().position(|tracks| tracks.node == joint).unwrap_or_else(|| {
                clip.nodes.push(NodeTracks::new(joint));
                clip.nodes.len() - 1
            });
            change(&mut clip.nodes[index], time);
        });
    }

    /// Pauses where it is. At rest, the change goes to a new clip.
    fn edit_at_playhead(&mut self, stroke: Stroke, change: impl FnOnce(&mut Clip, f32)) {
        let (was_held, at_rest, time) = (self.hold.is_some(), self.clip().is_none(), self.time());
        let time = if self.paused || was_held { time } else { self.on_frame(time) };
        self.scrub_to(time);
        if at_rest {
            self.add_clip(false);
        }
        self.edit_clip(if at_rest { Stroke::Continued } else { stroke }, |clip| change(clip, time));
    }

    /// False if the model cannot be edited now.
    fn edit(&mut self, stroke: Stroke, change: impl FnOnce(&mut Vec<Clip>)) -> bool {
        if !self.can_edit() {
            self.tell(if self.job.is_some() {
                "wait for the work under way"
            } else {
                "a cage's clips cannot be edited here"
            });
            return false;
        }
        let before = self.step();
        let mut model = (**before.deformer.model()).clone();
        change(model.clips_mut());
        let Some(deformer) = before.deformer.with_edits(Arc::new(model)) else { return false };
        self.documents[self.focus.actor].record((stroke == Stroke::New).then_some(before), deformer.model().clone());
        self.show.scene.actors[self.focus.actor].set_deformer(deformer);
        true
    }

    fn free_name(&self, wanted: &str) -> String {
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.find(|name| self.rig().clips().iter().all(|clip| clip.name != *name)).unwrap_or_default()
    }
}

fn key_at<T: Keyable>(track: &Track<T>, time: f32) -> Option<usize> {
    track.times().iter().rposition(|own| (own - time).abs() < SAME_TIME)
}

/// A key that is already on this frame keeps its time and its tangents.
fn set_key<T: Keyable>(track: &mut Track<T>, time: f32, value: T) {
    let old = key_at(track, time).and_then(|index| track.remove(index));
    track.insert(old.map_or((time, value).into(), |old| Key { value: value.aligned_with(old.value), ..old }));
}

fn move_key<T: Keyable>(track: &mut Track<T>, from: f32, to: Option<f32>) {
    let key = key_at(track, from).and_then(|index| track.remove(index));
    if let Some((key, time)) = key.zip(to) {
        key_at(track, time).and_then(|index| track.remove(index));
        track.insert(Key { time, ..key });
    }
}
