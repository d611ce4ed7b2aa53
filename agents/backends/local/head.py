"""Logits in float32 from a model in 16 bits.

16 bits round a logit near 20 to a step of 1/8, which would tie many confidences.
"""

from typing import Any

import torch

_ROWS = 4096  # A float32 copy of the whole head could take gigabytes.


def widen_head(model: Any) -> None:
    """Make the model's last layer compute in float32. A quantised one is left as it is."""
    head = model.get_output_embeddings()
    head = getattr(head, "base_layer", head)  # peft adds an adapter's part in this layer's dtype.
    plain = type(head) is torch.nn.Linear and not hasattr(head, "quantization_scheme")
    if not plain or head.weight.dtype == torch.float32:
        return
    from accelerate.utils import align_module_device

    def forward(hidden: torch.Tensor) -> torch.Tensor:
        with align_module_device(head):  # A device_map may have offloaded the weights.
            hidden = hidden.to(head.weight.device, torch.float32)
            logits = torch.cat([hidden @ rows.float().T for rows in head.weight.split(_ROWS)], -1)
            return logits if head.bias is None else logits + head.bias

    head.forward = forward
