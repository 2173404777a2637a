/* The functions that use CPython's API, because they must be faster than a cffi call or must hold
 * the GIL. pe_export adds them to the package's modules.
 *
 * Each read_ function writes at most PE_MAX_TEXT_CARDS `cards` and returns their count. It returns
 * -1, with no exception set, for input that Python code must read or reject. */
#include "python_objects.h"

/* The GIL keeps two threads from building at once, and a fork from copying a partial table. */
int pe_prepare_table(int table_id) {
    PyGILState_STATE gil = PyGILState_Ensure();
    int max_strength = pe_build_table(table_id);
    PyGILState_Release(gil);
    return max_strength;
}

static ptrdiff_t read_text(PyObject *object, uint8_t *cards) {
    Py_ssize_t length;
    const char *text =
        PyUnicode_CheckExact(object) ? PyUnicode_AsUTF8AndSize(object, &length) : NULL;
    if (text) return pe_parse_cards(text, length, cards);
    PyErr_Clear();
    return -1;
}

/* Read a list or tuple of natural cards, each a number or a name. */
static ptrdiff_t read_sequence(PyObject *sequence, uint8_t *cards) {
    int is_list = PyList_CheckExact(sequence);
    Py_ssize_t card_count = is_list ? PyList_Size(sequence) : PyTuple_Size(sequence);
    for (Py_ssize_t i = 0; i < card_count; i++) {
        PyObject *item = is_list ? PyList_GetItem(sequence, i) : PyTuple_GetItem(sequence, i);
        uint8_t parsed_cards[PE_MAX_TEXT_CARDS];
        int overflow;
        long card = -1;
        if (PyLong_CheckExact(item)) card = PyLong_AsLongAndOverflow(item, &overflow);
        else if (read_text(item, parsed_cards) == 1) card = parsed_cards[0];
        if (card < 0 || card >= PE_JOKER || i == PE_MAX_TEXT_CARDS) return -1;
        cards[i] = (uint8_t)card;
    }
    return card_count;
}

/* This does not import NumPy: until something else does, no object is an array. */
int pe_is_exact_ndarray(PyObject *object) {
    static PyTypeObject *ndarray;
    if (ndarray) return Py_TYPE(object) == ndarray;
    PyObject *module_name = PyUnicode_FromString("numpy");
    PyObject *numpy = module_name ? PyImport_GetModule(module_name) : NULL;
    if (numpy) ndarray = (PyTypeObject *)PyObject_GetAttrString(numpy, "ndarray");
    Py_XDECREF(module_name);
    Py_XDECREF(numpy);
    PyErr_Clear();
    return Py_TYPE(object) == ndarray;
}

/* Read a one-dimensional buffer of integers that are natural cards. */
static ptrdiff_t read_buffer(PyObject *object, uint8_t *cards) {
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO)) {
        PyErr_Clear();
        return -1;
    }
    int has_integers = view.format[0] && !view.format[1] && strchr("BblLiIhHqQ", view.format[0]);
    ptrdiff_t card_count = has_integers && view.ndim == 1 ? view.shape[0] : -1;
    if (card_count > PE_MAX_TEXT_CARDS) card_count = -1;
    for (ptrdiff_t i = 0; i < card_count; i++) {
        const char *item = (const char *)view.buf + i * view.strides[0];
        int64_t card = read_integer(item, (int)view.itemsize, 0);
        if (card < 0 || card >= PE_JOKER) card_count = -1;
        cards[i] = (uint8_t)card;
    }
    PyBuffer_Release(&view);
    return card_count;
}

static ptrdiff_t read_object(PyObject *object, uint8_t *cards) {
    if (PyUnicode_CheckExact(object)) return read_text(object, cards);
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object))
        return read_sequence(object, cards);
    if (object == Py_None) return 0;
    if (PyBytes_CheckExact(object) || pe_is_exact_ndarray(object))
        return read_buffer(object, cards);
    return -1;
}

/* read_cards(cards) returns the card numbers as bytes, or None if read_object fails. */
static PyObject *py_read_cards(PyObject *module, PyObject *object) {
    (void)module;
    uint8_t cards[PE_MAX_TEXT_CARDS];
    ptrdiff_t card_count = read_object(object, cards);
    if (card_count < 0) return Py_NewRef(Py_None);
    return PyBytes_FromStringAndSize((char *)cards, card_count);
}

/* read_rows(sequence) returns a bytearray with one row for each item, padded to equal width with
 * PE_ABSENT. It returns None if read_object fails for any item. */
static PyObject *py_read_rows(PyObject *module, PyObject *sequence) {
    (void)module;
    PyObject *items = PySequence_Tuple(sequence);
    PyObject *rows = items ? PyByteArray_FromStringAndSize(NULL, 0) : NULL;
    Py_ssize_t row_count = rows ? PyTuple_Size(items) : 0;
    Py_ssize_t width = 0;
    for (Py_ssize_t row = 0; row < row_count; row++) {
        uint8_t cards[PE_MAX_TEXT_CARDS];
        ptrdiff_t card_count = read_object(PyTuple_GetItem(items, row), cards);
        if (card_count < 0 ||
            (card_count > width && PyByteArray_Resize(rows, row_count * card_count))) {
            Py_DECREF(rows);
            rows = card_count < 0 ? Py_NewRef(Py_None) : NULL;
            break;
        }
        if (card_count > width) {
            width = card_count;
            row = -1; /* restart with wider rows */
            memset(PyByteArray_AsString(rows), PE_ABSENT, (size_t)(row_count * width));
        } else {
            memcpy(PyByteArray_AsString(rows) + row * width, cards, (size_t)card_count);
        }
    }
    Py_XDECREF(items);
    return rows;
}

/* remove_cards(unseen_mask, cards) calls pe_remove_cards on bytes, and skips PE_UNKNOWN. */
static PyObject *py_remove_cards(PyObject *module, PyObject *const *arguments,
                                 Py_ssize_t argument_count) {
    (void)module;
    if (argument_count != 2)
        return PyErr_Format(PyExc_TypeError, "remove_cards takes unseen_mask and cards");
    char *cards;
    Py_ssize_t card_count;
    long long unseen_mask = PyLong_AsLongLong(arguments[0]);
    if (PyErr_Occurred() || PyBytes_AsStringAndSize(arguments[1], &cards, &card_count)) return NULL;
    return PyLong_FromLongLong(
        pe_remove_cards(unseen_mask, (uint8_t *)cards, (int)card_count, PE_UNKNOWN));
}

/* Indices into `interned_names`: the parameters of evaluate(), and then its plan cache. */
enum { CARDS, BOARD, GAME, RANKING, WILD, PARAMETER_COUNT };
enum { PLAN_CACHE = PARAMETER_COUNT, NAME_COUNT };
static const char *const NAMES[] = {"cards", "board", "game", "ranking", "wild", "_PLAN_CACHE"};
static PyObject *interned_names[NAME_COUNT];

/* Return the strength under a cached plan, or -1 if there is none or the cards are invalid. The
 * module's _PLAN_CACHE maps the options and card counts that Python has validated to a PePlan. */
static int evaluate_with_cached_plan(PyObject *module, PyObject **bound_arguments,
                                     const uint8_t *cards, int hole_count, int board_count) {
    PyObject *cache = PyObject_GetAttr(module, interned_names[PLAN_CACHE]);
    /* CPython preallocates small integers, so these two calls cannot fail. */
    PyObject *py_hole_count = PyLong_FromLong(hole_count);
    PyObject *py_board_count = PyLong_FromLong(board_count);
    PyObject *cache_key = PyTuple_Pack(5, bound_arguments[GAME], bound_arguments[RANKING],
                                       bound_arguments[WILD], py_hole_count, py_board_count);
    PyObject *plan_bytes = cache && cache_key ? PyDict_GetItem(cache, cache_key) : NULL;
    int strength = -1;
    if (plan_bytes && PyBytes_Size(plan_bytes) == sizeof(PePlan)) {
        const PePlan *plan = (const PePlan *)PyBytes_AsString(plan_bytes);
        if (pe_remove_cards(plan->deck_mask, cards, hole_count + board_count, NO_SKIPPED_CARD) >= 0)
            strength =
                pe_evaluate_plan(plan, cards, hole_count, cards + hole_count, board_count, 0, 0);
    }
    Py_XDECREF(cache);
    Py_XDECREF(py_hole_count);
    Py_XDECREF(py_board_count);
    Py_XDECREF(cache_key);
    PyErr_Clear();
    return strength;
}

/* Return the strength for a call of evaluate(), or -1 unless the call is known to be valid. */
static int try_fast_evaluate(PyObject *module, PyObject *const *arguments,
                             Py_ssize_t positional_count, PyObject *keyword_names) {
    PyObject *bound_arguments[PARAMETER_COUNT] = {NULL, Py_None, Py_None, Py_None, Py_None};
    if (positional_count < 1 || positional_count > 2) return -1;
    for (int i = 0; i < positional_count; i++) bound_arguments[i] = arguments[i];
    for (Py_ssize_t i = keyword_names ? PyTuple_Size(keyword_names) : 0; i--;) {
        PyObject *name = PyTuple_GetItem(keyword_names, i);
        PyObject *value = arguments[positional_count + i];
        Py_ssize_t parameter = positional_count;
        while (parameter < PARAMETER_COUNT && name != interned_names[parameter]) parameter++;
        if (parameter == PARAMETER_COUNT) return -1;
        if (parameter > BOARD && value != Py_None && !PyUnicode_CheckExact(value)) return -1;
        bound_arguments[parameter] = value;
    }

    uint8_t cards[2 * PE_MAX_TEXT_CARDS];
    ptrdiff_t hole_count = read_object(bound_arguments[CARDS], cards);
    if (hole_count < 0) return -1;
    ptrdiff_t board_count = read_object(bound_arguments[BOARD], cards + hole_count);
    if (board_count < 0) return -1;
    if (keyword_names || board_count || hole_count < 5 || hole_count > MAX_KEY_CARDS)
        return evaluate_with_cached_plan(module, bound_arguments, cards, (int)hole_count,
                                         (int)board_count);
    if (!pe_tables[PE_HIGH] && !pe_build_table(PE_HIGH)) return -1;

    uint64_t key = 0;
    uint64_t suit_mask = 0;
    for (int i = 0; i < hole_count; i++) {
        if (!(pe_card_suit_mask[cards[i]] & ~suit_mask)) return -1; /* repeated, or not natural */
        key += pe_card_key[cards[i]];
        suit_mask |= pe_card_suit_mask[cards[i]];
    }
    return lookup_strength(pe_tables[PE_HIGH], key, suit_mask);
}

/* Forward a call to a Python function of `module`, which also raises every error. */
static PyObject *call_fallback(PyObject *module, const char *function_name,
                               PyObject *const *arguments, Py_ssize_t positional_count,
                               PyObject *keyword_names) {
    PyObject *function = PyObject_GetAttrString(module, function_name);
    if (!function) return NULL;
    PyObject *result = PyObject_Vectorcall(function, arguments, positional_count, keyword_names);
    Py_DECREF(function);
    return result;
}

static PyObject *py_evaluate(PyObject *module, PyObject *const *arguments,
                             Py_ssize_t positional_count, PyObject *keyword_names) {
    for (int i = 0; !interned_names[NAME_COUNT - 1]; i++) {
        interned_names[i] = PyUnicode_InternFromString(NAMES[i]);
        if (!interned_names[i]) return NULL;
    }
    int strength = try_fast_evaluate(module, arguments, positional_count, keyword_names);
    if (strength >= 0) return PyLong_FromLong(strength);
    return call_fallback(module, "_evaluate", arguments, positional_count, keyword_names);
}

/* Python fills the module's _HIGH_CATEGORIES with the category of each high strength. Until then,
 * every call uses the fallback. */
static PyObject *py_category(PyObject *module, PyObject *const *arguments,
                             Py_ssize_t positional_count, PyObject *keyword_names) {
    static PyObject *high_categories;
    if (!high_categories) {
        high_categories = PyObject_GetAttrString(module, "_HIGH_CATEGORIES");
        if (!high_categories) return NULL;
    }
    if (positional_count == 1 && !keyword_names && PyLong_CheckExact(arguments[0])) {
        PyObject *name = PyList_GetItemRef(high_categories, PyLong_AsSsize_t(arguments[0]));
        if (name) return name;
        PyErr_Clear();
    }
    return call_fallback(module, "_category", arguments, positional_count, keyword_names);
}

/* A method table of one function, and the zeroed entry that ends it. */
#define METHOD_TABLE(name, function, flags) \
    {{name, (PyCFunction)(void (*)(void))function, flags, NULL}}

int pe_export(const char *module_name, const char *function_name, const char *docstring) {
    static PyMethodDef exports[][2] = {
        METHOD_TABLE("read_cards", py_read_cards, METH_O),
        METHOD_TABLE("read_rows", py_read_rows, METH_O),
        METHOD_TABLE("remove_cards", py_remove_cards, METH_FASTCALL),
        METHOD_TABLE("call_kernel", pe_call_kernel, METH_FASTCALL),
        METHOD_TABLE("evaluate", py_evaluate, METH_FASTCALL | METH_KEYWORDS),
        METHOD_TABLE("category", py_category, METH_FASTCALL | METH_KEYWORDS),
    };
    const size_t export_count = sizeof exports / sizeof *exports;
    size_t index = 0;
    while (index < export_count && strcmp(exports[index]->ml_name, function_name)) index++;
    if (index == export_count) return 1;
    PyMethodDef *method = exports[index];

    PyGILState_STATE gil = PyGILState_Ensure();
    if (!method->ml_doc) {
        char *docstring_copy = PyMem_Malloc(strlen(docstring) + 1); /* lives as long as `exports` */
        if (docstring_copy) method->ml_doc = strcpy(docstring_copy, docstring);
    }
    PyObject *module = PyImport_AddModule(module_name);
    int has_failed = !module || PyModule_AddFunctions(module, method);
    PyErr_Clear();
    PyGILState_Release(gil);
    return has_failed;
}
