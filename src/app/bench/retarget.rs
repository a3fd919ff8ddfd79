//! Times loading the `--anim` files, and putting their clips on one model.

use serde_json::{Value, json};

use super::args::BenchArgs;
use super::timing::{median_seconds, rounded, time_rounds};
use crate::app::error::{Result, exit_with_usage_error};
use crate::motion;

pub fn run(bench: &BenchArgs) -> Result<Value> {
    let import = &bench.scene.motion.import;
    let Some(path) = bench.model.as_ref().filter(|_| !import.anim.is_empty()) else {
        exit_with_usage_error("`bench retarget` needs a model and --anim");
    };
    let importer = import.importer();
    let (model, options) = (importer.load(path)?, importer.retarget_options()?);

    let mut sources = Vec::new();
    let load_times = time_rounds(bench, |_| {
        sources.clear();
        for path in &import.anim {
            sources.push(importer.load(path)?);
        }
        Ok(())
    })?;
    let retarget_times = time_rounds(bench, |_| {
        let mut model = model.clone();
        for (source, path) in sources.iter().zip(&import.anim) {
            motion::add_clips(&mut model, source, "clip", &options)
                .map_err(|error| format!("cannot use {}: {error}", path.display()))?;
        }
        Ok(())
    })?;
    let seconds: f64 = sources.iter().flat_map(|source| source.clips()).map(|clip| f64::from(clip.duration)).sum();
    Ok(json!({
        "files": sources.len(),
        "clip_seconds": rounded(seconds),
        "rounds": retarget_times.len(),
        "load_ms": rounded(median_seconds(load_times) * 1e3),
        "retarget_ms": rounded(median_seconds(retarget_times) * 1e3),
    }))
}
