/* Reports and descriptions as Python's dicts, lists, numbers and strings. */
#pragma once

#include "python-api.h"

#include <tally.h>

PyObject *object_from_value(const TallyValue *value);

PyObject *list_from_items(const TallyValue *list, PyObject *(*convert)(const TallyValue *item));

/* Frees the tree, also when it fails. */
PyObject *object_from_tree(TallyValue *tree);
