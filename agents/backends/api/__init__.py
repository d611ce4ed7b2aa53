"""`openai:NAME`: OpenAI, and any server that speaks its chat completions.

Each `--model-option` is a request field, except these:

- `extra_body={"top_k":20}` is merged into the request, as by OpenAI's client. `{"google": ...}`
  alone stays under `extra_body`, where Gemini reads it.
- `extra_headers={"X-Title":"rooms"}` adds to our headers, or replaces them.
- `detail=low` sets the `detail` of each image.
- `sees_images` and `takes_tools`, true or false, override what the probe found.
- `normal_finish=NAME` is a `finish_reason` of this server's own that means a normal end.

For SmolVLM on a CPU, start `transformers serve FOLDER --dtype float32` with `"do_image_splitting":
false` in the folder's preprocessor_config.json.
"""

from agents.backends.api.backend import OpenAIBackend

__all__ = ["OpenAIBackend"]
