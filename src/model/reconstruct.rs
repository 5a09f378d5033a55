//! Reconstructing a sample from one class's atoms.

use super::trained::Model;
use crate::data::Samples;
use crate::error::Result;
use crate::job::{Call, memory};
use crate::linalg::{Dense, columns, columns_mut};
use crate::options::Options;

impl Model {
    /// Each sample as the class with this label reconstructs it, D_k P_k y, in the samples' own
    /// units: p values for each sample, sample after sample. Kernel models and small models cannot
    /// do this.
    pub fn reconstruct(&self, x: &Samples, label: i64, options: &Options) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(x.n_samples().saturating_mul(self.n_features()))?;
        self.reconstruct_into(x, label, options, &mut out).map(|()| out)
    }

    /// [`Self::reconstruct`], writing to the start of the caller's buffer.
    pub fn reconstruct_into(
        &self,
        x: &Samples,
        label: i64,
        options: &Options,
        out: &mut [f64],
    ) -> Result<()> {
        let (pair, p) = (self.pair(self.index_of(label)?)?, self.n_features());
        self.for_blocks(x, options, ("out", out, p), |inputs, out, job| {
            let y = columns(inputs.values, self.map.dimension());
            let codes = job.product(pair.analysis.transpose(), y)?;
            job.multiply(columns_mut(out, p), pair.synthesis.subrows(0, p), codes.v())
        })?;
        let call = Call::new(&options.controls);
        self.map.scaling.restore(x, &mut out[..x.n_samples() * p], call.job().uncancellable())
    }
}
