//! The types that samples are read in.

/// A type that samples can be given in: `f64`, `f32`, `u8`, `i8`, `u16`, `i16` or `i32`.
pub trait Element: Sealed + Copy + Into<f64> + Sync + 'static {}

pub trait Sealed: Sized {
    fn wrap(values: &[Self]) -> TypedSlice<'_>;
}

macro_rules! elements {
    ($($type:ty => $variant:ident),*) => {
        #[derive(Clone, Copy)]
        pub enum TypedSlice<'a> {
            $($variant(&'a [$type])),*
        }

        $(
            impl Element for $type {}
            impl Sealed for $type {
                fn wrap(values: &[Self]) -> TypedSlice<'_> {
                    TypedSlice::$variant(values)
                }
            }
        )*
    };
}
elements!(f64 => F64, f32 => F32, u8 => U8, i8 => I8, u16 => U16, i16 => I16, i32 => I32);

/// Evaluates one expression on the slice in some `TypedSlice`, whatever its type.
macro_rules! for_any {
    ($values:expr, |$slice:ident| $body:expr) => {
        match $values {
            TypedSlice::F64($slice) => $body,
            TypedSlice::F32($slice) => $body,
            TypedSlice::U8($slice) => $body,
            TypedSlice::I8($slice) => $body,
            TypedSlice::U16($slice) => $body,
            TypedSlice::I16($slice) => $body,
            TypedSlice::I32($slice) => $body,
        }
    };
}
pub(super) use for_any;
