"""A loaded model that answers requests by the packed path or the general one."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch

from agents.backends.base import (
    ContextOverflow,
    Decoding,
    ModelError,
    Part,
    Reply,
    Token,
    Tool,
    Turn,
)
from agents.backends.local import replies, sampling
from agents.backends.local.calls import split_calls
from agents.backends.local.families import SMOLVLM
from agents.backends.local.files import ModelFiles, first_line
from agents.backends.local.general import Forward, GeneralReader
from agents.backends.local.head import widen_head
from agents.backends.local.inputs import ChatInputs
from agents.backends.local.loading import add_adapter, load_model, loading, pick_device
from agents.backends.local.options import Options
from agents.backends.local.packed import PackedDecoder, can_pack
from agents.backends.local.prefixes import Prefixes
from agents.backends.local.processor import load_processor
from agents.backends.local.request import Request
from agents.backends.local.shared import SharedReader, new_prefix_cache
from agents.backends.local.template import ChatTemplate
from agents.backends.local.tokens import Spelling
from agents.backends.local.vision import image_encoder, prepack_vision
from agents.backends.store import make_key
from agents.backends.thinking import split_thinking
from agents.backends.turns import describe_turns

_GPU_BATCH = 16
_PREFIX_MIB = 2048
_DECODER_PARTS = ("text_model", "language_model", "lm_head")


class Engine:
    def __init__(
        self,
        files: ModelFiles,
        template: ChatTemplate,
        options: Options,
        *,
        device: str | None,
        dtype: str,
        adapter: tuple[Path, str] | None,
        feature_cache: Path | None,
        share_prefix: bool,
        batch_size: int | None,
        prefix_cache_mib: int | None,
    ) -> None:
        self._name, self._thinking_tokens = files.name, options.thinking_tokens
        processor = load_processor(files, options)  # It fails in seconds, and weights in minutes.
        model = load_model(files, pick_device(device), dtype, **options.loading)
        vision_identity = files.revision
        if loaded_with := options.settings(files).get("model_kwargs"):
            vision_identity += f"+{make_key(loaded_with)}"
        if adapter is not None:
            tensors = add_adapter(model, adapter[0])
            if not all(any(part in name for part in _DECODER_PARTS) for name in tensors):
                vision_identity += f"+{adapter[1]}"
        batch = batch_size or (_GPU_BATCH if model.device.type == "cuda" else 1)
        # Packing rebuilds layers from their weights, which would undo any special way of loading.
        as_stored = not options.loading and "quantization_config" not in files.config
        packs = share_prefix and as_stored
        if packs:
            prepack_vision(model)
        encoder = image_encoder(model, files, processor, vision_identity, feature_cache, batch)
        self.model = model
        self.inputs = ChatInputs(files, model, template, processor, encoder)
        self._limit = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._empty_thoughts = template.empty_thoughts()
        self._turn = threading.Lock()
        self._decoder = None
        kept_bytes = (_PREFIX_MIB if prefix_cache_mib is None else prefix_cache_mib) * 2**20
        if (
            packs
            and can_pack(model)
            and (model.config.model_type in SMOLVLM or not files.sees_images)
        ):
            self._decoder = PackedDecoder(model, batch)
            self._prefixes = new_prefix_cache(self._decoder, kept_bytes, prefix_cache_mib is None)
        else:
            with loading(f"the model {files.name!r}"):
                self._forward = Forward(model)
            widen_head(model)
            separable = encoder is not None or not files.sees_images
            shares = share_prefix and separable and self._forward.resumes
            self._caches = Prefixes(kept_bytes) if shares else None

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        requests = [self.inputs.request(context, prompt) for prompt in prompts]
        return self._write(requests, context, prompts, decoding)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        key = make_key(describe_turns(turns), list(map(dict, tools)))
        written = self._write([self.inputs.conversation(turns, tools)], [], [key], decoding)
        return [split_calls(reply, tools, key[:8]) for reply in written] if tools else written

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        requests = [self.inputs.request(context, prompt, answering=True) for prompt in prompts]
        ids = [self.inputs.reply_ids(text) if text else () for text in continuations]
        with self._reader(requests, max(map(len, ids))) as reader:
            if self._empty_thoughts:
                reader = replies.PastThinking(reader, len(requests), self._empty_thoughts)
            return replies.score(reader, len(requests), ids)

    def _write(
        self,
        requests: Sequence[Request],
        context: Sequence[Part],
        prompts: Sequence[str],
        decoding: Decoding,
    ) -> list[Reply]:
        """`context` and `prompts` only seed the random draws."""
        greedy = decoding.temperature == 0 and not decoding.margin_threshold
        template = self.inputs.template
        groups = [
            [
                replies.Draft(
                    index,
                    sampling.generator(decoding.seed, context, prompt, sample, path),
                    first_rank=path if greedy else 0,
                    spelling=Spelling(template.tokens, template.opened),
                    thinking_tokens=self._room_to_think(requests[index], decoding),
                )
                for path in range(decoding.paths)
            ]
            for index, prompt in enumerate(prompts)
            for sample in range(decoding.samples)
        ]
        with self._reader(requests, decoding.max_tokens) as reader:
            drafts = [draft for group in groups for draft in group]
            replies.write(reader, drafts, decoding, self.inputs.stop_ids)
        return [self._reply(group, requests[group[0].request]) for group in groups]

    def _room_to_think(self, request: Request, decoding: Decoding) -> int:
        if not self._limit:
            return self._thinking_tokens
        return min(self._thinking_tokens, self._limit - len(request.ids) - decoding.max_tokens)

    def _reply(self, paths: Sequence[replies.Draft], request: Request) -> Reply:
        best = paths[sampling.most_confident([path.margins[path.thought :] for path in paths])]
        assert best.spelling is not None
        written = zip(best.spelling.pieces(best.ids), best.logprobs, best.margins, strict=True)
        tokens = [Token(text=text, logprob=logprob, margin=gap) for text, logprob, gap in written]
        if opened := self.inputs.template.opened:  # Or thinking that is cut off would be the text.
            tokens.insert(0, Token(text=opened, logprob=0.0))
        whole = Reply(
            text="".join(token.text for token in tokens),
            tokens=tuple(tokens),
            finish="stop" if best.stopped else "length",
            prompt_tokens=len(request.ids),
            completion_tokens=sum(len(path.ids) + path.stopped for path in paths),
            reasoning_tokens=sum(path.thought for path in paths),
        )
        return split_thinking(whole)

    @contextmanager
    def _reader(
        self, requests: Sequence[Request], reply_tokens: int
    ) -> Iterator[replies.LogitSource]:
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
                        yield GeneralReader(self._forward, self.inputs, self._caches, requests)
        except torch.OutOfMemoryError as error:
            raise ModelError(f"{self._name} ran out of memory: {first_line(error)}") from error
