//! Drives any value from a track.

use super::{Keyable, Track, Wrap};

/// Plays a track into a value of your own, such as a light's colour or a camera's angle.
///
/// ```
/// use rigview::animation::{Controller, Interpolation, Track, Wrap};
///
/// let track = Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, 10.0)]);
/// let pulse = Controller::new(track, Wrap::PingPong);
/// let mut brightness = 0.0;
/// pulse.drive(1.25, &mut brightness);
/// assert_eq!(brightness, 7.5);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Controller<T> {
    /// Runs from time 0 to its last key.
    pub track: Track<T>,
    /// What happens after that.
    pub wrap: Wrap,
}

impl<T: Keyable> Controller<T> {
    /// Plays `track`.
    pub fn new(track: Track<T>, wrap: Wrap) -> Self {
        Self { track, wrap }
    }

    /// Sets `value` to the track's at `time`. An empty track leaves it alone.
    pub fn drive(&self, time: f64, value: &mut T) {
        if let Some(sampled) = self.track.sample(self.wrap.apply(time, self.track.end())) {
            *value = sampled;
        }
    }
}
