/* What the emulated driver needs of the system: aligned blocks, and its own symbols by name, which
 * are NULL unless it is loaded. */
#pragma once

#include <glib.h>
#include <malloc.h>
#include <stdlib.h>

enum { BLOCK_ALIGNMENT = 256 };

#ifdef G_OS_WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static inline void *new_block(size_t size) {
  return _aligned_malloc(size, BLOCK_ALIGNMENT);
}

static inline size_t size_of_block(void *block) {
  return _aligned_msize(block, BLOCK_ALIGNMENT, 0);
}

static inline void free_block(void *block) {
  _aligned_free(block);
}

static inline void *driver_symbol(const char *name) {
  const HMODULE driver = GetModuleHandleW(L"nvcuda.dll");
  return driver ? (void *)GetProcAddress(driver, name) : NULL;
}
#else
#include <dlfcn.h>

static inline void *new_block(size_t size) {
  void *block;
  return posix_memalign(&block, BLOCK_ALIGNMENT, size) == 0 ? block : NULL;
}

static inline size_t size_of_block(void *block) {
  return malloc_usable_size(block);
}

static inline void free_block(void *block) {
  free(block);
}

static inline void *driver_symbol(const char *name) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = driver ? dlsym(driver, name) : NULL;
  if (driver)
    dlclose(driver);
  return symbol;
}
#endif
