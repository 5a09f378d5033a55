function dpl()
%DPL Classification by projective dictionary pair learning (libdpl).
%   DPL learns a small dictionary for each class, and gives a sample the class whose dictionary
%   reconstructs it with the least error. With a sample in each row of X and its label in y:
%
%     model = dpl_train(X, y);                 % or dpl_tune(X, y), which also tries kernels
%     label = dpl_predict(model, Xtest);
%     accuracy = mean(label == ytest(:))
%     dpl_confusion(ytest, label)
%
%   To run the paper's own algorithm and draw its convergence:
%
%     model = dpl_train(X, y, 'Solver', 'paper', 'Atoms', 30);
%     dpl_plot(model, 'energy')
%
%   Training
%     dpl_train               - Train a classifier. Its help lists every option and default.
%     dpl_tune                - Choose settings by cross-validation, or sweep a grid of them.
%     dpl_calibrate           - Calibrate a model on new samples, for probabilities.
%     dpl_compact             - Make a model of half the size that only classifies.
%     dpl_import              - Make a model from dictionaries.
%     dpl_save                - Write a model to the file that C, C++ and Python load.
%     dpl_load                - Read such a file.
%
%   Classifying
%     dpl_predict             - Labels and residuals.
%     dpl_predict_top         - The best few labels, with their residuals.
%     dpl_probabilities       - Class probabilities.
%     dpl_familiarity         - Whether samples belong to any known class.
%     dpl_decide              - The best labels, probabilities and familiarity in one pass.
%
%   Evaluating and looking inside
%     dpl_confusion           - Count or draw which classes are taken for which.
%     dpl_plot                - Draw the atoms, the convergence, the scores or the confusions.
%     dpl_held_out_residuals  - Cross-validated residuals, for finding wrong labels.
%     dpl_reconstruct         - Samples as one class's dictionary reconstructs them.
%     dpl_codes               - The coefficients of samples for every atom.
%     dpl_dictionaries        - The dictionaries of a linear model.
%
%   Galleries, which collect samples between calls, to enrol classes or to train in batches
%     dpl_stats               - Start a gallery, from options or from a model.
%     dpl_stats_add           - Add samples, of old or new classes.
%     dpl_stats_remove        - Take samples back out.
%     dpl_stats_merge         - Combine two galleries.
%     dpl_stats_rename        - Name a class.
%     dpl_stats_merge_classes - Make one class of two.
%     dpl_stats_drop          - Forget classes.
%     dpl_stats_train         - Train a model from a gallery.
%     dpl_stats_tune          - Choose settings afresh from a gallery, and train with the best.
%     dpl_stats_samples       - The samples that a gallery keeps of a class.
%     dpl_stats_nearest       - Explain a label by the nearest enrolled samples.
%     dpl_stats_save          - Write a gallery to a file.
%     dpl_stats_load          - Read such a file.
%
%   For scripts written for the code of the paper's authors
%     TrainDPL                - Train dictionary pairs.
%     ClassificationDPL       - Classify with them.
%     normcol_equal           - Scale each column to unit length.
%
%   Installing
%     dpl_build               - Build the MEX file, which you must do once.
%
%   The paper is S. Gu, L. Zhang, W. Zuo and X. Feng, "Projective dictionary pair learning for
%   pattern classification", NIPS 2014.
help('dpl');
end
