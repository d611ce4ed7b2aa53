"""What users pass through to transformers takes effect, is recorded, or is refused."""

import shutil

import numpy as np
import pytest
import torch
import transformers

from agents.backends import load_backend
from agents.backends.base import FatalModelError
from agents.backends.local import LocalBackend, engine, loading
from escape_eval.flags.models import BackendFlags, CacheFlags
from levels import UserError
from tests.local.tiny import PROMPTS, scenes


def ask(backend):
    return backend.score(scenes(2) if backend.info.sees_images else [], PROMPTS[:2], ["12"])


@pytest.mark.parametrize("kind", ["idefics3", "llama", "qwen3", "gemma3", "llava", "qwen3_vl"])
def test_defaults_leave_a_models_identity_as_stored_calibrations_have_it(tiny, kind):
    settings = load_backend(f"hf:{tiny(kind)}", device="cpu").info.settings
    assert settings == {"dtype": "float32", "tiling": False}


@pytest.mark.parametrize("kind", ["idefics3", "gemma3"])
def test_attention_is_passed_on(tiny, kind):
    eager = LocalBackend(tiny(kind), attn_implementation="eager")
    np.testing.assert_allclose(ask(eager), ask(LocalBackend(tiny(kind))), atol=1e-3)
    assert eager._loaded()._decoder is None
    assert eager._loaded().model.config.text_config._attn_implementation == "eager"
    assert eager.info.settings["model_kwargs"] == {"attn_implementation": "eager"}


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_device_map_may_offload_weights(tiny, tmp_path, dtype):
    places = {"model.visual": "disk", "model.language_model": "cpu", "lm_head": "disk"}
    spread = {"device_map": places, "offload_folder": str(tmp_path)}
    usual = LocalBackend(tiny("qwen2_5_vl"), dtype=dtype)
    backend = LocalBackend(tiny("qwen2_5_vl"), dtype=dtype, model_kwargs=spread)
    np.testing.assert_allclose(ask(backend), ask(usual), atol=1e-3)
    assert backend._loaded().model.lm_head.weight.is_meta
    assert backend.info == usual.info


def save_compressed(source, folder, auto, scheme):
    pytest.importorskip("compressed_tensors")
    from compressed_tensors import ModelCompressor
    from compressed_tensors.quantization import QuantizationConfig, apply_quantization_config

    model = auto.from_pretrained(source)
    weights = {"num_bits": 4, "type": "int", "symmetric": True, "strategy": "channel"} | scheme
    group = {"targets": ["Linear"], "weights": weights}
    config = QuantizationConfig(config_groups={"all": group}, ignore=["lm_head"])
    apply_quantization_config(model, config)
    for layer in model.modules():
        if hasattr(layer, "weight_scale"):
            layer.weight_scale.data = layer.weight.detach().abs().amax(1, keepdim=True) / 7
    compressor = ModelCompressor.from_pretrained_model(model)
    compressor.compress_model(model)
    shutil.copytree(source, folder)
    model.save_pretrained(folder)
    compressor.update_config(folder)


@pytest.mark.parametrize(
    ("kind", "scheme"), [("llama", {}), ("idefics3", {"num_bits": 8, "type": "float"})]
)
def test_a_compressed_checkpoint_answers_as_its_unpacked_weights_do(tiny, tmp_path, kind, scheme):
    auto = "AutoModelForCausalLM" if kind == "llama" else "AutoModelForImageTextToText"
    folder = tmp_path / "compressed"
    save_compressed(tiny(kind), folder, getattr(transformers, auto), scheme)
    unpacking = {"quant_method": "compressed-tensors", "dequantize": True}
    packed, unpacked = LocalBackend(folder), LocalBackend(folder, quantization_config=unpacking)
    np.testing.assert_allclose(ask(packed), ask(unpacked), atol=1e-3)
    assert not np.allclose(ask(packed), ask(LocalBackend(tiny(kind))), atol=1e-3)
    assert not hasattr(unpacked._loaded().model.config, "quantization_config")
    assert unpacked.info.settings["model_kwargs"] == {"quantization_config": unpacking}


@pytest.mark.parametrize(("kind", "dtype"), [("gemma3", "float32"), ("qwen3_vl", "float16")])
def test_gemma_never_defaults_to_float16(tiny, monkeypatch, kind, dtype):
    monkeypatch.setattr(loading, "pick_device", lambda _: torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    assert LocalBackend(tiny(kind)).info.settings["dtype"] == dtype


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("gemma3", {"enable_thinking": False}, "does not read enable_thinking"),
        ("qwen3_5", {"enable_thinking": "False"}, "true or false"),
        ("qwen3_5", {"chat_template_kwargs": "x"}, "takes a JSON object"),
        ("qwen3_5", {"max_pixels": 9, "processor_kwargs": {"max_pixels": 8}}, "given twice"),
        ("qwen3_5", {"max_pixels": "many"}, "Cannot load the processor"),
        ("qwen3_5", {"tiling": True}, "no tiling"),
        ("qwen3_5", {"thinking_tokens": -1}, "0 or more"),
        ("gemma3", {"max_pixels": 1024}, "takes no max_pixels"),
        ("llama", {"max_pixels": 1024}, "text-only"),
        ("llama", {"model_kwargs": {"trust_remote_code": True}}, "cannot be passed through"),
        ("llama", {"device": "cpu", "device_map": "auto"}, "not both"),
        ("llama", {"prefix_cache_mib": "1G"}, "0 or more"),
    ],
)
def test_bad_options_are_named_before_weights_load(tiny, monkeypatch, kind, options, cause):
    monkeypatch.delattr(engine, "load_model")
    with pytest.raises(FatalModelError, match=cause):
        ask(LocalBackend(tiny(kind), **options))


def test_the_flag_for_thinking_tokens_reaches_a_local_model(tiny):
    flags = BackendFlags(CacheFlags(no_cache=True), thinking_tokens=7)
    spec = flags.spec(f"hf:{tiny('qwen3_5')}")
    flags.refuse_unused([spec])
    assert load_backend(spec).info.settings["thinking_tokens"] == 7
    with pytest.raises(UserError, match="is for hf: and openai: models"):
        flags.refuse_unused([])


def test_an_unknown_loading_argument_is_named(tiny):
    with pytest.raises(FatalModelError, match="devise_map"):
        ask(LocalBackend(tiny("llama"), model_kwargs={"devise_map": "auto"}))
