#include "values.h"

static PyObject *object_from_value(const TallyValue *value);

static PyObject *list_from_items(const TallyValue *items, uint32_t count) {
  PyObject *list = PyList_New(count);
  for (uint32_t i = 0; list && i < count; i++) {
    PyObject *item = object_from_value(&items[i]);
    if (!item || PyList_SetItem(list, i, item) < 0)
      Py_CLEAR(list);
  }
  return list;
}

static PyObject *dict_from_fields(const TallyValue *fields, uint32_t count) {
  PyObject *dict = PyDict_New();
  for (uint32_t i = 0; dict && i < count; i++) {
    PyObject *name = PyUnicode_FromString(fields[i].name);
    PyObject *field = name ? object_from_value(&fields[i]) : NULL;
    if (!field || PyDict_SetItem(dict, name, field) < 0)
      Py_CLEAR(dict);
    Py_XDECREF(name);
    Py_XDECREF(field);
  }
  return dict;
}

static PyObject *object_from_value(const TallyValue *value) {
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
    return list_from_items(value->as.items, value->count);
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
