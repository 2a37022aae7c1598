#include "render/shader_code.hpp"

namespace terrella::spirv {

// NOLINTBEGIN(bugprone-suspicious-include): glslc writes these as C initialisers.
const Words classify_frag =
#include "classify_frag.inc"
    ;
const Words clear_frag =
#include "clear_frag.inc"
    ;
const Words composite_frag =
#include "composite_frag.inc"
    ;
const Words fading_frag =
#include "fading_frag.inc"
    ;
const Words ghost_frag =
#include "ghost_frag.inc"
    ;
const Words ghost_vert =
#include "ghost_vert.inc"
    ;
const Words glare_0_frag =
#include "glare_0_frag.inc"
    ;
const Words glare_1_frag =
#include "glare_1_frag.inc"
    ;
const Words glare_2_frag =
#include "glare_2_frag.inc"
    ;
const Words light_frag =
#include "light_frag.inc"
    ;
const Words liquid_frag =
#include "liquid_frag.inc"
    ;
const Words liquid_vert =
#include "liquid_vert.inc"
    ;
const Words model_frag =
#include "model_frag.inc"
    ;
const Words model_shadow_vert =
#include "model_shadow_vert.inc"
    ;
const Words model_vert =
#include "model_vert.inc"
    ;
const Words output_frag =
#include "output_frag.inc"
    ;
const Words screen_vert =
#include "screen_vert.inc"
    ;
const Words shadow_vert =
#include "shadow_vert.inc"
    ;
const Words sheet_frag =
#include "sheet_frag.inc"
    ;
const Words sheet_vert =
#include "sheet_vert.inc"
    ;
const Words sky_frag =
#include "sky_frag.inc"
    ;
const Words speck_frag =
#include "speck_frag.inc"
    ;
const Words speck_vert =
#include "speck_vert.inc"
    ;
const Words sprig_frag =
#include "sprig_frag.inc"
    ;
const Words sprig_vert =
#include "sprig_vert.inc"
    ;
const Words terrain_frag =
#include "terrain_frag.inc"
    ;
const Words terrain_vert =
#include "terrain_vert.inc"
    ;
// NOLINTEND(bugprone-suspicious-include)

}  // namespace terrella::spirv
