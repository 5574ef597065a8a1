/* Stand-ins for functions of Python and NumPy that take or give 64-bit indices. */
#pragma once

#include <Python.h>
#include <numpy/ndarrayobject.h>
#include <stdint.h>

/* As PyNumber_AsSsize_t, with OverflowError as the error. */
static inline int64_t wasm32_as_index(PyObject *object, PyObject *error) {
    PyObject *index = PyNumber_Index(object);
    if (!index) return -1;
    int64_t value = PyLong_AsLongLong(index);
    Py_DECREF(index);
    return value;
}

/* As PyArray_NewFromDescr, which takes over the reference to `descr`. */
static inline PyObject *wasm32_array_from_descr(PyTypeObject *type, PyArray_Descr *descr, int rank,
                                                const int64_t *shape, const int64_t *strides, void *data, int flags,
                                                PyObject *base) {
    npy_intp narrow_shape[NPY_MAXDIMS], narrow_strides[NPY_MAXDIMS];
    /* NumPy refuses a higher rank before it reads these. */
    for (int axis = 0; axis < rank && axis < NPY_MAXDIMS; axis++) {
        if (shape[axis] > NPY_MAX_INTP) {
            Py_DECREF(descr);
            return PyErr_Format(PyExc_OverflowError, "an axis of length %lld is too long for NumPy on wasm32",
                                (long long)shape[axis]);
        }
        narrow_shape[axis] = (npy_intp)shape[axis];
        /* Addresses wrap at 32 bits too. */
        narrow_strides[axis] = (npy_intp)strides[axis];
    }
    return PyArray_NewFromDescr(type, descr, rank, narrow_shape, narrow_strides, data, flags, base);
}

/* As PyArray_New, for types whose size is fixed. */
static inline PyObject *wasm32_array_new(PyTypeObject *type, int rank, const int64_t *shape, int type_number,
                                         const int64_t *strides, void *data, int item_size, int flags, PyObject *base) {
    PyArray_Descr *descr = PyArray_DescrFromType(type_number);
    return descr ? wasm32_array_from_descr(type, descr, rank, shape, strides, data, flags, base) : NULL;
}
