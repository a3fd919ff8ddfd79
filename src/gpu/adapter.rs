//! Chooses a physical device, and checks that it has all that the renderer assumes.

use std::ffi::CStr;

use ash::vk;

use super::instance::Instance;
use super::{GpuError, Result};

pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// Storage buffers in the one descriptor layout. Vulkan promises only four.
const STORAGE_BUFFERS: u32 = 8;

/// Says whether a device's queue family can present to the window.
pub type CanPresent<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub name: String,
    pub driver: String,
    pub is_software: bool,
    pub limits: vk::PhysicalDeviceLimits,
    pub has_anisotropy: bool,
    pub has_full_32_bit_indices: bool,
    pub has_wireframes: bool,
    /// Whether an indirect draw may start at any instance.
    pub has_indirect_instances: bool,
    /// The size of its largest heap of device-local memory.
    pub memory_bytes: u64,
    /// The most bytes in one buffer or image.
    pub max_allocation_bytes: u64,
    pub queue_family: u32,
    /// How many bits of a timestamp count; zero without timestamps.
    pub timestamp_bits: u32,
    pub extensions: Vec<&'static CStr>,
}

impl Adapter {
    pub fn choose(instance: &Instance, wanted: Option<&str>, can_present: Option<CanPresent>) -> Result<Self> {
        // SAFETY: the instance is alive. A loader whose drivers find no hardware reports failure.
        let handles = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        // SAFETY: each handle came from this instance.
        let describe = |raw| (raw, unsafe { instance.raw.get_physical_device_properties(raw) });
        let mut devices: Vec<_> = handles.into_iter().map(describe).collect();
        if devices.is_empty() {
            return Err(GpuError::NoDriver("no driver offers a device".into()));
        }
        if let Some(wanted) = wanted {
            let found = devices.iter().map(|(_, properties)| name_of(properties)).collect();
            devices.retain(|(_, properties)| name_of(properties).to_lowercase().contains(&wanted.to_lowercase()));
            if devices.is_empty() {
                return Err(GpuError::NoSuchDevice { wanted: wanted.into(), found });
            }
        }
        devices.sort_by_key(|(_, properties)| rank(properties.device_type));

        let mut rejections = Vec::new();
        for (raw, properties) in devices {
            match Self::check_requirements(&instance.raw, raw, &properties, can_present) {
                Ok(adapter) => return Ok(adapter),
                Err(missing) => rejections.push(format!("{} lacks {missing}", name_of(&properties))),
            }
        }
        Err(GpuError::Unsuitable(rejections.join("; ")))
    }

    /// The adapter, or what it lacks. Dynamic rendering, synchronization2 and every colour format
    /// in use come with Vulkan 1.3.
    fn check_requirements(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        properties: &vk::PhysicalDeviceProperties,
        can_present: Option<CanPresent>,
    ) -> std::result::Result<Self, String> {
        let require = |has: bool, what: &str| if has { Ok(()) } else { Err(what.to_owned()) };
        require(properties.api_version >= vk::API_VERSION_1_3, "Vulkan 1.3")?;
        require(properties.limits.max_per_stage_descriptor_storage_buffers >= STORAGE_BUFFERS, "storage buffers")?;

        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let (mut memory, mut buffers) =
            (vk::PhysicalDeviceMaintenance3Properties::default(), vk::PhysicalDeviceMaintenance4Properties::default());
        // SAFETY: these only read what a device of this instance offers.
        let (supported, families, features, heaps, depth) = unsafe {
            instance.get_physical_device_properties2(
                raw,
                &mut vk::PhysicalDeviceProperties2::default()
                    .push_next(&mut driver)
                    .push_next(&mut memory)
                    .push_next(&mut buffers),
            );
            (
                instance.enumerate_device_extension_properties(raw).unwrap_or_default(),
                instance.get_physical_device_queue_family_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_memory_properties(raw),
                instance.get_physical_device_format_properties(raw, DEPTH_FORMAT).optimal_tiling_features,
            )
        };
        require(depth.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT), "32-bit depth")?;

        let has = |name: &CStr| supported.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let mut extensions = vec![ash::khr::push_descriptor::NAME];
        extensions.extend(can_present.map(|_| ash::khr::swapchain::NAME));
        extensions.iter().try_for_each(|name| require(has(name), &name.to_string_lossy()))?;
        // A device that offers this one must be given it.
        if has(ash::khr::portability_subset::NAME) {
            extensions.push(ash::khr::portability_subset::NAME);
        }

        let (queue_family, family) = (0..)
            .zip(&families)
            .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE))
            .find(|&(index, _)| can_present.is_none_or(|can_present| can_present(raw, index)))
            .ok_or("a queue that can draw here")?;
        let is_local = |heap: &&vk::MemoryHeap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL);
        let local_heaps = heaps.memory_heaps_as_slice().iter().filter(is_local);
        let driver_parts = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()];
        Ok(Self {
            raw,
            name: name_of(properties),
            driver: driver_parts.map(|part| part.unwrap_or_default().to_string_lossy()).join(" "),
            is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
            limits: properties.limits,
            has_anisotropy: features.sampler_anisotropy == vk::TRUE,
            has_full_32_bit_indices: features.full_draw_index_uint32 == vk::TRUE,
            has_wireframes: features.fill_mode_non_solid == vk::TRUE,
            has_indirect_instances: features.draw_indirect_first_instance == vk::TRUE,
            memory_bytes: local_heaps.map(|heap| heap.size).max().unwrap_or(0),
            max_allocation_bytes: memory.max_memory_allocation_size.min(buffers.max_buffer_size),
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            extensions,
        })
    }

    /// Refuses a buffer or an image of this many bytes, if it is past the device's limit.
    pub fn check_allocation_size(&self, bytes: u64) -> Result<()> {
        if bytes > self.max_allocation_bytes {
            return Err(GpuError::TooLarge(format!(
                "{} MiB in one piece, where the limit is {} MiB",
                bytes >> 20,
                self.max_allocation_bytes >> 20
            )));
        }
        Ok(())
    }
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

/// Lower is better.
fn rank(kind: vk::PhysicalDeviceType) -> u32 {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    }
}
