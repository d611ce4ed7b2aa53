"""Where the public names live. The package imports this when one is first used."""

from escape_env.answers import read_answer
from escape_env.answers.text import Reading
from escape_env.diagnosis import diagnose
from escape_env.engine import Attempt
from escape_env.env import EscapeRoomEnv
from escape_env.metrics import overall_score
from escape_env.observe import lock_question
from escape_env.planner import Plan, plan
from escape_env.requirements import DeadEnd
from escape_env.scoring import Mark, score_reply
from escape_env.wrappers import DiscreteActions
