import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from agents.backends.base import Decoding, FatalModelError
from agents.backends.local import LocalBackend
from tests.local.tiny import PROMPTS, encoder_calls, scenes


def ask(backend):
    return backend.score(scenes(1), PROMPTS, ["12"])


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny(), tmp_path / "my model")


def test_info_needs_neither_torch_nor_transformers(tiny):
    code = (
        "import sys; from agents.backends.local import LocalBackend\n"
        "assert LocalBackend(sys.argv[1], dtype='float32').info.sees_images\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, tiny()], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_folder_is_known_by_its_contents(tiny, copy):
    info = LocalBackend(copy, device="cpu").info
    assert (info.name, info.settings["dtype"]) == ("hf:my model", "float32")
    assert info.revision == LocalBackend(tiny()).info.revision
    assert info.revision != LocalBackend(tiny(seed=1)).info.revision


def test_loading_prints_nothing(tiny, capfd):
    folder = tiny()
    capfd.readouterr()
    LocalBackend(folder).generate(scenes(1), PROMPTS, Decoding(max_tokens=2))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", None, "no config.json"),
        ("config.json", b"{", "config.json is not JSON"),
        ("config.json", b"[]", "not a JSON object"),
        ("config.json", b'{"model_type": null}', "no model_type"),
        ("model.safetensors", None, "no model.safetensors"),
        ("model.safetensors", b"version https://git-lfs", "damaged or incomplete"),
        ("tokenizer.json", None, "no tokenizer"),
        ("chat_template.jinja", None, "no chat template"),
        ("preprocessor_config.json", None, "no preprocessor_config"),
    ],
)
def test_a_broken_folder_is_refused_at_once(copy, file, content, cause):
    if content is None:
        (copy / file).unlink()
    else:
        (copy / file).write_bytes(content)
    with pytest.raises(FatalModelError, match=cause):
        LocalBackend(copy)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dtype": "int3"}, "Unknown dtype"),
        ({"device": "abacus"}, "Cannot use the device"),
        ({"device": "cuda:99"}, "Cannot use the device"),
        ({"batch_size": 0}, "at least 1"),
        ({"revision": "main"}, "no revisions"),
        ({"name": "./no/such/folder"}, "no such folder"),
    ],
)
def test_bad_options_are_named(tiny, options, cause):
    with pytest.raises(FatalModelError, match=cause):
        LocalBackend(**{"name": tiny()} | options)


def test_missing_weights_are_not_made_up(copy):
    weights = load_file(copy / "model.safetensors")
    kept = {name: tensor.clone() for name, tensor in weights.items() if "connector" not in name}
    save_file(kept, copy / "model.safetensors")
    with pytest.raises(FatalModelError, match=r"lack model\.connector"):
        ask(LocalBackend(copy))


def test_code_in_a_model_folder_is_never_run(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(FatalModelError, match="code of its own"):
        LocalBackend(folder).score([], ["?"], ["1"])
    assert not (tmp_path / "ran").exists()


def test_models_and_precisions_do_not_share_stored_features(tiny, tmp_path):
    ask(LocalBackend(tiny(), dtype="float16", feature_cache=tmp_path))
    for folder, dtype in [(tiny(seed=1), "float16"), (tiny(), "bfloat16")]:
        backend = LocalBackend(folder, dtype=dtype, feature_cache=tmp_path)
        encoded = encoder_calls(backend)
        ask(backend)
        assert len(encoded) == 1


def test_a_closed_back_end_loads_again(tiny, tmp_path):
    backend = LocalBackend(tiny(), feature_cache=tmp_path)
    before = ask(backend)
    backend.close()
    assert backend._engine is None
    assert ask(backend) == before


def save_adapter(base, folder, targets, **options):
    peft = pytest.importorskip("peft")
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_pretrained(base)
    tuned = peft.get_peft_model(
        model, peft.LoraConfig(r=2, target_modules=targets, init_lora_weights=False, **options)
    )
    tuned.save_pretrained(folder)
    return tuned


@pytest.mark.parametrize(
    ("targets", "options", "encodings"),
    [
        (".*text_model.*_proj", {"lora_dropout": 0.5}, 0),
        (".*text_model.*v_proj", {"use_dora": True}, 0),
        ("lm_head", {}, 0),
        (".*vision_model.*fc1", {}, 1),
    ],
)
def test_an_adapter_changes_answers_and_identity(tiny, copy, tmp_path, targets, options, encodings):
    tuned = save_adapter(tiny(), tmp_path / "lora", targets, **options)
    tuned.merge_and_unload().save_pretrained(copy)
    base = LocalBackend(tiny(), feature_cache=tmp_path / "features")
    adapted = LocalBackend(tiny(), adapter=tmp_path / "lora", feature_cache=tmp_path / "features")
    encoded = encoder_calls(adapted)
    assert not np.allclose(ask(base), ask(adapted), atol=1e-2)
    assert len(encoded) == encodings
    np.testing.assert_allclose(ask(adapted), ask(LocalBackend(copy, share_prefix=False)), atol=1e-3)
    assert adapted.info.settings.keys() - base.info.settings.keys() == {"adapter"}


def test_unusable_adapters_are_refused(tiny, tmp_path, monkeypatch):
    save_adapter(tiny(), tmp_path, ["v_proj"])
    with pytest.raises(FatalModelError, match="another model"):
        LocalBackend(tiny("llama"), adapter=tmp_path).score([], ["?"], ["1"])
    with pytest.raises(FatalModelError, match=r"no adapter_config\.json"):
        LocalBackend(tiny(), adapter=tmp_path / "missing")
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(FatalModelError, match="pip install peft"):
        LocalBackend(tiny(), adapter=tmp_path)
