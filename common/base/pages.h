/* Large blocks of memory. */
#pragma once

#include <stddef.h>

enum { TALLY_HUGE_PAGE = 2 << 20 };

/* Asks for huge pages under a new block, which makes touching it several times faster. Returns it.
 */
void *tally_with_huge_pages(void *memory, size_t size);
