/* glsl.h: GLSL as a source language. */
#pragma once
#include "variants/language.h"

extern const lfx_source_language lfx_glsl;
