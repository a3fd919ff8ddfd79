//! Fits the images that materials use into the memory budget, and finds those that cannot be read.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::model::images::ImageSources;
use crate::model::{Code, Finding, Image, Place};

/// What the sides of large images may be divided by. Each is first decoded whole, so a larger divisor would
/// let a small file take minutes.
const DIVISORS: [u32; 3] = [1, 2, 4];
/// Images are decoded side by side while together they take no more than this.
const BATCH_BYTES: usize = 256 << 20;

/// Chooses a size at which the `wanted` images take at most `bytes`, and leaves out those that still do not fit.
pub(super) fn fit(sources: &mut ImageSources, wanted: &mut Vec<usize>, bytes: usize, findings: &mut Vec<Finding>) {
    let (fitting, mut left_out): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|&&index| sources.decoding_bytes(index) <= bytes);
    for divisor in DIVISORS {
        sources.divisor = divisor;
        if fitting.iter().map(|&index| sources.pixel_bytes(index)).sum::<usize>() <= bytes {
            break;
        }
    }
    wanted.clear();
    let mut bytes_left = bytes;
    for index in fitting {
        if let Some(rest) = bytes_left.checked_sub(sources.pixel_bytes(index)) {
            bytes_left = rest;
            wanted.push(index);
        } else {
            left_out.push(index);
        }
    }

    let budget = format!("the {} MiB that the file's memory budget has left", bytes >> 20);
    if sources.divisor > 1 {
        let divisor = sources.divisor;
        let message = format!("large textures are shrunk to 1/{divisor} of their width and height, to fit {budget}");
        findings.push(Finding::new(Code::ShrunkTextures, Place::default(), message));
    }
    for index in left_out {
        let message = format!("texture {:?} cannot be read: its pixels do not fit {budget}", sources.name(index));
        findings.push(Finding::new(Code::UnreadableTexture, Place::default(), message));
    }
}

/// Gives `take` each of the `wanted` images that can be read, in order.
pub(super) fn decode_each(
    sources: &ImageSources,
    wanted: &[usize],
    findings: &mut Vec<Finding>,
    mut take: impl FnMut(usize, Image),
) {
    let decode = |&index: &usize| {
        let mut faults = Vec::new();
        (index, sources.decode_with_findings(index, &mut faults), faults)
    };
    // One file may be part of several packed images.
    let mut reported = HashSet::new();
    for batch in batches(sources, wanted) {
        for (index, image, faults) in batch.par_iter().map(decode).collect::<Vec<_>>() {
            findings.extend(faults.into_iter().filter(|fault| reported.insert(fault.message.clone())));
            if let Some(image) = image {
                take(index, image);
            }
        }
    }
}

fn batches(sources: &ImageSources, wanted: &[usize]) -> Vec<Vec<usize>> {
    let mut batches: Vec<Vec<usize>> = Vec::new();
    let mut batch_bytes = 0;
    for &index in wanted {
        let bytes = sources.decoding_bytes(index);
        batch_bytes += bytes;
        match batches.last_mut() {
            Some(batch) if batch_bytes <= BATCH_BYTES => batch.push(index),
            _ => {
                batches.push(vec![index]);
                batch_bytes = bytes;
            }
        }
    }
    batches
}
