//! The Vulkan instance, and the messages of its validation layer.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

use super::{GpuError, Result, loader};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// A fault in a frame repeats in every frame, so only the first few messages are kept.
const MAX_MESSAGES: usize = 8;

/// The validation layer's messages. It outlives the instance, whose destruction is checked too.
#[derive(Default)]
pub struct Messages(Mutex<Vec<String>>);

impl Messages {
    pub fn add(&self, message: String) {
        let mut messages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if messages.len() < MAX_MESSAGES && !messages.contains(&message) {
            messages.push(message);
        }
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    messages: Arc<Messages>,
}

impl Instance {
    /// From the first Vulkan library that can make one: a loader may be installed without a driver.
    pub fn new(validate: bool, window_extensions: &[*const c_char]) -> Result<Arc<Self>> {
        let mut first_error = None;
        for entry in loader::entries() {
            match Self::with_entry(entry, validate, window_extensions) {
                Ok(instance) => return Ok(instance),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| GpuError::NoDriver("there is no Vulkan loader".into())))
    }

    fn with_entry(entry: ash::Entry, validate: bool, window_extensions: &[*const c_char]) -> Result<Arc<Self>> {
        // SAFETY: both calls only read the loader's lists.
        let (layers, supported) = unsafe {
            (entry.enumerate_instance_layer_properties()?, entry.enumerate_instance_extension_properties(None)?)
        };

        let mut extensions = window_extensions.to_vec();
        let mut flags = vk::InstanceCreateFlags::empty();
        // The loader lists MoltenVK only with this extension.
        let portability = ash::khr::portability_enumeration::NAME;
        if supported.iter().any(|extension| extension.extension_name_as_c_str() == Ok(portability)) {
            extensions.push(portability.as_ptr());
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let application = vk::ApplicationInfo::default().application_name(c"rigview").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validate {
            if !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
                return Err(GpuError::NoValidationLayer);
            }
            extensions.extend([ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layer_names).push_next(&mut features);
        }
        // SAFETY: all that `info` points to lives until the call returns.
        let raw =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }.map_err(|error| {
                match error {
                    vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
                        GpuError::NoDriver("none can draw to this display".into())
                    }
                    other => other.into(),
                }
            })?;

        let mut instance = Self { raw, entry, messenger: None, messages: Arc::default() };
        if validate {
            instance.create_messenger()?;
        }
        Ok(Arc::new(instance))
    }

    pub fn messages(&self) -> Arc<Messages> {
        self.messages.clone()
    }

    fn create_messenger(&mut self) -> Result<()> {
        type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
        type Kind = vk::DebugUtilsMessageTypeFlagsEXT;
        // General messages are the loader's remarks on other installed drivers, not on this program.
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        // SAFETY: the messenger is destroyed in `drop`, before `messages` is.
        self.messenger = Some(unsafe { self.debug_utils().create_debug_utils_messenger(&info, None)? });
        Ok(())
    }

    fn debug_utils(&self) -> ash::ext::debug_utils::Instance {
        ash::ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold an `Arc` of the instance, so none is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the pointer that `create_messenger` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    messages.add(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}
