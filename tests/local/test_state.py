"""No request leaves anything behind for the next."""

import pytest

from agents.backends import load_backend
from agents.backends.base import Decoding, Reply
from agents.backends.budget import Budget
from agents.backends.cache import CachedBackend
from agents.backends.local import LocalBackend, vision
from agents.backends.store import Store
from tests.local.tiny import PROMPTS, image, scenes

SHORT = Decoding(max_tokens=4)


@pytest.mark.parametrize("kind", ["qwen2_5_vl", "qwen3_vl", "qwen3_5", "gemma3"])
@pytest.mark.parametrize("known", [True, False])
def test_a_reply_does_not_depend_on_earlier_requests(tiny, monkeypatch, kind, known):
    if not known:  # As for a family that the back end has not been told of.
        monkeypatch.setattr(vision, "SEPARABLE", ())
    backend = LocalBackend(tiny(kind), thinking_tokens=0)
    contexts = [[], scenes(2), [image(5, 32, 96)]]
    first = [backend.generate(context, PROMPTS[:1], SHORT) for context in contexts]
    again = [backend.generate(context, PROMPTS[:1], SHORT) for context in contexts[::-1]]
    assert again[::-1] == first


@pytest.mark.parametrize(
    ("kind", "served"),
    [("qwen2_5_vl", False), ("qwen3_vl", False), ("qwen3_5", False)]
    + [(kind, True) for kind in ("idefics3", "gemma3", "llava", "qwen3")],
)
def test_replies_cached_with_stale_positions_are_not_served(tiny, tmp_path, kind, served):
    class Stale(LocalBackend):
        def generate(self, context, prompts, decoding):
            return [Reply(text="stored")]

    name = f"hf:{tiny(kind)}"
    first_scope = {"name": name, "revision": None, "options": {}}
    old = CachedBackend(Stale(tiny(kind)), Store(tmp_path / "replies"), Budget(), first_scope)
    old.generate([], ["?"], SHORT)
    old.close()
    (reply,) = load_backend(name, cache=tmp_path).generate([], ["?"], SHORT)
    assert (reply.text == "stored") == served
