//! The one factorisation that all classes share: B = λ X Xᵀ + γI, or its N×N twin.

use super::Coupling;
use crate::data::Class;
use crate::job::Job;
use crate::linalg::{
    Cholesky, Matrix, PANEL, View, add_scatter, columns, columns_mut, multiply, owned, panel_width,
};
use crate::memory::Slab;
use crate::{Error, Result};

pub struct System {
    pub dimension: usize,
    pub lambda: f64,
    pub gamma: f64,
    side: Side,
    /// Y = B⁻¹F for the classes that keep their samples, side by side.
    solved: Slab<f64>,
    /// Where each class's columns start, and where the last ends.
    starts: Vec<usize>,
}

enum Side {
    /// B's factor and λ X Xᵀ, kept only if some class holds a scatter.
    Features(Option<(Cholesky, Matrix)>),
    /// W = (λ XᵀX + γI)⁻¹.
    Samples(Slab<f64>),
}

fn kept(class: &Class) -> &[f64] {
    if class.scatter.is_some() { &[] } else { &class.samples }
}

impl System {
    pub fn new(classes: &[&Class], p: usize, lambda: f64, gamma: f64, job: Job) -> Result<Self> {
        let mut starts = vec![0];
        classes
            .iter()
            .for_each(|class| starts.push(starts[starts.len() - 1] + kept(class).len() / p));
        let n = starts[classes.len()];
        let mut x = Slab::new(p, n)?;
        for (class, start) in classes.iter().zip(&starts) {
            x[start * p..][..kept(class).len()].copy_from_slice(kept(class));
        }
        let factor = |values, size, job| {
            Cholesky::new(values, size, gamma, job)?
                .ok_or(Error::Singular { setting: "gamma", value: gamma })
        };
        let (building, factoring, solving) =
            (job.part(0.0, 0.3), job.part(0.3, 0.4), job.part(0.4, 1.0));

        let any_scatter = classes.iter().any(|class| class.scatter.is_some());
        if n >= p || any_scatter {
            let mut b = Slab::new(p, p)?;
            add_scatter(columns_mut(&mut b, p), lambda, columns(&x, p), building)?;
            for class in classes {
                if let Some(scatter) = &class.scatter {
                    b.iter_mut().zip(scatter.iter()).for_each(|(b, s)| *b += lambda * s);
                    add_scatter(
                        columns_mut(&mut b, p),
                        lambda,
                        columns(&class.samples, p),
                        factoring.part(0.0, 0.0),
                    )?;
                }
            }
            let sum = any_scatter.then(|| owned(columns(&b, p))).transpose()?;
            let factor = factor(b, p, factoring)?;
            factor.apply(
                &[Cholesky::forward, Cholesky::backward],
                columns_mut(&mut x, p),
                solving,
            )?;
            return Ok(Self {
                dimension: p,
                lambda,
                gamma,
                side: Side::Features(sum.map(|sum| (factor, sum))),
                solved: x,
                starts,
            });
        }

        // B⁻¹X = X W (15), and no p×p matrix is formed.
        let mut twin = Slab::new(n, n)?;
        add_scatter(columns_mut(&mut twin, n), lambda, columns(&x, p).transpose(), building)?;
        let w = factor(twin, n, factoring)?.inverse(solving.part(0.0, 0.3))?;
        let (mut solved, width) = (Slab::new(p, n)?, panel_width(n, PANEL));
        let panels = solved.chunks_mut(p * width).zip(w.chunks(n * width));
        solving.part(0.3, 1.0).map(2.0 * (p * n) as f64 * n as f64, panels, |(out, w), _| {
            multiply(columns_mut(out, p), columns(&x, p), columns(w, n));
            Ok(())
        })?;
        Ok(Self { dimension: p, lambda, gamma, side: Side::Samples(w), solved, starts })
    }

    /// Y = B⁻¹F of a class that keeps its samples.
    pub fn solved(&self, k: usize) -> View<'_> {
        columns(&self.solved, self.dimension).get(.., self.starts[k]..self.starts[k + 1])
    }

    /// B's factor. It exists whenever some class holds a scatter.
    pub fn factor(&self) -> Result<&Cholesky> {
        match &self.side {
            Side::Features(Some((factor, _))) => Ok(factor),
            _ => Err(Error::Internal("the shared factor was not kept".into())),
        }
    }

    /// The factor of M = B + (τ − λ) F Fᵀ, the matrix of (10), for a class that holds a scatter.
    pub fn own_factor(&self, class: &Class, tau: f64, job: Job) -> Result<Option<Cholesky>> {
        let (Side::Features(Some((_, sum))), Some(scatter)) = (&self.side, &class.scatter) else {
            return Ok(None);
        };
        let (p, extra) = (self.dimension, tau - self.lambda);
        let mut m = Slab::new(p, p)?;
        m.iter_mut()
            .zip(sum.as_slice())
            .zip(scatter.iter())
            .for_each(|((m, sum), own)| *m = sum + extra * own);
        add_scatter(columns_mut(&mut m, p), extra, columns(&class.samples, p), job)?;
        Cholesky::new(m, p, self.gamma, job)
    }

    /// I − λH = γ W_kk (15), if it is known and so small that the subtraction would cancel.
    pub fn complement(&self, k: usize) -> Result<Option<Coupling>> {
        let Side::Samples(w) = &self.side else { return Ok(None) };
        let (own, n) = (self.starts[k]..self.starts[k + 1], self.starts[self.starts.len() - 1]);
        let e = owned(columns(w, n).get(own.clone(), own))? * self.gamma;
        Ok((2.0 * e.trace() < e.nrows() as f64).then_some(Coupling::Complement(e)))
    }
}
