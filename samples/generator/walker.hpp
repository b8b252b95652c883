// A skinned figure 1.7 units tall, with the clips "Walk" and "Wave".
#pragma once

#include "samples/generator/builder.hpp"

namespace cubewarp::samples {

Builder skinned_walk();

}  // namespace cubewarp::samples
