"""Supervised fine-tuning with TRL, on a folder from `escape export`.

python examples/train_sft.py Qwen/Qwen3-VL-2B-Instruct data/search
"""

import sys

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer


def train(model, folder, **settings):
    # A cut would leave pictures without their tokens.
    usual = {"output_dir": "models/sft", "max_length": None, "assistant_only_loss": True}
    data = load_dataset(folder, split="train")
    trainer = SFTTrainer(model, SFTConfig(**usual | settings), train_dataset=data)
    trainer.train()
    trainer.save_model()
    return trainer


if __name__ == "__main__":
    train(*sys.argv[1:])
