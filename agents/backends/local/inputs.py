"""Turn a conversation into the model's input."""

import logging
import math
from collections.abc import Sequence
from typing import Any

import torch

from agents.backends.base import ImagePart, ModelError, Part, Tool, Turn, Unsupported
from agents.backends.local.features import ImageEncoder, Layout, input_device
from agents.backends.local.files import ModelFiles, first_line
from agents.backends.local.processor import Processor
from agents.backends.local.request import Placed, Request
from agents.backends.local.template import ChatTemplate
from agents.backends.local.tokens import Ids
from agents.backends.local.vision import on_model

logger = logging.getLogger(__name__)

_NOTABLY_SMALLER = 0.8


class ChatInputs:
    """Fine-tuning uses this too, so it trains on what is later asked."""

    def __init__(
        self,
        files: ModelFiles,
        model: Any,
        template: ChatTemplate,
        processor: Processor | None,
        encoder: ImageEncoder | None,
    ) -> None:
        self.template, self.encoder = template, encoder
        self._files, self._model, self._processor = files, model, processor
        self._device = input_device(model)
        self._image_id = model.config.image_token_id if encoder else None
        self._told_of_shrinking = False
        self.reply_ids = template.reply_ids
        self.gap_ids = template.reply_ids("")
        """What the template puts before a reply: for SmolVLM, the space after "Assistant:"."""
        stops = model.generation_config.eos_token_id
        stops = [*(stops if isinstance(stops, list) else [stops]), template.tokens.end]
        # Qwen3.5 names only the end of a document, and not that of a turn.
        stops += [token for token in template.ending[:1] if token in template.tokens.special]
        self.stop_ids = {token for token in stops if token is not None}
        closing = (*template.ending, *sorted(self.stop_ids))
        self.end_ids = tuple(token for token in closing if token in self.stop_ids)[:1]
        """The token with which the template ends a reply."""

    def request(self, context: Sequence[Part], prompt: str, answering: bool = False) -> Request:
        """One user turn. With `answering`, a model that would think next is past its thinking."""
        return self.conversation([Turn.user(*context, prompt)], (), answering)

    def conversation(
        self, turns: Sequence[Turn], tools: Sequence[Tool], answering: bool = False
    ) -> Request:
        images = [image for turn in turns for image in turn.images]
        self._files.check_input(images)
        text = self.template.render(turns, tools) + self.template.closing * answering
        try:
            if self.encoder is not None:
                return self._laid_out(text, images, self.encoder)
            if images and self._processor is not None:
                extras = on_model(self._model, self._processor.whole(text, images))
                return Request(tuple(extras.pop("input_ids")[0].tolist()), extras=extras)
        except Unsupported:
            raise
        except ValueError as error:  # Qwen's processor refuses a very thin image, for one.
            raise ModelError(f"{self._files.name} refuses an image: {first_line(error)}") from error
        return Request(self.template.tokens.encode(text))

    def embed(self, ids: Ids, images: Sequence[Placed] = ()) -> torch.Tensor:
        """Input embeddings, (tokens, width), with cached image features in their places."""
        tokens = torch.tensor(ids, device=self._device)
        if not images:
            return self._model.get_input_embeddings()(tokens)
        pictured = tokens == self._image_id  # That id may lie past the end of the embeddings.
        embeddings = self._model.get_input_embeddings()(tokens.masked_fill(pictured, 0)).clone()
        embeddings[pictured.to(embeddings.device)] = self._features(images).to(embeddings)
        return embeddings

    def arguments(
        self, request: Request, reply: Ids, start: int = 0, end: int | None = None
    ) -> dict[str, Any]:
        """For the model's own forward pass over part of a request and a reply to it."""
        ids = (request.ids + reply)[:end]
        tokens = torch.tensor([ids], device=self._device)
        found: dict[str, Any] = {"input_ids": tokens[:, start:]}
        if images := request.images_in(start, len(ids)):
            if getattr(self._model.config.vision_config, "deepstack_visual_indexes", None):
                found["mm_encoder_outputs"] = {"image": self._stacked(images)}
            else:
                found = {"inputs_embeds": self.embed(ids[start:], images)[None]}
            if self._model.config.model_type == "gemma3":
                # An image's tokens see each other. The mask counts from the sequence's start.
                found["token_type_ids"] = (tokens == self._image_id).long()
        if request.positions is not None:
            later = request.positions[..., -1:] + torch.arange(1, len(reply) + 1)
            positions = torch.cat([request.positions, later], dim=-1)
            found["position_ids"] = positions[..., start:end].to(self._device)
        for name, value in request.extras.items() if start == 0 else ():
            along_text = "type_ids" in name  # A reply's tokens are of type 0.
            found[name] = torch.nn.functional.pad(value, (0, len(reply))) if along_text else value
        return found

    def _features(self, images: Sequence[Placed]) -> torch.Tensor:
        assert self.encoder is not None
        return torch.cat([self.encoder.features(one.image).to(self._device) for one in images])

    def _stacked(self, images: Sequence[Placed]) -> Any:
        """Qwen3-VL also adds image features to the outputs of its first layers."""
        from transformers.models.qwen3_vl.modeling_qwen3_vl import (
            BaseModelOutputWithDeepstackFeatures,
        )

        width = self._model.config.text_config.hidden_size
        first, *later = ([level] for level in self._features(images).split(width, dim=1))
        return BaseModelOutputWithDeepstackFeatures(pooler_output=first, deepstack_features=later)

    def _laid_out(self, text: str, images: Sequence[ImagePart], encoder: ImageEncoder) -> Request:
        first, *pieces = text.split(encoder.placeholder)
        if len(pieces) != len(images):
            shown = f"{len(pieces)} of {len(images)} images"
            raise Unsupported(f"The chat template of {self._files.name} shows {shown}")
        layouts = [encoder.layout(image) for image in images]
        filled = (layout.text + piece for layout, piece in zip(layouts, pieces, strict=True))
        ids = self.template.tokens.encode(first + "".join(filled))
        places = [at for at, token in enumerate(ids) if token == self._image_id]
        placed, done = [], 0
        for image, layout in zip(images, layouts, strict=True):
            placed.append(Placed(places[done], places[done + layout.tokens - 1] + 1, image))
            done += layout.tokens
            self._tell_of_shrinking(image, layout)
        return Request(ids, tuple(placed), self._positions(ids, layouts))

    def _positions(self, ids: Ids, layouts: Sequence[Layout]) -> torch.Tensor | None:
        """Given in every pass, or the model would work them out from what it last saw."""
        if not hasattr(self._model.model, "get_rope_index"):
            return None
        tokens = torch.tensor([ids])
        return self._model.model.get_rope_index(
            tokens,
            mm_token_type_ids=(tokens == self._image_id).long(),
            image_grid_thw=torch.cat([layout.grid for layout in layouts]) if layouts else None,
        )[0]

    def _tell_of_shrinking(self, image: ImagePart, layout: Layout) -> None:
        height, width = image.pixels.shape[:2]
        if layout.pixels < _NOTABLY_SMALLER * height * width and not self._told_of_shrinking:
            self._told_of_shrinking = True
            logger.warning(
                "%s shrinks a %d x %d px image to the area of a %d px square, so a larger image "
                "size shows it no more; see the model options tiling and max_pixels",
                *(self._files.name, width, height, math.isqrt(layout.pixels)),
            )
