//! Keeps one copy of each model's and each rig's assets, however many actors use them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::model::ModelAssets;
use super::rig::RigAssets;
use crate::gpu::{Result, Uploader};
use crate::scene::Actor;
use crate::skinning::BakedRig;

#[derive(Default)]
pub struct Assets {
    models: Vec<ModelAssets>,
    rigs: Vec<RigAssets>,
    /// For each actor.
    entries: Vec<Entry>,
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
        let is_current = |(entry, actor): (&Entry, &Actor)| Arc::ptr_eq(&entry.baked_rig, actor.baked_rig());
        let is_unchanged = self.entries.len() == actors.len() && self.entries.iter().zip(actors).all(is_current);
        if is_unchanged {
            return Ok(());
        }
        uploader.device().wait_idle()?;
        self.entries.clear();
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

    /// Uploads the textures of the models that lack them.
    pub fn load_textures(&mut self, uploader: &Uploader) -> Result<()> {
        self.models.iter_mut().try_for_each(|model| model.materials.load_textures(uploader, model.lod_builder.model()))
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
