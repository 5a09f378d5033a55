// A door that knows some people and turns others away. Handwritten digits stand in for faces: each
// digit is a person. Usage: door MODEL_FILE

#include "digits.h"

#include <dpl.hpp>

#include <iomanip>
#include <iostream>

// The share of enrolled people's photos that we are willing to turn away.
constexpr double FALSE_REJECTS = 0.05;
constexpr std::size_t CANDIDATES = 3;

struct Photos {
    std::vector<std::uint8_t> pixels;
    std::vector<std::int64_t> people;

    void add(const digits &set, std::size_t i) {
        pixels.insert(pixels.end(), set.pixels[i], set.pixels[i] + PIXELS);
        people.push_back(set.labels[i]);
    }

    dpl::Matrix matrix() const { return {pixels.data(), people.size(), PIXELS}; }
};

struct Gallery {
    dpl::Statistics statistics;
    // Calibration needs photos that training never saw, so every third is set aside.
    Photos set_aside;

    void enrol(const digits &set, std::int64_t person) {
        Photos photos;
        for (std::size_t i = 0, seen = 0; i < set.count; i++) {
            if (set.labels[i] == person) (seen++ % 3 ? photos : set_aside).add(set, i);
        }
        statistics.add(photos.matrix(), photos.people);
    }

    void publish(const char *file) const {
        const dpl::Model model = statistics.train(dpl::Options().atoms(15)).compact();
        model.calibrate(set_aside.matrix(), set_aside.people).save(file);
    }
};

// Shows each visitor's first photo, and returns the share of `watched`'s photos that get in.
static double open_door(const char *file, const digits &visitors, std::int64_t watched) {
    const dpl::Model door = dpl::Model::load(file);
    const std::vector<double> familiarity = door.familiarity(images(&visitors));
    const dpl::Top top = door.predict_top(images(&visitors), CANDIDATES);

    double photos[DIGITS] = {}, admitted[DIGITS] = {};
    for (std::size_t i = 0; i < visitors.count; i++) {
        const std::int64_t person = visitors.labels[i];
        const bool known = familiarity[i] > FALSE_REJECTS;
        admitted[person] += known;
        if (photos[person]++ > 0) continue;
        std::cout << "  person " << person << ", familiarity " << familiarity[i] << ':';
        for (std::size_t j = 0; known && j < CANDIDATES; j++) {
            std::cout << ' ' << top.labels[i * CANDIDATES + j];
        }
        std::cout << (known ? "\n" : " unknown\n");
    }
    const double share = admitted[watched] / photos[watched];
    std::cout << "  The door opens for " << share << " of person " << watched << "'s photos\n";
    return share;
}

int main(int argc, char **argv) try {
    if (argc != 2) {
        std::cerr << "usage: door MODEL_FILE\n";
        return EXIT_FAILURE;
    }
    static digits photos, visitors;
    read_digits(&photos, &visitors);
    std::cout << std::fixed << std::setprecision(2);

    const std::int64_t newcomer = 7;
    Gallery gallery;
    for (std::int64_t person = 0; person < newcomer; person++) gallery.enrol(photos, person);
    gallery.publish(argv[1]);
    std::cout << "People 0 to 6 are enrolled. The best three candidates, or \"unknown\":\n";
    const double before = open_door(argv[1], visitors, newcomer);

    // A new class changes every residual, so the old calibration no longer holds.
    gallery.enrol(photos, newcomer);
    gallery.publish(argv[1]);
    std::cout << "Person 7 is enrolled too:\n";
    const double after = open_door(argv[1], visitors, newcomer);
    return before < 0.5 && after > 0.85 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const dpl::Error &error) {
    std::cerr << "libdpl: " << error.what() << '\n';
    return EXIT_FAILURE;
}
