// A thread for each pixel of a rectangle.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/light/arguments.h"

template <typename Visit> TALLY_INLINE void for_own_pixel(TallyRect rect, Visit visit) {
  const int at = thread_in_grid();
  if (at < rect.width * rect.height)
    visit(at, rect.x + at % rect.width, rect.y + at / rect.width);
}
