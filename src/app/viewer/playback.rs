//! Time, clips and the size of the crowd.

use super::Viewer;
use crate::animation::{Player, Wrap};
use crate::app::lamps::golden;
use crate::app::show::player;
use crate::app::values::MOST_INSTANCES;
use crate::skinning::Instance;

const FADE_SECONDS: f32 = 0.25;

/// A pose that every instance holds in place of its animation.
pub struct Hold {
    pub at_rest: bool,
    /// What they played before.
    players: Vec<Player>,
}

impl Viewer {
    pub(super) fn is_playing(&self) -> bool {
        !self.paused && self.hold.is_none()
    }

    /// Lets `seconds` pass.
    pub(super) fn advance(&mut self, seconds: f64) {
        let seconds = if self.paused { 0.0 } else { seconds };
        if self.hold.is_none() && seconds != 0.0 {
            self.shift_time(|player| player.advance(seconds));
        }
        self.show.animate(self.clock, self.clock + seconds);
        self.clock += seconds;
    }

    /// Where the focus is in its clip.
    pub(super) fn time(&self) -> f32 {
        let player = self.player();
        self.clip().map_or(0.0, |clip| player.wrap.apply(player.time, clip.duration))
    }

    /// Pauses with the focus at `time`. The others move by as much.
    pub(super) fn scrub_to(&mut self, time: f32) {
        self.resume();
        self.paused = true;
        let duration = self.clip().map_or(0.0, |clip| clip.duration);
        // A loop shows its first frame at its very end, so stop a hair short of it.
        let end = if self.player().wrap == Wrap::Loop { f64::from(duration) * (1.0 - 1e-12) } else { duration.into() };
        let time = f64::from(time).clamp(0.0, end);
        let shift = time - self.player().time;
        self.shift_time(|player| *player = Player { time: player.time + shift, fade: None, ..*player });
        self.show.scene.actors[self.focus.actor].instances[self.focus.instance].player.time = time;
    }

    /// The time of the frame nearest to `time`, within the clip.
    pub(super) fn on_frame(&self, time: f32) -> f32 {
        let (rate, duration) = (self.args.stage.frame_rate, self.clip().map_or(0.0, |clip| clip.duration));
        if time >= duration {
            duration
        } else {
            (((f64::from(time) * rate).round() / rate) as f32).clamp(0.0, duration)
        }
    }

    pub(super) fn step_frame(&mut self, forwards: bool) {
        self.resume();
        let (rate, duration) = (self.args.stage.frame_rate, self.clip().map_or(0.0, |clip| clip.duration));
        let frame = f64::from(self.time()) * rate;
        let next = if forwards { (frame + 1e-3).floor() + 1.0 } else { (frame - 1e-3).ceil() - 1.0 };
        let loops = self.player().wrap == Wrap::Loop;
        self.scrub_to(match next {
            ..0.0 if loops => duration,
            _ if loops && forwards && self.time() >= duration => 0.0,
            _ => (next / rate) as f32,
        });
    }

    /// To the next key of the selected joint or, with none selected, of the clip.
    pub(super) fn step_key(&mut self, forwards: bool) {
        self.resume();
        let (now, mut times) = (
            self.time(),
            self.selected_key_times().filter(|times| !times.is_empty()).unwrap_or_else(|| self.key_times()).into_iter(),
        );
        let next =
            if forwards { times.find(|&time| time > now + 1e-5) } else { times.rfind(|&time| time < now - 1e-5) };
        self.scrub_to(next.unwrap_or(now));
    }

    pub(super) fn key_times(&self) -> Vec<f32> {
        self.clip().map_or_else(Vec::new, |clip| clip.key_times())
    }

    pub(super) fn toggle_pause(&mut self) {
        self.paused = self.is_playing();
        self.resume();
        // A clip that has played out starts again.
        let (player, duration) = (self.player(), self.clip().map_or(0.0, |clip| clip.duration));
        let [start, end] = if player.speed < 0.0 { [duration, 0.0] } else { [0.0, duration] };
        if !self.paused && player.wrap == Wrap::Once && self.time() == end {
            self.scrub_to(start);
            self.paused = false;
        }
    }

    /// Changes every player, and what new instances will be given.
    pub(super) fn set_manner(&mut self, speed: f32, wrap: Wrap) {
        self.resume();
        for actor in &mut self.show.scene.actors {
            let rig = actor.deformer().posed_model().clone();
            for Instance { player, .. } in &mut actor.instances {
                // The pose stays as it is under the new way of wrapping.
                if let Some(clip) = player.clip.and_then(|clip| rig.clips().get(clip)).filter(|_| wrap != player.wrap) {
                    player.time = player.wrap.apply(player.time, clip.duration).into();
                }
                (player.speed, player.wrap) = (speed, wrap);
            }
        }
    }

    /// Fades the picked instance, or else all of the focused model, to `clip`.
    pub(super) fn play_clip(&mut self, clip: Option<usize>) {
        self.resume();
        self.change_clips(self.focus.actor, |_, _| clip);
    }

    /// Moves the picked instance, or else every instance, on to its next clip or back.
    pub(super) fn step_clip(&mut self, forwards: bool) {
        self.resume();
        let (picked, focused) = (self.focus.picked, self.focus.actor);
        for actor in (0..self.show.scene.actors.len()).filter(|&actor| !picked || actor == focused) {
            self.change_clips(actor, |clip, count| match clip {
                _ if count == 0 => None,
                Some(clip) => Some((clip + if forwards { 1 } else { count - 1 }) % count),
                None => Some(if forwards { 0 } else { count - 1 }),
            });
        }
        let name = self.clip().map_or("no clips", |clip| &clip.name).to_owned();
        self.tell(name);
    }

    /// Animation, then the rest pose, then each clip's last frame.
    pub(super) fn cycle_hold(&mut self) {
        let held = self.hold.as_ref().map(|hold| hold.at_rest);
        self.resume();
        let at_rest = match held {
            None => true,
            Some(true) => false,
            Some(false) => return self.tell("animating"),
        };
        let players = self.players().map(|player| *player).collect();
        let last_frame = |player: &Player| Player { time: f32::MAX.into(), wrap: Wrap::Once, fade: None, ..*player };
        self.players()
            .for_each(|player| *player = Player { clip: player.clip.filter(|_| !at_rest), ..last_frame(player) });
        self.hold = Some(Hold { at_rest, players });
        self.tell(if at_rest { "rest pose" } else { "last frame" });
    }

    /// Ends a hold.
    pub(super) fn resume(&mut self) {
        if let Some(hold) = self.hold.take() {
            self.players().zip(hold.players).for_each(|(player, before)| *player = before);
        }
    }

    /// Gives each model this many instances. Those that stay keep their clips and times.
    pub(super) fn set_instances(&mut self, count: usize) {
        self.resume();
        let (count, lead) = (count.clamp(1, MOST_INSTANCES as usize), self.player());
        for actor in &mut self.show.scene.actors {
            let (rig, old) = (actor.deformer().posed_model().clone(), std::mem::take(&mut actor.instances));
            let new = |index| Player { speed: lead.speed, wrap: lead.wrap, ..player(&rig, index, &self.args) };
            actor.set_players(
                (0..count).map(|index| old.get(index).map_or_else(|| new(index), |instance| instance.player)),
            );
        }
        self.settle_focus();
        self.show.arrange();
        self.frame();
    }

    /// By one while there are few, and by about a third after that.
    pub(super) fn step_instances(&mut self, more: bool) {
        let count = self.actor().instances.len();
        self.set_instances(if more { count + (count / 3).max(1) } else { count - (count / 4).max(1) });
        self.tell(format_args!("instances: {}", self.actor().instances.len()));
    }

    fn players(&mut self) -> impl Iterator<Item = &mut Player> {
        self.show.scene.actors.iter_mut().flat_map(|actor| &mut actor.instances).map(|instance| &mut instance.player)
    }

    /// A clip that plays once stops at its ends, so that reversing it has an effect at once.
    fn shift_time(&mut self, shift: impl Fn(&mut Player)) {
        for actor in &mut self.show.scene.actors {
            let rig = actor.deformer().posed_model().clone();
            for Instance { player, .. } in &mut actor.instances {
                shift(player);
                if let Some(clip) =
                    player.clip.and_then(|clip| rig.clips().get(clip)).filter(|_| player.wrap == Wrap::Once)
                {
                    player.time = player.time.clamp(0.0, clip.duration.into());
                }
            }
        }
    }

    /// `next` is given an instance's clip and the number of clips.
    fn change_clips(&mut self, actor: usize, next: impl Fn(Option<usize>, usize) -> Option<usize>) {
        // No time passes in a pause, so a fade would never end.
        let (fade, focus) = (if self.paused { 0.0 } else { FADE_SECONDS }, self.focus);
        let actor = &mut self.show.scene.actors[actor];
        let rig = actor.deformer().posed_model().clone();
        for (index, Instance { player, .. }) in actor.instances.iter_mut().enumerate() {
            if !focus.picked || index == focus.instance {
                player.play(next(player.clip, rig.clips().len()), fade);
                let duration = player.clip.map_or(0.0, |clip| rig.clips()[clip].duration);
                let staggered = player.wrap != Wrap::Once && index != focus.instance;
                player.time = f64::from(if staggered { golden(index + 1) * duration } else { 0.0 });
            }
        }
        self.keep_in_frame();
    }
}
