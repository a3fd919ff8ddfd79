//! The sRGB transfer function.

pub(crate) fn linear_from_srgb(srgb: f32) -> f32 {
    if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}
