/* Stacks: the pages of a file, or the slices of a volume in an array. */
#pragma once

#include "common/image/memory-image.h"

/* A stack is a source of its first slice. Any other source counts as a stack of one. */
gboolean tally_is_stack(const TallySource *source);
int tally_slice_count(const TallySource *source);

/* Borrows samples, with `layout` for the first slice and `stride` bytes to each next one. */
TallySource *tally_array_stack_new(const TallyImageInfo *info, const TallyLayout *layout,
                                   int slices, ptrdiff_t stride, gboolean on_gpu);

typedef TallySource *(*TallyPageOpener)(void *context, int page, GError **error);

/* Takes `first`, and `context` for g_free. Of the later pages it keeps one open at a time, and
 * reading one fails unless it is of the first's size and type. Such errors begin with `name`,
 * unless that is NULL. */
TallySource *tally_page_stack_new(TallySource *first, int pages, TallyPageOpener open,
                                  void *context, const char *name);

/* The same rectangle of some consecutive slices. */
typedef struct {
  TallyRect rect;
  int first, count;
} TallyBox;

/* A box of a stack as one tall image, with each slice below the one before. */
typedef struct {
  TallySource source;
  TallySource *stack;
  TallyBox box;
} TallyColumn;

/* Borrows the stack. A stack of one stands for any number of slices. */
TallySource *tally_column_new(TallySource *stack, TallyBox box);

/* The part of `rect` that starts at its row `y` and lies in one slice, in the stack's terms. */
TallyBox tally_column_part(const TallyColumn *column, TallyRect rect, int y);

/* Where a box's first slice lies, for a stack or a source in an array. */
TallyLayout tally_box_layout(const TallySource *stack, TallyBox box);
