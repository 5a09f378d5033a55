// Eigen matrices go in as they lie in memory, and results are mapped back. No sample is copied.

#include "digits.h"

#include <Eigen/Core>
#include <dpl.hpp>

#include <iostream>

// Samples are columns, as in the paper.
static Eigen::MatrixXd to_eigen(const digits &set) {
    using Bytes = Eigen::Matrix<std::uint8_t, PIXELS, Eigen::Dynamic>;
    return Eigen::Map<const Bytes>(set.pixels[0], PIXELS, Eigen::Index(set.count)).cast<double>();
}

int main() try {
    static digits train, test;
    read_digits(&train, &test);
    const Eigen::MatrixXd X = to_eigen(train), Y = to_eigen(test);

    // Setting tau asks for the paper's model, which has no bias or offset to add to the formula below.
    const dpl::Model model =
        dpl::train(dpl::columns(X), {train.labels, train.count}, dpl::Options().tau(0.05));
    std::cout << "Accuracy: " << percent_right(&test, model.predict(dpl::columns(Y)).data())
              << "%\n";

    // Blocks and transposes are views too. dpl::rows takes one sample from each row.
    const std::vector<double> residuals = model.residuals(dpl::rows(Y.leftCols(3).transpose()));
    const Eigen::Map<const Eigen::MatrixXd> R(residuals.data(), DIGITS, 3);
    std::cout << "Residuals of three images, one row for each class:\n" << R << '\n';

    // The dictionaries are column-major, like Eigen's default.
    const std::vector<double> synthesis = model.synthesis(0), analysis = model.analysis(0);
    const auto atoms = Eigen::Index(model.n_atoms());
    const Eigen::Map<const Eigen::MatrixXd> D(synthesis.data(), PIXELS, atoms);
    const Eigen::Map<const Eigen::MatrixXd> P(analysis.data(), atoms, PIXELS);
    const Eigen::VectorXd y = Y.col(0).normalized();
    const double by_hand = (y - D * (P * y)).squaredNorm();
    std::cout << "The first of them again, as |y - D P y|^2: " << by_hand << '\n';
    return std::abs(by_hand - R(0, 0)) <= 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const dpl::Error &error) {
    std::cerr << "libdpl: " << error.what() << '\n';
    return EXIT_FAILURE;
}
