#include "samples/generator/catalogue.hpp"

#include "samples/generator/cloth.hpp"
#include "samples/generator/walker.hpp"

namespace cubewarp::samples {

std::vector<Sample> catalogue() {
    EncodeOptions portable;
    portable.meshopt = portable.fallback = true;
    portable.frame_bits = 24;
    portable.layout = Layout::stream;
    EncodeOptions wavelets;
    wavelets.vertex_error_percent = 0.1;
    wavelets.normal_error_degrees = 2;
    return {
        {"MirroredNormalMap", "A curved wall whose normal map is mirrored on its right half and its lower half.",
         "All sixteen studs stand out, and are lit from the upper left.",
         "With the handedness lost, the studs of the upper right and lower left quarters are lit from below.",
         mirrored_normal_map},
        {"AxisAlignedFrames", "A cube whose 48 tiles hold each axis-aligned frame, in each hand.",
         "The eight studs of a face look alike, and the glossy faces show no seams. The frames decode exactly.",
         "With a chart or an axis swapped, some studs are lit from another side. With a wrong origin, the tiles show.",
         axis_aligned_frames},
        {"FrameWidths",
         "Three polished balls, with frames of 16, 24 and 32 bits from left to right.",
         "The horizon's reflection wavers on the left ball, and is smooth on the other two.",
         "With codes read at the wrong width, a ball is covered in noise.",
         frame_widths,
         "--frame-bits 16, 24 and 32, one for each mesh",
         {},
         {16, 24, 32}},
        {"SkinnedWalk",
         "A skinned figure with the clips Walk and Wave, in the stream layout and as packed clips.",
         "The figure walks in a smooth loop, and waves with its left arm.",
         "With a wrong prediction, limbs jitter. With a wrong reference, they point the wrong way.",
         skinned_walk,
         {},
         {},
         {},
         {},
         true},
        {"InterpolationModes", "Three dials with the same keys: STEP, LINEAR and CUBICSPLINE from left to right.",
         "Every half second, each hand is on the next of five studs. The first jumps, the second sweeps, and the third "
         "eases.",
         "With cubic keys and tangents out of order, the third hand shakes or vanishes.", interpolation_modes},
        {"HalfTurns",
         "A hand whose keys are exactly half a turn apart, and a cage that tumbles through all eight charts.",
         "The hand always turns clockwise. The arrow in the cage undoes the cage's rotation, so it stands still.",
         "With a sign changed, the hand swings back. With a chart wrong, the arrow jumps.", half_turns},
        {"Instancing", "A ball with 240 spikes, placed by EXT_mesh_gpu_instancing, in the packed layout.",
         "Every spike points straight out.", "With a wrong digit or chart, spikes lean or point inwards.", instancing},
        {"MeshoptFallback",
         "A spinning ring that uses both this extension and EXT_meshopt_compression, each with a fallback.",
         "It looks the same in a loader with both extensions, with either, or with neither.",
         "A loader that mixes up the two extensions' buffers shows noise or nothing.", spinning_ring,
         "--frame-bits 24 --layout stream --meshopt --fallback", portable},
        {"WavingCloth",
         "A banner baked as a flipbook of 24 morph targets, as wavelets and as a fitted skin.",
         "Waves run smoothly from the left edge to the right, and all three variants have the same shape.",
         "With vertices or tiles out of order, the cloth is crumpled. With a wrong translation, the skin tears.",
         [] { return waving_cloth(18, 12, 24, true); },
         "--vertex-error 0.1% --normal-error 2",
         wavelets,
         {},
         "0.25%"},
    };
}

}  // namespace cubewarp::samples
