// Trains, classifies, and prints the version.

#include <dpl.hpp>

#include <iostream>

int main() {
    const float samples[] = {1, 0, 0, 1};
    const dpl::Matrix x(samples, 2, 2);
    const std::vector<std::int64_t> labels{7, -7};
    std::cout << dpl_version() << '\n';
    return dpl::train(x, labels).predict(x) == labels ? 0 : 1;
}
