//! The library's settings, as flags. A flag that is not given leaves its setting to the library.

use crate::schema::{one_of, switch};
use anyhow::{Result, ensure};
use dpl::{Axis, Bias, Kernel, Options, Solver};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (the library chooses those not given)", about = None)]
pub struct SettingFlags {
    /// Start from this model's settings, and read DATA as it does. Its landmarks, classes and
    /// categories' values are not passed on
    #[arg(long, value_name = "MODEL")]
    pub like: Option<PathBuf>,
    /// Atoms in each class's dictionary
    #[arg(long, value_name = "M,...", value_delimiter = ',')]
    atoms: Vec<usize>,
    /// Keep only this many principal codes of each class, which makes the model smaller. 0 keeps
    /// all
    #[arg(long, value_name = "N")]
    rank: Option<usize>,
    /// Make the best model whose file fits this size, such as 500k or 1.5M (k is 1,000)
    ///
    /// The library chooses the rank, the precision and, if it must, the landmarks. `dpl info` shows
    /// what was kept. Like a compact model, the result only classifies. 0 is no limit.
    #[arg(long, value_name = "BYTES", value_parser = file_size)]
    max_bytes: Option<u64>,
    /// How closely the codes must match those that the analysis dictionary computes
    ///
    /// Giving --tau, --lambda, --gamma or --solver paper asks for the paper's model: without --tune,
    /// nothing is then chosen from the samples. The paper has --tau 0.05.
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    tau: Vec<f64>,
    /// How strongly each class's dictionary is penalised for responding to other classes
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    lambda: Vec<f64>,
    /// The ridge penalty. Raise it if a linear system cannot be factored
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    gamma: Vec<f64>,
    /// Centre each feature and divide it by its spread. --standardize=off rules that out
    #[arg(long, value_name = "on|off,...", value_parser = switch, value_delimiter = ',')]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    standardize: Vec<bool>,
    /// Scale each sample to unit length
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    normalize: Option<bool>,
    /// Append a constant feature, which tells x from -x: a number, `auto` or `none`
    #[arg(long, value_name = "X,...", value_parser = bias, value_delimiter = ',')]
    bias: Vec<Bias>,
    /// Give every class the same total weight
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    balanced: Option<bool>,
    /// Favour classes with few samples, such as newcomers to a gallery. It implies --balanced
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    boost_rare: Option<bool>,
    /// How far classes with few samples are favoured, from -1 to 1. 0 is not at all
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rare_offset: Option<f64>,
    /// How samples are compared. A kernel other than linear compares them with landmarks
    #[arg(long, value_name = "KERNEL,...", value_parser = one_of(&KERNELS), value_delimiter = ',')]
    kernel: Vec<Kernel>,
    /// The kernel's width, relative to the spread of the data
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    width: Vec<f64>,
    /// The polynomial kernel's degree
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// The most landmarks that a kernel makes from the samples
    #[arg(long, value_name = "N")]
    landmarks: Option<usize>,
    /// The fewest samples that each landmark is the mean of. With 1, the model holds the samples
    /// themselves
    #[arg(long, value_name = "N")]
    samples_per_landmark: Option<usize>,
    /// Take these as the landmarks, and measure the scaling on them. The file is laid out like DATA
    #[arg(long, value_name = "FILE")]
    pub landmark_samples: Option<PathBuf>,
    /// How to train: `optimal` is faster and certifies its result; `paper` is the paper's Algorithm
    /// 1
    #[arg(long, value_parser = one_of(&SOLVERS))]
    solver: Option<Solver>,
    /// The most rounds that the solver may take
    #[arg(long, value_name = "N")]
    max_iterations: Option<usize>,
    /// Stop when a round lowers the energy (the training objective) by at most this fraction. 0 is
    /// off
    #[arg(long, value_name = "X")]
    tolerance: Option<f64>,
    /// Stop when a round changes the dictionaries and codes by at most this. 0 is off
    #[arg(long, value_name = "X")]
    change_tolerance: Option<f64>,
    /// The seed for the landmarks, the folds and the starting point of Algorithm 1
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The number of folds in cross-validation
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// The most samples that tuning or calibrating scores
    #[arg(long, value_name = "N")]
    search_samples: Option<usize>,
}

impl SettingFlags {
    /// Whether the library will choose the scaling and the penalties from the samples.
    pub fn leaves_choices(&self) -> bool {
        let given = [&self.tau, &self.lambda, &self.gamma].iter().any(|list| !list.is_empty());
        !given && self.like.is_none() && self.solver != Some(Solver::Paper)
    }

    /// Sets the settings that were given. A list of values is a grid, which only tuning can try.
    pub fn apply(&self, options: &mut Options, tuning: bool) -> Result<()> {
        let mut grids = Vec::new();
        macro_rules! single {
            ($name:ident, $axis:ident) => {{
                if self.$name.len() > 1 {
                    grids.push((stringify!($name), Axis::$axis(self.$name.clone())));
                }
                self.$name.first().copied().filter(|_| self.$name.len() == 1)
            }};
        }
        single!(atoms, Atoms).map(|x| options.set_atoms(x)).transpose()?;
        single!(tau, Tau).map(|x| options.set_tau(x)).transpose()?;
        single!(lambda, Lambda).map(|x| options.set_lambda(x)).transpose()?;
        single!(gamma, Gamma).map(|x| options.set_gamma(x)).transpose()?;
        single!(bias, Bias).map(|x| options.set_bias(x)).transpose()?;
        single!(width, Width).map(|x| options.set_width(x)).transpose()?;
        single!(standardize, Standardize).map(|x| options.set_standardize(x));
        single!(kernel, Kernel).map(|x| options.set_kernel(x));
        self.normalize.map(|x| options.set_normalize(x));
        self.balanced.map(|x| options.set_balanced(x));
        self.boost_rare.map(|x| options.set_boost_rare(x));
        self.rank.map(|x| options.set_rank(x));
        self.max_bytes.map(|x| options.set_max_bytes(x));
        self.solver.map(|x| options.set_solver(x));
        self.seed.map(|x| options.set_seed(x));
        self.degree.map(|x| options.set_degree(x)).transpose()?;
        self.landmarks.map(|x| options.set_landmarks(x)).transpose()?;
        self.samples_per_landmark.map(|x| options.set_samples_per_landmark(x)).transpose()?;
        self.rare_offset.map(|x| options.set_rare_offset(x)).transpose()?;
        self.max_iterations.map(|x| options.set_max_iterations(x)).transpose()?;
        self.tolerance.map(|x| options.set_tolerance(x)).transpose()?;
        self.change_tolerance.map(|x| options.set_change_tolerance(x)).transpose()?;
        self.folds.map(|x| options.set_folds(x)).transpose()?;
        self.search_samples.map(|x| options.set_search_samples(x)).transpose()?;
        for (name, axis) in grids {
            ensure!(tuning, "--{name} has several values, which only train --tune can try");
            options.set_grid(axis)?;
        }
        Ok(())
    }
}

const KERNELS: [(&str, Kernel); 3] =
    [("linear", Kernel::Linear), ("polynomial", Kernel::Polynomial), ("rbf", Kernel::Rbf)];
const SOLVERS: [(&str, Solver); 2] = [("optimal", Solver::Optimal), ("paper", Solver::Paper)];

fn bias(word: &str) -> Result<Bias, &'static str> {
    match (word, word.parse()) {
        ("auto", _) => Ok(Bias::Auto),
        ("none", _) | (_, Ok(0.0)) => Ok(Bias::None),
        (_, value) => value.map(Bias::Value).or(Err("give a number, auto or none")),
    }
}

/// A file's size. As on a disk's label, 500k is 500,000 bytes, and 500KiB is 512,000.
fn file_size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [
        ("", 1),
        ("k", 1000),
        ("m", 1_000_000),
        ("g", 1_000_000_000),
        ("ki", 1 << 10),
        ("mi", 1 << 20),
        ("gi", 1u64 << 30),
    ];
    let unit = units.iter().find(|known| known.0 == unit.strip_suffix('b').unwrap_or(unit));
    let bytes = unit.zip(number.trim().parse::<f64>().ok()).map(|(unit, n)| n * unit.1 as f64);
    let bytes =
        bytes.filter(|&bytes| bytes == 0.0 || bytes >= 1.0).map(|bytes| bytes.round() as u64);
    bytes.ok_or("give a number of bytes, or a size such as 500k, 1.5M or 64KiB")
}
