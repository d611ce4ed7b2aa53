from agents import make_agent
from escape_env import EscapeRoomEnv
from escape_eval.episode import play_episode
from tests.zoomable import far_room

TURNS = [
    [("zoom", '{"box": [0, 0, 500, 500]}'), ("click", '{"x": 400, "y": 400}')],
    [("zoom", '{"box": [0,')],
    [("answer", '{"text": "2536"}')],
]


def test_chat_plays_by_tool_calls_and_only_ever_appends(serve, connect):
    def calls(request):
        return TURNS[sum(message["role"] == "assistant" for message in request.body["messages"])]

    server = serve(calls=calls)
    env = EscapeRoomEnv(levels=[far_room()], image_size=32)
    episode = play_episode(env, make_agent("chat", connect(server)), 0)
    assert [step.invalid for step in episode.steps] == [False, False, True, False]
    assert episode.strict and [call.images for call in episode.calls] == [1, 3, 3]
    first, second, third = (request.body["messages"] for request in server.requests[-3:])
    assert second[: len(first)] == first and third[: len(second)] == second
