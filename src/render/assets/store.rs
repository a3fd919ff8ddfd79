//! Keeps one copy of each model's and each rig's assets, however many actors use them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use glam::UVec2;

use super::model::ModelAssets;
use super::rig::RigAssets;
use super::textures;
use crate::gpu::{GpuError, Result, Uploader};
use crate::scene::Actor;
use crate::skinning::BakedRig;

#[derive(Default)]
pub struct Assets {
    models: Vec<ModelAssets>,
    rigs: Vec<RigAssets>,
    /// For each actor.
    entries: Vec<Entry>,
    /// Whether every model's textures are on the device, at the size that fits them all.
    has_textures: bool,
    /// What the user has not yet been told, and all that was ever to be.
    pub notes: Vec<String>,
    noted: HashSet<String>,
}

struct Entry {
    /// Identifies the actor's state: an actor makes a new one whenever its deformer changes.
    baked_rig: Arc<BakedRig>,
    model: usize,
    rig: usize,
}

impl Assets {
    /// Makes what `actors` lack, and frees what none of them uses.
    pub fn update(&mut self, uploader: &Uploader, actors: &[Actor]) -> Result<()> {
        if self.is_of(actors) {
            return Ok(());
        }
        self.entries.clear();
        self.has_textures = false;
        self.models.retain(|model| actors.iter().any(|actor| model.is_compatible_with(actor)));
        self.rigs.retain(|rig| actors.iter().any(|actor| rig.is_compatible_with(actor)));

        for actor in actors {
            let model = find_or_add(
                &mut self.models,
                |model| model.is_compatible_with(actor),
                || ModelAssets::new(uploader, actor),
            )?;
            let rig =
                find_or_add(&mut self.rigs, |rig| rig.is_compatible_with(actor), || RigAssets::new(uploader, actor))?;
            self.entries.push(Entry { baked_rig: actor.baked_rig().clone(), model, rig });
        }
        for model in &mut self.models {
            // The more clips, the more poses a level is known to be right in.
            let sources = actors.iter().filter(|actor| model.is_compatible_with(actor)).map(Actor::lod_source);
            if let Some(source) = sources.min_by_key(|source| Reverse(source.clips().len())) {
                model.set_lod_source(source);
            }
        }
        Ok(())
    }

    /// The actors for which an update would have to make a model's assets.
    pub fn lacking_models<'a>(&self, actors: &'a [Actor]) -> impl Iterator<Item = &'a Actor> {
        let changed = if self.is_of(actors) { &[] } else { actors };
        changed.iter().filter(|actor| !self.models.iter().any(|model| model.is_compatible_with(actor)))
    }

    /// Keeps for the next update those of `models` that `actors` lack.
    pub fn adopt(&mut self, mut models: Vec<ModelAssets>, actors: &[Actor]) {
        models.retain(|model| self.lacking_models(actors).any(|actor| model.is_compatible_with(actor)));
        self.models.append(&mut models);
    }

    /// Of the models that it has and `actors` use.
    pub fn texture_sizes_for(&self, actors: &[Actor]) -> Vec<UVec2> {
        let used = self.models.iter().filter(|model| actors.iter().any(|actor| model.is_compatible_with(actor)));
        used.flat_map(ModelAssets::texture_sizes).collect()
    }

    fn is_of(&self, actors: &[Actor]) -> bool {
        let is_current = |(entry, actor): (&Entry, &Actor)| Arc::ptr_eq(&entry.baked_rig, actor.baked_rig());
        self.entries.len() == actors.len() && self.entries.iter().zip(actors).all(is_current)
    }

    /// Uploads the textures of the models that lack them. If they do not all fit, the largest are reduced.
    pub fn load_textures(&mut self, uploader: &Uploader) -> Result<()> {
        if self.has_textures {
            return Ok(());
        }
        let sizes: Vec<_> = self.models.iter().flat_map(ModelAssets::texture_sizes).collect();
        let mut max_side = textures::max_side(uploader.device(), &sizes);
        loop {
            let load =
                |model: &mut ModelAssets| model.materials.textures.load(uploader, model.lod_builder.model(), max_side);
            match self.models.iter_mut().try_for_each(load) {
                // Other programs have taken some of the memory.
                Err(GpuError::OutOfMemory) if textures::can_shrink(&sizes, max_side) => max_side /= 2,
                result => break result?,
            }
        }
        self.has_textures = true;
        let mut notes: Vec<_> = self.models.iter().flat_map(|model| model.materials.notes.clone()).collect();
        notes.extend(textures::reduction_note(&sizes, max_side));
        notes.into_iter().for_each(|note| self.note(note));
        Ok(())
    }

    /// Each note is given once.
    pub fn note(&mut self, note: String) {
        if self.noted.insert(note.clone()) {
            self.notes.push(note);
        }
    }

    /// Those of the actor at this index in the latest update.
    pub fn of(&self, actor: usize) -> (&ModelAssets, &RigAssets) {
        let entry = &self.entries[actor];
        (&self.models[entry.model], &self.rigs[entry.rig])
    }

    pub fn of_mut(&mut self, actor: usize) -> (&mut ModelAssets, &mut RigAssets) {
        let entry = &self.entries[actor];
        (&mut self.models[entry.model], &mut self.rigs[entry.rig])
    }

    pub fn models(&self) -> &[ModelAssets] {
        &self.models
    }
}

fn find_or_add<T>(all: &mut Vec<T>, fits: impl Fn(&T) -> bool, make: impl FnOnce() -> Result<T>) -> Result<usize> {
    if let Some(index) = all.iter().position(fits) {
        return Ok(index);
    }
    all.push(make()?);
    Ok(all.len() - 1)
}
