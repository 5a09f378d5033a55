// The C++ wrapper: plain training against a search that also tries kernels, with progress.

#include "digits.h"

#include <dpl.hpp>

#include <algorithm>
#include <iostream>

int main() try {
    static digits train, test;
    read_digits(&train, &test);
    const dpl::Matrix x = images(&train), y = images(&test);
    const std::vector<std::int64_t> labels(train.labels, train.labels + train.count);

    const dpl::Model plain = dpl::train(x, labels);
    std::cout.precision(4);
    std::cout << "Plain training: " << percent_right(&test, plain.predict(y).data()) << "%\n";

    dpl::Options options;
    options.seed(1).progress([](std::string_view stage, double fraction) {
        if (fraction == 1) std::cout << "  finished " << stage << '\n';
    });
    const dpl::Model tuned = dpl::tune(x, labels, options);
    std::cout << "Best of " << tuned.value(DPL_KEY_CANDIDATES)
              << " candidates: " << percent_right(&test, tuned.predict(y).data()) << "%\n";

    const dpl::Matrix image(test.pixels[0], 1, PIXELS);
    const std::vector<double> chances = tuned.probabilities(image);
    std::cout << "The first test image is a " << tuned.predict(image)[0] << " with probability "
              << *std::max_element(chances.begin(), chances.end()) << '\n';
} catch (const dpl::Error &error) {
    std::cerr << "libdpl: " << error.what() << '\n';
    return EXIT_FAILURE;
}
