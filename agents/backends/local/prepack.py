"""Lay weights out once for oneDNN, which torch otherwise does again in every multiplication.

That costs most when few tokens are read, as in generation. The operators are the ones that
torch's compiler emits; where they are missing, the model is left as it is.
"""

import platform
from typing import Any

import torch


class PrepackedLinear(torch.nn.Module):
    """A linear layer for inference on the CPU, with an optional tanh GELU after it."""

    def __init__(self, linear: torch.nn.Linear, gelu: bool = False) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), None)
        self._bias = None if linear.bias is None else linear.bias.detach().clone()
        self._after: tuple[str, list[float], str] = (
            ("gelu", [], "tanh") if gelu else ("none", [], "")
        )

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._weight, self._bias, *self._after)


def can_prepack(model: Any) -> bool:
    if model.device.type != "cpu" or platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    try:
        linear = torch.nn.utils.skip_init(torch.nn.Linear, 8, 8, dtype=model.dtype)
        PrepackedLinear(linear, gelu=True)(torch.zeros(1, 8, dtype=model.dtype))
    except (AttributeError, RuntimeError):
        return False
    return True


def prepack(module: torch.nn.Module) -> None:
    """Replace every linear layer inside the module. It can no longer be trained or saved."""
    activation = type(getattr(module, "activation_fn", None)).__name__
    if activation == "GELUTanh" and type(getattr(module, "fc1", None)) is torch.nn.Linear:
        module.fc1 = PrepackedLinear(module.fc1, gelu=True)
        module.activation_fn = torch.nn.Identity()
    for name, child in module.named_children():
        # peft reads the weights of an adapter's own layers, and for DoRA those of the base too.
        if hasattr(module, "base_layer") and (name != "base_layer" or module.lora_variant):
            continue
        if type(child) is torch.nn.Linear:
            setattr(module, name, PrepackedLinear(child))
        else:
            prepack(child)
