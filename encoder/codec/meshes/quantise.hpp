// Rounds a vertex's values to the whole numbers that a mesh payload holds. Equal values get equal numbers, whichever
// part they are in, so no crack opens.
#pragma once

#include <span>

#include "encoder/codec/meshes/source_part.hpp"

namespace cubewarp::meshes {

// The value that a float decodes to with this step. With a step of 0 it stays exact.
float snapped(float value, float step);

// How the errors of an element's components count: as one length, or each by itself.
enum class Norm : std::uint8_t { length, each };

// Whether the step holds every element, of `width` floats, within the bound.
bool step_serves(std::span<const float> values, unsigned width, float step, double bound, Norm norm);

// About the coarsest step that does, or 0 if none does. Values that lie on a coarser grid already get that grid. With
// Norm::each it is a power of two, so that 0 and 1 stay exact.
float choose_step(std::span<const float> values, unsigned width, double bound, Norm norm);

// A step for three floats that depends only on the bound, and so is the same for parts that must meet. It serves unless
// the values are over 100,000 steps from the origin.
float safe_step(double bound);

// With a step of 0, the floats' own bits.
SourceArray lengths_array(Role role, std::span<const float> values, unsigned width, float step);

struct Share {
    std::uint32_t joint;
    double weight;
};

// Makes the weights whole numbers with this total, and moves none by a whole one. They add up to 1 before.
void round_weights(std::span<Share> shares, std::uint32_t total);

}  // namespace cubewarp::meshes
