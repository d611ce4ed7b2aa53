"""A model in training: its loss, its updates, and its state as bytes."""

import inspect
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from safetensors.torch import save
from torch.nn.functional import cross_entropy

from agents.backends.local.files import ModelFiles
from agents.backends.local.inputs import ChatInputs
from agents.backends.local.options import Options
from agents.backends.local.processor import load_processor
from agents.backends.local.request import Request
from agents.backends.local.template import ChatTemplate
from agents.backends.local.tokens import Ids
from agents.backends.local.vision import image_encoder
from agents.tuning.examples import Example
from agents.tuning.lora import Hardware, load_with_lora
from agents.tuning.settings import TuneSettings
from levels.errors import LevelError, UserError

_MAX_GRADIENT_NORM = 1.0
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class Learner:
    def __init__(
        self, files: ModelFiles, hardware: Hardware, settings: TuneSettings, features: Path | None
    ) -> None:
        self._name, self._hardware = files.name, hardware
        template, processor = ChatTemplate(files, {}), load_processor(files, Options())
        self._peft = load_with_lora(files, hardware, settings.rank, settings.seed)
        self.model = model = self._peft.get_base_model()
        encoder = image_encoder(model, files, processor, files.revision, features)
        self.inputs = ChatInputs(files, model, template, processor, encoder)
        # A model that thinks learns to close its thinking first, or it would answer inside it.
        self._closing = template.tokens.encode(template.closing)
        self._limit = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._trims_logits = "logits_to_keep" in inspect.signature(model.forward).parameters
        self._weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
        self._optimizer = torch.optim.AdamW(self._weights.values(), weight_decay=0.0)

    def learn(self, batch: Sequence[Example], rate: float) -> float:
        """Make one update, and give the loss before it. Each example counts the same."""
        total = 0.0
        self._optimizer.zero_grad()
        for example in batch:  # One at a time: nothing is padded, and memory stays small.
            loss = cross_entropy(*self._predict(example)) / len(batch)
            loss.backward()
            total += loss.item()
        norm = torch.nn.utils.clip_grad_norm_(self._weights.values(), _MAX_GRADIENT_NORM)
        if not norm.isfinite():
            raise UserError("training has diverged; start again with a lower --learning-rate")
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        return total

    @torch.no_grad()
    def assess(self, examples: Iterable[Example]) -> tuple[float, float]:
        """The mean loss, and the share of replies that greedy decoding would give word for word."""
        rows = [
            (cross_entropy(logits, reply).item(), float(logits.argmax(-1).equal(reply)))
            for logits, reply in map(self._predict, examples)
        ]
        losses, matches = zip(*rows, strict=True)
        return sum(losses) / len(rows), sum(matches) / len(rows)

    def adapter_files(self) -> dict[str, bytes]:
        """The adapter in peft's own layout."""
        from peft import get_peft_model_state_dict

        config = self._peft.peft_config["default"].to_dict() | {"inference_mode": True}
        tensors = get_peft_model_state_dict(self._peft, save_embedding_layers=False)
        return {
            "adapter_config.json": json.dumps(config, indent=2, sort_keys=True).encode(),
            "adapter_model.safetensors": save(tensors, {"format": "pt"}),
        }

    def state(self, notes: dict[str, str]) -> bytes:
        """The weights and the optimiser's state, as a safetensors file."""
        tensors = {}
        for name, weight in self._weights.items():
            tensors[name] = weight.detach()
            tensors |= {f"{name}/{key}": t for key, t in self._optimizer.state[weight].items()}
        return save(tensors, notes)

    def restore(self, file: Path) -> None:
        from safetensors.torch import load

        tensors = load(file.read_bytes())
        if any(n not in tensors or tensors[n].shape != w.shape for n, w in self._weights.items()):
            raise UserError(f"{file} does not fit this model")
        state = {}
        for number, (name, weight) in enumerate(self._weights.items()):
            weight.data.copy_(tensors[name])
            if f"{name}/step" in tensors:
                state[number] = {key: tensors[f"{name}/{key}"].clone() for key in _ADAM_STATE}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})

    def close(self) -> None:
        if self.inputs.encoder is not None:
            self.inputs.encoder.close()

    def tokens(self, example: Example) -> tuple[Request, Ids]:
        """The request and the reply, if they fit the model. No image is encoded."""
        request = self.inputs.request(example.context, example.prompt)
        reply = self._closing + self.inputs.reply_ids(example.reply) + self.inputs.end_ids
        length = len(request.ids) + len(reply)
        if self._limit and length > self._limit:
            raise LevelError(
                f"{example.level} comes to {length} tokens, and {self._name} takes {self._limit}; "
                "lower --image-size, or leave that level out"
            )
        return request, reply

    def _predict(self, example: Example) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits for each token of the reply, and those tokens."""
        request, reply = self.tokens(example)
        arguments = self.inputs.arguments(request, reply[:-1])
        if self._trims_logits:
            arguments["logits_to_keep"] = len(reply)
        device, half = self._hardware.device, self._hardware.dtype == "bfloat16"
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            logits = self.model(**arguments, use_cache=False).logits[0, -len(reply) :]
        return logits.float(), torch.tensor(reply, device=device)
