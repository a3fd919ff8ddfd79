//! Why one model's clips cannot be put on another.

/// Why a source's clips cannot be put on a model. Its text speaks of the source as "it".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RetargetError {
    /// The source has no clips.
    #[error("it has no clips")]
    NoClips,
    /// The source's clips move no joint of the model.
    #[error("none of its {tracks} tracks names a joint of the model")]
    NoMatchingJoints {
        /// How many tracks it has.
        tracks: usize,
    },
}
