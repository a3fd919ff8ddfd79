//! A library that stands in front of the Vulkan loader, and fails as a real device can.
//!
//! `REAL_LOADER` is the path of the loader. `FAULT` is `memory` or `device`, and `GOOD_CALLS` says how
//! many allocations or submissions succeed before all the rest fail. With `FAULT=acquired`, the first buffer
//! that is made while a swapchain image is acquired fails, and the file `STRUCK` is made to say so.
//!
//! With `FAULT=on-demand`, files in the working folder say when to fail:
//!
//! | File | Fault |
//! | --- | --- |
//! | `reset` | The device is lost until it is destroyed, which removes the file. |
//! | `timeout` | No swapchain image comes. |
//! | `slow` | Each pass seems to take a second. |
//! | `suboptimal` | Each image that is presented is suboptimal. |
//!
//! `swapchains` then grows by a byte for each swapchain that is made, and `frames` for each frame that is asked for.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

type Pointer = *const c_void;
type Lookup = unsafe extern "system" fn(Pointer, *const c_char) -> Pointer;
type Allocate = unsafe extern "system" fn(Pointer, Pointer, Pointer, Pointer) -> i32;
type Submit = unsafe extern "system" fn(Pointer, u32, Pointer, u64) -> i32;
type Acquire = unsafe extern "system" fn(Pointer, u64, u64, u64, u64, Pointer) -> i32;
type Destroy = unsafe extern "system" fn(Pointer, Pointer);
type QueryResults = unsafe extern "system" fn(Pointer, u64, u32, u32, usize, *mut u64, u64, u32) -> i32;
type Present = unsafe extern "system" fn(Pointer, Pointer) -> i32;

static IMAGE_ACQUIRED: AtomicBool = AtomicBool::new(false);

const RTLD_NOW: c_int = 2;
const SUCCESS: i32 = 0;
const TIMEOUT: i32 = 2;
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

fn is_on_demand() -> bool {
    std::env::var("FAULT").unwrap() == "on-demand"
}

fn is_demanded(fault: &str) -> bool {
    is_on_demand() && std::path::Path::new(fault).exists()
}

fn count(file: &str) {
    if is_on_demand() {
        std::fs::File::options().create(true).append(true).open(file).unwrap().write_all(b".").unwrap();
    }
}

unsafe extern "system" fn destroy_device(device: Pointer, callbacks: Pointer) {
    IMAGE_ACQUIRED.store(false, Ordering::Relaxed);
    if is_demanded("reset") {
        std::fs::remove_file("reset").unwrap();
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Destroy>(c"vkDestroyDevice")(device, callbacks) }
}

unsafe extern "system" fn create_swapchain(device: Pointer, info: Pointer, callbacks: Pointer, chain: Pointer) -> i32 {
    count("swapchains");
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Allocate>(c"vkCreateSwapchainKHR")(device, info, callbacks, chain) }
}

unsafe extern "system" fn allocate(device: Pointer, info: Pointer, callbacks: Pointer, memory: Pointer) -> i32 {
    if should_fail("memory") {
        return ERROR_OUT_OF_DEVICE_MEMORY;
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { real::<Allocate>(c"vkAllocateMemory")(device, info, callbacks, memory) }
}

unsafe extern "system" fn submit(queue: Pointer, count: u32, submissions: Pointer, fence: u64) -> i32 {
    if should_fail("device") || is_demanded("reset") {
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
    count("frames");
    if is_demanded("timeout") {
        std::thread::sleep(std::time::Duration::from_nanos(wait));
        return TIMEOUT;
    }
    // SAFETY: this passes on a call to the same function.
    let result = unsafe { real::<Acquire>(c"vkAcquireNextImageKHR")(device, chain, wait, signal, fence, index) };
    IMAGE_ACQUIRED.store([SUCCESS, SUBOPTIMAL].contains(&result), Ordering::Relaxed);
    result
}

unsafe extern "system" fn present(queue: Pointer, info: Pointer) -> i32 {
    IMAGE_ACQUIRED.store(false, Ordering::Relaxed);
    // SAFETY: this passes on a call to the same function.
    let result = unsafe { real::<Present>(c"vkQueuePresentKHR")(queue, info) };
    if result == SUCCESS && is_demanded("suboptimal") { SUBOPTIMAL } else { result }
}

unsafe extern "system" fn query_results(
    device: Pointer,
    pool: u64,
    first: u32,
    count: u32,
    size: usize,
    ticks: *mut u64,
    stride: u64,
    flags: u32,
) -> i32 {
    let ticks_per_pass = if is_demanded("slow") { 1_000_000_000 } else { 1 };
    // SAFETY: this passes on a call to the same function, whose results are packed and of 64 bits.
    unsafe {
        let result =
            real::<QueryResults>(c"vkGetQueryPoolResults")(device, pool, first, count, size, ticks, stride, flags);
        (0..count as usize).for_each(|index| ticks.add(index).write(index as u64 * ticks_per_pass));
        result
    }
}

unsafe extern "system" fn device_function(device: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: Vulkan's names end in a zero, and all else is passed on.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkAllocateMemory" => allocate as Pointer,
            b"vkCreateBuffer" => create_buffer as Pointer,
            b"vkCreateSwapchainKHR" => create_swapchain as Pointer,
            b"vkDestroyDevice" => destroy_device as Pointer,
            b"vkAcquireNextImageKHR" => acquire as Pointer,
            b"vkQueuePresentKHR" => present as Pointer,
            b"vkGetQueryPoolResults" if is_on_demand() => query_results as Pointer,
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
