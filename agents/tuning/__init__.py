"""Teach a local model the right replies to levels. Only `learner` and `lora` load torch.

LoRA layers go on every linear layer of the language decoder, with alpha twice the rank and no
dropout. The vision encoder is frozen, so images are encoded once, into the feature cache. The
optimiser is Adam, with gradients clipped to norm 1. Captioning and k-shot contexts are not taught,
and a model that thinks is taught to close its thinking and answer.

On the same CPU and number of threads, a resumed adapter equals an unbroken one to the last bit.
QLoRA holds the decoder in NF4, and its adapter is played on the unquantised model. It has been run
only on a tiny random model, on a CPU.
"""

__all__: list[str] = []
