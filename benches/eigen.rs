//! Our small eigensolver against faer's and nalgebra's: `cargo bench --bench eigen`.

#[path = "../src/linalg/small_eigen.rs"]
mod small_eigen;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Col, Mat, MatRef, Par};
use nalgebra::DMatrix;
use std::{hint::black_box, time::Instant};

fn by_faer(a: &DMatrix<f64>) -> Mat<f64> {
    let (n, plain) = (a.nrows(), Default::default);
    let request = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, plain());
    let (mut s, mut u, mut buffer) = (Col::zeros(n), Mat::zeros(n, n), MemBuffer::new(request));
    let (a, stack) =
        (MatRef::from_column_major_slice(a.as_slice(), n, n), MemStack::new(&mut buffer));
    self_adjoint_evd(a, s.as_diagonal_mut(), Some(u.as_mut()), Par::Seq, stack, plain()).unwrap();
    u
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(0);
    let solvers: [fn(&DMatrix<f64>); 3] = [
        |a| drop(black_box(small_eigen::small_eigen(a))),
        |a| drop(black_box(by_faer(a))),
        |a| drop(black_box(a.clone().symmetric_eigen())),
    ];
    println!("| Rows | libdpl | faer's ÷ ours | nalgebra's ÷ ours |\n|---|---|---|---|");
    for n in [8, 20, 32, 50, 64, 96, 128, 192] {
        let x = DMatrix::from_fn(n, 2 * n, |_, _| rng.f64() - 0.5);
        let (a, mut best) = (&x * x.transpose() / n as f64, [f64::INFINITY; 3]);
        for _ in 0..200 {
            for (best, solve) in best.iter_mut().zip(solvers) {
                let start = Instant::now();
                solve(&a);
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
        let [ours, faer, nalgebra] = best;
        println!("| {n} | {:.1} µs | {:.2} | {:.2} |", 1e6 * ours, faer / ours, nalgebra / ours);
    }
}
