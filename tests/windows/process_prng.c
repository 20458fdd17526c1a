// Wine 8 lacks bcryptprimitives.dll, from which programs written in Rust get random bytes. Vitest's
// bundler is one. `scripts/setup wine` builds this stand-in.
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID bytes, ULONG size);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) {
  return SystemFunction036(bytes, (ULONG)size);
}
