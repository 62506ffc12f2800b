/* Python's stable interface, so that one build serves 3.11 and every later version. */
#pragma once

#include <patchlevel.h>

/* It has no buffers before 3.11, where the module is only built to be tested. */
#if PY_VERSION_HEX >= 0x030B0000
#define Py_LIMITED_API 0x030B0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>
