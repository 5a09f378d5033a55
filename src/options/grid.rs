//! The values that the caller wants a search to try.

use super::{Bias, Kernel, non_negative, positive, valid_bias};
use crate::Result;

/// The values to try for one setting. An empty list asks for the library's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)] // Named after the setters of `Options`.
pub enum Axis {
    /// 0 stands for the default rule.
    Atoms(Vec<usize>),
    Tau(Vec<f64>),
    Lambda(Vec<f64>),
    Gamma(Vec<f64>),
    Kernel(Vec<Kernel>),
    Width(Vec<f64>),
    Bias(Vec<Bias>),
}

#[derive(Clone, Default)]
pub struct Grid {
    pub atoms: Option<Vec<usize>>,
    pub tau: Option<Vec<f64>>,
    pub lambda: Option<Vec<f64>>,
    pub gamma: Option<Vec<f64>>,
    pub kernel: Option<Vec<Kernel>>,
    pub width: Option<Vec<f64>>,
    pub bias: Option<Vec<Bias>>,
}

impl Grid {
    pub fn set(&mut self, axis: Axis) -> Result<()> {
        fn all<T>(values: Vec<T>, check: impl Fn(T) -> Result<T>) -> Result<Option<Vec<T>>> {
            values.into_iter().map(check).collect::<Result<_>>().map(Some)
        }
        match axis {
            Axis::Atoms(values) => self.atoms = Some(values),
            Axis::Tau(values) => self.tau = all(values, |v| positive("tau", v))?,
            Axis::Lambda(values) => self.lambda = all(values, |v| non_negative("lambda", v))?,
            Axis::Gamma(values) => self.gamma = all(values, |v| positive("gamma", v))?,
            Axis::Kernel(values) => self.kernel = Some(values),
            Axis::Width(values) => self.width = all(values, |v| positive("width", v))?,
            Axis::Bias(values) => self.bias = all(values, valid_bias)?,
        }
        Ok(())
    }
}
