"""Load weights, quietly, onto the best device."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from agents.backends.base import FatalModelError
from agents.backends.local.files import ModelFiles, first_line

# While it loads, transformers changes settings of the whole process, such as the default dtype.
_LOADING = threading.RLock()


def pick_device(device: str | None) -> torch.device:
    if device is None:
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        return torch.empty(0, device=device).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise FatalModelError(f"Cannot use the device {device!r}: {first_line(error)}") from error


def default_dtype(device: torch.device) -> str:
    """Many CPUs only emulate 16-bit arithmetic, several times slower than float32."""
    if device.type != "cuda":
        return "float32"
    return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"


@contextmanager
def loading(what: str) -> Iterator[None]:
    """Keep transformers off the terminal, and turn whatever it raises into one clear error."""
    with _LOADING, warnings.catch_warnings(action="ignore"):
        from transformers.utils import logging

        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity(logging.CRITICAL)
        logging.disable_progress_bar()
        try:
            yield
        except FatalModelError:
            raise
        except Exception as error:
            cause = first_line(error)
            if "trust_remote_code" in str(error):
                cause = "it needs code of its own, which is never run"
            raise FatalModelError(f"Cannot load {what}: {cause}") from error
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()


def load_model(files: ModelFiles, device: torch.device, dtype: str, **more: Any) -> Any:
    """`more` goes to `from_pretrained`."""
    with loading(f"the model {files.name!r}"):
        import transformers
        from transformers.quantizers import AutoQuantizationConfig

        if isinstance(scheme := more.get("quantization_config"), dict):
            more["quantization_config"] = AutoQuantizationConfig.from_dict(scheme)
        auto = "AutoModelForImageTextToText" if files.sees_images else "AutoModelForCausalLM"
        model, report = getattr(transformers, auto).from_pretrained(
            files.folder,
            dtype=getattr(torch, dtype),
            trust_remote_code=False,
            use_safetensors=True,
            output_loading_info=True,
            **more,
        )
        if report["missing_keys"]:  # transformers would fill these with random numbers.
            raise ValueError(f"its weights lack {min(report['missing_keys'])}")
        return (model if more.get("device_map") is not None else model.to(device)).eval()


def add_adapter(model: Any, folder: Path) -> list[str]:
    """Put a LoRA adapter's layers into the model, and give the names of its tensors.

    It is not merged: 16-bit weights would round small changes away.
    """
    with loading(f"the adapter {folder}"):
        from peft import PeftModel, get_peft_model_state_dict
        from safetensors import safe_open

        tuned = PeftModel.from_pretrained(model, str(folder))
        with safe_open(folder / "adapter_model.safetensors", framework="pt") as file:
            names = list(file.keys())
        # peft only warns, and then answers as the base model would.
        wanted = set(get_peft_model_state_dict(tuned, save_embedding_layers=False))
        if missing := wanted - set(names):
            raise ValueError(f"it was made for another model (it lacks {min(missing)})")
        model.eval()
        return names
