//! The way between a class's small coordinates and the full space.

use super::equalize::equalizing_rotation;
use super::optimal::is_large;
use super::rounds::Solution;
use super::system::System;
use super::{Coupling, Problem, Span, Spectrum};
use crate::data::Class;
use crate::job::Job;
use crate::linalg::{Cholesky, Dense, Matrix, Reborrow, ReborrowMut, View, ViewMut};
use crate::linalg::{columns, dot, from_fn, gram, multiply, orthonormalize, owned, product, zeros};
use crate::model::Pair;
use crate::{Result, Settings, Solver};

pub struct Frame<'a> {
    pub spectrum: Spectrum,
    pub dimension: usize,
    form: Form<'a>,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each thread")]
enum Form<'a> {
    /// With `metric` = (YV)ᵀ(YV), which gives ‖P‖ without forming P.
    Samples { span: Span, f: View<'a>, y: View<'a>, metric: Matrix },
    /// Y V = B⁻¹T is applied as needed: forming it would cost more than all its uses.
    Scatter { shared: &'a Cholesky },
}

/// Seeded entries, uniform about 0.
pub fn random(rows: usize, columns: usize, seed: u64) -> Result<Matrix> {
    let mut rng = fastrand::Rng::with_seed(seed);
    from_fn(rows, columns, |_, _| (rng.u64(..) >> 11) as f64 / (1u64 << 53) as f64 - 0.5)
}

impl<'a> Frame<'a> {
    pub fn new(
        class: &'a Class,
        span: Span,
        system: &'a System,
        k: usize,
        settings: &Settings,
        job: Job,
    ) -> Result<Self> {
        let &System { dimension, lambda, gamma, .. } = system;
        if let Span::Scatter { root } = &span {
            let shared = system.factor()?;
            let form = Form::Scatter { shared };
            if settings.solver == Solver::Optimal
                && is_large(span.rank(), settings.atoms)
                && let Some(own) = system.own_factor(class, settings.tau, job)?
            {
                return Ok(Self {
                    spectrum: Spectrum::undiagonalized(owned(root.v())?, own),
                    dimension,
                    form,
                });
            }
            let mut w = owned(root.v())?;
            shared.apply(&[Cholesky::forward], w.v_mut(), job)?;
            let h = Coupling::Leverage(gram(w.v(), job)?); // (14)
            drop(w);
            return Ok(Self {
                spectrum: Spectrum::new(&span, h, lambda, gamma, job)?,
                dimension,
                form,
            });
        }
        let (f, y) = (columns(&class.samples, dimension), system.solved(k));
        let coupling = match system.complement(k)? {
            Some(complement) => complement,
            None => Coupling::Leverage(product(f.transpose(), y)?), // (14)
        };
        let spectrum = Spectrum::new(&span, coupling, lambda, gamma, job)?;
        let v = &spectrum.basis;
        let metric = product(v.t(), product(gram(y, job)?.v(), v.v())?.v())?;
        Ok(Self { spectrum, dimension, form: Form::Samples { span, f, y, metric } })
    }

    /// Uᵀ times fixed random vectors of the full space. Unlike random coordinates, they do not
    /// depend on the order or the batching of the samples.
    pub fn sketch(&self, count: usize) -> Result<Matrix> {
        self.project(random(self.dimension, count, 0)?)
    }

    /// Uᵀ `vectors`
    pub fn project(&self, vectors: Matrix) -> Result<Matrix> {
        match &self.form {
            Form::Samples { span, f, .. } => span.project(product(f.transpose(), vectors.v())?.v()),
            Form::Scatter { .. } => Ok(vectors),
        }
    }

    /// out = U d
    fn synthesis(&self, d: &Matrix, mut out: ViewMut) -> Result<()> {
        let Form::Samples { span: Span::Samples { factor, leading }, f, .. } = &self.form else {
            out.copy_from(d.v());
            return Ok(());
        };
        let (mut solved, mut weights) = (owned(d.v())?, zeros(f.ncols(), d.ncols())?);
        leading.backward(solved.v_mut());
        factor
            .pivots
            .iter()
            .enumerate()
            .for_each(|(i, &pivot)| weights.set_row(pivot, &solved.row(i)));
        multiply(out, *f, weights.v());
        Ok(())
    }

    /// out = Pᵀ = Y V (A diag(g))ᵀ (16)
    fn analysis(&self, ag: &Matrix, mut out: ViewMut) -> Result<()> {
        match &self.form {
            Form::Samples { y, .. } => {
                multiply(out, *y, product(self.spectrum.basis.v(), ag.t())?.v())
            }
            Form::Scatter { shared } => {
                multiply(out.rb_mut(), self.spectrum.t.v(), ag.t());
                self.spectrum.own_system.as_ref().unwrap_or(shared).solve(out);
            }
        }
        Ok(())
    }

    /// ‖P‖² for the P that goes with codes `a`.
    pub fn analysis_size(&self, problem: &Problem, a: &Matrix) -> Result<f64> {
        let ag = a.scaled(|_, j| problem.g[j])?;
        if let Form::Samples { metric, .. } = &self.form {
            return Ok(product(ag.v(), metric.v())?.dot(&ag).max(0.0));
        }
        let mut p = zeros(self.dimension, a.nrows())?;
        self.analysis(&ag, p.v_mut()).map(|()| p.norm_squared())
    }

    /// Writes a solution as D, Pᵀ and R.
    pub fn export(
        &self,
        problem: &Problem,
        solution: Solution,
        settings: &Settings,
        out: &mut Pair<ViewMut>,
        job: Job,
    ) -> Result<()> {
        let Solution { mut d, mut a } = solution;
        if problem.rank() == 0 {
            return Ok(());
        }
        let root = if settings.solver == Solver::Optimal {
            // The atoms are orthogonal. Fix their signs, so that the codes are reproducible too.
            let compass = self.sketch(1)?;
            let signed: Vec<f64> = (0..d.ncols())
                .map(|i| d.column(i).norm().copysign(dot(d.col(i), compass.col(0))))
                .collect();
            let rotation = equalizing_rotation(&signed, settings.atoms)?;
            (d, a) = (product(d.v(), rotation.v())?, product(rotation.t(), a.v())?);
            rotation.scaled(|i, _| signed[i].abs())?
        } else {
            product(orthonormalize(d.v(), job)?.t(), d.v())?
        };
        out.root.rb_mut().subrows_mut(0, root.nrows()).copy_from(root.v());
        self.analysis(&a.scaled(|_, j| problem.g[j])?, out.analysis.rb_mut())?;
        self.synthesis(&d, out.synthesis.rb_mut())?;

        // Rounding, ours or that of whoever measures it, must not leave an atom longer than 1.
        let longest = 1.0 - 4.0 * (self.dimension as f64).sqrt() * f64::EPSILON;
        for mut atom in out.synthesis.rb_mut().col_iter_mut() {
            let length = atom.rb().squared_norm_l2().sqrt();
            if length > longest {
                atom *= longest / length;
            }
        }
        Ok(())
    }
}
