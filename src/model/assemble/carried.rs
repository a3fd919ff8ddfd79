//! Follows a glTF document's parts through assembly, so that the exporter can find them again.

use std::collections::HashSet;

use crate::animation::{Clip, NodeId};
use crate::model::carried::{Carried, GltfDocument, SourceClip, SourcePrimitive};
use crate::model::names::default_clip_name;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{Code, Finding};

pub(super) struct Tracker {
    document: Option<GltfDocument>,
    /// For each mesh that has been kept.
    primitives: Vec<Option<SourcePrimitive>>,
}

impl Tracker {
    pub fn new(mut document: Option<GltfDocument>, images: &[RawImage]) -> Self {
        for (&index, bytes) in document.iter_mut().flat_map(|document| &mut document.linked_images) {
            if let Some(RawImage { data: ImageData::Encoded(found), .. }) = images.get(index) {
                bytes.clone_from(found);
            }
        }
        Self { document, primitives: Vec::new() }
    }

    /// Notes which raw mesh the model's next one is.
    pub fn keep_mesh(&mut self, raw_index: usize) {
        let Some(document) = &mut self.document else { return };
        self.primitives.push(document.primitives.get_mut(raw_index).and_then(Option::take));
    }

    /// Notes what a step did to one of the model's meshes. `sources` holds the old vertex behind each new one,
    /// or nothing if they are the same.
    pub fn change_mesh(&mut self, index: usize, sources: &[u32], findings: &[Finding]) {
        let Some(Some(primitive)) = self.primitives.get_mut(index) else { return };
        primitive.repaired |= !findings.is_empty();
        if !sources.is_empty() {
            primitive.vertices = sources.iter().map(|&vertex| primitive.vertex(vertex)).collect();
        }
    }

    pub fn finish(self, ids: &[NodeId], clips: &[Clip], findings: &[Finding]) -> Option<Carried> {
        let document = GltfDocument { primitives: self.primitives, ..self.document? };
        let nodes = (0..ids.len()).map(Some).collect();
        let mut carried =
            Carried { document: document.into(), nodes, moved_nodes: Default::default(), clips: Vec::new() };
        carried.renumber_nodes(&Vec::from_iter(ids.iter().copied().map(Some)), ids.len());
        // What is not played is still sound, and stays in the document.
        let repairs = findings.iter().filter(|finding| finding.code != Code::UnsupportedFeature);
        let repaired: HashSet<_> = repairs.filter_map(|finding| finding.place.clip.as_deref()).collect();
        let source = |(index, clip): (usize, &Clip)| SourceClip {
            name: clip.name.clone(),
            duration: clip.duration,
            fingerprint: carried.fingerprint(clip),
            // A reader knows a nameless clip by no number.
            repaired: repaired.contains(clip.name.as_str())
                || (repaired.contains("") && clip.name == default_clip_name(index)),
        };
        carried.clips = clips.iter().enumerate().map(source).collect();
        Some(carried)
    }
}
