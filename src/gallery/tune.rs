//! Tuning afresh from the samples that a gallery keeps.

use crate::{error::Result, job::Call, model::Model, settings::Mapping};
use crate::{options::Options, statistics::Statistics, tune::tune};

impl Statistics {
    /// [`crate::tune`] on the gallery's samples, class after class. All that a search chooses is
    /// chosen afresh, unless `options` set it. Other settings, such as `boost_rare`, `max_bytes`
    /// and `normalize`, are those that the gallery remembers. It is an error if a class is held only
    /// as a scatter.
    pub fn tune(&self, options: &Options) -> Result<Model> {
        self.check_two_classes()?;
        if let Some(label) = self.first_mapped() {
            return Err(self.not_kept("tuning", label));
        }
        let (pool, mut legend) =
            (self.pool(Call::new(&options.controls).job())?, self.legend.clone());
        legend.metadata = options.legend.metadata.or(&legend.metadata);
        legend.lineage = options.legend.lineage;
        let (mut model, held) =
            (self.recipe.unsearched(&options.model), self.embedding.map.mapping());
        // No search chooses `normalize`, so keep it if the gallery's is not the default.
        let default = Mapping { normalize: None, ..held }.normalize();
        model.map.normalize = model.map.normalize.or(held.normalize.filter(|&on| on != default));
        model.map.samples_per_landmark =
            model.map.samples_per_landmark.or(held.samples_per_landmark);
        let options = Options { model, legend, ..options.clone() };
        tune(&pool.samples()?, &pool.labels, pool.weights(), None, &options)
    }
}
