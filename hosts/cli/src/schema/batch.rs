//! Samples that have been read.

use dpl::Samples;

#[derive(Default)]
pub struct SampleBatch {
    pub values: Vec<f64>,
    pub features: usize,
    /// Each sample's line, or its number in an array.
    pub lines: Vec<u64>,
    /// Each sample's position among the file's distinct labels, if they were wanted.
    pub labels: Vec<usize>,
    /// Each sample's group, if they were wanted and the file has them.
    pub groups: Vec<i64>,
    /// In predicting, the samples that lack a value and are to get no answer. They hold zeros.
    pub dropped: Vec<usize>,
}

impl SampleBatch {
    pub fn samples(&self) -> dpl::Result<Samples<'_>> {
        Samples::rows(&self.values, self.features)
    }

    /// Each sample's label, given the library's label for each distinct one.
    pub fn coded(&self, codes: &[i64]) -> Vec<i64> {
        self.labels.iter().map(|&position| codes[position]).collect()
    }

    /// Appends one sample of another batch, which has labels.
    pub fn push(&mut self, other: &Self, i: usize) {
        self.values.extend(&other.values[i * other.features..][..other.features]);
        self.lines.push(other.lines[i]);
        self.labels.push(other.labels[i]);
        self.groups.extend(other.groups.get(i));
    }

    /// Keeps the samples whose positions pass a test.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        fn rows<T>(values: &mut Vec<T>, width: usize, keep: &impl Fn(usize) -> bool) {
            let mut places = 0..;
            values.retain(|_| places.next().is_some_and(|at| keep(at / width)));
        }
        rows(&mut self.values, self.features, &keep);
        rows(&mut self.lines, 1, &keep);
        rows(&mut self.labels, 1, &keep);
        rows(&mut self.groups, 1, &keep);
    }
}
