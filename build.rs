fn main() {
    #[cfg(feature = "vulkan")]
    shaderc::Compiler::new().unwrap();
}
