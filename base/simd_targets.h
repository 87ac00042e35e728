#pragma once

// Include before Highway. Each target is one more compilation of the including file, so x86 keeps only
// AVX2, SSE4 and the portable fallback. CPUs with AVX-512 run the AVX2 code.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL)

// A pointer to the best compilation of `function` for this CPU. Highway's own choice is in its library, which
// spends 4 ms at each program's start on calibrating a timer; its headers need no library.
#ifdef __x86_64__
#define NUTHATCH_FOR_THIS_CPU(function)                   \
  (::nuthatch::CpuHasAvx2()   ? HWY_CHOOSE_AVX2(function) \
   : ::nuthatch::CpuHasSse4() ? HWY_CHOOSE_SSE4(function) \
                              : &HWY_STATIC_DISPATCH(function))

namespace nuthatch {

// With the extensions that Highway takes to go with each.
inline bool CpuHasSse4() {
  return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
         __builtin_cpu_supports("aes");
}

inline bool CpuHasAvx2() {
  return CpuHasSse4() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

}  // namespace nuthatch
#else
#define NUTHATCH_FOR_THIS_CPU(function) (&HWY_STATIC_DISPATCH(function))
#endif
