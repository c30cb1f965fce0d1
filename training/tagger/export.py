"""Export PyTorch modules to ONNX."""

import copy
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import BertModel

MIN_OUTLIER_RATIO, SMOOTHING_EXPONENT = 3, 0.7


class _SentenceEncoder(nn.Module):
    """Takes unpadded sequences, so the graph has no attention mask."""

    def __init__(self, encoder: BertModel) -> None:
        super().__init__()
        self.embeddings, self.layers = encoder.embeddings, encoder.encoder.layer

    def forward(self, subword_ids: Tensor) -> Tensor:
        hidden_states: Tensor = self.embeddings(subword_ids)
        for layer in self.layers:
            hidden_states = layer(hidden_states)
        return hidden_states


def export_module(module: nn.Module, inputs: dict[str, Tensor], path: Path, axis: int = 0) -> None:
    """Write `module` to `path`. `inputs` are examples, whose dimension `axis` is dynamic."""
    dimension = torch.export.Dim("size", max=500 if axis else None)
    program = torch.onnx.export(
        module.cpu().eval(),
        kwargs=inputs,
        input_names=[*inputs],
        dynamic_shapes={name: {axis: dimension} for name in inputs},
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    model.graph.ClearField("value_info")
    # The exporter annotates nodes with stack traces, which have local paths.
    for item in (model.graph, *model.graph.node):
        item.ClearField("metadata_props")
    onnx.save(model, path)


def export_encoder(encoder: BertModel, samples: Iterable[Tensor], path: Path) -> None:
    """Write `encoder` to `path`, quantized to int8. `samples` are ids of typical sentences."""
    module = _SentenceEncoder(copy.deepcopy(encoder).cpu().eval())
    _smooth_activations(module, samples)
    export_module(module, {"subword_ids": torch.ones((1, 8), dtype=torch.int64)}, path, axis=1)
    # Without VNNI, the x86 kernel for full-range int8 weights can saturate.
    quantize_dynamic(
        onnx.load(path), path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )


@torch.no_grad()
def _smooth_activations(module: nn.Module, samples: Iterable[Tensor]) -> None:
    """Move the scale of outlying input channels into the weights (SmoothQuant, Xiao et al. 2023).

    Activations share one quantization scale, so an outlier costs all other channels precision.
    """
    layers = [layer for layer in module.modules() if isinstance(layer, nn.Linear)]
    maxima: dict[nn.Module, Tensor] = {layer: torch.tensor(1e-2) for layer in layers}

    def record_maxima(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        maxima[layer] = maxima[layer].maximum(inputs[0].abs().amax((0, 1)))

    hooks = [layer.register_forward_pre_hook(record_maxima) for layer in layers]
    for ids in samples:
        module(ids[None])
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        ratios = maxima[layer] / maxima[layer].median()
        if ratios.max() > MIN_OUTLIER_RATIO:
            scales = ratios.clip(1) ** SMOOTHING_EXPONENT
            layer.weight.mul_(scales)
            layer.register_forward_pre_hook(partial(_scale_inputs, 1 / scales))


def _scale_inputs(scales: Tensor, _layer: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    return inputs[0] * scales
