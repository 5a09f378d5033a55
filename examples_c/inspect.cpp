// Inspecting parts on a production line. At first only good parts are known, so the model learns
// what is ordinary. Once some defects have been collected, a second model is trained to catch 90%
// of them. Handwritten zeros stand in for good parts, and a defect is a zero with a smudge on it.

#include "digits.h"

#include <dpl.hpp>

#include <iostream>
#include <random>

enum : std::int64_t { GOOD, DEFECT };
// The fraction of good parts that we are willing to throw away, and of defects that must be caught.
constexpr double FALSE_ALARMS = 0.05, RECALL = 0.9;

struct Parts {
    std::vector<float> pixels;
    std::vector<std::int64_t> labels;

    // Adds every other zero as a good part, or the rest with three pixels near its middle made darker.
    Parts &add(const digits &set, std::int64_t label) {
        static std::minstd_rand random;
        for (std::size_t i = 0, zeros = 0; i < set.count; i++) {
            if (set.labels[i] != 0 || std::int64_t(zeros++ % 2) != label) continue;
            const std::size_t smudge = pixels.size() + 24 + random() % 14;
            pixels.insert(pixels.end(), set.pixels[i], set.pixels[i] + PIXELS);
            for (std::size_t j = 0; j < 3 && label == DEFECT; j++) pixels[smudge + j] += 6;
            labels.push_back(label);
        }
        return *this;
    }

    dpl::Matrix matrix() const { return {pixels.data(), labels.size(), PIXELS}; }
};

static void expect(bool holds, const char *what) {
    if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

int main() try {
    static digits archive, today;
    read_digits(&archive, &today);
    const Parts line = Parts().add(today, GOOD).add(today, DEFECT);

    // No labels: one class. A part that is too unfamiliar is taken for a defect.
    Parts known = Parts().add(archive, GOOD);
    const dpl::Model ordinary = dpl::train(known.matrix(), {});
    std::vector<std::int64_t> verdicts;
    for (const double familiarity : ordinary.familiarity(line.matrix())) {
        verdicts.push_back(familiarity <= FALSE_ALARMS ? DEFECT : GOOD);
    }
    const dpl::Confusion first(line.labels, verdicts);
    std::cout << "From good parts alone (0 is good, and 1 is a defect):\n" << first;
    expect(first.recall(GOOD) > 0.85 && first.recall(DEFECT) > 0.5, "most verdicts are right");

    // The operating point is part of the model, so there is no threshold to ship beside it.
    known.add(archive, DEFECT);
    const dpl::Model model =
        dpl::tune(known.matrix(), known.labels, dpl::Options().recall(DEFECT, RECALL));
    const dpl::Confusion second(line.labels, model.predict(line.matrix()));
    std::cout << "With defects too, of which " << model.recalls()[DEFECT]
              << " were caught when held out:\n"
              << second;
    expect(second.recall(DEFECT) > RECALL - 0.07, "about that many new defects are caught");
} catch (const std::exception &error) {
    std::cerr << "inspect: " << error.what() << '\n';
    return EXIT_FAILURE;
}
