"""A game as the tools of a Model Context Protocol server."""

import base64
import signal
from contextlib import suppress
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from escape_env.actions import USAGE
from escape_env.observe import verbs_for
from escape_env.tools import schemas_of, tell_result, tell_start, tool_action
from escape_eval.play.folder import Folder
from escape_eval.play.game import Game
from levels.errors import LevelError

NEXT = "next_room"
INSTRUCTIONS = (
    f"These tools play escape rooms, one after another. Call {NEXT} to enter a room: it gives the "
    "goal and the first picture. Each other call is one step in that room, and steps are limited."
)
_NEXT_TOOL = types.Tool(
    name=NEXT,
    description="Enter the next room. In a room that is not over, show it again, for no step.",
    input_schema={"type": "object", "properties": {}},
)
_ENDINGS = {
    "correct": "You have solved it.",
    "wrong": "That was wrong.",
    "unparsed": "No answer could be read.",
    "abstained": "You gave it up.",
    "timeout": "Your steps ran out.",
    "error": "It could not be drawn, which does not count against you.",
}


class RoomTools:
    """All that it tells comes from `obs` and `info`. It gives no solution, even after the end."""

    def __init__(self, folder: Folder) -> None:
        self._game = Game(folder)
        self.tools = [_NEXT_TOOL, *_action_tools(folder)]

    def call(self, name: str, arguments: dict[str, Any] | None) -> types.CallToolResult:
        try:
            return self._enter() if name == NEXT else self._act(tool_action(name, arguments))
        except OSError as error:
            return _result(f"The run cannot be saved: {error.strerror}.", is_error=True)

    def _enter(self) -> types.CallToolResult:
        state = self._game.state()
        if not self._game.sight():
            state = self._game.advance(state["turn"])
        if not (sight := self._game.sight()):
            return _result(_ending(state))
        info, picture = sight
        heading = f"Room {state['run']['number']} of {state['run']['planned']}."
        return _result(f"{heading}\n{tell_start(info)}", picture)

    def _act(self, action: str) -> types.CallToolResult:
        if not (sight := self._game.sight()):
            return _result(f"You are in no room. {_what_next(self._game.state())}", is_error=True)
        before, earlier = sight
        state = self._game.act(self._game.state()["turn"], action)
        if not (sight := self._game.sight()):
            return _result(_ending(state))
        info, picture = sight
        shown = picture if info["looks"] > before["looks"] or picture != earlier else None
        return _result(tell_result(info, before), shown, is_error=info["invalid"])


def make_server(folder: Folder) -> Server[Any]:
    rooms = RoomTools(folder)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=rooms.tools)

    # It never waits, so calls that arrive together are played one at a time.
    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return rooms.call(params.name, params.arguments)

    return Server(
        "escape-room", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve(folder: Folder) -> None:
    """Over standard input and output, until the client leaves."""
    server = make_server(folder)

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    # An exception would wait for the SDK's thread, which waits for input. All is saved already.
    usual = {stop: signal.signal(stop, signal.SIG_DFL) for stop in (signal.SIGINT, signal.SIGTERM)}
    try:
        anyio.run(run)
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)


def _action_tools(folder: Folder) -> list[types.Tool]:
    """Those of all the run's rooms, since many clients ask for the list only once."""
    env, verbs = folder.config.make_env(folder.levels), set()
    # A suite's levels are all of one sort, but a user's own can be mixed, or broken.
    for index in folder.waiting[:1] if folder.config.source.suite else folder.waiting:
        with suppress(LevelError):
            level = folder.levels[index]
            pointing, buttons = env.can_point(level), bool(level.buttons)
            verbs.update(verbs_for(level.task, pointing, env.gives_hints, buttons))
    functions = (
        one["function"] for one in schemas_of(filter(verbs.__contains__, USAGE), env.extent)
    )
    return [
        types.Tool(name=one["name"], description=one["description"], input_schema=one["parameters"])
        for one in functions
    ]


def _ending(state: dict[str, Any]) -> str:
    if not state["ending"]:
        return _what_next(state)
    return f"This room is over. {_ENDINGS[state['ending']['outcome']]} {_what_next(state)}"


def _what_next(state: dict[str, Any]) -> str:
    run = state["run"]
    if run["left"]:
        return f"Rooms left: {run['left']}. Call {NEXT} to go on."
    return f"No room is left. You solved {run['correct']} of {run['finished']}."


def _result(text: str, png: bytes | None = None, is_error: bool = False) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    if png:
        data = base64.b64encode(png).decode()
        content.append(types.ImageContent(data=data, mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=is_error)
