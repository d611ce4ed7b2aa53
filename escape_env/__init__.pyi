from .answers import read_answer as read_answer
from .answers.text import Reading as Reading
from .diagnosis import diagnose as diagnose
from .engine import Attempt as Attempt
from .env import EscapeRoomEnv as EscapeRoomEnv
from .metrics import overall_score as overall_score
from .observe import lock_question as lock_question
from .planner import Plan as Plan, plan as plan
from .requirements import DeadEnd as DeadEnd
from .scoring import Mark as Mark, score_reply as score_reply
from .tools import tool_action as tool_action, tool_schemas as tool_schemas
from .wrappers import DiscreteActions as DiscreteActions
