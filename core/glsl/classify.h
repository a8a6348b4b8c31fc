/* classify.h: works out what a GLSL declaration declares. */
#pragma once
#include "variants/declarations.h"

lfx_classifier lfx_classify;
