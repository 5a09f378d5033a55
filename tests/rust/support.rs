//! Seeded data, and short ways to train on it.

use dpl::nalgebra::DMatrix;
use dpl::{Bias, Candidate, Kernel, Model, Options, Samples, Statistics};

pub type Matrix = DMatrix<f64>;

/// Samples as columns, with their labels.
#[derive(Clone)]
pub struct Data {
    pub x: Matrix,
    pub labels: Vec<i64>,
}

pub fn random(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = fastrand::Rng::with_seed(seed);
    Matrix::from_fn(rows, columns, |_, _| 2.0 * rng.f64() - 1.0)
}

impl Data {
    /// Classes of the given sizes, each near a subspace of its own.
    pub fn new(p: usize, sizes: &[usize], seed: u64) -> Self {
        let labels: Vec<i64> = sizes.iter().zip(0..).flat_map(|(&n, k)| vec![k; n]).collect();
        let mut x = random(p, labels.len(), seed) * 0.3;
        for (i, &k) in labels.iter().enumerate() {
            x.column_mut(i).axpy(
                1.0,
                &(random(p, 3, 1000 + k as u64) * random(3, 1, seed * 7919 + i as u64)).column(0),
                1.0,
            );
        }
        Self { x, labels }
    }

    /// Random sizes on both sides of N = p and n_k = p.
    pub fn any(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sizes: Vec<usize> = (0..rng.usize(2..5)).map(|_| rng.usize(1..16)).collect();
        Self::new(rng.usize(3..30), &sizes, seed)
    }

    pub fn digits() -> Self {
        let fields = include_str!("../../data/digits.csv").lines().flat_map(|line| line.split(','));
        let table = Matrix::from_iterator(65, 1797, fields.map(|field| field.parse().unwrap()));
        Self {
            x: table.rows(0, 64).into(),
            labels: table.row(64).iter().map(|&label| label as i64).collect(),
        }
    }

    pub fn select(&self, chosen: impl IntoIterator<Item = usize>) -> Self {
        let chosen: Vec<usize> = chosen.into_iter().collect();
        Self {
            x: self.x.select_columns(&chosen),
            labels: chosen.iter().map(|&i| self.labels[i]).collect(),
        }
    }

    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        self.select((0..self.labels.len()).filter(|&i| keep(i)))
    }

    pub fn shuffled(&self, seed: u64) -> Self {
        let mut order: Vec<usize> = (0..self.labels.len()).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        self.select(order)
    }

    pub fn samples(&self) -> Samples<'_> {
        Samples::columns(&self.x)
    }

    pub fn train(&self, options: &Options) -> Model {
        dpl::train(&self.samples(), &self.labels, options).unwrap()
    }

    pub fn tune(&self, options: &Options) -> Model {
        dpl::tune(&self.samples(), &self.labels, None, None, options).unwrap()
    }

    pub fn add_to(&self, stats: &mut Statistics) {
        stats.add(&self.samples(), &self.labels, None, &Options::default()).unwrap();
    }

    pub fn gathered(&self, options: &Options) -> Statistics {
        let mut stats = Statistics::new(options).unwrap();
        self.add_to(&mut stats);
        stats
    }

    /// `gathered` into a stream, which makes its choices from these samples.
    pub fn streamed(&self, options: &Options) -> Statistics {
        self.gathered(options.clone().set_keep_bytes(0))
    }

    /// Checks that a gallery, once saved and loaded, gives the model of a single call on these
    /// samples.
    #[track_caller]
    pub fn assert_held_by(&self, stats: &Statistics, options: &Options) {
        let stored = Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap();
        let (actual, expected) = (stored.train(options).unwrap(), self.train(options));
        assert_eq!((actual.labels(), actual.n_atoms()), (expected.labels(), expected.n_atoms()));
        assert_close(&self.residuals(&actual), &self.residuals(&expected), 1e-6);
    }

    pub fn predict(&self, model: &Model) -> Vec<i64> {
        model.predict(&self.samples(), &Options::default()).unwrap()
    }

    pub fn residuals(&self, model: &Model) -> Vec<f64> {
        model.residuals(&self.samples(), &Options::default()).unwrap()
    }

    /// The fraction of the samples whose familiarity is at most `alpha`.
    pub fn rejected(&self, model: &Model, alpha: f64) -> f64 {
        let all = model.familiarity(&self.samples(), &Options::default()).unwrap();
        all.iter().filter(|&&familiarity| familiarity <= alpha).count() as f64 / all.len() as f64
    }

    pub fn accuracy(&self, model: &Model) -> f64 {
        let right = self.predict(model).iter().zip(&self.labels).filter(|(a, b)| a == b).count();
        right as f64 / self.labels.len() as f64
    }
}

pub fn options(set: impl FnOnce(&mut Options) -> dpl::Result<&mut Options>) -> Options {
    let mut options = Options::default();
    set(&mut options).unwrap();
    options
}

/// Options for the paper's model, under which training chooses nothing.
pub fn paper() -> Options {
    options(|o| o.set_tau(0.05))
}

/// `options` that start from [`paper`].
pub fn paper_with(set: impl FnOnce(&mut Options) -> dpl::Result<&mut Options>) -> Options {
    options(|o| set(o.set_tau(0.05)?))
}

/// Options for a kernel whose landmarks are the samples themselves.
pub fn exact(kernel: Kernel) -> Options {
    options(|o| o.set_kernel(kernel).set_samples_per_landmark(1))
}

/// The row of the table of scores that won.
pub fn chosen(model: &Model) -> Candidate {
    model.search().map(|search| search.candidates[search.chosen]).unwrap()
}

/// `base`, with the settings of a row of the table of scores.
pub fn settings_of(base: &Options, c: &Candidate) -> Options {
    options(|o| {
        *o = base.clone();
        o.set_standardize(c.standardize).set_kernel(c.kernel).set_rank(c.rank);
        o.set_bias(if c.bias > 0.0 { Bias::Value(c.bias) } else { Bias::None })?;
        if let Some(width) = c.width {
            o.set_width(width)?;
        }
        if c.atoms > 0 {
            o.set_atoms(c.atoms)?;
        }
        if c.landmarks > 0 {
            o.set_landmarks(c.landmarks)?;
        }
        o.set_rare_offset(c.rare_offset)?.set_tau(c.tau)?.set_lambda(c.lambda)?.set_gamma(c.gamma)
    })
}

pub fn first_least(values: &[f64]) -> usize {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    values.iter().position(|&value| value == least).unwrap()
}

#[track_caller]
pub fn assert_close(a: &[f64], b: &[f64], tolerance: f64) {
    assert_eq!(a.len(), b.len());
    for (i, (a, b)) in a.iter().zip(b).enumerate() {
        assert!((a - b).abs() <= tolerance, "entry {i}: {a} and {b}");
    }
}

#[track_caller]
pub fn assert_refused<T>(result: dpl::Result<T>, words: &[&str]) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
