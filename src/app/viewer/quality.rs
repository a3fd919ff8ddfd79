//! Chooses how well the window draws, from how long its frames take on the device.

use std::time::Duration;

use crate::gpu::FRAMES_IN_FLIGHT;
use crate::render::{Antialiasing, RenderOptions};

/// No more is asked of a faster display.
const SIXTY_HERTZ: Duration = Duration::from_micros(16_667);
/// A software driver never keeps up with the display, and would always look its worst if it tried.
const SOFTWARE_INTERVAL: Duration = Duration::from_millis(110);
/// In intervals. A frame's time includes its wait for the display, so even a light one can take a whole interval.
const SLOW: f64 = 1.8;
const FAST: f64 = 1.05;
const SLOW_FRAMES_TO_LOWER: u32 = 3;
const FAST_FRAMES_TO_RAISE: u32 = 60;

/// From best to worst. Each level also gives up what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    Full,
    EdgeFilter,
    ThreeQuarterResolution,
    NoOcclusion,
    HalfResolution,
    NoShadows,
}

impl Quality {
    const ALL: [Self; 6] = [
        Self::Full,
        Self::EdgeFilter,
        Self::ThreeQuarterResolution,
        Self::NoOcclusion,
        Self::HalfResolution,
        Self::NoShadows,
    ];

    /// What is left of the options that the user chose.
    pub fn limit(self, options: &RenderOptions) -> RenderOptions {
        let filters_edges = options.antialias && self >= Self::EdgeFilter;
        RenderOptions {
            antialiasing: if filters_edges { Antialiasing::EdgeFilter } else { options.antialiasing },
            occlusion: options.occlusion && self < Self::NoOcclusion,
            shadows: options.shadows && self < Self::NoShadows,
            ..options.clone()
        }
    }

    /// The scene's resolution, as a share of the window's.
    pub fn render_scale(self) -> f32 {
        match self {
            Self::Full | Self::EdgeFilter => 1.0,
            Self::ThreeQuarterResolution | Self::NoOcclusion => 0.75,
            Self::HalfResolution | Self::NoShadows => 0.5,
        }
    }

    /// What is given up, as in "75% resolution, no occlusion".
    pub fn describe(self, options: &RenderOptions) -> String {
        let limited = self.limit(options);
        let resolution = format!("{}% resolution", self.render_scale() * 100.0);
        let losses = [
            (self.render_scale() < 1.0, resolution.as_str()),
            (limited.antialiasing != options.antialiasing, "no supersampling"),
            (limited.occlusion != options.occlusion, "no occlusion"),
            (limited.shadows != options.shadows, "no shadows"),
        ];
        let words: Vec<_> = losses.iter().filter(|(is_lost, _)| *is_lost).map(|(_, words)| *words).collect();
        words.join(", ")
    }

    fn next_worse(self, options: &RenderOptions) -> Option<Self> {
        Self::ALL.into_iter().find(|&level| level > self && level.differs_from(self, options))
    }

    fn differs_from(self, other: Self, options: &RenderOptions) -> bool {
        self.render_scale() != other.render_scale() || self.limit(options) != other.limit(options)
    }
}

/// The time that a frame may take, on a display that refreshes at this rate.
pub fn frame_interval(millihertz: Option<u32>, is_software: bool) -> Duration {
    if is_software {
        return SOFTWARE_INTERVAL;
    }
    let refresh = millihertz.and_then(|millihertz| Duration::from_secs(1000).checked_div(millihertz));
    refresh.unwrap_or_default().max(SIXTY_HERTZ)
}

/// Lowers the quality of a moving picture while frames are slow, and raises it when they are fast.
pub struct AdaptiveQuality {
    moving: Quality,
    /// Full, unless the device has been lost or has run out of memory.
    still: Quality,
    /// That of each frame whose time is not yet known, oldest first.
    in_flight: [Option<Quality>; FRAMES_IN_FLIGHT],
    slow_frames: u32,
    fast_frames: u32,
    /// Doubles when a raise has to be taken back, so that the picture does not flicker between two levels.
    fast_frames_to_raise: u32,
    was_raised: bool,
}

impl Default for AdaptiveQuality {
    fn default() -> Self {
        Self {
            moving: Quality::Full,
            still: Quality::Full,
            in_flight: [None; FRAMES_IN_FLIGHT],
            slow_frames: 0,
            fast_frames: 0,
            fast_frames_to_raise: FAST_FRAMES_TO_RAISE,
            was_raised: false,
        }
    }
}

impl AdaptiveQuality {
    pub fn level(&self, is_moving: bool) -> Quality {
        if is_moving { self.moving } else { self.still }
    }

    /// Draws no better than this, moving or still, until frames have shown that there is time to spare.
    pub fn restrict_to(&mut self, quality: Quality) {
        *self = Self {
            moving: self.moving.max(quality),
            still: self.still.max(quality),
            fast_frames_to_raise: self.fast_frames_to_raise.saturating_mul(2),
            ..Self::default()
        };
    }

    /// Restricts it to the next worse level. False if there is none.
    pub fn restrict_further(&mut self, options: &RenderOptions) -> bool {
        let Some(level) = self.still.next_worse(options) else { return false };
        self.restrict_to(level);
        true
    }

    /// Takes the quality of the frame just submitted, if it was complete, and the time of the latest frame to finish.
    /// True if that lowers the quality.
    pub fn observe(
        &mut self,
        submitted: Option<Quality>,
        time: Duration,
        interval: Duration,
        options: &RenderOptions,
    ) -> bool {
        let finished = std::mem::replace(&mut self.in_flight[0], submitted);
        self.in_flight.rotate_left(1);
        // The time is zero on a device without timestamps.
        if finished != Some(self.moving) || time.is_zero() {
            return false;
        }
        self.slow_frames = if time > interval.mul_f64(SLOW) { self.slow_frames + 1 } else { 0 };
        self.fast_frames = if time < interval.mul_f64(FAST) { self.fast_frames + 1 } else { 0 };
        if self.fast_frames >= self.fast_frames_to_raise {
            self.raise(options);
        }
        self.slow_frames >= SLOW_FRAMES_TO_LOWER && self.lower(options)
    }

    fn lower(&mut self, options: &RenderOptions) -> bool {
        self.slow_frames = 0;
        let Some(level) = self.moving.next_worse(options) else { return false };
        if std::mem::take(&mut self.was_raised) {
            self.fast_frames_to_raise = self.fast_frames_to_raise.saturating_mul(2);
        }
        self.moving = level;
        true
    }

    fn raise(&mut self, options: &RenderOptions) {
        self.fast_frames = 0;
        // The last raise has held, so the scene has become lighter.
        if self.was_raised {
            self.fast_frames_to_raise = FAST_FRAMES_TO_RAISE;
        }
        let is_better = |level: &Quality| *level < self.moving && level.differs_from(self.moving, options);
        let level = Quality::ALL.into_iter().rfind(is_better).unwrap_or(Quality::Full);
        self.was_raised = level != self.moving;
        self.moving = level;
        self.still = self.still.min(level);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// Plays frames that take these milliseconds at each level, and gives the level of each.
    fn play(quality: &mut AdaptiveQuality, options: &RenderOptions, costs: [u64; 6], frames: usize) -> Vec<Quality> {
        // A stall before the first frame must count for nothing.
        let mut times = VecDeque::from([Duration::from_secs(1); FRAMES_IN_FLIGHT]);
        quality.in_flight = [None; FRAMES_IN_FLIGHT];
        let play_frame = |_| {
            let level = quality.level(true);
            times.push_back(Duration::from_millis(costs[level as usize]));
            quality.observe(Some(level), times.pop_front().unwrap(), SIXTY_HERTZ, options);
            level
        };
        (0..frames).map(play_frame).collect()
    }

    #[test]
    fn a_slow_device_gets_the_best_level_that_is_fluid_and_full_quality_when_still() {
        let (mut quality, options) = (AdaptiveQuality::default(), RenderOptions::default());
        let levels = play(&mut quality, &options, [120, 60, 40, 25, 12, 8], 500);
        assert!(levels[15..].iter().all(|&level| level == Quality::NoOcclusion));
        assert_eq!(quality.level(false), Quality::Full);
        assert_eq!(quality.level(true).describe(&options), "75% resolution, no supersampling, no occlusion");
    }

    #[test]
    fn a_fast_device_and_one_without_timestamps_keep_full_quality() {
        for cost in [0, 3, 17, 29] {
            let levels = play(&mut AdaptiveQuality::default(), &RenderOptions::default(), [cost; 6], 200);
            assert_eq!(levels, [Quality::Full; 200]);
        }
    }

    #[test]
    fn levels_that_would_change_nothing_are_passed_over() {
        let options = RenderOptions { antialias: false, occlusion: false, ..RenderOptions::default() };
        let mut levels = play(&mut AdaptiveQuality::default(), &options, [500; 6], 100);
        levels.dedup();
        assert_eq!(
            levels,
            [Quality::Full, Quality::ThreeQuarterResolution, Quality::HalfResolution, Quality::NoShadows]
        );
    }

    #[test]
    fn a_level_that_is_too_slow_is_tried_ever_less_often() {
        let levels = play(&mut AdaptiveQuality::default(), &RenderOptions::default(), [40, 10, 8, 6, 4, 2], 4000);
        let tries = levels.array_windows().filter(|[before, after]| after < before).count();
        // After 60, 120, 240, 480, 960 and 1,920 frames.
        assert_eq!(tries, 6);
    }

    #[test]
    fn quality_comes_back_with_a_lighter_scene_also_after_a_lost_device() {
        let (mut quality, options) = (AdaptiveQuality::default(), RenderOptions::default());
        quality.restrict_to(Quality::NoOcclusion);
        play(&mut quality, &options, [500; 6], 100);
        assert_eq!([quality.level(true), quality.level(false)], [Quality::NoShadows, Quality::NoOcclusion]);
        play(&mut quality, &options, [5; 6], 500);
        assert_eq!([quality.level(true), quality.level(false)], [Quality::Full; 2]);
    }

    #[test]
    fn a_slow_display_allows_a_frame_its_whole_refresh() {
        assert_eq!(frame_interval(Some(25_000), false), Duration::from_millis(40));
        for millihertz in [None, Some(0), Some(144_000)] {
            assert_eq!(frame_interval(millihertz, false), SIXTY_HERTZ);
        }
    }
}
