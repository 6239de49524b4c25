"""Usage: python transpose.py path/to/libtblob.so"""

import ctypes as C
import sys
from contextlib import ExitStack

TB_FLOAT32 = 0
lib = C.CDLL(sys.argv[1])
lib.tb_last_error.restype = C.c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(lib.tb_last_error().decode())


with ExitStack() as handles:

    def make(function: str, *arguments: object) -> C.c_void_p:
        handle = C.c_void_p()
        check(getattr(lib, function)(*arguments, C.byref(handle)))
        handles.callback(lib.tb_release, handle)
        return handle

    values, result = (C.c_float * 6)(0, 1, 2, 3, 4, 5), (C.c_float * 6)()
    matrix = make("tb_wrap", values, (C.c_int64 * 2)(2, 3), 2, TB_FLOAT32, None)
    output = make("tb_wrap", result, (C.c_int64 * 2)(3, 2), 2, TB_FLOAT32, None)
    check(lib.tb_copy(output, make("tb_transpose", matrix), None))
    print(*(int(value) for value in result))
    try:
        check(lib.tb_copy(output, matrix, None))
    except RuntimeError as error:
        print(error)
