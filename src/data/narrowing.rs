//! Dropping some of a kernel's landmarks, and carrying samples that are already mapped over to the rest.

use super::landmarks::{Landmarks, Points};
use super::{embedding::Embedding, features::FeatureMap, kernel::KernelFunction};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, View, add_multiple};
use std::sync::Arc;

/// The linear map (26) from samples under one embedding to the same samples under some of its
/// landmarks. It is exact.
pub struct Narrowing {
    pub to: Embedding,
    /// The old φ of each landmark that is kept, as columns.
    landmarks: Block,
}

impl Narrowing {
    /// Keeps the landmarks at these positions, of which there must be at least one. It is `None` if
    /// that is all of them.
    pub fn new(from: &Embedding, kept: &[usize], job: Job) -> Result<Option<Self>> {
        let Some((old, factor)) = from.map.landmarks.as_ref().zip(from.whitening.as_ref()) else {
            return Ok(None);
        };
        let Some(all) = old.exact().filter(|all| kept.len() < all.columns) else { return Ok(None) };
        // Under RBF the origin moves to the mean of the landmarks that stay, because the old one
        // would give away the mean of those that go.
        let (mut points, mut scaling) =
            (Block::picked(all.v(), kept, job)?, from.map.scaling.clone());
        let mut shift = None;
        if let Some(origin) = scaling.origin.as_mut().map(Arc::make_mut) {
            shift =
                KernelFunction::fit(&from.map.mapping(), &mut points, &mut vec![1.0; kept.len()]).1;
            shift.iter().for_each(|shift| add_multiple(origin, 1.0, shift));
        }
        let landmarks = Some(Arc::new(Landmarks::new(old.function, Points::Double(points))));
        let map = FeatureMap { n_features: from.map.n_features, scaling, landmarks };
        let to = Embedding::of(map, kept.iter().map(|&j| from.owners[j]).collect(), job)?;

        let Some(new) = to.map.points() else { return Ok(None) };
        let mut points = Block::copy(new.v(), job)?;
        if let Some(shift) = shift {
            points.chunks_mut(shift.len()).for_each(|point| add_multiple(point, 1.0, &shift));
        }
        let mut landmarks = Block::zeros(old.count(), points.columns, job)?;
        old.compare(&points, &mut landmarks)?;
        factor.forward(landmarks.v_mut(), job)?;
        Ok(Some(Self { to, landmarks }))
    }

    /// The new φ of each column, from its old one.
    pub fn apply(&self, old: View, job: Job) -> Result<Block> {
        let mut new = Block::zeros(self.landmarks.columns, old.ncols(), job)?;
        job.multiply(new.v_mut(), self.landmarks.t(), old)?;
        self.to.whitening.iter().try_for_each(|factor| factor.forward(new.v_mut(), job))?;
        Ok(new)
    }
}
