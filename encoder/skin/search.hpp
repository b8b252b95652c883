// Finds a coded skin for a tolerance, in such a way that it also finds one for every larger tolerance.
//
// A fit is a greedy search. Once it runs out of joints, where it ends is a matter of luck, so a fit that aims at 2.6%
// may succeed where one that aims at 3% fails. So fits aim only at the rungs of a fixed ladder of round numbers. A
// tolerance tries each rung from its own downwards, until a fit serves or one is hopeless. A larger tolerance therefore
// tries every fit that a smaller one does, unless the smaller one's is twice as good as a fit that was hopeless.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "encoder/skin/code.hpp"
#include "encoder/skin/gather.hpp"
#include "encoder/skin/options.hpp"

namespace cubewarp::skin {

// Tolerances here are in the unit of the options' own: percent, or scene units.
class Search {
  public:
    Search(const flipbook::Flipbook& book, const Gathered& gathered, const SkinOptions& options, Progress* progress);

    std::optional<CodedRig> find(double tolerance);

    // Below this, rounding would take too much of the tolerance, however many joints there were.
    double finest() const;

    // After find() has failed: the least tolerance, of two digits, for which it was then seen to succeed. It is text
    // for --vertex-error, and empty if there is none.
    std::string least_that_works(double failed);

  private:
    // Calls visit(aim, fit) for the fits that a tolerance may use, until it returns true.
    template <class Visit>
    void descend(double tolerance, Visit visit);

    double in_world(double tolerance) const;
    double in_mesh(double tolerance) const;
    double from_mesh(double distance) const;

    const flipbook::Flipbook& book_;
    const Gathered& gathered_;
    const SkinOptions& options_;
    Progress* progress_;
    bool percent_;
    std::map<double, Fit> fits_;  // By aim.
};

}  // namespace cubewarp::skin
