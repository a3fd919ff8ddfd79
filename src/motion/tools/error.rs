//! Why a tool cannot change a clip.

/// Why a tool cannot change a clip. Its text speaks of the clip as "it".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ClipError {
    /// None of the clip lies in the range.
    #[error("it lasts {duration:.3} s, and none of it lies between {start} and {end} s")]
    #[non_exhaustive]
    EmptyRange {
        /// As it was asked for, in seconds.
        start: f32,
        /// As it was asked for.
        end: f32,
        /// The clip's.
        duration: f32,
    },
    /// A split at this time would leave one part empty.
    #[error("{0} s is not between its start and its end")]
    NotInside(f32),
    /// This duration is not a positive number.
    #[error("{0} s is no length for a clip")]
    InvalidDuration(f32),
    /// The clip lasts no time, so it has no pace to change.
    #[error("it is a single pose")]
    NoDuration,
}
