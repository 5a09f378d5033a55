//! A program whose status is 0 if it can catch a panic. run.sh seals it as it would libdpl.a.

#[unsafe(no_mangle)]
pub extern "C" fn main() -> i32 {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).map_or(0, |()| 1)
}
