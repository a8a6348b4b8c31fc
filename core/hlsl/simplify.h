/* simplify.h: brings a variant of HLSL into the form that hlsl.h shows. */
#pragma once
#include "hlsl/ports.h"

/* The draft's findings become its lfx_ports. */
void lfx_simplify_hlsl(lfx_draft *draft);
