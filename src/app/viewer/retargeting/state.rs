//! Follows which file's map is to be shown, and works its pairs out in the background.

use std::path::PathBuf;
use std::sync::Arc;

use super::correction::Correction;
use super::pairs::{JointPairs, Pair};
use crate::animation::NodeId;
use crate::app::viewer::changes::{ClipOrigin, ClipSource};
use crate::app::viewer::documents::Document;
use crate::app::viewer::job::Job;
use crate::app::viewer::selection::Selected;
use crate::import::Importer;

#[derive(Clone)]
pub enum RetargetCommand {
    SetPair(Pair, Option<NodeId>),
    ToggleSourceSkeleton,
    /// Forgets the file for which no map was found.
    GiveUp,
    ShowSaveDialog,
    /// Asks before it replaces a file, unless `overwrite`.
    SaveMap {
        path: PathBuf,
        overwrite: bool,
    },
}

/// The file whose map is shown, and what is known of it.
pub struct Subject<'a> {
    pub source: &'a Arc<ClipSource>,
    /// Of the clip that plays. None for a file whose clips wait for a map.
    pub origin: Option<&'a ClipOrigin>,
    /// Or why the file cannot be read. None while it is being read.
    pub pairs: Option<&'a Result<Arc<JointPairs>, String>>,
    /// False while the pairs are still those of the file's previous map.
    pub is_current: bool,
}

/// What pairs were worked out for.
#[derive(Clone, PartialEq)]
struct Key {
    actor: usize,
    /// Clips can bring nodes along, which numbers all anew.
    node_count: usize,
    source: Arc<ClipSource>,
}

#[derive(Default)]
pub struct Retargeting {
    pub shows_source_skeleton: bool,
    /// A file whose clips wait for a map, with the actor that they are for.
    unpaired: Option<(usize, Arc<ClipSource>)>,
    known: Option<(Key, Result<Arc<JointPairs>, String>)>,
    job: Option<Job<JointPairs>>,
    job_key: Option<Key>,
}

impl Retargeting {
    /// None unless the selected instance plays a clip from another file, or such a file waits for a map.
    pub fn subject<'a>(&'a self, selected: Selected, document: &'a Document) -> Option<Subject<'a>> {
        let (source, origin) = match &self.unpaired {
            _ if selected.actor.deformer().cage().is_some() => return None,
            Some((actor, source)) if *actor == selected.selection.actor => (source, None),
            _ => document.origins().get(selected.player().clip?).map(|origin| (&origin.source, Some(origin)))?,
        };
        let wanted = Key::new(selected, source);
        let known = self.known.as_ref().filter(|(key, _)| key.has_skeletons_of(&wanted));
        let is_current = known.is_some_and(|(key, _)| *key == wanted);
        Some(Subject { source, origin, pairs: known.map(|(_, pairs)| pairs), is_current })
    }

    /// The subject's pairs, once they are worked out.
    pub fn pairs(&self, selected: Selected, document: &Document) -> Option<Arc<JointPairs>> {
        self.subject(selected, document).filter(|subject| subject.is_current)?.pairs?.clone().ok()
    }

    /// Collects pairs that have been worked out, or starts on those that are lacking. True if either happened.
    pub fn poll(&mut self, selected: Selected, document: &Document, importer: &Importer) -> bool {
        if let Some(result) = Job::take_finished(&mut self.job) {
            self.known = self.job_key.take().map(|key| (key, result.map(Arc::new).map_err(|error| error.to_string())));
            return true;
        }
        let lacking = self.subject(selected, document).filter(|subject| !subject.is_current && self.job.is_none());
        let Some(Subject { source, pairs, .. }) = lacking else { return false };
        let loaded = pairs.and_then(|pairs| pairs.as_ref().ok()).map(|pairs| pairs.source_model.clone());
        let (source, character, importer) = (source.clone(), document.model().clone(), importer.clone());
        self.job_key = Some(Key::new(selected, &source));
        self.job = Some(Job::start("pairing joints", move |_| {
            let source_model = match loaded {
                Some(model) => model,
                None => Arc::new(importer.load(&source.path)?),
            };
            JointPairs::new(source, source_model, &character, &importer)
        }));
        true
    }

    /// What gives `pair` this joint; none while the pairs are not known.
    pub fn correction(
        &self,
        (pair, joint): (Pair, Option<NodeId>),
        selected: Selected,
        document: &Document,
        importer: &Importer,
    ) -> Option<Correction> {
        let old = self.pairs(selected, document)?;
        Some(Correction {
            joint_map: old.map_with(pair, joint, document.model()),
            old,
            character: document.model().clone(),
            origins: document.origins().clone(),
            clip: self.subject(selected, document)?.origin.and(selected.player().clip),
            importer: importer.clone(),
        })
    }

    /// Takes the pairs that a correction has worked out for the selected model.
    pub fn set_pairs(&mut self, selected: Selected, pairs: JointPairs) {
        let key = Key::new(selected, &pairs.source);
        self.unpaired = pairs.retargeter.is_err().then(|| (key.actor, key.source.clone()));
        self.known = Some((key, Ok(Arc::new(pairs))));
    }

    pub fn set_unpaired(&mut self, file: Option<(usize, PathBuf)>) {
        self.unpaired = file.map(|(actor, path)| (actor, Arc::new(ClipSource { path, joint_map: None })));
    }

    /// For when the files may have changed.
    pub fn reset(&mut self) {
        *self = Self { shows_source_skeleton: self.shows_source_skeleton, ..Self::default() };
    }
}

impl Key {
    fn new(selected: Selected, source: &Arc<ClipSource>) -> Self {
        Self { actor: selected.selection.actor, node_count: selected.model().skeleton().len(), source: source.clone() }
    }

    fn has_skeletons_of(&self, other: &Self) -> bool {
        (self.actor, self.node_count, &self.source.path) == (other.actor, other.node_count, &other.source.path)
    }
}
