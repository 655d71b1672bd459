"""Writes the little of ONNX that the encoder needs. The `onnx` package would add 24 MB to every install.

The numbers are those of the fields and types in onnx.proto.
"""

import struct
from collections.abc import Sequence

import numpy as np

_TYPES = {"float32": 1, "int8": 3, "int64": 7}
_FLOAT, _INTEGER, _INTEGERS = 1, 2, 7
_IR_VERSION, _OPERATOR_SETS = 8, {"": 17, "com.microsoft": 1}
Attribute = float | int | list[int]


class Graph:
    """Its one input is a row of integers."""

    def __init__(self, input_name: str) -> None:
        self._fields = [_field(2, "encoder"), _field(11, _declared(input_name, "int64"))]

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Attribute) -> str:
        """The name of the result. An input is a name or a constant; an operator may begin with its domain."""
        return self.add_many(operator, 1, *inputs, **attributes)[0]

    def add_many(self, operator: str, count: int, *inputs: str | np.ndarray, **attributes: Attribute) -> list[str]:
        domain, _, kind = operator.rpartition(".")
        node = [_field(1, x if isinstance(x, str) else self._constant(x)) for x in inputs]
        results = [f"{kind}{len(self._fields)}.{number}" for number in range(count)]
        node += [*(_field(2, name) for name in results), _field(4, kind), _field(7, domain)]
        node += [_field(5, _field(1, name) + _attribute(value)) for name, value in attributes.items()]
        self._fields.append(_field(1, b"".join(node)))
        return results

    def as_float(self, name: str) -> str:
        return self.add("Cast", name, to=_TYPES["float32"])

    def file(self, outputs: Sequence[str]) -> bytes:
        graph = [*self._fields, *(_field(12, _declared(name, "float32")) for name in outputs)]
        sets = [_field(8, _field(1, domain) + _field(2, version)) for domain, version in _OPERATOR_SETS.items()]
        # One join, so that the weights are copied once.
        return b"".join([_field(1, _IR_VERSION), *sets, _head(7, sum(map(len, graph))), *graph])

    def _constant(self, values: np.ndarray) -> str:
        name, data = f"constant{len(self._fields)}", values.astype(values.dtype.newbyteorder("<")).tobytes()
        shape = b"".join(_field(1, size) for size in values.shape)
        self._fields.append(_field(5, shape + _field(2, _TYPES[values.dtype.name]) + _field(8, name) + _field(9, data)))
        return name


def _attribute(value: Attribute) -> bytes:
    if isinstance(value, float):
        return _field(2, value) + _field(20, _FLOAT)
    if isinstance(value, int):
        return _field(3, value) + _field(20, _INTEGER)
    return b"".join(_field(8, x) for x in value) + _field(20, _INTEGERS)


def _declared(name: str, kind: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _TYPES[kind])))


def _field(number: int, value: float | int | str | bytes) -> bytes:
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _head(number, len(data)) + data


def _head(number: int, length: int) -> bytes:
    return _varint(number << 3 | 2) + _varint(length)


def _varint(value: int) -> bytes:
    """Of a number that is not negative."""
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
