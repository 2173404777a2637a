/* The declarations that are shared by the C files that handle Python objects. */
#include <Python.h>

#include "internal.h"

/* Return whether `object` is a NumPy array. A subclass is excluded, because it may have a mask. */
int pe_is_exact_ndarray(PyObject *object);

PyObject *pe_call_kernel(PyObject *module, PyObject *const *arguments, Py_ssize_t argument_count);
