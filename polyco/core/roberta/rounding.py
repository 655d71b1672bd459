"""RoBERTa's layers as an ONNX graph, with the adapters merged and the weights rounded to 8 bits."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from polyco.core.encoders import open_session
from polyco.core.roberta.files import Adapters, Pretrained, adapter_product
from polyco.core.roberta.onnx_file import Graph
from polyco.core.roberta.pieces import with_marks

# Raise it whenever the graph changes, so that cached ones are not used.
VERSION = 1
INPUT = "pieces"
# Each weight by its name in the bare model.
Weights = Callable[[str], np.ndarray]
# Shows which dimensions run large. They are the same few in any text.
_SAMPLE = '"I have sold my boat," Ida Brook told the harbour master in May 1921. He thanked her.\nWhy had nobody asked?'


@cache
def settings() -> tuple[str, ...]:
    """Sums of 8-bit products overflow on an x86 processor that lacks VNNI.

    The setting that prevents it halves the speed on any other, so a small product shows whether it is needed.
    """
    graph, size = Graph(INPUT), 64
    steps, scale = np.full((size, size), 127, np.int8), np.full(size, 1 / 127, np.float32)
    product = graph.add("com.microsoft.DynamicQuantizeMatMul", graph.as_float(INPUT), steps, scale)
    (sums,) = open_session(graph.file([product])).run(None, {INPUT: np.ones((size, size), np.int64)})
    # Without the first, idle threads spin while the other stages run.
    return "session.force_spinning_stop", *([] if np.allclose(sums, size) else ["session.x64quantprecision"])


def rounded_graph(pretrained: Pretrained, weights: Weights, adapters: Adapters) -> bytes:
    """From one window's pieces to their vectors. A first graph is run on a sample, to fit the second's rounding."""
    pieces = with_marks(pretrained, pretrained.tokenizer.encode(_SAMPLE, add_special_tokens=False).ids)
    rough = _Builder(pretrained, weights, adapters, {})
    names, graph = rough.normalised, rough.graph.file(list(rough.normalised.values()))
    del rough
    samples = dict(zip(names, open_session(graph, settings=settings()).run(None, {INPUT: pieces[None]})))
    del graph
    fitted = _Builder(pretrained, weights, adapters, samples)
    return fitted.graph.file([fitted.output])


class _Builder:
    """Every state has the shape (1, pieces, width). `samples` are states after each normalisation, by its name."""

    def __init__(
        self, pretrained: Pretrained, weights: Weights, adapters: Adapters, samples: Mapping[str, np.ndarray]
    ) -> None:
        self._config, self._weights, self._adapters, self._samples = pretrained.config, weights, adapters, samples
        self.graph = Graph(INPUT)
        self.normalised: dict[str, str] = {}
        norms = [self._embeddings()]
        for number in range(pretrained.depth):
            layer = f"encoder.layer.{number}"
            norms.append(self._feed_forward(layer, self._attention(f"{layer}.attention", norms[-1])))
        groups = [[self.normalised[norms[number]] for number in group] for group in pretrained.spec["layers"]]
        self.output = self.graph.add("Concat", *(self.graph.add("Mean", *group) for group in groups), axis=2)

    def _embeddings(self) -> str:
        add, weights = self.graph.add, self._weights
        table, scales = _rounded(weights("embeddings.word_embeddings.weight"))
        words = add("Mul", self.graph.as_float(add("Gather", table, INPUT)), add("Gather", scales[:, None], INPUT))
        # RoBERTa's positions begin after the padding's number.
        places = weights("embeddings.position_embeddings.weight")[self._config["pad_token_id"] + 1 :]
        places = places + weights("embeddings.token_type_embeddings.weight")[0]
        used = add("Slice", places, np.array([0], np.int64), add("Shape", INPUT, start=1))
        return self._normalise("embeddings", add("Add", words, used))

    def _attention(self, name: str, norm: str) -> str:
        joined = self._evened_linear(norm, *(f"{name}.self.{x}" for x in ("query", "key", "value")))
        parts = self.graph.add_many("Split", 3, joined, axis=2)
        mixed = self.graph.add(
            "com.microsoft.MultiHeadAttention", *parts, num_heads=self._config["num_attention_heads"]
        )
        change = self._linear(mixed, *self._merged(f"{name}.output.dense"))
        return self._normalise(f"{name}.output", self.graph.add("Add", self.normalised[norm], change))

    def _feed_forward(self, name: str, norm: str) -> str:
        add = self.graph.add
        wide = add("com.microsoft.FastGelu", self._evened_linear(norm, f"{name}.intermediate.dense"))
        # A few pieces have peaks that would leave the others no precision, so each is scaled by its own.
        peaks = add("Max", add("ReduceMax", wide, axes=[2]), np.ones(1, np.float32))
        matrix, bias = self._merged(f"{name}.output.dense")
        change = add("Mul", self._linear(add("Div", wide, peaks), matrix, np.zeros_like(bias)), peaks)
        return self._normalise(f"{name}.output", add("Add", self.normalised[norm], add("Add", change, bias)))

    def _normalise(self, name: str, states: str) -> str:
        """Returns `name`, under which the result is in `normalised`."""
        gain, bias = (self._weights(f"{name}.LayerNorm.{x}") for x in ("weight", "bias"))
        epsilon = float(self._config["layer_norm_eps"])
        self.normalised[name] = self.graph.add("LayerNormalization", states, gain, bias, epsilon=epsilon)
        return name

    def _evened_linear(self, norm: str, *names: str) -> str:
        """A few dimensions are twenty times the rest. Half their size moves to the weights (Xiao and others 2023)."""
        states = self.normalised[norm]
        matrix, bias = map(np.concatenate, zip(*map(self._merged, names)))
        if norm not in self._samples:
            return self._linear(states, matrix, bias)
        sample = self._samples[norm][0]
        centre = sample.mean(axis=0)
        reach = np.abs(sample - centre).max(axis=0)
        shrink = np.sqrt(np.maximum(reach / np.median(reach), 1))
        evened = self.graph.add("Mul", self.graph.add("Sub", states, centre), 1 / shrink)
        return self._linear(evened, matrix * shrink, bias + matrix @ centre)

    def _linear(self, states: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        steps, scales = _rounded(matrix)
        return self.graph.add("com.microsoft.DynamicQuantizeMatMul", states, steps.T, scales, "", bias)

    def _merged(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A linear layer's matrix, as (outputs, inputs), and its bias."""
        matrix = self._weights(f"{name}.weight")
        if name in self._adapters:
            matrix = matrix + adapter_product(self._adapters[name])
        return matrix, self._weights(f"{name}.bias")


def _rounded(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole steps, and each row's size of a step."""
    scales = np.maximum(np.abs(matrix).max(axis=1) / 127, np.finfo(np.float32).tiny)
    steps = matrix / scales[:, None]
    return steps.round(out=steps).astype(np.int8), scales
