//! Each model setting's key, its setter, and its value in a model.

use super::args::{FLAGS, KERNELS, SOLVERS, decode, decode_bias, encode, set};
use super::{handles::dpl_options, status::dpl_status};
use crate::error::{Error, Result};
use crate::model::Model;

/// Setting: atoms in each class. In a grid or a table of scores, 0 is the default rule.
pub const DPL_KEY_ATOMS: i32 = 1;
/// Setting: tau.
pub const DPL_KEY_TAU: i32 = 2;
/// Setting: lambda.
pub const DPL_KEY_LAMBDA: i32 = 3;
/// Setting: gamma.
pub const DPL_KEY_GAMMA: i32 = 4;
/// Setting: a DPL_KERNEL_ value.
pub const DPL_KEY_KERNEL: i32 = 5;
/// Setting: the kernel's width. NaN for a linear model.
pub const DPL_KEY_WIDTH: i32 = 6;
/// Setting: the value of the constant feature, or 0 for none.
pub const DPL_KEY_BIAS: i32 = 7;
/// Setting: the polynomial kernel's degree. NaN for other models.
pub const DPL_KEY_DEGREE: i32 = 8;
/// Setting: the number of landmarks kept. 0 for a linear model. In a table of scores, the
/// most that were asked for, or 0 for the default.
pub const DPL_KEY_LANDMARKS: i32 = 9;
/// Setting: 1 if samples are scaled to unit length, else 0.
pub const DPL_KEY_NORMALIZE: i32 = 10;
/// Setting: 1 if classes were given equal total weight, else 0.
pub const DPL_KEY_BALANCED: i32 = 11;
/// Setting: a DPL_SOLVER_ value.
pub const DPL_KEY_SOLVER: i32 = 12;
/// Setting: the seed.
pub const DPL_KEY_SEED: i32 = 13;
/// Setting: the round limit.
pub const DPL_KEY_MAX_ITERATIONS: i32 = 14;
/// Setting: the tolerance on the relative change of the energy.
pub const DPL_KEY_TOLERANCE: i32 = 15;
/// Setting: the tolerance on the change in the variables.
pub const DPL_KEY_CHANGE_TOLERANCE: i32 = 16;
/// Setting: 1 if each feature is centred and divided by its spread, else 0.
pub const DPL_KEY_STANDARDIZE: i32 = 17;
/// Setting: the principal codes kept in each class, or 0 if the model has all its atoms.
pub const DPL_KEY_RANK: i32 = 18;
/// Setting: 1 if classes with few samples are favoured, else 0.
pub const DPL_KEY_BOOST_RARE: i32 = 19;
/// Setting: the most bytes that the model's file may take, or 0 for no limit.
pub const DPL_KEY_MAX_BYTES: i32 = 20;
/// Setting: the offset for classes of unequal size, or 0 for none.
pub const DPL_KEY_RARE_OFFSET: i32 = 21;
/// Setting: the fewest samples that each landmark is the mean of. NaN for a linear model, and if
/// the landmarks were given.
pub const DPL_KEY_SAMPLES_PER_LANDMARK: i32 = 22;
/// Setting: the recall that was asked of one class, or NaN.
pub const DPL_KEY_RECALL: i32 = 23;
/// Setting: that class's index among the model's labels, or NaN.
pub const DPL_KEY_RECALL_CLASS: i32 = 24;
/// Setting: 1 if a feature that is NaN takes its mean in the training samples, else 0.
pub const DPL_KEY_FILL_MISSING: i32 = 25;

pub(super) fn setting_of(model: &Model, key: i32) -> Result<Option<f64>> {
    let settings = model.settings();
    Ok(match key {
        DPL_KEY_ATOMS => Some(settings.atoms as f64),
        DPL_KEY_TAU => Some(settings.tau),
        DPL_KEY_LAMBDA => Some(settings.lambda),
        DPL_KEY_GAMMA => Some(settings.gamma),
        DPL_KEY_KERNEL => Some(encode(model.kernel(), &KERNELS)),
        DPL_KEY_WIDTH => model.width(),
        DPL_KEY_BIAS => Some(model.bias()),
        DPL_KEY_DEGREE => model.degree().map(|degree| degree as f64),
        DPL_KEY_LANDMARKS => Some(model.n_landmarks() as f64),
        DPL_KEY_NORMALIZE => Some(encode(model.normalize(), &FLAGS)),
        DPL_KEY_STANDARDIZE => Some(encode(model.standardize(), &FLAGS)),
        DPL_KEY_FILL_MISSING => Some(encode(model.fill_missing(), &FLAGS)),
        DPL_KEY_BALANCED => Some(encode(settings.balanced, &FLAGS)),
        DPL_KEY_RANK => Some(settings.rank as f64),
        DPL_KEY_BOOST_RARE => Some(encode(settings.boost_rare, &FLAGS)),
        DPL_KEY_MAX_BYTES => Some(settings.max_bytes as f64),
        DPL_KEY_RARE_OFFSET => Some(settings.rare_offset.unwrap_or(0.0)),
        DPL_KEY_SAMPLES_PER_LANDMARK => model.samples_per_landmark().map(|count| count as f64),
        DPL_KEY_RECALL => settings.recall.map(|recall| recall.fraction),
        DPL_KEY_RECALL_CLASS => {
            settings.recall.and_then(|own| model.index_of(own.label).ok()).map(|k| k as f64)
        }
        DPL_KEY_SOLVER => Some(encode(settings.solver, &SOLVERS)),
        DPL_KEY_SEED => Some(settings.seed.into()),
        DPL_KEY_MAX_ITERATIONS => Some(settings.max_iterations as f64),
        DPL_KEY_TOLERANCE => Some(settings.tolerance),
        DPL_KEY_CHANGE_TOLERANCE => Some(settings.change_tolerance),
        _ => return Err(Error::Argument(format!("key {key} is not a DPL_KEY_ value"))),
    })
}

/// Atoms in each class, at least 1. Default: the largest rank of a class, but at most 50.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_atoms(
    options: *mut dpl_options,
    atoms: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_atoms(atoms)) }
}

/// Tau, the weight that ties codes to the analysis dictionary, above 0. Default 0.05. Setting
/// tau, lambda or gamma asks for the paper's model: training then chooses nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_tau(options: *mut dpl_options, tau: f64) -> dpl_status {
    unsafe { set(options, |o| o.set_tau(tau)) }
}

/// Lambda, the weight that keeps a class's dictionary from responding to other classes, 0 or more.
/// By default it is chosen; the paper's model has 3e-3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_lambda(
    options: *mut dpl_options,
    lambda: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_lambda(lambda)) }
}

/// Gamma, the ridge penalty on the analysis dictionary, above 0. By default it is chosen; the
/// paper's model has 1e-4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_gamma(
    options: *mut dpl_options,
    gamma: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_gamma(gamma)) }
}

/// DPL_SOLVER_OPTIMAL (the default) or DPL_SOLVER_PAPER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_solver(
    options: *mut dpl_options,
    solver: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_solver(decode("solver", solver, &SOLVERS)?))) }
}

/// The most rounds that the solver runs, at least 1. Default 100, or the authors' 20 for
/// DPL_SOLVER_PAPER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_max_iterations(
    options: *mut dpl_options,
    rounds: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_max_iterations(rounds)) }
}

/// Stop when a round lowers the energy by at most this fraction. Default 1e-6; 0 is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_tolerance(
    options: *mut dpl_options,
    tolerance: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_tolerance(tolerance)) }
}

/// Stop when a round's |dP| + |dD| + |dA| is at most this. Default 0, which is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_change_tolerance(
    options: *mut dpl_options,
    tolerance: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_change_tolerance(tolerance)) }
}

/// The seed of Algorithm 1's start, the landmarks and the folds. Default 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_seed(options: *mut dpl_options, seed: u32) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_seed(seed))) }
}

/// 1 (the default) scales samples to unit length, in training and prediction alike; 0 does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_normalize(
    options: *mut dpl_options,
    normalize: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_normalize(decode("normalize", normalize, &FLAGS)?))) }
}

/// 1 lets NaN stand for a gap, in training and in all that the model is asked. A gap takes the
/// feature's weighted mean in the training samples. With 0 (the default), NaN is refused. Infinity
/// always is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_fill_missing(
    options: *mut dpl_options,
    on: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_fill_missing(decode("fill_missing", on, &FLAGS)?))) }
}

/// 1 centres each feature and divides it by its spread, before the bias; 0 does not. By default it
/// is chosen, or is 0 in the paper's model.
/// It changes two defaults: RBF then does not normalize, and other kernels get DPL_BIAS_AUTO.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_standardize(
    options: *mut dpl_options,
    on: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_standardize(decode("standardize", on, &FLAGS)?))) }
}

/// Append a constant feature before scaling: its value, DPL_BIAS_AUTO, or 0 for none. Without it
/// linear DPL cannot tell y from -y. By default it is chosen, or is 0 in the paper's model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_bias(options: *mut dpl_options, bias: f64) -> dpl_status {
    unsafe { set(options, |o| o.set_bias(decode_bias(bias))) }
}

/// 1 gives every class the same total weight, in training and in whatever is chosen from held-out
/// samples; 0 (the default) does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_balanced(
    options: *mut dpl_options,
    balanced: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_balanced(decode("balanced", balanced, &FLAGS)?))) }
}

/// 1 favours the classes that have few samples, such as newcomers to a gallery, so that they are
/// not overlooked. It is `balanced`, but also fits the offset for classes of unequal size when tau,
/// lambda or gamma is set. 0 (the default) does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_boost_rare(
    options: *mut dpl_options,
    on: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_boost_rare(decode("boost_rare", on, &FLAGS)?))) }
}

/// The offset for classes of unequal size, from -1 to 1. A class's residual grows by this fraction
/// of the sample's squared length for each factor of e in the class's size. By default it is fitted
/// on held-out samples, or is 0 in the paper's model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_rare_offset(
    options: *mut dpl_options,
    offset: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_rare_offset(offset)) }
}

/// An operating point: the fraction, above 0 and below 1, of the samples of the class `label` that
/// must get that label. Training, tuning and `dpl_calibrate` set the class's offset from held-out
/// samples, of which it takes at least recall / (1 - recall). A second call replaces the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_recall(
    options: *mut dpl_options,
    label: i64,
    recall: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_recall(label, recall)) }
}

/// Keep only this many principal codes in each class: the combinations of its atoms that carry the
/// most. The result is a full model with that many atoms. 0 (the default) keeps all the atoms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_rank(
    options: *mut dpl_options,
    codes: usize,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_rank(codes))) }
}

/// Make training return the best model whose saved file takes at most this many bytes. Like a
/// model from `dpl_compact`, it only classifies. If none fits, the result is DPL_ERROR_SETTING,
/// and the message gives the least budget that would do. 0 (the default) is no limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_max_bytes(
    options: *mut dpl_options,
    bytes: u64,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_max_bytes(bytes))) }
}

/// DPL_KERNEL_LINEAR (the default), DPL_KERNEL_POLYNOMIAL or DPL_KERNEL_RBF.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_kernel(
    options: *mut dpl_options,
    kernel: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_kernel(decode("kernel", kernel, &KERNELS)?))) }
}

/// The kernel's width relative to the spread of the data, above 0. Default 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_width(
    options: *mut dpl_options,
    width: f64,
) -> dpl_status {
    unsafe { set(options, |o| o.set_width(width)) }
}

/// The polynomial kernel's degree, from 1 to 32. Default 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_degree(
    options: *mut dpl_options,
    degree: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_degree(degree)) }
}

/// The most landmarks that a kernel makes from the samples. Default 3500.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_landmarks(
    options: *mut dpl_options,
    count: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_landmarks(count)) }
}

/// The fewest neighbouring samples that each landmark is the mean of. The default of 3 keeps the
/// training samples out of the model. With 1 the landmarks are samples, and if all of them are, the
/// kernel is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_samples_per_landmark(
    options: *mut dpl_options,
    samples: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_samples_per_landmark(samples)) }
}
