"""Quantises the matrices of a safetensors file: each is transposed, checked for NaN, and stored
both as int8 rows and as MXFP4 blocks.

Usage: python quantize.py INPUT.safetensors OUTPUT.safetensors
"""

import json
import mmap
import sys
from collections.abc import Iterator

import tblob

FLOATS = {"F32": "float32", "F16": "float16", "BF16": "bfloat16"}
STORED = {"int8": "I8", "uint8": "U8", "float32": "F32", "float8_e8m0fnu": "F8_E8M0"}
BLOCK = 32

INT8_ROWS = """
scale = float32(max(abs(w), axis=1, keepdims=True)) / 127
int8(round(w / scale)), scale
"""
# The largest float4 is 6, whose exponent is 2. So a scale's exponent is 2 less than its block's.
MXFP4_BLOCKS = """
largest = float32(max(abs(w), axis=-1, keepdims=True))
code = uint8((bitcast(largest, int32) >> 23) - 2, saturate=True)
scale = bitcast(where(isnan(largest), 255, code), float8_e8m0fnu)
pack(float32(w) / scale, float4_e2m1fn), scale
"""


def matrices(path: str) -> Iterator[tuple[str, tblob.Tensor]]:
    """Views of the mapped file, which is read only as they are used."""
    with open(path, "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + int.from_bytes(memory[:8], "little")
    for name, entry in json.loads(memory[8:start]).items():
        if name != "__metadata__" and entry["dtype"] in FLOATS and len(entry["shape"]) == 2:
            (rows, columns), offset = entry["shape"], start + entry["data_offsets"][0]
            stored = tblob.frombuffer(memory, FLOATS[entry["dtype"]], rows * columns, offset)
            yield name, stored.reshape(rows, columns)


def quantize(name: str, matrix: tblob.Tensor) -> dict[str, tblob.Tensor]:
    if tblob.evaluate("any(isnan(w))", w=matrix):
        raise SystemExit(f"{name} has a NaN")
    length, rows = matrix.shape
    # One copy transposes the matrix, and fills its rows up to whole blocks.
    w = tblob.pad(matrix.T, [(0, 0), (0, -length % BLOCK)])
    results = (
        *tblob.evaluate(INT8_ROWS, w=w[:, :length]),
        *tblob.evaluate(MXFP4_BLOCKS, w=w.reshape((rows, -1, BLOCK))),
    )
    parts = ("int8", "int8_scales", "mxfp4", "mxfp4_scales")
    return {f"{name}.{part}": result for part, result in zip(parts, results, strict=True)}


def save(path: str, tensors: dict[str, tblob.Tensor]) -> None:
    """A padded header, and the widest dtypes first, leave every tensor aligned."""
    tensors = dict(sorted(tensors.items(), key=lambda item: -item[1].itemsize))
    header, end = {}, 0
    for name, tensor in tensors.items():
        offsets = [end, end := end + tensor.nbytes]
        header[name] = {"dtype": STORED[tensor.dtype.name], "shape": tensor.shape}
        header[name]["data_offsets"] = offsets
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with open(path, "wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        file.writelines(tensor.view("uint8") for tensor in tensors.values())


def main() -> None:
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    results: dict[str, tblob.Tensor] = {}
    for name, matrix in matrices(sys.argv[1]):
        results |= quantize(name, matrix)
    save(sys.argv[2], results)


if __name__ == "__main__":
    main()
