"""An agent of your own: it answers as soon as two looks in a row give the same code.

python examples/custom_agent.py [MODEL]
escape run --agent examples.custom_agent:Steady --model MODEL --suite starter --out runs/steady
"""

import sys

from agents import ModelAgent, load_backend
from escape_env import EscapeRoomEnv, lock_question, read_answer
from escape_eval import play_episode


class Steady(ModelAgent):
    def reset(self, seed=0):
        super().reset(seed)
        self.last = None

    def decide(self, info):
        question = lock_question(info["locks"][0])
        reply = self.answer(question, images=list(self.views))
        reading = read_answer(reply, question)
        steady = reading is not None and reading.value == self.last
        self.last = reading and reading.value
        if steady or not info["unseen"]:
            return f"answer {reply}"
        return f"inspect {info['unseen'][0]}"


def main(model="hf:HuggingFaceTB/SmolVLM-256M-Instruct"):
    env = EscapeRoomEnv("starter", "train", image_size=384)
    episode = play_episode(env, Steady(load_backend(model)), index=0)
    print(f"{episode.outcome} after {episode.looks} looks")


if __name__ == "__main__":
    main(*sys.argv[1:])
