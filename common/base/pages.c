#include "common/base/pages.h"

#include <stdint.h>
#include <sys/mman.h>

void *tally_with_huge_pages(void *memory, size_t size) {
  const size_t skipped = -(uintptr_t)memory % TALLY_HUGE_PAGE;
  if (memory && size >= skipped + TALLY_HUGE_PAGE)
    madvise((char *)memory + skipped, (size - skipped) / TALLY_HUGE_PAGE * TALLY_HUGE_PAGE,
            MADV_HUGEPAGE);
  return memory;
}
