//! The selected instance, joint and range of time, which the timeline, the panels and the gizmo work on.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::changes::attachment_index;
use crate::animation::{Clip, NodeId, Player, Pose};
use crate::model::Model;
use crate::motion::edit::TrackId;
use crate::render;
use crate::scene::{Actor, Scene};
use crate::skinning::{Instance, Poser};

/// One instance is always selected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub actor: usize,
    pub instance: usize,
    /// Whether the instance was clicked. Then a chosen clip goes to it alone, and otherwise to all of its model.
    pub is_picked: bool,
    pub joint: Option<NodeId>,
    /// While this is the same as `joint`, that node was selected as a prop, to be moved and not keyed.
    pub prop: Option<NodeId>,
    pub clip_range: Option<ClipRange>,
}

/// A range of one clip's time, in seconds. It is deselected when another clip plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipRange {
    clip: usize,
    start: f32,
    end: f32,
}

impl Selection {
    pub fn of_actor(actor: usize) -> Self {
        Self { actor, ..Self::default() }
    }

    /// The stretch of the timeline that is selected, in seconds. It lies within the clip, and is not empty.
    pub fn range(&self) -> Option<Range<f32>> {
        self.clip_range.map(|range| range.start..range.end)
    }

    /// Selects this range of the clip that plays, or none.
    pub fn set_range(&mut self, scene: &Scene, range: Option<Range<f32>>) {
        let clip = self.resolve(scene).player().clip;
        self.clip_range = clip.zip(range).map(|(clip, Range { start, end })| ClipRange { clip, start, end });
        self.clamp_to(scene);
    }

    /// The range keeps its end if that is later, and otherwise runs to the end of the clip.
    pub fn start_range_at_playhead(&mut self, scene: &Scene) {
        let time = self.resolve(scene).time();
        let end = self.range().map(|range| range.end).filter(|&end| end > time);
        self.set_range(scene, Some(time..end.unwrap_or(f32::INFINITY)));
    }

    /// The range keeps its start if that is earlier, and otherwise runs from the start of the clip.
    pub fn end_range_at_playhead(&mut self, scene: &Scene) {
        let time = self.resolve(scene).time();
        let start = self.range().map(|range| range.start).filter(|&start| start < time);
        self.set_range(scene, Some(start.unwrap_or(0.0)..time));
    }

    /// Keeps the selection on something that exists.
    pub fn clamp_to(&mut self, scene: &Scene) {
        self.actor = self.actor.min(scene.actors.len() - 1);
        let actor = &scene.actors[self.actor];
        self.instance = self.instance.min(actor.instances.len() - 1);
        self.joint = self.joint.filter(|joint| joint.index() < actor.deformer().posed_model().skeleton().len());
        let selected = self.resolve(scene);
        let (clip, duration) = (selected.player().clip, selected.duration());
        self.clip_range = self
            .clip_range
            .map(|range| ClipRange { start: range.start.max(0.0), end: range.end.min(duration), ..range })
            .filter(|range| Some(range.clip) == clip && range.start < range.end);
    }

    /// Selects the joint of this name again, if an edit has given it another number. A prop may have gone.
    pub fn follow_joint(&mut self, scene: &Scene, name: &str) {
        let (Some(old), skeleton) = (self.joint, self.resolve(scene).model().skeleton()) else { return };
        let namesakes = skeleton.nodes().filter(|&node| skeleton.name(node) == name);
        self.joint = namesakes.min_by_key(|node| node.0.abs_diff(old.0));
        self.prop = self.joint.filter(|_| self.prop == Some(old));
    }

    pub fn resolve(self, scene: &Scene) -> Selected<'_> {
        Selected { selection: self, actor: &scene.actors[self.actor] }
    }

    pub fn player_mut(self, scene: &mut Scene) -> &mut Player {
        &mut scene.actors[self.actor].instances[self.instance].player
    }

    /// The joint that the renderer is to highlight.
    pub fn highlight(self) -> Option<render::Selection> {
        self.joint.map(|node| render::Selection { actor: self.actor, instance: self.instance, node })
    }
}

/// A selection, with read access to what it refers to.
#[derive(Clone, Copy)]
pub struct Selected<'a> {
    pub selection: Selection,
    pub actor: &'a Actor,
}

impl<'a> Selected<'a> {
    pub fn instance(self) -> &'a Instance {
        &self.actor.instances[self.selection.instance]
    }

    pub fn player(self) -> Player {
        self.instance().player
    }

    /// The model whose joints and clips move the instance: the cage, if there is one. Its clips are those that are edited,
    /// without a VRM's springs and the like.
    pub fn model(self) -> &'a Arc<Model> {
        self.actor.deformer().posed_model().authored()
    }

    pub fn joint_name(self) -> Option<&'a str> {
        self.selection.joint.map(|joint| self.model().skeleton().name(joint))
    }

    /// The selected node, if it is an attachment's or was selected as a prop.
    pub fn prop(self) -> Option<NodeId> {
        let is_chosen = |node| self.selection.prop == Some(node) && self.model().is_prop(node);
        self.selection.joint.filter(|&node| attachment_index(self.model(), node).is_some() || is_chosen(node))
    }

    pub fn clip(self) -> Option<&'a Clip> {
        self.model().clips().get(self.player().clip?)
    }

    /// Zero in the rest pose.
    pub fn duration(self) -> f32 {
        self.clip().map_or(0.0, |clip| clip.duration)
    }

    /// The playhead's time within the clip.
    pub fn time(self) -> f32 {
        let player = self.player();
        player.wrap.apply(player.time, self.duration())
    }

    /// The instance as it is drawn, with the pose of a drag in progress.
    pub fn poser(self) -> Poser {
        let mut poser = Poser::default();
        self.actor.sample(self.selection.instance, &mut poser);
        poser
    }

    pub fn pose(self) -> Pose {
        self.poser().pose().clone()
    }

    /// The world position of each joint, and of each other node that moves a mesh.
    pub fn joint_positions(self) -> Vec<Vec3> {
        let (model, poser) = (self.model(), self.poser());
        let nodes = model.joints().iter().copied().chain(model.slots().iter().map(|slot| slot.node));
        nodes.map(|node| poser.world()[node.index()].translation.into()).collect()
    }

    /// The mean of the joints, projected to the floor so that it does not bob with each step.
    pub fn floor_centre(self) -> Vec3 {
        let positions = self.joint_positions();
        let centre = positions.iter().sum::<Vec3>().with_y(0.0) / positions.len() as f32;
        if centre.is_finite() { centre } else { Vec3::ZERO }
    }

    pub fn clip_key_times(self) -> Vec<f32> {
        self.clip().map_or_else(Vec::new, Clip::key_times)
    }

    /// Whether the editable keys are the morphs'.
    pub fn edits_morphs(self) -> bool {
        self.selection.joint.is_none() && self.clip().is_some_and(|clip| !clip.morphs.is_empty())
    }

    /// The tracks of the selected joint or, with none selected, those of the clip's morphs.
    pub fn editable_tracks(self) -> Vec<TrackId> {
        let morphs =
            self.clip().iter().flat_map(|clip| &clip.morphs).map(|track| TrackId::MorphWeight(track.morph)).collect();
        self.selection.joint.map_or(morphs, |joint| TrackId::of_node(joint).into())
    }

    /// The times of the keys of the [editable tracks](Self::editable_tracks), if there are such tracks.
    pub fn editable_key_times(self) -> Option<Vec<f32>> {
        let tracks = Some(self.editable_tracks()).filter(|tracks| !tracks.is_empty())?;
        let times_of = |track: TrackId| self.clip().map_or(&[][..], |clip| track.times(clip));
        let mut times: Vec<f32> = tracks.into_iter().flat_map(times_of).copied().collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        Some(times)
    }
}
