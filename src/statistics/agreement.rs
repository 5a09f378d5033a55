//! Whether two galleries started with the same kernel, and which of its landmarks both still have.

use super::gathered::Statistics;
use crate::data::{Embedding, OTHER_KERNEL};
use crate::error::{Error, Result};
use crate::job::Job;
use std::collections::BTreeMap;

impl Statistics {
    /// The first thing that keeps two galleries from being merged, if anything does.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        self.embedding.map.difference(&other.embedding.map).or_else(|| {
            // One gallery may lack a landmark because it forgot it, but only if both started with
            // the same number. A file of format 1 or 2 that has dropped classes does not record it.
            let firsts = [self, other].map(|gallery| gallery.legend.lineage.first_landmarks);
            let counted_alike = firsts[0].zip(firsts[1]).is_none_or(|(a, b)| a == b);
            let twins = self.twins(other).into_iter().enumerate();
            let mut original = twins.filter(|&(j, _)| self.is_original(j));
            let same = original.all(|(j, twin)| twin.is_none_or(|t| self.is_copy(j, other, t)));
            (!(counted_alike && same)).then(|| OTHER_KERNEL.into())
        })
    }

    /// Whether landmark j is one that the gallery was started with, and not a newcomer's.
    fn is_original(&self, j: usize) -> bool {
        let place = self.embedding.map.sources[j].place;
        self.legend.lineage.first_landmarks.is_none_or(|first| (place as usize) < first)
    }

    /// For each of our landmarks, the position of the one with the same place in the other gallery.
    fn twins(&self, other: &Self) -> Vec<Option<usize>> {
        let places = other.embedding.map.sources.iter().map(|source| source.place);
        let there = BTreeMap::from_iter(places.zip(0..));
        self.embedding.map.sources.iter().map(|source| there.get(&source.place).copied()).collect()
    }

    /// Whether our landmark j and their landmark t are one sample. In a gallery whose samples become
    /// landmarks, a sample may have taken the place of its rounded copy.
    fn is_copy(&self, j: usize, other: &Self, t: usize) -> bool {
        let (map, growing) = (&self.embedding.map, self.legend.lineage.landmark_limit.is_some());
        let reach = if growing { map.reach(j, self.recipe.rounded) } else { map.rounding() };
        map.landmarks_apart(j, &other.embedding.map, t) <= reach
    }

    /// The embedding that two kernel galleries have after a merge, with the landmarks that neither
    /// has forgotten. `owner` translates the other gallery's labels to ours. The result has a
    /// whitening factor if either gallery has a mapped class.
    pub(super) fn shared_landmarks(
        &self,
        other: &Self,
        owner: impl Fn(i64) -> Option<i64>,
        job: Job,
    ) -> Result<Embedding> {
        let mapped = |gallery: &Self| gallery.embedding.whitening.is_some();
        let mut maps = [self.embedding.map.clone(), other.embedding.map.clone()];
        maps[1].relabel(owner);
        // Kept samples can be mapped through any landmarks, so start from those of a gallery
        // that has mapped classes.
        let (mut lead, mut follower) = (self, other);
        if mapped(other) && !mapped(self) {
            (lead, follower) = (other, self);
            maps.swap(0, 1);
        }
        let ([mut map, theirs], mut kept) = (maps, Vec::new());
        for (j, twin) in lead.twins(follower).into_iter().enumerate() {
            let twin = twin.filter(|&t| lead.is_copy(j, follower, t));
            map.sources[j].owner =
                twin.and_then(|t| theirs.sources[t].owner).or(map.sources[j].owner);
            // A gallery of kept samples discards all its means when it forgets anything. A scatter
            // still needs its own, and keeps them until its class is dropped.
            let owner = lead.embedding.map.sources[j].owner.and_then(|own| lead.classes.get(&own));
            let needed = map.averages() && owner.is_some_and(|class| class.mapped().is_some());
            if twin.is_some() || !mapped(follower) && (needed || !lead.is_original(j)) {
                kept.push(j);
            }
        }
        if kept.len() == map.sources.len() || !mapped(lead) {
            let whitening = lead.embedding.whitening.clone();
            return Ok(Embedding { map: map.keeping(&kept, job)?, whitening });
        } else if kept.is_empty() {
            return Err(Error::unmergeable(OTHER_KERNEL));
        }
        Embedding::of(map.keeping(&kept, job)?, job)
    }
}
