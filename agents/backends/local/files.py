"""Find, check and identify a model's files without loading torch or any weights."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agents.backends.base import FatalModelError, Part, Unsupported

_SMALL_FILES = ["*.json", "*.jinja", "*.model", "merges.txt", "vocab.txt"]
_TOKENIZER_FILES = ["tokenizer.json", "tokenizer.model", "vocab.json", "vocab.txt"]


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str
    sees_images: bool
    chat_template: str
    config: dict[str, Any] = field(compare=False)

    def check_input(self, context: Sequence[Part]) -> None:
        if not self.sees_images and not all(isinstance(part, str) for part in context):
            raise Unsupported(f"{self.name} is a text-only model and was given images")


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def find_model(name: str, revision: str | None = None) -> ModelFiles:
    """A folder, or a hub model, which is downloaded unless a whole copy is in the hub cache."""
    try:
        folder = Path(name).expanduser()
        if name and folder.is_dir():
            if revision:
                raise ValueError("a folder has no revisions")
            small = {path for pattern in _SMALL_FILES for path in folder.glob(pattern)}
            digest = _hash_files([*small, *_weights(folder)])
            return _checked(folder.resolve().name, folder, digest)
        if folder.is_absolute() or name.startswith(".") or folder.exists():
            raise ValueError("there is no such folder")
        return _from_hub(name, revision)
    except Exception as error:  # The hub client and safetensors raise many unrelated types.
        raise FatalModelError(f"Cannot load the model {name!r}: {first_line(error)}") from error


def hash_adapter(folder: Path) -> str:
    files = [folder / "adapter_config.json", folder / "adapter_model.safetensors"]
    try:
        for path in files:
            if not path.is_file():
                raise ValueError(f"it has no {path.name}")
        if _read_json(files[0]).get("peft_type") != "LORA":
            raise ValueError("it is not a LoRA adapter")
        _check_tensors(files[1])
        return _hash_files(files)
    except (OSError, ValueError) as error:
        raise FatalModelError(f"Cannot load the adapter {folder}: {first_line(error)}") from error


def _from_hub(name: str, revision: str | None) -> ModelFiles:
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    cached = try_to_load_from_cache(name, "config.json", revision=revision)
    if isinstance(cached, str):
        try:
            return _checked(name, Path(cached).parent, Path(cached).parent.name)
        except (OSError, ValueError):
            pass  # An interrupted download: finish it.
    try:
        folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
    except GatedRepoError as error:
        raise ValueError("it is gated: accept its terms, then run `hf auth login`") from error
    except RepositoryNotFoundError as error:
        raise ValueError("it is neither a folder nor a hub model that you can read") from error
    snapshot_download(
        name,
        revision=folder.name,
        allow_patterns=[*_SMALL_FILES, "model*.safetensors"],
        ignore_patterns=["*/*", "trainer_state.json", "*_results.json"],
    )
    return _checked(name, folder, folder.name)


def _checked(name: str, folder: Path, revision: str) -> ModelFiles:
    config = _read_json(folder / "config.json")
    if not isinstance(config.get("model_type"), str):
        raise ValueError("its config.json has no model_type")
    for path in _weights(folder):
        _check_tensors(path)
    if not any((folder / file).is_file() for file in _TOKENIZER_FILES):
        raise ValueError("it has no tokenizer")
    sees_images = "vision_config" in config
    if sees_images and not any(folder.glob("*processor_config.json")):
        raise ValueError("it has no preprocessor_config.json")
    return ModelFiles(name, folder, revision, sees_images, _chat_template(folder), config)


def _weights(folder: Path) -> list[Path]:
    index = folder / "model.safetensors.index.json"
    if (folder / "model.safetensors").is_file():
        return [folder / "model.safetensors"]
    if not index.is_file():
        raise ValueError("it has no model.safetensors (pickled weights are not read)")
    return [folder / shard for shard in set(_read_json(index)["weight_map"].values())]


def _check_tensors(path: Path) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy"):
            pass
    except SafetensorError as error:
        raise ValueError(f"{path.name} is damaged or incomplete") from error


def _chat_template(folder: Path) -> str:
    if (folder / "chat_template.jinja").is_file():
        return (folder / "chat_template.jinja").read_text(encoding="utf-8-sig")
    for file in ("chat_template.json", "tokenizer_config.json"):
        if (folder / file).is_file() and (found := _read_json(folder / file).get("chat_template")):
            if isinstance(found, list):
                return {entry["name"]: entry["template"] for entry in found}["default"]
            return found
    raise ValueError("it has no chat template; use its instruction-tuned version")


def _read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise ValueError(f"it has no {path.name}")
    try:
        value = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path.name} is not JSON ({error})") from error
    if not isinstance(value, dict):
        raise ValueError(f"{path.name} is not a JSON object")
    return value


def _hash_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]
