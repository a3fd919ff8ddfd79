//! Finds the Vulkan loader, or on macOS a driver that can stand in for it.

use std::path::{Path, PathBuf};

/// Where the SDK's system-wide install, Homebrew and MacPorts put libraries.
const MACOS_FOLDERS: [&str; 3] = ["/usr/local/lib", "/opt/homebrew/lib", "/opt/local/lib"];
/// Only the loader has layers, so MoltenVK alone comes last.
const MACOS_LIBRARIES: [&str; 2] = ["libvulkan.1.dylib", "libMoltenVK.dylib"];

/// Each Vulkan library that can be loaded, best first. None is loaded until it is asked for.
pub fn entries() -> impl Iterator<Item = ash::Entry> {
    // macOS searches none of the folders that the libraries are installed in.
    let paths = if cfg!(target_os = "macos") {
        macos_paths(std::env::var_os("VULKAN_SDK").map(PathBuf::from), std::env::home_dir())
    } else {
        Vec::new()
    };
    // SAFETY: this loads the system's Vulkan loader, which the entry keeps loaded while it is in use.
    let system = unsafe { ash::Entry::load() }.ok();
    // SAFETY: likewise.
    let installed = paths.into_iter().filter_map(|path| unsafe { ash::Entry::load_from(path) }.ok());
    system.into_iter().chain(installed)
}

fn macos_paths(chosen_sdk: Option<PathBuf>, home: Option<PathBuf>) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(chosen_sdk.map(|sdk| sdk.join("lib")));
    folders.extend(MACOS_FOLDERS.map(PathBuf::from));
    folders.extend(home.and_then(|home| newest_sdk(&home)).map(|sdk| sdk.join("macOS/lib")));
    MACOS_LIBRARIES.iter().flat_map(|library| folders.iter().map(move |folder| folder.join(library))).collect()
}

/// The SDK's installer makes a folder such as `~/VulkanSDK/1.4.313.0`.
fn newest_sdk(home: &Path) -> Option<PathBuf> {
    let version = |folder: &Path| -> Option<Vec<u32>> {
        folder.file_name()?.to_str()?.split('.').map(|part| part.parse().ok()).collect()
    };
    let folders = std::fs::read_dir(home.join("VulkanSDK")).ok()?.flatten().map(|entry| entry.path());
    folders.filter_map(|folder| Some((version(&folder)?, folder))).max().map(|(_, folder)| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_tries_the_chosen_sdk_then_the_package_managers_then_the_newest_sdk_and_loaders_before_moltenvk() {
        let home = tempfile::tempdir().unwrap();
        for folder in ["1.4.99.0", "1.4.313.0", "1.3.296.0", "notes"] {
            std::fs::create_dir_all(home.path().join("VulkanSDK").join(folder)).unwrap();
        }
        let paths = macos_paths(Some("/sdk".into()), Some(home.path().into()));
        let newest = home.path().join("VulkanSDK/1.4.313.0/macOS/lib/libvulkan.1.dylib");
        let expected = [
            Path::new("/sdk/lib/libvulkan.1.dylib"),
            Path::new("/usr/local/lib/libvulkan.1.dylib"),
            Path::new("/opt/homebrew/lib/libvulkan.1.dylib"),
            Path::new("/opt/local/lib/libvulkan.1.dylib"),
            &newest,
            Path::new("/sdk/lib/libMoltenVK.dylib"),
        ];
        assert_eq!(paths[..6], expected);
        assert_eq!(paths.len(), 10);
        assert_eq!(macos_paths(None, None).len(), 6);
    }
}
