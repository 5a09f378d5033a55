//! The symmetric eigenproblem for a few dozen rows, of which training solves hundreds.
//!
//! It is the textbook method, Householder reflections and then implicit QR steps. Its speed
//! comes from padding columns to whole vectors, so that every inner loop is one plain sweep.

use super::{Eigen, Matrix, vectorized};

type Lanes = [f64; 4];

/// Reads the lower triangle of a matrix whose entries are at most about 1. `None` for NaN.
pub fn small_eigen(a: &Matrix) -> Option<Eigen> {
    let n = a.nrows();
    let stride = n.div_ceil(4).max(1);
    let (mut work, mut q) = (vec![[0.0; 4]; n * stride], vec![[0.0; 4]; n * stride]);
    for (j, column) in work.as_flattened_mut().chunks_mut(4 * stride).enumerate() {
        (0..n).for_each(|i| column[i] = a[(i.max(j), i.min(j))]);
        q[j * stride + j / 4][j % 4] = 1.0;
    }
    let values = vectorized(
        #[inline(always)]
        || {
            let (diagonal, beside) = tridiagonalize(&mut work, &mut q, stride);
            diagonalize(diagonal, beside, &mut q, stride)
        },
    )?;
    let mut order: Vec<usize> = (0..n).collect();
    order.sort_by(|&i, &j| values[i].total_cmp(&values[j]));
    let mut vectors = Vec::with_capacity(n * n);
    order.iter().for_each(|&j| vectors.extend_from_slice(&q[j * stride..].as_flattened()[..n]));
    Some(Eigen {
        values: order.iter().map(|&j| values[j]).collect(),
        vectors: Matrix::from_vec(n, n, vectors),
    })
}

/// y += a x
#[inline(always)]
fn axpy(y: &mut [Lanes], a: f64, x: &[Lanes]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y = std::array::from_fn(|lane| y[lane] + a * x[lane]);
    }
}

/// A ← QᵀA Q. Returns its diagonal and the entries beside it.
#[inline(always)]
fn tridiagonalize(a: &mut [Lanes], q: &mut [Lanes], stride: usize) -> (Vec<f64>, Vec<f64>) {
    let n = a.len() / stride;
    let (mut diagonal, mut beside) = (vec![0.0; n], vec![0.0; n]);
    let [mut v, mut w, mut qv] = [(); 3].map(|()| vec![[0.0; 4]; stride]);
    for k in 0..n {
        v.copy_from_slice(&a[k * stride..][..stride]);
        let x = v.as_flattened_mut();
        diagonal[k] = x[k];
        x[..=k].fill(0.0);
        let Some((head, tail)) = x[k + 1..n].split_first_mut() else { break };
        let rest: f64 = tail.iter().map(|x| x * x).sum();
        if rest < 1e-60 {
            beside[k] = *head;
            continue;
        }
        // The reflection I − β v vᵀ that leaves only the first entry below the diagonal.
        beside[k] = -(*head * *head + rest).sqrt().copysign(*head);
        *head -= beside[k];
        let (beta, top, x) = (-1.0 / (beside[k] * *head), (k + 1) / 4, v.as_flattened());

        w.fill([0.0; 4]);
        qv.fill([0.0; 4]);
        for (j, x) in x.iter().enumerate().take(n).skip(k + 1) {
            axpy(&mut w[top..], beta * x, &a[j * stride + top..]);
            axpy(&mut qv, beta * x, &q[j * stride..]);
        }
        let vw: f64 = x.iter().zip(w.as_flattened()).map(|(v, w)| v * w).sum();
        axpy(&mut w, -0.5 * beta * vw, &v);
        for j in k + 1..n {
            let (vj, wj) = (x[j], w.as_flattened()[j]);
            for ((a, v), w) in a[j * stride + top..].iter_mut().zip(&v[top..]).zip(&w[top..]) {
                *a = std::array::from_fn(|lane| a[lane] - (wj * v[lane] + vj * w[lane]));
            }
            axpy(&mut q[j * stride..], -vj, &qv);
        }
    }
    (diagonal, beside)
}

/// Implicit QR steps with Wilkinson's shift, whose rotations are gathered into Q.
#[inline(always)]
fn diagonalize(
    mut d: Vec<f64>,
    mut e: Vec<f64>,
    q: &mut [Lanes],
    stride: usize,
) -> Option<Vec<f64>> {
    let negligible = |d: &[f64], e: &[f64], i: usize| {
        e[i].abs() <= f64::EPSILON * (d[i].abs() + d[i + 1].abs()) + 1e-30
    };
    let mut last = d.len().saturating_sub(1);
    for _ in 0..=30 * d.len() {
        while last > 0 && negligible(&d, &e, last - 1) {
            last -= 1;
        }
        if last == 0 {
            return Some(d);
        }
        let first = (0..last).rfind(|&i| negligible(&d, &e, i)).map_or(0, |i| i + 1);
        let (half, coupling) = (0.5 * (d[last - 1] - d[last]), e[last - 1] * e[last - 1]);
        let shift = d[last] - coupling / (half + (half * half + coupling).sqrt().copysign(half));

        // Each rotation clears the bulge z against x, and pushes it one row down.
        let (mut x, mut z) = (d[first] - shift, e[first]);
        for k in first..last {
            // The root and the division are the slow part, and this way they overlap.
            let square = x * x + z * z;
            let (r, inverse) = (square.sqrt(), 1.0 / square);
            let (c, s) =
                if square > 1e-290 { (x * inverse * r, z * inverse * r) } else { (1.0, 0.0) };
            if k > first {
                e[k - 1] = r;
            }
            let t = s * (d[k + 1] - d[k]) + 2.0 * c * e[k];
            (d[k], d[k + 1], x) = (d[k] + s * t, d[k + 1] - s * t, c * t - e[k]);
            if k + 1 < last {
                (z, e[k + 1]) = (s * e[k + 1], c * e[k + 1]);
            }
            let (left, right) = q[k * stride..][..2 * stride].split_at_mut(stride);
            for (u, v) in left.iter_mut().zip(right) {
                (*u, *v) = (
                    std::array::from_fn(|i| c * u[i] + s * v[i]),
                    std::array::from_fn(|i| c * v[i] - s * u[i]),
                );
            }
        }
        e[last - 1] = x;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reconstructs_random_singular_graded_and_repeated_spectra() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (n, kind) in (1..40).flat_map(|n| (0..4).map(move |kind| (n, kind))) {
            let basis = Matrix::from_fn(n, n, |_, _| rng.f64() - 0.5).qr().q();
            let value = |j: usize| {
                [(j as f64).sin(), f64::from(j == 0), 0.1f64.powi(j as i32), (j % 2) as f64][kind]
            };
            let a = Matrix::from_fn(n, n, |i, j| basis[(i, j)] * value(j)) * basis.transpose();
            let Eigen { values, vectors } = small_eigen(&a).unwrap();
            let scaled = Matrix::from_fn(n, n, |i, j| vectors[(i, j)] * values[j]);
            assert!(values.is_sorted());
            assert!((scaled * vectors.transpose() - a).norm() < 1e-13, "n {n}, kind {kind}");
            assert!((vectors.transpose() * vectors - Matrix::identity(n, n)).norm() < 1e-13);
        }
        assert!(small_eigen(&Matrix::from_element(3, 3, f64::NAN)).is_none());
    }
}
