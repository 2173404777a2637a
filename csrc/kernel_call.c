/* Checks the arguments of a kernel that numba compiled, and calls its entry point.
 *
 * An entry point takes its arguments as 64-bit words: one for an integer, and for an array its
 * address and then its shape. A tuple is its items in order. The entry point writes its result to
 * the first word, and returns 0 if it raised an exception. */
#include "python_objects.h"

enum { MAX_WORDS = 64, MAX_DIMENSIONS = 3 };

/* The results of has_dtype and the append_ functions. Only FAILED leaves an exception set. */
enum { FAILED = -1, MISMATCHED, MATCHED };

typedef struct {
    int count;
    int64_t values[MAX_WORDS];
} Words;

const PeBuiltKernel *pe_find_kernel(const char *symbol) {
    for (const PeBuiltKernel *kernel = pe_built_kernels; kernel->symbol; kernel++)
        if (!strcmp(kernel->symbol, symbol)) return kernel;
    return NULL;
}

static int has_dtype(PyObject *array, PyObject *expected) {
    static PyObject *name;
    if (!name) {
        name = PyUnicode_InternFromString("dtype");
        if (!name) return FAILED;
    }
    PyObject *dtype = PyObject_GetAttr(array, name);
    if (!dtype) return FAILED;
    int result = PyObject_RichCompareBool(dtype, expected, Py_EQ);
    Py_DECREF(dtype);
    return result;
}

/* `type` is a pair of a dtype and a number of dimensions. */
static int append_array(Words *words, PyObject *type, PyObject *array) {
    if (!pe_is_exact_ndarray(array)) return MISMATCHED;
    int result = has_dtype(array, PyTuple_GetItem(type, 0));
    if (result != MATCHED) return result;
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)) {
        PyErr_Clear();
        return MISMATCHED;
    }
    /* Dask delivers unaligned arrays, which x86-64 and AArch64 read correctly. */
    result = view.ndim == PyLong_AsLong(PyTuple_GetItem(type, 1));
    if (result == MATCHED) {
        words->values[words->count++] = (int64_t)(intptr_t)view.buf;
        for (int axis = 0; axis < view.ndim; axis++)
            words->values[words->count++] = view.shape[axis];
    }
    /* The caller's reference to the array keeps its memory alive. */
    PyBuffer_Release(&view);
    return result;
}

static int append_integer(Words *words, PyObject *integer) {
    if (!PyIndex_Check(integer)) return MISMATCHED;
    words->values[words->count++] = (int64_t)PyLong_AsUnsignedLongLongMask(integer);
    if (!PyErr_Occurred()) return MATCHED;
    PyErr_Clear();
    return MISMATCHED;
}

/* `type` is an ArgumentType of kernels/toolchain/signatures.py. */
static int append_argument(Words *words, PyObject *type, PyObject *value) {
    if (words->count + 1 + MAX_DIMENSIONS > MAX_WORDS) {
        PyErr_Format(PyExc_TypeError, "a kernel takes at most %d words", MAX_WORDS);
        return FAILED;
    }
    if (PyTuple_CheckExact(type)) return append_array(words, type, value);
    if (type == (PyObject *)&PyBytes_Type) {
        if (!PyBytes_CheckExact(value)) return MISMATCHED;
        words->values[words->count++] = (int64_t)(intptr_t)PyBytes_AsString(value);
        words->values[words->count++] = PyBytes_Size(value);
        return MATCHED;
    }
    if (!PyList_Check(type)) return append_integer(words, value);

    Py_ssize_t item_count = PyList_Size(type);
    int result = PyTuple_Check(value) && PyTuple_Size(value) == item_count;
    for (Py_ssize_t i = 0; result == MATCHED && i < item_count; i++)
        result = append_argument(words, PyList_GetItem(type, i), PyTuple_GetItem(value, i));
    return result;
}

static PyObject *run_entry(PeKernelEntry entry, Words *words) {
    if (!entry) return PyLong_FromLong(0);
    int64_t succeeded;
    Py_BEGIN_ALLOW_THREADS
    succeeded = entry(words->values);
    Py_END_ALLOW_THREADS
    if (!succeeded) return PyErr_Format(PyExc_RuntimeError, "a kernel raised an exception");
    return PyLong_FromLongLong(words->values[0]);
}

/* call_kernel(entries, arguments), which kernels/toolchain/loader.py describes. */
PyObject *pe_call_kernel(PyObject *module, PyObject *const *arguments, Py_ssize_t argument_count) {
    (void)module;
    if (argument_count != 2 || !PyList_Check(arguments[0]))
        return PyErr_Format(PyExc_TypeError, "call_kernel takes a list of entries and a tuple");
    for (Py_ssize_t i = 0; i < PyList_Size(arguments[0]); i++) {
        PyObject *entry = PyList_GetItem(arguments[0], i);
        Words words;
        words.count = 0;
        int result = append_argument(&words, PyTuple_GetItem(entry, 0), arguments[1]);
        if (result == FAILED) return NULL;
        if (result == MATCHED) {
            uintptr_t address = (uintptr_t)PyLong_AsVoidPtr(PyTuple_GetItem(entry, 1));
            return run_entry((PeKernelEntry)address, &words);
        }
    }
    Py_RETURN_NONE;
}
