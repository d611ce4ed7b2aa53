"""Turn a context and a prompt into the model's input, and token ids back into text."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Any

import torch
from PIL import Image

from agents.backends.base import ImagePart, Part
from agents.backends.local.files import ModelFiles
from agents.backends.local.loading import loading
from agents.backends.local.vision import ImageEncoder

Ids = tuple[int, ...]

# Some templates print today's date, which would change replies from one day to the next.
_TEMPLATE_DATE = date(2025, 1, 1)
_MARK = "REPLY0MARK"


@dataclass(frozen=True)
class Request:
    """One user turn, up to the point where the reply starts."""

    ids: Ids
    images: tuple[tuple[int, ImagePart], ...] = ()
    """Images whose features we cache, each with the position of its first token."""
    extras: dict[str, Any] = field(default_factory=dict)
    """For other vision models, what their own processor made."""


class ChatInputs:
    """Applies the chat template. Fine-tuning uses it too, so it trains on what is later asked."""

    def __init__(self, files: ModelFiles, model: Any, encoder: ImageEncoder | None) -> None:
        self.encoder = encoder
        self._files = files
        self._model = model
        self._lock = threading.Lock()  # Fast tokenizers change their own settings in each call.
        with loading(f"the tokenizer or processor of {files.name!r}"):
            from transformers import AutoProcessor, AutoTokenizer

            self._processor = None
            self._tokenizer = AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False)
            if files.sees_images and encoder is None:
                self._processor = AutoProcessor.from_pretrained(
                    files.folder, trust_remote_code=False
                )
                for tiling in ("do_image_splitting", "crop_to_patches", "do_pan_and_scan"):
                    if hasattr(self._processor.image_processor, tiling):
                        setattr(self._processor.image_processor, tiling, False)
            added = self._tokenizer.added_tokens_decoder.values()
            control = [re.escape(token.content) for token in added if token.special]
            self._control = re.compile("|".join([*control, "<image>"]))
            self._opening = self._render(["?"])
            whole = self._render(["?"], reply=_MARK)
        gap = whole.removeprefix(self._opening).partition(_MARK)[0]
        self._gap = gap if gap.isspace() else ""
        self.gap_ids = self.reply_ids("")
        """What the template puts before a reply: for SmolVLM, the space after "Assistant:"."""
        stops = model.generation_config.eos_token_id
        self.stop_ids = {*(stops if isinstance(stops, list) else [stops])}
        self.stop_ids = (self.stop_ids | {self._tokenizer.eos_token_id}) - {None}
        closing = (*self._encode(whole.partition(_MARK)[2]), *sorted(self.stop_ids))
        self.end_ids = tuple(token for token in closing if token in self.stop_ids)[:1]
        """The token with which the template ends a reply."""

    def request(self, context: Sequence[Part], prompt: str) -> Request:
        images = [part for part in context if isinstance(part, ImagePart)]
        self._files.check_input(context)
        text = self._render([*context, prompt])
        if not images:
            return Request(self._encode(text))
        if self.encoder is None:
            return self._processed(text, images)
        frame = "<fake_token_around_image>"
        text = text.replace("<image>", f"{frame}<global-img><image>{frame}")
        ids: list[int] = []
        placed: list[tuple[int, ImagePart]] = []
        image_id = self._model.config.image_token_id
        for token in self._encode(text):
            if token == image_id:
                image = images[len(placed)]
                placed.append((len(ids), image))
                ids += [token] * self.encoder.token_count(image)
            else:
                ids.append(token)
        return Request(tuple(ids), tuple(placed))

    def reply_ids(self, text: str) -> Ids:
        """The tokens with which the model itself would start a reply with this text."""
        text = self._as_text(self._gap + text.removeprefix(self._gap))
        opening, whole = self._encode(self._opening), self._encode(self._opening + text)
        return whole[len(opening) :] if whole[: len(opening)] == opening else self._encode(text)

    def embed(self, ids: Ids, images: Sequence[tuple[int, ImagePart]] = ()) -> torch.Tensor:
        """Input embeddings, (tokens, width), with cached image features in their places."""
        tokens = torch.tensor(ids, device=self._model.device)
        embeddings = self._model.get_input_embeddings()(tokens).clone()
        for start, image in images:
            assert self.encoder is not None
            features = self.encoder.features(image)
            embeddings[start : start + len(features)] = features
        return embeddings

    def arguments(self, request: Request, reply: Ids) -> dict[str, Any]:
        """For the model's own forward pass over a request and a reply to it."""
        ids = request.ids + reply
        if request.images:
            return {"inputs_embeds": self.embed(ids, request.images)[None]}
        extras = {
            # Token types run along the text, and a reply is of type 0.
            name: torch.nn.functional.pad(value, (0, len(reply))) if "type_ids" in name else value
            for name, value in request.extras.items()
        }
        return {"input_ids": torch.tensor([ids], device=self._model.device), **extras}

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """Each token's text. A character split over tokens goes to the one that completes it."""
        pieces, done = [], 0
        for end in range(1, len(ids) + 1):
            with self._lock:
                text = self._tokenizer.decode(
                    list(ids[:end]), skip_special_tokens=True, clean_up_tokenization_spaces=False
                )
            if end < len(ids):
                text = text.rstrip("\ufffd")
            pieces.append(text[done:])
            done = max(done, len(text))
        return pieces

    def _encode(self, text: str) -> Ids:
        with self._lock:
            return tuple(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _as_text(self, text: str) -> str:
        """A zero-width space keeps "<image>" and the like from acting as control tokens."""
        text = text.encode(errors="replace").decode()
        return self._control.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)

    def _render(self, parts: Sequence[Part], reply: str | None = None) -> str:
        messages = [{"role": "user", "content": self._content(parts)}]
        if reply is not None:
            messages.append({"role": "assistant", "content": self._content([reply])})
        return self._tokenizer.apply_chat_template(
            messages,
            chat_template=self._files.chat_template,
            add_generation_prompt=reply is None,
            tokenize=False,
            strftime_now=_TEMPLATE_DATE.strftime,
        )

    def _content(self, parts: Sequence[Part]) -> str | list[dict[str, str]]:
        content: list[dict[str, str]] = []
        for is_text, run in groupby(parts, key=lambda part: isinstance(part, str)):
            if is_text:
                content.append({"type": "text", "text": self._as_text("".join(map(str, run)))})
            else:
                content += [{"type": "image"} for _ in run]
        return content if self._files.sees_images else content[0]["text"]

    def _processed(self, text: str, images: Sequence[ImagePart]) -> Request:
        assert self._processor is not None
        pictures = [Image.fromarray(image.pixels).convert("RGB") for image in images]
        with self._lock:
            made = self._processor(
                text=[text], images=[pictures], add_special_tokens=False, return_tensors="pt"
            )
        extras = dict(made.to(self._model.device, dtype=self._model.dtype))
        extras.pop("attention_mask", None)
        return Request(tuple(extras.pop("input_ids")[0].tolist()), extras=extras)
