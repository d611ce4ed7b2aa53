"""A model in training: its loss, its updates, and its state as bytes."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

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
from agents.tuning.course import Lesson
from agents.tuning.lora import Hardware, load_with_lora
from agents.tuning.settings import TuneSettings
from levels.errors import LevelError, UserError

_MAX_GRADIENT_NORM = 1.0
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class Pass(NamedTuple):
    """One sequence for the model to read."""

    request: Request
    reply: Ids
    taught: list[int]
    """The places of the tokens that have a loss."""

    @property
    def ids(self) -> Ids:
        return self.request.ids + self.reply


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

    def learn(self, batch: Sequence[Lesson], rate: float) -> float:
        """Make one update, and give the loss before it. Each example counts the same."""
        total = 0.0
        self._optimizer.zero_grad()
        for example in batch:  # One at a time: nothing is padded, and memory stays small.
            for part, _ in self._losses(example):
                loss = part / len(batch)
                loss.backward()
                total += loss.item()
        norm = torch.nn.utils.clip_grad_norm_(self._weights.values(), _MAX_GRADIENT_NORM)
        if not norm.isfinite():
            raise UserError("training has diverged; start again with a lower --learning-rate")
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        return total

    @torch.no_grad()
    def assess(self, examples: Iterable[Lesson]) -> tuple[float, float]:
        """The mean loss, and the share that greedy decoding would give word for word."""
        rows = [
            (sum(loss.item() for loss, _ in parts), all(same for _, same in parts))
            for parts in (list(self._losses(example)) for example in examples)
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

    def passes(self, example: Lesson) -> list[Pass]:
        """An example's tokens, if they fit the model. No image is encoded.

        A reply that stands unchanged in the next request is learnt there, so a conversation
        takes one pass, unless pictures were removed or the template rewrites earlier turns.
        """
        passes: list[Pass] = []
        for turns, tools, said in example.exchanges:
            request = self.inputs.conversation(turns, tools)
            written = self.inputs.reply_ids(self.inputs.template.written(said))
            reply = self._closing + written + self.inputs.end_ids
            length = len(request.ids) + len(reply)
            if self._limit and length > self._limit:
                raise LevelError(
                    f"{example.level} comes to {length} tokens, and {self._name} takes "
                    f"{self._limit}; lower --image-size, or leave that level out"
                )
            taught = list(range(len(request.ids), length))
            if passes and request.ids[: len(passes[-1].ids)] == passes[-1].ids:
                taught = passes.pop().taught + taught
            passes.append(Pass(request, reply, taught))
        return passes

    def _losses(self, example: Lesson) -> Iterator[tuple[torch.Tensor, bool]]:
        """Each pass's part of the mean loss, and whether greedy decoding would give its tokens."""
        passes = self.passes(example)
        count = sum(len(one.taught) for one in passes)
        for logits, wanted in map(self._predict, passes):
            loss = cross_entropy(logits, wanted) * (len(wanted) / count)
            yield loss, logits.argmax(-1).equal(wanted)

    def _predict(self, one: Pass) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits for each taught token, and those tokens."""
        device, half = self._hardware.device, self._hardware.dtype == "bfloat16"
        arguments = self.inputs.arguments(one.request, one.reply[:-1])
        taught = torch.tensor(one.taught, device=device)
        if self._trims_logits:
            arguments["logits_to_keep"] = taught - 1
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            logits = self.model(**arguments, use_cache=False).logits[0]
        logits = logits if self._trims_logits else logits[taught - 1]
        return logits.float(), torch.tensor(one.ids, device=device)[taught]
