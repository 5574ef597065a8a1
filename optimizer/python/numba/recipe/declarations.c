/* Compiled code calls a function that Python declares only for itself. */
#define Py_BUILD_CORE
#include <Python.h>
#include <internal/pycore_setobject.h>
