/* shadows.c: where a shadow map can only be sampled at level 0, takes constant gradients to ask for
 * that level. ESSL has no textureLod for most shadow maps, so WebGL's shaders say it this way. */
#include "cross/passes.h"

void lfx_lower_shadow_gradients(lfx_ir *ir) {
    enum { MASK = 3, X_GRADIENT, Y_GRADIENT, REST };
    LFX_EACH_OP(op, ir->code) {
        if ((op->code != SpvOpImageSampleDrefExplicitLod &&
             op->code != SpvOpImageSampleProjDrefExplicitLod) ||
            !(op->args[MASK] & SpvImageOperandsGradMask) ||
            !lfx_ir_is_constant(ir, op->args[X_GRADIENT]) ||
            !lfx_ir_is_constant(ir, op->args[Y_GRADIENT]))
            continue;
        op->args[MASK] ^= SpvImageOperandsGradMask | SpvImageOperandsLodMask;
        op->args[X_GRADIENT] = lfx_ir_float(ir, 0.0f);
        for (uint32_t i = REST; i < op->count; i++)
            op->args[i - 1] = op->args[i];
        op->count--;
    }
}
