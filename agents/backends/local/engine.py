"""A loaded model that answers requests by the tuned path or the plain one."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch

from agents.backends.base import ContextOverflow, Decoding, ModelError, Part, Reply, Token
from agents.backends.local import replies, sampling
from agents.backends.local.files import ModelFiles, first_line
from agents.backends.local.inputs import ChatInputs, Request
from agents.backends.local.loading import add_adapter, load_model, pick_device
from agents.backends.local.packed import PackedDecoder, can_pack
from agents.backends.local.plain import PlainReader
from agents.backends.local.shared import SharedReader, new_prefix_cache
from agents.backends.local.vision import FAMILY, image_encoder, prepack_vision
from agents.backends.thinking import split_thinking

_GPU_BATCH = 16


class Engine:
    def __init__(
        self,
        files: ModelFiles,
        *,
        device: str | None,
        dtype: str,
        adapter: tuple[Path, str] | None,
        feature_cache: Path | None,
        share_prefix: bool,
        batch_size: int | None,
    ) -> None:
        self._name = files.name
        model = load_model(files, pick_device(device), dtype)
        vision_identity = files.revision
        if adapter is not None:
            tensors = add_adapter(model, adapter[0])
            if any("text_model" not in name and "lm_head" not in name for name in tensors):
                vision_identity += f"+{adapter[1]}"
        batch = batch_size or (_GPU_BATCH if model.device.type == "cuda" else 1)
        in_family = model.config.model_type in FAMILY
        tuned = share_prefix and can_pack(model) and (in_family or not files.sees_images)
        if share_prefix:
            prepack_vision(model)
        encoder = image_encoder(model, files, vision_identity, feature_cache, batch)
        self.model = model
        self.inputs = ChatInputs(files, model, encoder)
        self._limit = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._turn = threading.Lock()
        self._decoder = None
        if tuned:
            self._decoder = PackedDecoder(model, batch)
            self._prefixes = new_prefix_cache(self._decoder)

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        requests = [self.inputs.request(context, prompt) for prompt in prompts]
        greedy = decoding.temperature == 0 and not decoding.margin_threshold
        groups = [
            [
                replies.Draft(
                    index,
                    sampling.generator(decoding.seed, context, prompt, sample, path),
                    first_rank=path if greedy else 0,
                )
                for path in range(decoding.paths)
            ]
            for index, prompt in enumerate(prompts)
            for sample in range(decoding.samples)
        ]
        with self._reader(requests, decoding.max_tokens) as reader:
            drafts = [draft for group in groups for draft in group]
            replies.write(reader, drafts, decoding, self.inputs.stop_ids)
        return [split_thinking(self._reply(group, requests[group[0].request])) for group in groups]

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        requests = [self.inputs.request(context, prompt) for prompt in prompts]
        ids = [self.inputs.reply_ids(text) if text else () for text in continuations]
        with self._reader(requests, max(map(len, ids))) as reader:
            return replies.score(reader, len(requests), ids)

    def _reply(self, paths: Sequence[replies.Draft], request: Request) -> Reply:
        best = paths[sampling.most_confident([path.margins for path in paths])]
        pieces = self.inputs.pieces(best.ids)
        return Reply(
            text="".join(pieces),
            tokens=tuple(
                Token(text=text, logprob=logprob, margin=margin)
                for text, logprob, margin in zip(pieces, best.logprobs, best.margins, strict=True)
            ),
            finish="stop" if best.stopped else "length",
            prompt_tokens=len(request.ids),
            completion_tokens=sum(len(path.ids) + path.stopped for path in paths),
        )

    @contextmanager
    def _reader(self, requests: Sequence[Request], reply_tokens: int) -> Iterator[replies.Reader]:
        longest = max(len(request.ids) for request in requests)
        if self._limit and longest + reply_tokens > self._limit:
            raise ContextOverflow(
                f"{self._name} takes {self._limit} tokens, but the request has {longest} "
                f"and its reply may have {reply_tokens}"
            )
        try:
            with torch.inference_mode():
                if self._decoder is not None:
                    yield SharedReader(self._decoder, self.inputs, self._prefixes, requests)
                else:
                    with self._turn:  # Some models keep the state of a sequence on themselves.
                        yield PlainReader(self.model, self.inputs, requests)
        except torch.OutOfMemoryError as error:
            raise ModelError(f"{self._name} ran out of memory: {first_line(error)}") from error
