#pragma once

// Include before Highway. Each target is one more compilation of the including file, so x86 keeps only
// AVX2, SSE4 and the portable fallback. CPUs with AVX-512 run the AVX2 code.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL)
