//! Converts between a model's edits and their records in a recovery file.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::format::{self, Edit, Keys, Reference, Step};
use crate::animation::{Clip, Key, Keyable, NodeId, Track};
use crate::app::viewer::changes::{ClipOrigin, ClipOrigins, ClipSource};
use crate::model::Model;
use crate::motion::{ClipEdit, JointMap, KeyEdit, KeySpan};

pub fn from_origins(origins: &ClipOrigins, model: &Model) -> Step {
    let record = |index: usize| {
        let ClipOrigin { source, clip, is_edited } = origins.get(index)?;
        Some(format::Origin {
            clip: Reference { index, name: model.clips()[index].name.clone() },
            file: absolute(&source.path),
            index_in_file: *clip,
            joint_map: source.joint_map.as_ref().map(JointMap::to_toml),
            is_edited: *is_edited,
        })
    };
    Step::SetOrigins((0..model.clips().len()).filter_map(record).collect())
}

pub(super) fn from_edit(edit: &ClipEdit, model: &Model) -> Edit {
    let clip = |&index: &usize| Reference { index, name: model.clips()[index].name.clone() };
    match edit {
        ClipEdit::Insert(index, new) => Edit::Insert(*index, from_clip(new, model)),
        ClipEdit::Duplicate(index, name) => Edit::Duplicate(clip(index), name.clone()),
        ClipEdit::Remove(index) => Edit::Remove(clip(index)),
        ClipEdit::Replace(index, new) => Edit::Replace(clip(index), from_clip(new, model)),
        ClipEdit::Rename(index, name) => Edit::Rename(clip(index), name.clone()),
        ClipEdit::SetDuration(index, seconds) => Edit::SetDuration(clip(index), *seconds),
        ClipEdit::Keys(index, edit) => {
            use format::Track::{MorphWeight, Rotation, Scale, Translation};
            let (times, track) = match edit {
                KeyEdit::Translation(id, span) => (span.times(), Translation(node(*id, model), keys(span.keys()))),
                KeyEdit::Rotation(id, span) => (span.times(), Rotation(node(*id, model), keys(span.keys()))),
                KeyEdit::Scale(id, span) => (span.times(), Scale(node(*id, model), keys(span.keys()))),
                KeyEdit::MorphWeight(id, span) => (span.times(), MorphWeight(morph(*id, model), keys(span.keys()))),
            };
            Edit::Keys(clip(index), [*times.start(), *times.end()], track)
        }
    }
}

fn from_clip(clip: &Clip, model: &Model) -> format::Clip {
    let mut tracks = Vec::new();
    for channels in &clip.nodes {
        let target = node(channels.node, model);
        tracks.push(format::Track::Translation(target.clone(), keys(&channels.translation)));
        tracks.push(format::Track::Rotation(target.clone(), keys(&channels.rotation)));
        tracks.push(format::Track::Scale(target, keys(&channels.scale)));
    }
    for track in &clip.morphs {
        tracks.push(format::Track::MorphWeight(morph(track.morph, model), keys(&track.weight)));
    }
    format::Clip { name: clip.name.clone(), duration: clip.duration, tracks }
}

pub(super) fn node(id: NodeId, model: &Model) -> Reference {
    Reference { index: id.index(), name: model.skeleton().name(id).into() }
}

fn morph(index: usize, model: &Model) -> Reference {
    Reference { index, name: model.morph_names()[index].clone() }
}

fn keys<T: Keyable + Into<U>, U>(track: &Track<T>) -> Keys<U> {
    let has_tangents = track.keys().any(|key| key.tangents.is_some());
    let tangents = track.keys().map(|key| key.tangents.map(|pair| pair.map(Into::into)));
    Keys {
        interpolation: track.interpolation,
        keys: track.keys().map(|key| (key.time, key.value.into())).collect(),
        tangents: if has_tangents { tangents.collect() } else { Vec::new() },
    }
}

/// Finds what records refer to in a model, which need not be the one that they were made for.
pub struct Resolver<'a> {
    pub model: &'a Model,
    /// Gains each name that the model lacks.
    pub missing: &'a mut Vec<String>,
}

impl Resolver<'_> {
    /// None if the model lacks its clip, node or morph.
    pub fn edit(&mut self, record: Edit) -> Option<ClipEdit> {
        Some(match record {
            Edit::Insert(index, new) => ClipEdit::Insert(index.min(self.model.clips().len()), self.new_clip(new)),
            Edit::Duplicate(clip, name) => ClipEdit::Duplicate(self.clip(clip)?, name),
            Edit::Remove(clip) => ClipEdit::Remove(self.clip(clip)?),
            Edit::Replace(clip, new) => ClipEdit::Replace(self.clip(clip)?, self.new_clip(new)),
            Edit::Rename(clip, name) => ClipEdit::Rename(self.clip(clip)?, name),
            Edit::SetDuration(clip, seconds) => ClipEdit::SetDuration(self.clip(clip)?, seconds),
            Edit::Keys(clip, times, track) => ClipEdit::Keys(self.clip(clip)?, self.key_edit(times, track)?),
        })
    }

    pub fn origins(&mut self, records: Vec<format::Origin>) -> ClipOrigins {
        let mut origins = ClipOrigins::new(self.model.clips().len(), &[]);
        for format::Origin { clip, file, index_in_file, joint_map, is_edited } in records {
            let joint_map = joint_map.and_then(|text| JointMap::from_toml(&text).ok());
            let source = Arc::new(ClipSource { path: file.into(), joint_map });
            if let Some(index) = self.clip(clip) {
                origins.0[index] = Some(ClipOrigin { source, clip: index_in_file, is_edited });
            }
        }
        origins
    }

    fn new_clip(&mut self, format::Clip { name, duration, tracks }: format::Clip) -> Clip {
        let mut clip = Clip { name, duration, ..Clip::default() };
        for edit in tracks.into_iter().filter_map(|track| self.key_edit([0.0; 2], track)) {
            edit.apply(&mut clip);
        }
        clip
    }

    fn key_edit(&mut self, times: [f32; 2], track: format::Track) -> Option<KeyEdit> {
        use format::Track::{MorphWeight, Rotation, Scale, Translation};
        Some(match track {
            Translation(node, keys) => KeyEdit::Translation(self.node(node)?, span(times, keys, Into::into)),
            Rotation(node, keys) => KeyEdit::Rotation(self.node(node)?, span(times, keys, glam::Quat::from_array)),
            Scale(node, keys) => KeyEdit::Scale(self.node(node)?, span(times, keys, Into::into)),
            MorphWeight(morph, keys) => {
                let morph = self.find(morph, self.model.morph_names().iter().map(String::as_str))?;
                KeyEdit::MorphWeight(morph, span(times, keys, Into::into))
            }
        })
    }

    fn clip(&mut self, clip: Reference) -> Option<usize> {
        self.find(clip, self.model.clips().iter().map(|clip| clip.name.as_str()))
    }

    pub(super) fn node(&mut self, node: Reference) -> Option<NodeId> {
        let skeleton = self.model.skeleton();
        self.find(node, skeleton.nodes().map(|node| skeleton.name(node))).map(|index| NodeId(index as u32))
    }

    /// Of those with the name, the one with the nearest index.
    fn find<'n>(&mut self, wanted: Reference, names: impl Iterator<Item = &'n str>) -> Option<usize> {
        let namesakes = names.enumerate().filter(|(_, name)| *name == wanted.name).map(|(index, _)| index);
        let found = namesakes.min_by_key(|index| index.abs_diff(wanted.index));
        if found.is_none() && !self.missing.contains(&wanted.name) {
            self.missing.push(wanted.name);
        }
        found
    }
}

fn span<T: Keyable, U: Copy>([start, end]: [f32; 2], record: Keys<U>, convert: fn(U) -> T) -> KeySpan<T> {
    let keys = record.keys.iter().enumerate().map(|(index, &(time, value))| {
        let tangents = record.tangents.get(index).copied().flatten();
        Key { time, value: convert(value), tangents: tangents.map(|pair| pair.map(convert)) }
    });
    KeySpan::new(start..=end, Track::from_keys(record.interpolation, keys))
}

/// The same for every name of a file, from any current folder.
pub fn absolute(path: &Path) -> OsString {
    // Only the folder's links are followed: a file's own name gives its format and names its clips.
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)).into()
}
