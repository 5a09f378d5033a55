//! The types that C sees.

use crate::{gallery::Statistics, model::Model, options::Options};
use libc::c_void;

/// A trained classifier. It is immutable: any number of threads may share it.
pub struct dpl_model(pub Model);

/// Settings for training, and the threads, memory and progress callback of any call.
pub struct dpl_options(pub Options);

/// A gallery: the samples that have been added so far, with their weights, groups and names. It can
/// train a model at any time. When its samples pass `keep_bytes` it becomes a stream, which holds
/// only a fixed feature map and a summary of each class.
pub struct dpl_stats(pub Statistics);

/// Samples in the caller's memory. Feature j of sample i is
/// `data[i * sample_stride + j * feature_stride]`.
#[repr(C)]
pub struct dpl_matrix {
    /// The first feature of the first sample.
    pub data: *const c_void,
    /// The number of samples.
    pub n_samples: usize,
    /// The number of features in each sample.
    pub n_features: usize,
    /// Elements from one sample to the next. May be zero or negative.
    pub sample_stride: isize,
    /// Elements from one feature to the next. May be zero or negative.
    pub feature_stride: isize,
    /// DPL_F64, DPL_F32, DPL_U8, DPL_I8, DPL_U16, DPL_I16 or DPL_I32.
    pub dtype: i32,
}
