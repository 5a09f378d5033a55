//! The caller's samples, checked, and put in order of their classes.

use super::memory::{Result, error, push, with_room, zeroed};
use alloc::vec::Vec;
use core::ops::Range;

/// The most samples that [`crate::train`] takes. Its time grows with the cube of their number.
pub const MAX_SAMPLES: usize = 256;

/// Samples that stay where the caller has them.
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    /// How many there are.
    pub count: usize,
    /// The length of each.
    pub features: usize,
    /// Writes the sample of this index.
    pub read: &'a dyn Fn(usize, &mut [f64]),
}

#[derive(Clone, Copy)]
pub struct Member {
    pub label: i64,
    /// A hash of its values, which is 0 for a sample of zeros.
    hash: u64,
    index: usize,
    pub class: usize,
    /// Equal samples of a class are one group, and are held out together. Groups count from 0 in
    /// each class.
    pub group: usize,
}

/// The samples in order of label, and then of hash. So the model does not depend on the order that
/// they came in, and copies are neighbours.
pub struct Members<'a> {
    samples: Samples<'a>,
    pub all: Vec<Member>,
    pub classes: Vec<Range<usize>>,
}

impl Member {
    pub fn is_blank(&self) -> bool {
        self.hash == 0
    }
}

impl<'a> Members<'a> {
    pub fn new(samples: Samples<'a>, labels: &[i64]) -> Result<Self> {
        let n = samples.count;
        if !labels.is_empty() && labels.len() != n {
            return Err(error!(Data, "give as many labels as samples, or none for one class"));
        } else if n > MAX_SAMPLES {
            return Err(error!(
                Unsupported,
                "libdpl_lite trains on at most 256 samples: train on more with libdpl"
            ));
        } else if n == 0 || samples.features == 0 {
            return Err(error!(Data, "training needs samples, with at least one feature"));
        }

        let (mut all, mut sample) = (with_room::<Member>(n)?, zeroed(samples.features)?);
        for index in 0..n {
            (samples.read)(index, &mut sample);
            if !sample.iter().all(|value| value.is_finite()) {
                return Err(error!(Data, "a training sample has a value that is not finite"));
            }
            let (label, hash) = (labels.get(index).copied().unwrap_or(0), hash(&sample));
            let place =
                all.iter().filter(|other| (other.label, other.hash) < (label, hash)).count();
            let member = Member { label, hash, index, class: 0, group: 0 };
            push(&mut all, member);
            all.copy_within(place..index, place + 1);
            all[place] = member;
        }

        let (mut classes, mut start) = (with_room(n)?, 0);
        for j in 1..n {
            let (last, own) = (all[j - 1], &mut all[j]);
            if own.label == last.label {
                own.group = last.group + usize::from(own.hash != last.hash);
            } else {
                push(&mut classes, start..j);
                start = j;
            }
            own.class = classes.len();
        }
        push(&mut classes, start..n);
        if classes.len() == 1 && !labels.is_empty() {
            return Err(error!(
                Data,
                "the labels are all the same: give two classes, or no labels to learn one class"
            ));
        }
        Ok(Self { samples, all, classes })
    }

    pub fn features(&self) -> usize {
        self.samples.features
    }

    /// Writes member j to the start of `out`.
    pub fn read(&self, j: usize, out: &mut [f64]) {
        (self.samples.read)(self.all[j].index, &mut out[..self.samples.features]);
    }

    /// The number of groups in a class.
    pub fn groups(&self, class: usize) -> usize {
        self.all[self.classes[class].end - 1].group + 1
    }

    /// Whether member j can be held out, which must leave something of its class.
    pub fn can_be_held(&self, j: usize) -> bool {
        self.groups(self.all[j].class) > 1
    }

    /// The members that pass a test.
    pub fn those(&self, wanted: &dyn Fn(usize, &Member) -> bool) -> Result<Vec<usize>> {
        let mut those = with_room(self.all.len())?;
        for (j, member) in self.all.iter().enumerate() {
            if wanted(j, member) {
                push(&mut those, j);
            }
        }
        Ok(those)
    }
}

fn hash(sample: &[f64]) -> u64 {
    // Adding 0 turns −0 into 0. Only zeros at the start leave the state at 0.
    sample.iter().fold(0, |state: u64, value| {
        let bits = (value + 0.0).to_bits();
        let mixed = (state ^ bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 29
    })
}
