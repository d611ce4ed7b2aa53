"""Load a model, frozen, with LoRA layers to train in its language decoder."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Self

import torch

from agents.backends.local.files import ModelFiles
from agents.backends.local.loading import default_dtype, load_model, loading, pick_device
from agents.backends.local.vision import prepack_vision
from levels.errors import UserError

# Only the decoder's layers go to 4 bits, so that images are encoded as they are in play.
_UNQUANTISED = [
    "lm_head",
    *(
        f"model.{part}"
        for part in ("vision_model", "connector", "vision_tower", "visual", "multi_modal_projector")
    ),
]


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: str
    qlora: bool

    @classmethod
    def choose(cls, device: str | None, dtype: str | None, qlora: bool | None) -> Self:
        """None leaves a choice to what this machine has."""
        found = pick_device(device)
        if dtype is None:
            dtype = "bfloat16" if default_dtype(found) == "bfloat16" else "float32"
        if dtype not in ("float32", "bfloat16"):  # In float16, small gradients vanish.
            raise UserError(f"tuning takes the dtype float32 or bfloat16, not {dtype!r}")
        if qlora and found.type != "cuda":
            raise UserError(f"QLoRA needs a CUDA device, and the device is {found.type}")
        installed = find_spec("bitsandbytes") is not None
        if qlora and not installed:
            raise UserError("QLoRA needs bitsandbytes: run `pip install bitsandbytes`")
        return cls(found, dtype, found.type == "cuda" and installed if qlora is None else qlora)


def load_with_lora(files: ModelFiles, hardware: Hardware, rank: int, seed: int) -> Any:
    """The peft model. The seed fixes its first weights, and torch's own generator is untouched."""
    model = load_model(files, hardware.device, hardware.dtype, **_load_options(hardware))
    prepack_vision(model)
    with loading(f"LoRA layers for {files.name!r}"), torch.random.fork_rng(devices=[]):
        import peft
        from transformers.modeling_layers import GradientCheckpointingLayer

        decoder = model.get_decoder()
        if hardware.device.type == "cpu":
            # The fused kernel's backward pass is the slower one on a CPU.
            decoder.set_attn_implementation("eager")
        if hardware.qlora:  # Memory is short, so activations are recomputed and not kept.
            decoder.activation_checkpointing_enable()
        torch.default_generator.manual_seed(seed)
        config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=_targets(model))
        tuned = peft.get_peft_model(model, config)
    config = tuned.peft_config["default"]
    config.base_model_name_or_path = files.name
    for layer in model.modules():
        if isinstance(layer, peft.tuners.lora.LoraLayer):
            layer.cast_input_dtype_enabled = False  # Autocast does it, with fewer copies.
    # Recomputing activations needs the training mode; dropout stays off, so resuming is exact.
    for layer in decoder.modules():
        layer.training = isinstance(layer, GradientCheckpointingLayer)
    return tuned


def _load_options(hardware: Hardware) -> dict[str, Any]:
    if not hardware.qlora:
        return {}
    from transformers import BitsAndBytesConfig

    four_bits = BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=getattr(torch, hardware.dtype),
        llm_int8_skip_modules=_UNQUANTISED,
    )
    return {"quantization_config": four_bits, "device_map": {"": hardware.device}}


def _targets(model: Any) -> str:
    """A pattern for every linear layer of the decoder, but not the head."""
    from transformers.pytorch_utils import Conv1D

    decoder, head = model.get_decoder(), model.get_output_embeddings()
    prefix = next(name for name, module in model.named_modules() if module is decoder)
    kinds = {
        name.rpartition(".")[2]
        for name, module in decoder.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D) and module is not head
    }
    return rf"{prefix}.*\.({'|'.join(sorted(kinds))})"
