import copy

import pytest
import torch
from transformers import AutoModelForImageTextToText

from agents.backends.local.prepack import PrepackedLinear, can_prepack
from agents.backends.local.vision import prepack_vision


@pytest.mark.parametrize(("capability", "packed"), [("AVX512", True), ("AVX2", False)])
def test_the_encoder_is_packed_only_where_that_is_faster(tiny, monkeypatch, capability, packed):
    torch.manual_seed(0)
    stock = AutoModelForImageTextToText.from_pretrained(tiny())
    if not can_prepack(stock):
        pytest.skip("needs oneDNN on x86")
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    ours, pixels = copy.deepcopy(stock), torch.randn(1, 3, 64, 64)
    prepack_vision(ours)
    assert any(isinstance(layer, PrepackedLinear) for layer in ours.modules()) == packed
    with torch.inference_mode():
        torch.testing.assert_close(
            *(model.model.vision_model(pixels).last_hidden_state for model in (ours, stock))
        )
