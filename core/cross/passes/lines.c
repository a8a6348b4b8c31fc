/* lines.c: puts each instruction's line back as an OpLine, which SPIRV-Cross writes as "#line". */
#include "cross/passes.h"

void lfx_mark_lines(lfx_ir *ir) {
    const uint32_t file = lfx_ir_insert(ir, &ir->preamble, SpvOpString, 0, LFX_ARGS(0))->id;
    LFX_EACH_OP(op, ir->code) {
        const bool is_frame = op->code == SpvOpFunction || op->code == SpvOpFunctionParameter ||
                              op->code == SpvOpFunctionEnd || op->code == SpvOpLabel ||
                              op->code == SpvOpVariable || op->code == SpvOpBranch;
        if (op->line && !is_frame)
            lfx_ir_insert(ir, op, SpvOpLine, 0, LFX_ARGS(file, op->line, 0));
    }
}
