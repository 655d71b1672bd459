"""A trained model as a part of a bundle, and back again."""

from dataclasses import asdict

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from polyco.model.bundle import Part
from training.core.model import Model, Shape

# Seven bits, since processors without VNNI overflow on eight.
_LARGEST_WEIGHT = 63
# Beyond nearly every input of a trained model.
_LARGEST_INPUT = 10
# A sigmoid or tanh of this is 1 exactly.
_SATURATED = 50


def to_part(model: Model, transformer: dict | None) -> Part:
    model = model.cpu()
    weights = {name: x.detach().numpy().astype(np.float16) for name, x in model.weights.items()}
    if model.shape.contexts:
        # The standardising of the vectors from below is folded into the layer that reads them.
        scaled = (model.weights["context"] / model.spread[:, None]).detach()
        weights["context"] = scaled.numpy().astype(np.float16)
        shift = model.centre @ torch.from_numpy(weights["context"]).float()
        weights["context.bias"] = (model.weights["context.bias"] - shift).detach().numpy()
    kept = {f"recurrent.{name}": x.numpy().astype(np.float16) for name, x in model.recurrent.state_dict().items()}
    for name, pair in model.adapters.items():
        kept[f"{name}.down"], kept[f"{name}.up"] = (x.detach().numpy().astype(np.float16) for x in pair)
    return {
        **weights,
        **kept,
        "weights": [name for name in weights if not name.startswith("side.")],
        "graph": np.frombuffer(_graph(model), np.uint8),
        "shape": asdict(model.shape),
        "layout": model.layout,
        "shortlist": model.shape.shortlist,
        "transformer": transformer,
        "adapters": list(model.adapters),
    }


def from_part(part: Part, kind: type[Model] = Model, device: str = "cpu") -> Model:
    model = kind(Shape(**part["shape"]), device)
    model.is_folded = True
    with torch.no_grad():
        for name, weight in [*model.weights.items(), *model.recurrent.named_parameters("recurrent")]:
            weight.copy_(torch.from_numpy(part[name].astype(np.float32)))
    return model


def _graph(model: Model) -> bytes:
    """ONNX Runtime rounds each input and state to 8 bits by the range of the whole batch, so that one document would
    change another's result. Two extra inputs and two extra units, held at the limits, keep that range constant.
    """
    hidden, width = model.shape.hidden, model.shape.hidden + 2
    held = np.zeros((2, 1, width), np.float32)
    held[..., hidden:] = 1, -1
    real = np.concatenate([np.arange(hidden), width + np.arange(hidden)])
    constants = {
        "low": np.array(-_LARGEST_INPUT, np.float32),
        "high": np.array(_LARGEST_INPUT, np.float32),
        "one more": np.array([0, 0, 0, 0, 0, 1]),
        "joined": np.array([0, 0, -1]),
        "by window": np.array([1, -1, 1]),
        "held": held,
        "saturated": np.array(_SATURATED, np.float32),
        "unpadded": np.array([0, 0, 0, 0, 0, 0, 0, -2]),
    }
    steps = [
        helper.make_node("Clip", ["inputs", "low", "high"], ["clipped"]),
        helper.make_node("Pad", ["clipped", "one more", "low"], ["with low"]),
        helper.make_node("Pad", ["with low", "one more", "high"], ["source0"]),
        helper.make_node("Reshape", ["lengths", "by window"], ["windows"]),
        helper.make_node("Shape", ["windows"], ["rows"]),
        helper.make_node("Expand", ["held", "rows"], ["first state"]),
        helper.make_node("Mul", ["first state", "saturated"], ["first cell"]),
    ]
    sources = [(model.shape.inputs + 2, np.arange(model.shape.inputs)), (2 * width, real)][: model.shape.layers]
    for n, source in enumerate(sources):
        both = [_gates(way.state_dict(), *source) for way in model.recurrent[2 * n :][:2]]
        inputs, states, constants[f"B{n}"] = map(np.stack, zip(*both))
        for name, weights in ((f"W{n}", inputs), (f"R{n}", states)):
            scale = constants[f"{name}scale"] = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-9)
            constants[name] = np.rint(weights / scale[:, None]).astype(np.int8)
            constants[f"{name}zero"] = np.zeros(scale.shape, np.int8)
        scales = [f"{name}{n}{what}" for name in "WR" for what in ("scale", "zero")]
        steps += [
            helper.make_node(
                "DynamicQuantizeLSTM",
                [f"source{n}", f"W{n}", f"R{n}", f"B{n}", "lengths", "first state", "first cell", "", *scales],
                [f"ways{n}"],
                domain="com.microsoft",
                direction="bidirectional",
                hidden_size=width,
            ),
            helper.make_node("Transpose", [f"ways{n}"], [f"sides{n}"], perm=[0, 2, 1, 3]),
        ]
        if n + 1 < len(sources):
            steps.append(helper.make_node("Reshape", ["sides0", "joined"], ["source1"]))
    steps += [
        helper.make_node("Sum", [f"sides{n}" for n in range(len(sources))], ["sum"]),
        helper.make_node("Pad", ["sum", "unpadded"], ["real"]),
        helper.make_node("Reshape", ["real", "joined"], ["states"]),
    ]
    graph = helper.make_graph(
        steps,
        "encoder",
        [
            helper.make_tensor_value_info("inputs", TensorProto.FLOAT, ["steps", "batch", model.shape.inputs]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["batch"]),
        ],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["steps", "batch", 2 * hidden])],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()


def _gates(layer: dict[str, torch.Tensor], width: int, real: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One direction's input weights, state weights and biases. Of its `width` inputs, only the `real` ones count."""
    hidden = layer["weight_hh_l0"].shape[1]

    def arranged(values: torch.Tensor) -> np.ndarray:
        # PyTorch orders the gates input, forget, cell, output; ONNX has input, output, forget, cell.
        gates = values.numpy().reshape(4, hidden, -1)[[0, 3, 1, 2]]
        return np.pad(gates, ((0, 0), (0, 2), (0, 0))).reshape(4 * (hidden + 2), -1).T

    inputs = np.zeros((width, 4 * (hidden + 2)), np.float32)
    inputs[real] = arranged(layer["weight_ih_l0"])
    biases = arranged(layer["bias_ih_l0"] + layer["bias_hh_l0"]).reshape(4, -1).copy()
    # The held units forget nothing and show everything.
    biases[1:3, hidden:] = _SATURATED
    states = np.pad(arranged(layer["weight_hh_l0"]), ((0, 2), (0, 0)))
    return inputs, states, np.concatenate([biases.ravel(), np.zeros(biases.size, np.float32)])
