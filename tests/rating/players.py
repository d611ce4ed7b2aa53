from agents.backends import ModelError
from agents.baselines import OracleAgent


class Climber(OracleAgent):
    """Solves every room up to rung 2, and gives up above it."""

    def reveal(self, level):
        super().reveal(level)
        self.beaten = int(dict(level.tags)["rung"]) > 2

    def act(self, obs, info):
        return "abstain" if self.beaten else super().act(obs, info)


class Down(OracleAgent):
    def act(self, obs, info):
        raise ModelError("outage")
