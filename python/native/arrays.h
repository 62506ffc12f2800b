/* Python's arrays as the library's, with no copy. */
#pragma once

#include "python-api.h"

#include <stdbool.h>
#include <tally.h>

enum { MAX_ARRAYS = 64 }; /* the most sheets */

typedef struct {
  int count;
  TallyNamedArray named[MAX_ARRAYS];
  TallyArray arrays[MAX_ARRAYS];
  Py_buffer buffers[MAX_ARRAYS];
  PyObject *items; /* keeps the names and the DLPack capsules alive */
} BorrowedArrays;

/* In a stack the first axis is the slices, unless there are only two. */
typedef enum { TO_READ, TO_READ_AS_STACKS, TO_WRITE } ArrayUse;

/* `dict` holds buffers or DLPack capsules by name. Release `borrowed` even if this fails. */
bool borrow_arrays(BorrowedArrays *borrowed, PyObject *dict, ArrayUse use);

void release_arrays(BorrowedArrays *borrowed);
