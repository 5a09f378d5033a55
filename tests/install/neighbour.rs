//! Another Rust static library, which brings its own copy of the runtime.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour(number: i32) -> usize {
    std::panic::catch_unwind(|| number.to_string().len()).unwrap_or(0)
}
