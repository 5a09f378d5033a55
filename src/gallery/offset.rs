//! The offset for classes of unequal size, in a stream that has none from its samples: its
//! classes were equal then, or were weighed differently.
//!
//! A scatter has no samples to hold out. But training sees a class only through its scatter, so
//! random vectors that have the same one can take their place.

use crate::data::{Batch, Samples, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, Pivoted, dot, from_fn, scale};
use crate::settings::{Asked, Mapping, Plan};
use crate::tune::Chooser;

/// The vectors that stand for each scatter.
const DRAWS: usize = 400;

/// The offset that suits a model of this summary. `asked` must leave nothing else to choose.
pub fn fitted_offset(summary: &Summary, asked: &Asked, job: Job) -> Result<Option<f64>> {
    let (p, mut rng) = (summary.samples.rows, fastrand::Rng::with_seed(asked.seed().into()));
    let scatters = summary.scatters.iter().flatten().count();
    let mut all = Block::zeros(p, summary.samples.columns + scatters * DRAWS, job)?;
    let (mut labels, mut weights, mut trace) = (Vec::new(), Vec::new(), 0.0);
    for (k, scatter) in summary.scatters.iter().enumerate() {
        let own = summary.part(k, &summary.samples);
        let count = if scatter.is_some() { DRAWS } else { own.ncols() };
        let mut out = all.v_mut().subcols_mut(labels.len(), count);
        if let Some(scatter) = scatter {
            let total: f64 = scatter.diagonal().sum();
            let root = Pivoted::new(Block::copy(scatter.v(), job)?, 1e-13 * total, job)?.root;
            let signs = from_fn(root.columns, count, |_, _| if rng.bool() { 1.0 } else { -1.0 })?;
            job.multiply(out, root.v(), signs.v())?;
            trace += total;
        } else {
            out.copy_from(own);
            trace += own.squared_norm_l2();
        }
        labels.resize(labels.len() + count, summary.labels[k]);
        weights.resize(labels.len(), summary.weights[k] / count as f64);
    }
    // The summary's samples are scaled by their weights. All get the same length instead.
    let length = (trace / summary.weights.iter().sum::<f64>()).sqrt();
    all.chunks_mut(p).for_each(|y| scale(y, length / dot(y, y).sqrt().max(1e-150)));

    let x = Samples::rows(&all[..], p)?;
    let map = Mapping { normalize: Some(false), ..Mapping::default() };
    let asked = Asked { map, tau: Some(asked.settings(0).tau), max_bytes: None, ..*asked };
    let (batch, plan) = (&Batch::new(&x, &labels, Some(&weights))?, &Plan::default());
    let chooser = Chooser { batch, plan, reference: None, fits_offset: true };
    Ok(chooser.choose(&asked, |_| Ok(None), job)?.asked.rare_offset)
}
