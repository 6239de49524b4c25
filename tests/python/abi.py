"""libtblob through ctypes alone, and DLPack's Python protocol on top of it."""

import ctypes as C
import os

lib = C.CDLL(os.environ["TBLOB_LIBRARY"])
lib.tb_last_error.restype = C.c_char_p
lib.tb_status_name.restype = C.c_char_p

api = C.pythonapi
api.PyCapsule_GetPointer.restype = C.c_void_p
api.PyCapsule_GetPointer.argtypes = [C.py_object, C.c_char_p]
api.PyCapsule_SetName.argtypes = [C.py_object, C.c_char_p]
api.PyCapsule_New.restype = C.py_object
api.PyCapsule_New.argtypes = [C.c_void_p, C.c_char_p, C.c_void_p]
VERSIONED, USED = b"dltensor_versioned", b"used_dltensor_versioned"


class Refused(Exception):
    pass


def call(name, *arguments):
    if status := getattr(lib, name)(*arguments):
        raise Refused(f"{lib.tb_status_name(status).decode()}: {lib.tb_last_error().decode()}")


def ask(kind, name, *arguments):
    result = kind()
    call(name, *arguments, C.byref(result))
    return result


def handles(tensors):
    return (C.c_void_p * len(tensors))(*(tensor.handle for tensor in tensors))


def operations():
    return [ask(C.c_char_p, "tb_op_name", op).value.decode() for op in range(lib.tb_op_count())]


def op_named(name):
    return ask(C.c_int32, "tb_op_from_name", name.encode())


def arity(name):
    least = C.c_int32()
    ask(C.c_int32, "tb_op_arity", op_named(name), C.byref(least))
    return least.value


class Tensor:
    handle = None

    def __init__(self, maker, *arguments):
        self.handle = ask(C.c_void_p, maker, *arguments)

    def __del__(self, release=lib.tb_release):
        release(self.handle)

    @classmethod
    def of(cls, value):
        if isinstance(value, bool):
            return cls("tb_scalar_bool", value)
        if isinstance(value, int):
            return cls("tb_scalar_int", C.c_int64(value))
        if isinstance(value, float):
            return cls("tb_scalar_float", C.c_double(value))
        if isinstance(value, complex):
            return cls("tb_scalar_complex", C.c_double(value.real), C.c_double(value.imag))
        capsule = value.__dlpack__(max_version=(1, 1))
        tensor = cls("tb_from_dlpack", C.c_void_p(api.PyCapsule_GetPointer(capsule, VERSIONED)))
        api.PyCapsule_SetName(capsule, USED)
        return tensor

    def __dlpack__(self, **_):
        return api.PyCapsule_New(ask(C.c_void_p, "tb_to_dlpack", self.handle), VERSIONED, None)

    def __dlpack_device__(self):
        return 1, 0

    def reshape(self, *shape):
        return Tensor("tb_reshape", self.handle, (C.c_int64 * len(shape))(*shape), len(shape))

    def transpose(self):
        return Tensor("tb_transpose", self.handle)

    def slice(self, axis, *bounds):
        return Tensor("tb_slice", self.handle, axis, *map(C.c_int64, bounds))

    def cast(self, dtype):
        return Tensor(
            "tb_clone", self.handle, ask(C.c_int32, "tb_dtype_from_name", dtype.encode()), 1
        )


def apply(name, *values):
    inputs = [Tensor.of(value) for value in values]
    return Tensor("tb_apply_new", op_named(name), handles(inputs), len(inputs), None)


def copy(dst, src):
    output, source = Tensor.of(dst), Tensor.of(src)
    call("tb_copy", output.handle, source.handle, None)
