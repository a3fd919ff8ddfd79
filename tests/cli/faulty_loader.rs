//! A library that stands in front of the Vulkan loader, and fails as a real device can.
//!
//! `REAL_LOADER` is the path of the loader. `FAULT` is `memory` or `device`, and `GOOD_CALLS` says how
//! many allocations or submissions succeed before all the rest fail. With `FAULT=acquired`, the first buffer
//! that is made while a swapchain image is acquired fails, and the file `STRUCK` is made to say so.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

type Pointer = *const c_void;
type Lookup = unsafe extern "system" fn(Pointer, *const c_char) -> Pointer;
type Allocate = unsafe extern "system" fn(Pointer, Pointer, Pointer, Pointer) -> i32;
type Submit = unsafe extern "system" fn(Pointer, u32, Pointer, u64) -> i32;
type Acquire = unsafe extern "system" fn(Pointer, u64, u64, u64, u64, Pointer) -> i32;
type Present = unsafe extern "system" fn(Pointer, Pointer) -> i32;

static IMAGE_ACQUIRED: AtomicBool = AtomicBool::new(false);

const RTLD_NOW: c_int = 2;
const SUCCESS: i32 = 0;
const SUBOPTIMAL: i32 = 1_000_001_003;
const ERROR_OUT_OF_DEVICE_MEMORY: i32 = -2;
const ERROR_DEVICE_LOST: i32 = -4;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Pointer;
}

/// The real loader's function of this name, which must be of type `F`.
unsafe fn real<F: Copy>(name: &CStr) -> F {
    static PATH: OnceLock<CString> = OnceLock::new();
    let path = PATH.get_or_init(|| CString::new(std::env::var("REAL_LOADER").unwrap()).unwrap());
    // SAFETY: both strings end in a zero, and the caller knows the type.
    unsafe { std::mem::transmute_copy(&dlsym(dlopen(path.as_ptr(), RTLD_NOW), name.as_ptr())) }
}

fn should_fail(fault: &str) -> bool {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let setting = |name| std::env::var(name).unwrap();
    setting("FAULT") == fault && CALLS.fetch_add(1, Ordering::Relaxed) >= setting("GOOD_CALLS").parse().unwrap()
}

unsafe extern "system" fn allocate(device: Pointer, info: Pointer, callbacks: Pointer, memory: Pointer) -> i32 {
    if should_fail("memory") {
        return ERROR_OUT_OF_DEVICE_MEMORY;
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Allocate>(c"vkAllocateMemory")(device, info, callbacks, memory) }
}

unsafe extern "system" fn submit(queue: Pointer, count: u32, submissions: Pointer, fence: u64) -> i32 {
    if should_fail("device") {
        return ERROR_DEVICE_LOST;
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Submit>(c"vkQueueSubmit2")(queue, count, submissions, fence) }
}

unsafe extern "system" fn create_buffer(device: Pointer, info: Pointer, callbacks: Pointer, buffer: Pointer) -> i32 {
    let strike = || std::env::var("STRUCK").is_ok_and(|path| std::fs::File::create_new(path).is_ok());
    if IMAGE_ACQUIRED.load(Ordering::Relaxed) && should_fail("acquired") && strike() {
        return ERROR_OUT_OF_DEVICE_MEMORY;
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Allocate>(c"vkCreateBuffer")(device, info, callbacks, buffer) }
}

unsafe extern "system" fn acquire(
    device: Pointer,
    chain: u64,
    wait: u64,
    signal: u64,
    fence: u64,
    index: Pointer,
) -> i32 {
    assert!(!IMAGE_ACQUIRED.load(Ordering::Relaxed), "the image of an earlier frame was never presented");
    // SAFETY: this passes on a call to the same function.
    let result = unsafe { real::<Acquire>(c"vkAcquireNextImageKHR")(device, chain, wait, signal, fence, index) };
    IMAGE_ACQUIRED.store([SUCCESS, SUBOPTIMAL].contains(&result), Ordering::Relaxed);
    result
}

unsafe extern "system" fn present(queue: Pointer, info: Pointer) -> i32 {
    IMAGE_ACQUIRED.store(false, Ordering::Relaxed);
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Present>(c"vkQueuePresentKHR")(queue, info) }
}

unsafe extern "system" fn device_function(device: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: Vulkan's names end in a zero, and all else is passed on.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkAllocateMemory" => allocate as Pointer,
            b"vkCreateBuffer" => create_buffer as Pointer,
            b"vkAcquireNextImageKHR" => acquire as Pointer,
            b"vkQueuePresentKHR" => present as Pointer,
            b"vkQueueSubmit2" => submit as Pointer,
            _ => real::<Lookup>(c"vkGetDeviceProcAddr")(device, name),
        }
    }
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
unsafe extern "system" fn instance_function(instance: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: Vulkan's names end in a zero, and all else is passed on.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => device_function as Pointer,
            _ => real::<Lookup>(c"vkGetInstanceProcAddr")(instance, name),
        }
    }
}
