//! Finds what is wrong with models, for a person or a CI job.
//!
//! ```
//! use rigview::check::{self, Budget};
//! use rigview::model::Code;
//!
//! let model = rigview::import::load("assets/insect.glb")?;
//! assert!(check::findings(&model, Budget::default()).is_empty());
//! let tight = Budget { max_joints: Some(4), ..Budget::default() };
//! assert_eq!(check::findings(&model, tight)[0].code, Code::TooManyJoints);
//! # Ok::<(), rigview::import::ImportError>(())
//! ```

mod budget;
mod motion;
mod report;
mod search;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use budget::Budget;
pub use motion::{MotionFinding, Size, motion};
pub use report::{FileReport, Report};

use crate::import::Importer;
use crate::model::{Code, Finding, Model, Place};
use crate::skinning::Progress;

/// What [`paths_with`] looks for, beyond what loading finds. Start from the default, and set what differs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The limits on joints and influences.
    pub budget: Budget,
    /// Whether to look for the faults that [`motion`] finds.
    pub motion: bool,
}

/// What loading the model found, and where it is over budget.
pub fn findings(model: &Model, budget: Budget) -> Vec<Finding> {
    model.findings().iter().cloned().chain(budget.findings(model)).collect()
}

/// Checks files, and the models in and under folders, on all cores. A file that does not load is a
/// finding like any other. `progress` counts files.
pub fn paths(importer: &Importer, paths: &[PathBuf], budget: Budget, progress: Progress) -> Report {
    paths_with(importer, paths, Options { budget, motion: false }, progress)
}

/// As [`paths`], with more to look for.
pub fn paths_with(importer: &Importer, paths: &[PathBuf], options: Options, progress: Progress) -> Report {
    let importer = &importer.clone().defer_textures(true);
    let found = search::models(importer, paths);
    let (done, total) = (AtomicUsize::new(0), found.len());
    progress(0, total);
    let check = |(path, found): (PathBuf, Result<(), String>)| {
        let model = found.and_then(|()| importer.load(&path).map_err(|error| error.cause.to_string()));
        let findings = match &model {
            Ok(model) => findings(model, options.budget),
            Err(why) => vec![Finding::new(Code::UnreadableFile, Place::default(), why)],
        };
        let motion = model.ok().filter(|_| options.motion).map_or_else(Vec::new, |model| motion(&model, &|_, _| {}));
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        FileReport { path, findings, motion }
    };
    Report { files: found.into_par_iter().with_max_len(1).map(check).collect() }
}
