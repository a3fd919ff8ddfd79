//! Playback control: pausing, seeking, stepping, and choosing the clips that play.

use super::in_step::join_selected_model;
use crate::animation::{Player, Wrap};
use crate::app::stage::Stage;
use crate::app::viewer::notices::Notices;
use crate::app::viewer::selection::{Selected, Selection};
use crate::math::golden_ratio_sequence;
use crate::scene::{Actor, Scene};
use crate::skinning::Instance;

const FADE_SECONDS: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Backward,
    Forward,
}

#[derive(Clone, Copy)]
pub enum PlaybackCommand {
    TogglePause,
    Pause,
    Seek(f32),
    StepFrame(Direction),
    StepKey(Direction),
    StepClip(Direction),
    /// None is the rest pose.
    PlayClip(Option<usize>),
    SetSpeedAndWrap(f32, Wrap),
    /// Animation, then the rest pose, then each clip's last frame.
    CycleFreeze,
}

/// What every instance shows in place of its animation.
#[derive(Clone, Copy, PartialEq)]
pub enum PoseOverride {
    RestPose,
    LastFrame,
}

pub struct Playback {
    pub frame_rate: f64,
    paused: bool,
    /// The seconds played, which drive the lights and the turntable.
    clock: f64,
    /// With the players to restore when it ends.
    freeze: Option<(PoseOverride, Vec<Player>)>,
}

impl Playback {
    pub fn new(clock: f64, frame_rate: f64) -> Self {
        Self { frame_rate, paused: false, clock, freeze: None }
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Neither paused nor frozen.
    pub fn is_playing(&self) -> bool {
        !self.paused && self.freeze.is_none()
    }

    /// Whether the picture changes as time passes.
    pub fn moves(&self, stage: &Stage) -> bool {
        let has_animation = self.freeze.is_none() && stage.scene.actors.iter().any(is_animating);
        !self.paused && (has_animation || stage.description.turntable || stage.light_count() > 0)
    }

    pub fn freeze(&self) -> Option<PoseOverride> {
        self.freeze.as_ref().map(|(freeze, _)| *freeze)
    }

    pub fn clock(&self) -> f64 {
        self.clock
    }

    /// Lets `seconds` pass, unless paused.
    pub fn advance(&mut self, stage: &mut Stage, seconds: f64) {
        let seconds = if self.paused { 0.0 } else { seconds };
        if self.freeze.is_none() && seconds != 0.0 {
            move_players(&mut stage.scene, |player| player.advance(seconds));
        }
        self.place_walkers(stage);
        stage.animate_lights_and_camera(self.clock, self.clock + seconds);
        self.clock += seconds;
    }

    /// Moves a wandering crowd to its players' times, on new paths if its clips have changed. A freeze holds it still.
    pub fn place_walkers(&self, stage: &mut Stage) {
        if self.freeze.is_none() {
            if !stage.plans_in_background && stage.scene.has_outdated_paths() {
                stage.lay_out();
            }
            stage.scene.place_walkers();
        }
    }

    pub fn apply(&mut self, command: PlaybackCommand, scene: &mut Scene, selection: Selection, notices: &mut Notices) {
        match command {
            PlaybackCommand::TogglePause => self.toggle_pause(scene, selection),
            PlaybackCommand::Pause => self.paused = true,
            PlaybackCommand::Seek(time) => self.seek(scene, selection, time),
            PlaybackCommand::StepFrame(direction) => self.step_frame(scene, selection, direction),
            PlaybackCommand::StepKey(direction) => self.step_key(scene, selection, direction),
            PlaybackCommand::StepClip(direction) => {
                self.step_clip(scene, selection, direction);
                notices.info(selection.resolve(scene).clip().map_or("no clips", |clip| &clip.name));
            }
            PlaybackCommand::PlayClip(clip) => self.play_clip(scene, selection, clip),
            PlaybackCommand::SetSpeedAndWrap(speed, wrap) => self.set_speed_and_wrap(scene, speed, wrap),
            PlaybackCommand::CycleFreeze => {
                self.cycle_freeze(scene);
                notices.info(match self.freeze() {
                    Some(PoseOverride::RestPose) => "rest pose",
                    Some(PoseOverride::LastFrame) => "last frame",
                    None => "animating",
                });
            }
        }
    }

    /// Pauses with the selected instance at `time`. The others move by as much.
    pub fn seek(&mut self, scene: &mut Scene, selection: Selection, time: f32) {
        self.unfreeze(scene);
        self.paused = true;
        let selected = selection.resolve(scene);
        let duration = f64::from(selected.duration());
        // A loop shows its first frame at its very end, so stop just short of it.
        let end = if selected.player().wrap == Wrap::Loop { duration * (1.0 - 1e-12) } else { duration };
        let mut time = f64::from(time).clamp(0.0, end);
        // A wandering crowd goes to the nearest pass through the clip, and not back to where it began.
        if scene.crowd.is_some() && selected.player().wrap == Wrap::Loop && duration > 0.0 {
            time = time.min(duration - 1e-9);
            time += ((selected.player().time - time) / duration).round() * duration + 1e-10;
        }
        let shift = time - selected.player().time;
        move_players(scene, |player| *player = Player { time: player.time + shift, fade: None, ..*player });
        selection.player_mut(scene).time = time;
    }

    /// Pauses for an edit, on the nearest frame if time was running. Returns the playhead's time.
    pub fn pause_for_edit(&mut self, scene: &mut Scene, selection: Selection) -> f32 {
        let selected = selection.resolve(scene);
        let time = if self.is_playing() { self.nearest_frame(selected, selected.time()) } else { selected.time() };
        self.seek(scene, selection, time);
        time
    }

    /// The number of the frame nearest to `time`.
    pub fn frame_at(&self, time: f32) -> f64 {
        (f64::from(time) * self.frame_rate).round()
    }

    /// The time of the frame nearest to `time`, within the selected clip.
    pub fn nearest_frame(&self, selected: Selected, time: f32) -> f32 {
        let duration = selected.duration();
        if time >= duration {
            return duration;
        }
        ((self.frame_at(time) / self.frame_rate) as f32).clamp(0.0, duration)
    }

    /// Fades the picked instance, or else all instances of the selected model, to `clip`.
    pub fn play_clip(&mut self, scene: &mut Scene, selection: Selection, clip: Option<usize>) {
        self.unfreeze(scene);
        self.change_clips(&mut scene.actors[selection.actor], selection, |_| clip);
        join_selected_model(scene, selection.actor);
    }

    pub fn unfreeze(&mut self, scene: &mut Scene) {
        let Some((_, saved_players)) = self.freeze.take() else { return };
        for (player, saved) in players(scene).zip(saved_players) {
            *player = saved;
        }
    }

    fn toggle_pause(&mut self, scene: &mut Scene, selection: Selection) {
        self.paused = self.is_playing();
        self.unfreeze(scene);
        // A clip that has played to its end starts again.
        let selected = selection.resolve(scene);
        let (player, duration) = (selected.player(), selected.duration());
        let [start, end] = if player.speed < 0.0 { [duration, 0.0] } else { [0.0, duration] };
        if !self.paused && player.wrap == Wrap::Once && selected.time() == end {
            self.seek(scene, selection, start);
            self.paused = false;
        }
    }

    fn step_frame(&mut self, scene: &mut Scene, selection: Selection, direction: Direction) {
        self.unfreeze(scene);
        let selected = selection.resolve(scene);
        let frame = f64::from(selected.time()) * self.frame_rate;
        // The margin keeps a time that is rounded just off a frame from stepping to that same frame.
        let next_frame = match direction {
            Direction::Forward => (frame + 1e-3).floor() + 1.0,
            Direction::Backward => (frame - 1e-3).ceil() - 1.0,
        };
        let loops = selected.player().wrap == Wrap::Loop;
        let time = if loops && next_frame < 0.0 {
            selected.duration()
        } else if loops && direction == Direction::Forward && selected.time() >= selected.duration() {
            0.0
        } else {
            (next_frame / self.frame_rate) as f32
        };
        self.seek(scene, selection, time);
    }

    /// Goes by the editable keys or, if there are none, by all of the clip's.
    fn step_key(&mut self, scene: &mut Scene, selection: Selection, direction: Direction) {
        self.unfreeze(scene);
        let selected = selection.resolve(scene);
        let editable = selected.editable_key_times().filter(|times| !times.is_empty());
        let mut times = editable.unwrap_or_else(|| selected.clip_key_times()).into_iter();
        let now = selected.time();
        let next = match direction {
            Direction::Forward => times.find(|&time| time > now + 1e-5),
            Direction::Backward => times.rfind(|&time| time < now - 1e-5),
        };
        self.seek(scene, selection, next.unwrap_or(now));
    }

    /// Moves the picked instance, or else every instance of every model, to its next or previous clip.
    fn step_clip(&mut self, scene: &mut Scene, selection: Selection, direction: Direction) {
        self.unfreeze(scene);
        for (index, actor) in scene.actors.iter_mut().enumerate() {
            if selection.is_picked && index != selection.actor {
                continue;
            }
            let count = actor.deformer().posed_model().clips().len();
            self.change_clips(actor, selection, |clip| match (clip, direction) {
                _ if count == 0 => None,
                (Some(clip), Direction::Forward) => Some((clip + 1) % count),
                (Some(clip), Direction::Backward) => Some((clip + count - 1) % count),
                (None, Direction::Forward) => Some(0),
                (None, Direction::Backward) => Some(count - 1),
            });
        }
        join_selected_model(scene, selection.actor);
    }

    fn set_speed_and_wrap(&mut self, scene: &mut Scene, speed: f32, wrap: Wrap) {
        self.unfreeze(scene);
        for_each_player(scene, |player, duration| {
            // The pose stays as it is under the new wrap mode.
            if let Some(duration) = duration.filter(|_| wrap != player.wrap) {
                player.time = player.wrap.apply(player.time, duration).into();
            }
            player.speed = speed;
            player.wrap = wrap;
        });
    }

    fn cycle_freeze(&mut self, scene: &mut Scene) {
        let previous = self.freeze();
        self.unfreeze(scene);
        let freeze = match previous {
            None => PoseOverride::RestPose,
            Some(PoseOverride::RestPose) => PoseOverride::LastFrame,
            Some(PoseOverride::LastFrame) => return,
        };
        self.freeze = Some((freeze, players(scene).map(|player| *player).collect()));
        for player in players(scene) {
            let clip = if freeze == PoseOverride::RestPose { None } else { player.clip };
            *player = Player { clip, time: f32::MAX.into(), wrap: Wrap::Once, fade: None, ..*player };
        }
    }

    /// `new_clip` is given an instance's present clip.
    fn change_clips(&self, actor: &mut Actor, selection: Selection, new_clip: impl Fn(Option<usize>) -> Option<usize>) {
        // No time passes in a pause, so a fade would never end.
        let fade_seconds = if self.paused { 0.0 } else { FADE_SECONDS };
        let model = actor.deformer().posed_model().clone();
        let count = actor.instances.len();
        for (index, Instance { player, .. }) in actor.instances.iter_mut().enumerate() {
            let is_selected = index == selection.instance;
            if selection.is_picked && !is_selected {
                continue;
            }
            player.play(new_clip(player.clip), fade_seconds);
            // The others start at offsets, so that a crowd is not in step.
            if !is_selected && player.wrap != Wrap::Once {
                let duration = player.clip.map_or(0.0, |clip| model.clips()[clip].duration);
                player.time = f64::from(golden_ratio_sequence((index + count - selection.instance) % count) * duration);
            }
        }
    }
}

fn is_animating(actor: &Actor) -> bool {
    let clips = actor.deformer().posed_model().clips();
    actor.instances.iter().enumerate().any(|(index, Instance { player, .. })| {
        let duration = player.clip.and_then(|clip| clips.get(clip)).map_or(0.0, |clip| f64::from(clip.duration));
        let is_at_end = if player.speed < 0.0 { player.time <= 0.0 } else { player.time >= duration };
        let plays_clip = duration > 0.0 && !(player.wrap == Wrap::Once && is_at_end);
        let plays_mix = actor.mix(index).is_some_and(|mix| !mix.is_empty());
        player.fade.is_some() || (player.speed != 0.0 && (plays_clip || plays_mix))
    })
}

fn players(scene: &mut Scene) -> impl Iterator<Item = &mut Player> {
    scene.actors.iter_mut().flat_map(|actor| &mut actor.instances).map(|instance| &mut instance.player)
}

/// `visit` is also given the duration of the player's clip, if it has one.
fn for_each_player(scene: &mut Scene, visit: impl Fn(&mut Player, Option<f32>)) {
    for actor in &mut scene.actors {
        let model = actor.deformer().posed_model().clone();
        for Instance { player, .. } in &mut actor.instances {
            let clip = player.clip.and_then(|clip| model.clips().get(clip));
            visit(player, clip.map(|clip| clip.duration));
        }
    }
}

/// A clip that plays once stops at its ends, so that reversing it takes effect at once.
fn move_players(scene: &mut Scene, change_time: impl Fn(&mut Player)) {
    for_each_player(scene, |player, duration| {
        change_time(player);
        if let Some(duration) = duration.filter(|_| player.wrap == Wrap::Once) {
            player.time = player.time.clamp(0.0, duration.into());
        }
    });
}
