"""Calibrate a stop rule, then play fresh rooms with it in a plain `env.step` loop."""

import sys

import gymnasium as gym

import escape_env  # noqa: F401  (registers the id)
from agents import make_agent
from escape_eval.calibration import RuleSpec, calibrate, make_rule
from escape_eval.runs import CalibrationSettings, Resources, RunConfig
from levels import Source


def main(model: str = "hf:HuggingFaceTB/SmolVLM-256M-Instruct", out: str = "runs/example") -> None:
    config = RunConfig(
        agent="conformal",
        model=model,
        source=Source(suite="starter"),
        image_size=384,
        calibration=CalibrationSettings(rooms=4, alpha=0.2),
    )
    with Resources() as resources:
        calibration = calibrate(config, out, resources)
        rule = make_rule(calibration, RuleSpec(alpha=0.2))
        agent = make_agent("conformal", resources.backend(config.model), rule=rule)
        # The guarantee needs the calibration's suite and image size, and other rooms.
        env = gym.make("EscapeRoom-v0", suite="starter", split="test", image_size=384)
        for level in range(2):
            obs, info = env.reset(options={"level": level})
            agent.reset(seed=level)
            while "outcome" not in info:
                obs, _, _, _, info = env.step(agent.act(obs, info))
            print(f"room {level}: {info['outcome']} after {info['looks']} looks")


if __name__ == "__main__":
    main(*sys.argv[1:])
