//! The light that comes from all round a scene, for image-based lighting.

mod error;
mod file;
mod panorama;
mod prefilter;
mod studio;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{UVec2, Vec3};

pub use error::EnvironmentError;
pub(crate) use panorama::Panorama;
use prefilter::Prefiltered;
pub(super) use studio::{KEY_LIGHT, turn_to};

/// A larger picture is reduced to this many rows: no reflection shows more.
const MAX_HEIGHT: u32 = 1024;
/// Far above the real sun in any exposure, and low enough that no sum of such pixels overflows.
const MAX_RADIANCE: f32 = 1e12;

/// The light from every direction. Clones are cheap, and share their pixels.
///
/// ```
/// use rigview::glam::Vec3;
/// use rigview::scene::{Environment, Scene};
///
/// let sky_over_grass = |direction: Vec3| if direction.y > 0.0 { Vec3::ONE } else { Vec3::new(0.1, 0.2, 0.05) };
/// let mut scene = Scene::default();
/// scene.lighting.environment = Some(Environment::from_fn(sky_over_grass));
/// scene.lighting.ambient = 1.0;
/// ```
#[derive(Clone)]
pub struct Environment(Arc<Shared>);

struct Shared {
    /// None for the studio, which is made when something is first drawn in it.
    panorama: Option<Panorama>,
    prefiltered: OnceLock<Prefiltered>,
    notes: Vec<String>,
}

impl Environment {
    /// A grey room with soft boxes, set up for a camera that stands towards +Z. Its mean radiance is about 1.
    pub fn studio() -> Self {
        static STUDIO: LazyLock<Environment> = LazyLock::new(|| Environment::new(None, Vec::new()));
        STUDIO.clone()
    }

    /// Reads a Radiance `.hdr` or an OpenEXR file of up to 16384x8192, laid out as for
    /// [`from_pixels`](Self::from_pixels), and prefilters it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, EnvironmentError> {
        let path = path.as_ref();
        let (size, pixels) = file::read(path)
            .map_err(|cause| EnvironmentError::Unreadable { path: path.into(), cause: cause.to_string() })?;
        let environment = Self::from_pixels(size, pixels)?;
        environment.prefiltered();
        Ok(environment)
    }

    /// Whether a file's name ends as those that [`open`](Self::open) reads do.
    pub(crate) fn has_extension(path: impl AsRef<Path>) -> bool {
        file::has_extension(path.as_ref())
    }

    /// From the linear RGB radiance that comes from each unit direction.
    pub fn from_fn(radiance: impl Fn(Vec3) -> Vec3) -> Self {
        Self::new(Some(Panorama::from_directions(|direction| repaired(radiance(direction)))), Vec::new())
    }

    /// From linear RGB pixels in rows from the top. The picture is equirectangular: +Y is its top row, and
    /// u = 0.5 + atan2(z, x) / 2π.
    pub fn from_pixels(size: UVec2, mut pixels: Vec<Vec3>) -> Result<Self, EnvironmentError> {
        if size.min_element() == 0 || size.as_u64vec2().element_product() != pixels.len() as u64 {
            return Err(EnvironmentError::WrongSize { width: size.x, height: size.y, pixels: pixels.len() });
        }
        let mut notes = Vec::new();
        let faulty = pixels.iter().filter(|&&pixel| pixel != repaired(pixel)).count();
        if faulty > 0 {
            pixels.iter_mut().for_each(|pixel| *pixel = repaired(*pixel));
            notes.push(format!("{faulty} pixels were negative, infinite or not a number, and are clamped"));
        }
        if size.x.abs_diff(2 * size.y) > 1 {
            notes.push(format!("{}x{} is not twice as wide as high, and is stretched round the scene", size.x, size.y));
        }
        let rows = size.y.max(size.x / 2);
        if rows > MAX_HEIGHT {
            notes.push(format!("{}x{} is reduced to {}x{MAX_HEIGHT}", size.x, size.y, 2 * MAX_HEIGHT));
        }
        let height = rows.min(MAX_HEIGHT).next_power_of_two().max(prefilter::MAX_HEIGHT);
        Ok(Self::new(Some(Panorama::resampled(size, &pixels, height)), notes))
    }

    /// What was repaired, guessed or left out of its picture.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    fn new(panorama: Option<Panorama>, notes: Vec<String>) -> Self {
        Self(Arc::new(Shared { panorama, prefiltered: OnceLock::new(), notes }))
    }

    /// The first call does the work, on its own thread alone.
    pub(crate) fn prefiltered(&self) -> &Prefiltered {
        let panorama = || self.0.panorama.clone().unwrap_or_else(|| Panorama::from_directions(studio::radiance()));
        self.0.prefiltered.get_or_init(|| Prefiltered::new(panorama()))
    }
}

/// Half floats hold a clipped sun as infinity, which stands for their largest value.
fn repaired(radiance: Vec3) -> Vec3 {
    radiance.map(|channel| match channel {
        f32::INFINITY => half::f16::MAX.into(),
        _ if channel > 0.0 => channel.min(MAX_RADIANCE),
        _ => 0.0,
    })
}

/// Equal only to its clones.
impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Environment").finish_non_exhaustive()
    }
}
