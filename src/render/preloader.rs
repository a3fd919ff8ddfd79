//! Makes on another thread what a scene cannot be drawn without, for frames that do not wait: new models, the
//! environment's maps, and the tables and bounds of clips.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use rayon::prelude::*;

use super::assets::{Assets, EnvironmentMaps, ModelAssets, RigBounds};
use super::plan::{ActorPlan, FEW_INSTANCES};
use super::workers::{Task, Workers};
use crate::gpu::{Device, Result, Uploader};
use crate::scene::{Actor, Environment, Scene};

/// A frame waits this long for a task, so that a small model whose clips change in every frame is still drawn.
const MAX_WAIT: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct Preloader {
    uploads: Option<Task<Result<Uploads>>>,
    clips: Option<Task<()>>,
    bounds: Option<Task<()>>,
}

struct Uploads {
    models: Vec<ModelAssets>,
    environment: Option<EnvironmentMaps>,
}

impl Preloader {
    /// Says whether the frame can go on to update its assets, which then takes little time.
    pub fn load_assets(
        &mut self,
        workers: &Workers,
        device: &Arc<Device>,
        scene: &Scene,
        assets: &mut Assets,
        maps: &mut Option<EnvironmentMaps>,
    ) -> bool {
        let (environment, deadline) = (&scene.lighting.environment, Instant::now() + MAX_WAIT);
        loop {
            if self.uploads.is_some() {
                let Some(result) = workers.take_by(&mut self.uploads, deadline) else { return false };
                // The frame tries again, and knows how to make room or to report the failure.
                let Ok(uploads) = result else { return true };
                assets.adopt(uploads.models, &scene.actors);
                if let Some(new) = uploads.environment.filter(|new| new.is_of(environment.as_ref())) {
                    *maps = Some(new);
                }
            }
            let actors: Vec<Actor> = assets.lacking_models(&scene.actors).map(Actor::empty_copy).collect();
            let lacks_maps = !maps.as_ref().is_some_and(|maps| maps.is_of(environment.as_ref()));
            if workers.waits() || (actors.is_empty() && !lacks_maps) {
                return true;
            }
            let (device, environment) = (device.clone(), lacks_maps.then(|| environment.clone()));
            let kept = assets.texture_sizes_for(&scene.actors);
            self.uploads = Some(workers.start_urgent(move || upload(&device, &actors, kept, environment)));
        }
    }

    /// Says whether the clips that play are baked and measured. `assets` must be of these actors.
    pub fn prepare_clips(&mut self, workers: &Workers, actors: &[Actor], assets: &Assets) -> bool {
        let deadline = Instant::now() + MAX_WAIT;
        while !workers.waits() {
            let of_actor = |(index, actor)| unprepared_clips(actor, &assets.of(index).1.bounds);
            let work: Vec<_> = actors.iter().enumerate().flat_map(of_actor).collect();
            if work.is_empty() {
                break;
            }
            self.clips.get_or_insert_with(|| workers.start_urgent(|| work.into_par_iter().for_each(|work| work())));
            if workers.take_by(&mut self.clips, deadline).is_none() {
                return false;
            }
        }
        true
    }

    /// Starts on the bounds that the plans went without. They change no pixel, so no frame waits for them.
    pub fn measure_clips(&mut self, workers: &Workers, plans: &[ActorPlan], assets: &Assets) {
        self.bounds.take_if(|task| task.is_over());
        let mut work = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            work.extend(plan.unmeasured.iter().map(|&clip| (assets.of(index).1.bounds.clone(), clip)));
        }
        if self.bounds.is_none() && !work.is_empty() {
            self.bounds =
                Some(workers.start(|| work.into_par_iter().for_each(|(bounds, clip)| _ = bounds.of_clip(clip))));
        }
    }
}

impl Drop for Preloader {
    /// The device must not outlive its owner in a task.
    fn drop(&mut self) {
        self.uploads.take().into_iter().for_each(Task::discard);
    }
}

/// `environment` is there if maps are wanted, which they are for no environment too. `sizes` are those of the
/// textures that stay on the device, with which the new ones share its memory.
fn upload(
    device: &Arc<Device>,
    actors: &[Actor],
    mut sizes: Vec<UVec2>,
    environment: Option<Option<Environment>>,
) -> Result<Uploads> {
    let uploader = Uploader::new(device)?;
    let mut models: Vec<ModelAssets> = Vec::new();
    for actor in actors {
        if !models.iter().any(|model| model.is_compatible_with(actor)) {
            models.push(ModelAssets::new(&uploader, actor)?);
        }
    }
    sizes.extend(models.iter().flat_map(ModelAssets::texture_sizes));
    models.iter_mut().try_for_each(|model| model.preload(&uploader, &sizes))?;
    let environment = environment.map(|source| EnvironmentMaps::new(&uploader, source.as_ref())).transpose()?;
    Ok(Uploads { models, environment })
}

/// For each clip that the actor plays and that lacks something, the work of making it.
fn unprepared_clips(actor: &Actor, bounds: &Arc<RigBounds>) -> Vec<Box<dyn FnOnce() + Send>> {
    let is_crowd = actor.instances.len() > FEW_INSTANCES;
    let mut clips = BTreeSet::new();
    for (index, instance) in actor.instances.iter().enumerate().filter(|&(index, _)| actor.pose(index).is_none()) {
        clips.insert(instance.player.clip);
        clips.extend(instance.player.fade.map(|fade| fade.clip));
        clips.extend(actor.mix(index).into_iter().flat_map(|mix| mix.clips()).map(Some));
    }
    clips.retain(|&clip| actor.baked_rig().needs_baking(clip, is_crowd) || (is_crowd && !bounds.is_measured(clip)));
    let work = |clip| {
        let (rig, bounds) = (actor.baked_rig().clone(), bounds.clone());
        Box::new(move || {
            if rig.needs_baking(clip, is_crowd) {
                rig.table(clip);
            }
            if is_crowd {
                bounds.of_clip(clip);
            }
        }) as _
    };
    clips.into_iter().map(work).collect()
}
