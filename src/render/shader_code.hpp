#pragma once

#include <cstdint>
#include <initializer_list>

/// The shaders, as SPIR-V.
namespace terrella::spirv {

using Words = std::initializer_list<std::uint32_t>;

extern const Words classify_frag, clear_frag, composite_frag, fading_frag, ghost_frag, ghost_vert, glare_0_frag,
    glare_1_frag, glare_2_frag, light_frag, liquid_frag, liquid_vert, model_frag, model_shadow_vert, model_vert,
    output_frag, screen_vert, shadow_vert, sheet_frag, sheet_vert, sky_frag, speck_frag, speck_vert, sprig_frag,
    sprig_vert, terrain_frag, terrain_vert;

}  // namespace terrella::spirv
