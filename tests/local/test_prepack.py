import copy

import pytest
import torch
from transformers import Idefics3Config, Idefics3ForConditionalGeneration

from agents.backends.local.prepack import PrepackedLinear, can_prepack
from agents.backends.local.vision import prepack_vision

SMALL = {
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


@pytest.mark.parametrize(("capability", "packed"), [("AVX512", True), ("AVX2", False)])
def test_the_encoder_is_packed_only_where_that_is_faster(monkeypatch, capability, packed):
    torch.manual_seed(0)
    vision = {**SMALL, "image_size": 32, "patch_size": 8}
    config = Idefics3Config(vision_config=vision, text_config={**SMALL, "model_type": "llama"})
    stock = Idefics3ForConditionalGeneration(config).eval()
    if not can_prepack(stock):
        pytest.skip("needs oneDNN on x86")
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    ours, pixels = copy.deepcopy(stock), torch.randn(1, 3, 32, 32)
    prepack_vision(ours)
    assert any(isinstance(layer, PrepackedLinear) for layer in ours.modules()) == packed
    with torch.inference_mode():
        torch.testing.assert_close(
            *(model.model.vision_model(pixels).last_hidden_state for model in (ours, stock))
        )
