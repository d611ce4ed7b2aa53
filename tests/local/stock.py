"""What transformers itself replies, with its own processor and `generate`."""

from functools import cache

import pytest
import transformers


@cache
def stock(folder):
    model = transformers.AutoModelForImageTextToText.from_pretrained(folder)
    return model, transformers.AutoProcessor.from_pretrained(folder)


def assert_as_stock(reply, folder, turns, **arguments):
    model, processor = stock(folder)
    messages = [
        {
            "role": turn.role,
            "content": [
                {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
                for part in turn.parts
            ],
        }
        for turn in turns
    ]
    text = processor.apply_chat_template(
        messages, add_generation_prompt=True, enable_thinking=False
    )
    pictures = [[part.pixels for turn in turns for part in turn.images]]
    inputs = processor(
        text=[text], images=pictures if pictures[0] else None, return_tensors="pt", **arguments
    )
    made = model.generate(
        **inputs, max_new_tokens=len(reply.tokens), output_logits=True, return_dict_in_generate=True
    )
    expected = [float(row.log_softmax(-1).max()) for row in made.logits]
    assert reply.prompt_tokens == inputs["input_ids"].shape[1]
    assert [token.logprob for token in reply.tokens] == pytest.approx(expected, abs=1e-3)
    assert reply.text == processor.decode(
        made.sequences[0, -len(expected) :], skip_special_tokens=True
    )
