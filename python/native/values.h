/* Reports and descriptions as Python's dicts, lists, numbers and strings. */
#pragma once

#include "python-api.h"

#include <tally.h>

/* Frees the tree, also when it fails. */
PyObject *object_from_tree(TallyValue *tree);
