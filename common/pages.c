#include "common/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *tally_with_huge_pages(void *memory, size_t size) {
  const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
  if (memory && size >= skipped + HUGE_PAGE)
    madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return memory;
}
