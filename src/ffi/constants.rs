//! The header's constants. Each is numbered once and for good.

/// Element type: `double`.
pub const DPL_F64: i32 = 1;
/// Element type: `float`.
pub const DPL_F32: i32 = 2;
/// Element type: `uint8_t`.
pub const DPL_U8: i32 = 3;
/// Element type: `int16_t`.
pub const DPL_I16: i32 = 4;
/// Element type: `uint16_t`.
pub const DPL_U16: i32 = 5;
/// Element type: `int32_t`.
pub const DPL_I32: i32 = 6;
/// Element type: `int8_t`.
pub const DPL_I8: i32 = 7;

/// The default solver: deterministic, with a certificate when atoms cover every class's rank.
pub const DPL_SOLVER_OPTIMAL: i32 = 1;
/// The paper's Algorithm 1, from a seeded random start.
pub const DPL_SOLVER_PAPER: i32 = 2;

/// No kernel: the paper's method.
pub const DPL_KERNEL_LINEAR: i32 = 1;
/// ((width * s + x.y) / (width * s + s))^degree, where s is the samples' mean squared length.
pub const DPL_KERNEL_POLYNOMIAL: i32 = 2;
/// exp(-|x - y|^2 / (width * s)), where s is the mean squared distance between samples.
pub const DPL_KERNEL_RBF: i32 = 3;

/// As a bias: the samples' root mean square length. (Not -1, which is "none" to LIBLINEAR.)
pub const DPL_BIAS_AUTO: i32 = -2;

/// The model was built from dictionaries, not trained.
pub const DPL_STOP_IMPORTED: i32 = 0;
/// The relative change of the energy fell to the tolerance.
pub const DPL_STOP_ENERGY: i32 = 1;
/// The change in the variables fell to the change tolerance.
pub const DPL_STOP_CHANGE: i32 = 2;
/// Some class reached the round limit before it met a tolerance.
pub const DPL_STOP_ROUND_LIMIT: i32 = 3;

/// Report: the number of rounds run.
pub const DPL_KEY_ROUNDS: i32 = 32;
/// Report: why training stopped, a DPL_STOP_ value.
pub const DPL_KEY_STOP: i32 = 33;
/// Report: the final energy. NaN for an imported model.
pub const DPL_KEY_ENERGY: i32 = 34;
/// Report: the certified gap. No dictionaries have an energy below energy * (1 - gap). NaN without
/// a certificate.
pub const DPL_KEY_GAP: i32 = 35;
/// Report: 1 for a model that only classifies, from `dpl_compact` or a size budget; else 0.
pub const DPL_KEY_COMPACT: i32 = 36;
/// Report: the bits in each number of the model's dictionaries: 64, 32, 16 or 8.
pub const DPL_KEY_BITS: i32 = 37;
/// Report: if the rows were found to be in time order, the length of an average run of rows that
/// were held out together; else 0.
pub const DPL_KEY_RUN_LENGTH: i32 = 38;
/// Report, for `dpl_model_scores`: a value for each class, which is the fraction of its held-out
/// samples that got its label. NaN unless the model was tuned, calibrated or given a recall, and for
/// a class that had no sample held out. A file with a size budget keeps them only with a recall.
pub const DPL_KEY_CLASS_RECALLS: i32 = 39;
/// Search: the number of rows in the table of scores. 0 unless `dpl_tune` made the model.
pub const DPL_KEY_CANDIDATES: i32 = 48;
/// Search: the row that won, from 0. NaN without a search, as are the next two.
pub const DPL_KEY_CHOSEN: i32 = 49;
/// Search: the number of folds.
pub const DPL_KEY_FOLDS: i32 = 50;
/// Search: the number of samples that were cross-validated.
pub const DPL_KEY_SEARCH_SAMPLES: i32 = 51;
/// Calibration: the temperature that turns residuals into probabilities, or NaN.
pub const DPL_KEY_TEMPERATURE: i32 = 52;
/// Calibration: its number of samples n, or 0. No familiarity is below 1 / (n + 1).
pub const DPL_KEY_CALIBRATION_SAMPLES: i32 = 53;
/// Score: weighted accuracy on held-out folds. NaN for a candidate that could not be factored.
pub const DPL_KEY_ACCURACY: i32 = 64;
/// Score: weighted log-loss on held-out folds, at the candidate's best temperature.
pub const DPL_KEY_LOG_LOSS: i32 = 65;
/// Score: the weighted Brier score, which candidates are ranked by. Lower is better.
pub const DPL_KEY_BRIER: i32 = 66;
/// Score: 1 if the scores come from the closed form, and 0 if from real folds alone.
pub const DPL_KEY_ESTIMATE: i32 = 67;
/// Score: the standard deviation of the accuracy over the folds. NaN for an estimate, or if only
/// one fold was used.
pub const DPL_KEY_ACCURACY_SPREAD: i32 = 68;
/// Score: the mean over the classes of the fraction of their held-out samples that were right.
pub const DPL_KEY_MEAN_RECALL: i32 = 69;
/// Score: the accuracy on the first fold. Add f to this key for fold f, counting from 0. NaN for an
/// estimate, for a fold that was not scored, and once a model with a size budget has been saved.
pub const DPL_KEY_FOLD_ACCURACY: i32 = 1024;
