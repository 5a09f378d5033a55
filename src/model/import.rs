//! Models from dictionaries that were trained elsewhere.

use super::{dictionaries::Dictionaries, report::Report, trained::Model};
use crate::data::{FeatureMap, Limit, Samples, Scaling, ascending_order, too_few_classes};
use crate::error::{Error, Result};
use crate::job::{Call, memory};
use crate::linalg::{Dense, ReborrowMut, claim_workspace, multiply, orthonormalize, zeros};
use crate::options::Options;
use crate::settings::{Bias, Kernel, Settings};

/// Keeps ‖D P y‖² finite for any sample that a model accepts.
const MAX_ENTRY: Limit = Limit { largest: 1e20, gaps: false };

impl Model {
    /// Builds a linear model. Both matrices hold K·m "samples", class after class in the order
    /// of `labels`: the columns of each D_k, and the rows of each P_k.
    pub fn import(
        synthesis: &Samples,
        analysis: &Samples,
        labels: &[i64],
        options: &Options,
    ) -> Result<Self> {
        too_few_classes(labels.iter().copied())?;
        let order = ascending_order(labels)?;
        let (total, p, classes) = (synthesis.n_samples(), synthesis.n_features(), labels.len());
        let (rows, features) = (analysis.n_samples(), analysis.n_features());
        if (rows, features) != (total, p) {
            let hint = Samples::transposed_hint((features, rows) == (total, p));
            return Err(Error::Data(format!(
                "synthesis has {total} atoms of {p} features, but analysis has {rows} rows of {features}{hint}"
            )));
        }
        if total == 0 || p == 0 || total % classes != 0 {
            return Err(Error::Data(format!(
                "{total} atoms of {p} features cannot be shared equally among {classes} classes"
            )));
        }
        if options.model.map.kernel() != Kernel::Linear
            || options.model.map.bias() != Bias::None
            || options.model.map.standardize()
        {
            return Err(Error::Unsupported(
                "an imported model can have neither a kernel nor a bias, and cannot standardize",
            ));
        }

        if options.model.map.fill_missing() {
            return Err(Error::Unsupported("an imported model has no means for fill_missing"));
        }
        let Settings { rank, boost_rare, rare_offset, recall, max_bytes, .. } =
            options.model.settings(0);
        let offsets = boost_rare || rare_offset.is_some_and(|o| o != 0.0) || recall.is_some();
        if rank > 0 || offsets || max_bytes > 0 {
            return Err(Error::Unsupported(
                "an imported model cannot take rank, boost_rare, rare_offset, recall or max_bytes, which need the training samples",
            ));
        }
        options.plan.without_samples("an imported model")?;

        let (atoms, call) = (total / classes, Call::new(&options.controls));
        claim_workspace()?;
        let job = call.job().uncancellable();
        let mut dictionaries = Dictionaries::zeros([p, classes, atoms, atoms.min(p)], job)?;
        synthesis.check("synthesis", MAX_ENTRY, job)?;
        analysis.check("analysis", MAX_ENTRY, job)?;
        let flops = 20.0 * (p * total) as f64 * atoms.min(p) as f64;
        job.each(flops, dictionaries.pairs_mut().zip(&order), |(mut pair, &k), job| {
            let (chosen, mut part) =
                (memory::collect(k * atoms..(k + 1) * atoms)?, zeros(p, atoms)?);
            analysis.gather(&chosen, part.as_mut_slice(), p);
            pair.analysis.copy_from(part.v());
            synthesis.gather(&chosen, part.as_mut_slice(), p);
            pair.synthesis.copy_from(part.v());
            multiply(pair.root.rb_mut(), orthonormalize(part.v(), job)?.t(), part.v());
            Ok(())
        })?;

        let scaling = Scaling::fit(&options.model.map, None, job)?;
        let map = FeatureMap::linear(p, scaling);
        let labels = order.iter().map(|&k| labels[k]).collect();
        let settings = Settings { atoms, ..options.model.settings(atoms) };
        let model = Self::new(map, labels, dictionaries, settings, Report::default());
        options
            .legend
            .check_distinct(model.labels.iter().copied(), |label| model.index_of(label).is_ok())?;
        options.legend.features.check_count(model.n_features())?;
        Ok(Self { legend: options.legend.clone(), ..model })
    }
}
