//! What a subcommand needs of a file, and what its model or gallery already knows.

use super::classes::{ClassNames, Labelled};
use super::remembered::{Column, Missing, Schema};
use crate::terminal;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    /// The samples go into a model or a gallery, and may bring new classes.
    #[default]
    Learn,
    /// The samples' labels are compared with a model's answers.
    Test,
    /// Each sample gets an answer, in order.
    Predict,
}

/// Which values a table's categories are to have.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Categories {
    /// Those that the table holds.
    #[default]
    Found,
    /// The schema's, and any more that the table holds.
    Extended,
    /// The schema's.
    Fixed,
}

#[derive(Default)]
pub struct Wanted<'a> {
    pub purpose: Purpose,
    /// The number of features, if a model or a gallery has fixed it.
    pub features: Option<usize>,
    /// The names of the features, or none.
    pub names: Vec<&'a str>,
    pub schema: Schema,
    /// Whether the model or the gallery fills gaps itself.
    pub fills_gaps: bool,
    pub classes: Option<ClassNames<'a>>,
    /// Whether the file need not hold the samples' labels.
    pub unlabelled: bool,
    /// Whether the samples are all of one class, so that the file need not have labels.
    pub one_class: bool,
    /// Whether the samples' groups are needed, if they have any.
    pub grouped: bool,
    /// Whether the samples will be taken a batch at a time.
    pub streaming: bool,
    pub categories: Categories,
}

impl<'a> Wanted<'a> {
    /// What this model or gallery needs of a file. An empty gallery has 0 features, and takes any
    /// number.
    pub fn like(owner: &'a dyn Labelled, purpose: Purpose) -> Self {
        let features = Some(owner.n_features()).filter(|&features| features > 0);
        let schema = owner.metadata(Schema::KEY).zip(features).and_then(|(text, features)| {
            Schema::parse(text, features).or_else(|| {
                terminal::warn("the remembered schema does not suit the features, and is not used");
                None
            })
        });
        let (mut schema, fills_gaps) = (schema.unwrap_or_default(), owner.fill_missing());
        schema.missing = schema.missing.or(fills_gaps.then_some(Missing::Mean));
        Self {
            purpose,
            fills_gaps,
            features,
            names: owner.feature_names(),
            schema,
            classes: Some(ClassNames::of(owner)),
            unlabelled: purpose == Purpose::Predict,
            categories: features.map_or(Categories::Found, |_| Categories::Fixed),
            ..Self::default()
        }
    }

    /// The columns of the table that fixed the features, or none if they are not fixed yet.
    pub fn table(&self) -> Vec<Column> {
        self.features.map_or(Vec::new(), |features| self.schema.table(features, &self.names))
    }

    /// Those of them that are numbers, categories or vectors.
    pub fn inputs(&self) -> Vec<Column> {
        self.table().into_iter().filter(|column| column.role.is_input()).collect()
    }

    /// The model's classes, if the file's labels are expected to be among them.
    pub fn expected(&self) -> Option<&ClassNames<'a>> {
        self.classes.as_ref().filter(|_| self.purpose != Purpose::Learn)
    }
}
