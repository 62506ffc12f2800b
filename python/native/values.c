#include "values.h"

#include <stdbool.h>

PyObject *list_from_items(const TallyValue *list, PyObject *(*convert)(const TallyValue *item)) {
  PyObject *objects = PyList_New(list->count);
  for (uint32_t i = 0; objects && i < list->count; i++) {
    PyObject *object = convert(&list->as.items[i]);
    if (!object || PyList_SetItem(objects, i, object) < 0)
      Py_CLEAR(objects);
  }
  return objects;
}

static bool is_zero(const TallyValue *value) {
  return value->kind == TALLY_INTEGER && value->as.integer == 0;
}

/* A small patch's matrices are thousands of counts, mostly zero, so those are filled in at once. */
static PyObject *list_from_counts(const TallyValue *list) {
  static PyObject *one_zero;
  if (!one_zero && !(one_zero = Py_BuildValue("[i]", 0)))
    return NULL;
  PyObject *counts = PySequence_Repeat(one_zero, list->count);
  const TallyValue *items = list->as.items;
  for (size_t i = 0, end = list->count; counts && i < end; i++) {
    if (is_zero(&items[i]))
      continue;
    PyObject *count = items[i].kind == TALLY_INTEGER ? PyLong_FromLongLong(items[i].as.integer)
                                                     : object_from_value(&items[i]);
    if (!count || PyList_SetItem(counts, (Py_ssize_t)i, count) < 0)
      Py_CLEAR(counts);
  }
  /* Numbers make no cycles, and the collector would walk every row of every record that is kept. */
  if (counts)
    PyObject_GC_UnTrack(counts);
  return counts;
}

static PyObject *dict_from_fields(const TallyValue *fields, uint32_t count) {
  PyObject *dict = PyDict_New();
  for (uint32_t i = 0; dict && i < count; i++) {
    /* Interned, or the names in a long table would outweigh its numbers. */
    PyObject *name = PyUnicode_InternFromString(fields[i].name);
    PyObject *field = name ? object_from_value(&fields[i]) : NULL;
    if (!field || PyDict_SetItem(dict, name, field) < 0)
      Py_CLEAR(dict);
    Py_XDECREF(name);
    Py_XDECREF(field);
  }
  return dict;
}

PyObject *object_from_value(const TallyValue *value) {
  switch (value->kind) {
  case TALLY_BOOLEAN:
    return PyBool_FromLong(value->as.integer != 0);
  case TALLY_INTEGER:
    return PyLong_FromLongLong(value->as.integer);
  case TALLY_NUMBER:
    return PyFloat_FromDouble(value->as.number);
  case TALLY_TEXT:
    return PyUnicode_FromString(value->as.text);
  case TALLY_LIST:
    if (value->count > 0 && value->as.items[0].kind == TALLY_INTEGER)
      return list_from_counts(value);
    return list_from_items(value, object_from_value);
  case TALLY_FIELDS:
    return dict_from_fields(value->as.items, value->count);
  default:
    return Py_NewRef(Py_None);
  }
}

PyObject *object_from_tree(TallyValue *tree) {
  PyObject *object = object_from_value(tree);
  tally_free(tree);
  return object;
}
