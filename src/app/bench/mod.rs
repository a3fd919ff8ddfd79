//! `rigview bench`: times one kind of work, and prints the median.

mod args;
mod frame;
mod pose;
mod retarget;
mod skin;
mod timing;

use serde_json::{Map, Value};

pub use self::args::BenchArgs;
use self::args::Workload;
use super::error::{Result, exit_with_usage_error};
use super::terminal;

pub fn run(args: &BenchArgs) -> Result<()> {
    if args.output.is_some() && !matches!(args.work, Workload::Frame) {
        exit_with_usage_error("only `bench frame` has a picture for --output");
    }
    // Zero threads means one for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into()).build()?;
    let mut results = pool.install(|| match args.work {
        Workload::Frame => frame::run(args),
        Workload::Pose => pose::run(args),
        Workload::Skin => skin::run(args),
        Workload::Retarget => retarget::run(args),
    })?;
    results["threads"] = pool.current_num_threads().into();
    results["peak_memory_mib"] = peak_memory_mib().into();
    let text = match results.as_object() {
        Some(results) if !args.json => as_text(results, ""),
        _ => terminal::json(&results)?,
    };
    terminal::print_beside(args.output.as_deref(), text)
}

/// The peak resident memory, where Linux's `/proc` gives it. A discrete GPU's own memory is not counted.
fn peak_memory_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<u64>().ok()? / 1024)
}

fn as_text(results: &Map<String, Value>, indent: &str) -> String {
    let line = |(name, value): (&String, &Value)| match value {
        Value::Object(inner) => format!("{name}\n{}", as_text(inner, "  ")),
        Value::String(text) => format!("{name:<20} {text}\n"),
        _ => format!("{:<20} {value}\n", format!("{indent}{name}")),
    };
    results.iter().map(line).collect()
}
