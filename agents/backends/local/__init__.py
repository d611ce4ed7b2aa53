"""Models run in this process through transformers. Importing this loads no torch.

Options, as `--model-option NAME=VALUE`:

- `chat_template_kwargs`, `processor_kwargs`, `model_kwargs`: JSON objects for the chat template,
  the image processor and `from_pretrained`. They are part of the model's identity.
  `enable_thinking`, `max_pixels`, `device_map`, `attn_implementation` and `quantization_config` are
  also options by themselves. Quantisation needs its own package, such as bitsandbytes.
- `tiling` (false): let the processor cut images into tiles. SmolVLM2 then needs num2words, as it
  does with `processor_kwargs`. Models with no such switch, like LLaVA-NeXT, always tile.
- `feature_cache`: where processes share encoded images, up to 2 GiB. By default `features/` in the
  cache folder.
- `prefix_cache_mib` (2048): memory for contexts. Raise it for a large model with many workers.
- `share_prefix` (true): with false, each request is read whole.
- `batch_size` (16 on CUDA, else 1): how many threads' calls may share a packed pass. Batching can
  change the last bits of a probability.

A context is read in chunks, and each chunk's cache is kept across prompts, steps and turns. On the
general path, each prompt goes on from a fork of transformers' own cache. On the packed path
(SmolVLM, and text-only Llama, Mistral and Qwen with no sliding window) the prompts of a call also
go through the model together. A quantised checkpoint or any loading argument takes the general
path. With LongRoPE, or recurrent layers other than Qwen3.5's, the context is read again for each
prompt.

Untiled, SmolVLM sees a square of the next multiple of 64 px, up to its own size; Qwen sees about
the image's size, within `max_pixels`; Gemma 3 sees 896 px, InternVL 448 and LLaVA-OneVision 384.
LLaVA's templates put a turn's images before its text, so a scene's name does not stand beside its
picture. Gemma 3 overflows float16, and gets float32 on a card without bfloat16.

Up to `thinking_tokens` of thinking do not count against a reply's limit, and `score` measures after
an empty block of thinking. A model takes tools if its template shows their schemas and writes calls
between <tool_call> tags, as Qwen3-VL's and Qwen3.5's do.
"""

from agents.backends.local.backend import LocalBackend

__all__ = ["LocalBackend"]
