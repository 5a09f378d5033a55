//! Taking samples back out.

use super::{class::Class, forget::Leaving, gathered::Statistics, kept::Kept};
use super::{mapped::Mapped, subtract::Refusal, traces::hash_of_name};
use crate::data::{Batch, LabelType, Rows, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::{linalg::claim_workspace, options::Options, settings::Kernel};

impl Statistics {
    /// Takes out samples that were added with these labels and at least these weights. The
    /// landmarks made from them go too. If the call fails or is cancelled, nothing has changed.
    ///
    /// A class that loses all its samples goes with its name, but gets its old label back if that
    /// name is added again. A class that is held as a scatter refuses a sample that was never
    /// added only if subtracting it leaves an impossible scatter, and keeps its landmarks until the
    /// class is dropped.
    pub fn remove(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
        let (map, parts) = (&self.embedding.map, Rows::of(&batch)?);
        parts.iter().try_for_each(|rows| self.class(rows.label).map(drop))?;
        if parts.is_empty() {
            return Ok(());
        }
        map.check_features("the gallery", x)?;
        self.legend.features.agreed("the gallery", &options.legend.features)?;
        claim_workspace()?;

        let (gone, aftermath) = call.stage(Stage::Reading, |job| {
            x.check("x", map.scaling.limit(), job.part(0.0, 0.05))?;
            let mut leaving = Leaving::default();
            for (k, less) in parts.iter().enumerate() {
                let job = job.part(0.05, 0.8).nth(k, parts.len());
                match self.rest_of_class(less, &mut leaving.samples, job)? {
                    Some(rest) => _ = leaving.changed.insert(less.label, rest),
                    None => _ = leaving.gone.insert(less.label),
                }
            }
            Ok((leaving.gone.clone(), self.without(leaving, job.part(0.8, 1.0))?))
        })?;
        let text = self.legend.label_type([].into_iter()).is_some_and(LabelType::is_text);
        for label in gone {
            let name = self.name(label).map(String::from).or(text.then(|| label.to_string()));
            self.traces.emptied.extend(name.map(|name| (hash_of_name(&name), label)));
        }
        self.settle(aftermath);
        Ok(())
    }

    /// What is left of a class without some of its samples, if anything is. The kept samples that
    /// lose all their weight are added to `leaving`.
    fn rest_of_class<'a>(
        &'a self,
        less: &Rows,
        leaving: &mut Vec<Rows<'a>>,
        job: Job,
    ) -> Result<Option<Class>> {
        let map = &self.embedding.map;
        let rest = match self.class(less.label)? {
            Class::Kept(kept) => match kept.weights_without(less, &map.scaling, job)? {
                Ok(weights) => {
                    let all = Rows { weights, ..kept.rows(less.label)? };
                    let rest = all.filtered(|at| all.weights[at] > 0.0);
                    leaving.push(all.filtered(|at| all.weights[at] == 0.0));
                    let rest = (!rest.chosen.is_empty()).then(|| Kept::of(&rest)).transpose()?;
                    Ok(rest.map(Class::Kept))
                }
                Err(i) => Err(Refusal::Sample(i)),
            },
            Class::Mapped(class) => {
                let read = Mapped::read(&self.embedding, &[less], class.scatter.is_some(), job)?;
                let rbf = map.function().is_some_and(|function| function.kind == Kernel::Rbf);
                class.without(&read, &less.chosen, rbf, job)?.map(|rest| rest.map(Class::Mapped))
            }
        };
        let class = self.legend.describe(less.label);
        let never = |what: &str| {
            format!("{what} never added with {class}, or removed already: nothing has changed")
        };
        rest.map_err(|refusal| {
            Error::Data(match refusal {
                Refusal::Sample(i) => never(&format!("sample {i} of x (counting from 0), with that weight, was")),
                Refusal::Some => never("some of these samples, with these weights, were"),
                Refusal::Rounding => format!(
                    "the other samples with {class} were lost in rounding beside far larger or heavier ones: drop the class and add it again"
                ),
            })
        })
    }
}
