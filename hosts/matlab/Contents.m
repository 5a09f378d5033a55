% libdpl: classification by projective dictionary pair learning
%
% Models
%   dpl_train               - Train a classifier.
%   dpl_tune                - Choose settings by cross-validation, and train with the best.
%   dpl_predict             - Labels and residuals.
%   dpl_predict_top         - The best few labels.
%   dpl_probabilities       - Calibrated class probabilities.
%   dpl_familiarity         - Whether observations belong to any known class.
%   dpl_calibrate           - Calibrate a model from new observations.
%   dpl_compact             - A model of half the size that only classifies.
%   dpl_import              - Make a model from dictionaries.
%   dpl_save                - Write the file that C, C++ and Python load.
%   dpl_load                - Read it.
%
% Looking inside
%   dpl_plot                - Draw the atoms, the energy by round, or the tuning scores.
%   dpl_reconstruct         - Observations as a class sees them.
%   dpl_held_out_residuals  - Residuals that show up wrong labels.
%   dpl_codes               - Analysis codes.
%   dpl_dictionaries        - The dictionaries of a linear model.
%
% Training in batches, and galleries
%   dpl_stats               - Empty statistics, or ones that carry on from a model.
%   dpl_stats_add           - Add a batch.
%   dpl_stats_remove        - Take observations back out.
%   dpl_stats_merge         - Combine two sets of statistics.
%   dpl_stats_rename        - Name a class.
%   dpl_stats_merge_classes - Make one class of two.
%   dpl_stats_drop          - Forget classes.
%   dpl_stats_train         - Train a model from statistics.
%   dpl_stats_save          - Write statistics to a file.
%   dpl_stats_load          - Read them.
%
% The interface of the DPL authors' code
%   TrainDPL                - Train dictionary pairs.
%   ClassificationDPL       - Classify with them.
%   normcol_equal           - Scale each column to unit length.
%
% Installing
%   dpl_build               - Build the MEX file.
