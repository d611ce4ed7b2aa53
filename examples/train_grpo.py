"""Reinforcement learning with TRL's GRPO, up the ladder of `scenes`.

python examples/train_grpo.py Qwen/Qwen3-VL-2B-Instruct
"""

import sys

from trl import GRPOConfig, GRPOTrainer

from escape_eval.bridges import Curriculum, GrpoRooms


def train(model, image_size=512, **settings):
    rooms = GrpoRooms("scenes", look_cost=0.01, curriculum=Curriculum(), image_size=image_size)
    # The tools' results, pictures included, count as part of the completion.
    usual = {"output_dir": "models/grpo", "max_completion_length": 16384}
    config = GRPOConfig(**usual | settings)
    trainer = GRPOTrainer(
        model, args=config, train_dataset=rooms.dataset(), environment_factory=rooms
    )
    trainer.train()
    trainer.save_model()
    print(f"The curriculum reached rung {rooms.curriculum.rung}.")
    return trainer


if __name__ == "__main__":
    train(*sys.argv[1:])
