"""The list of tools in few tokens, since a client puts it into every prompt."""

from typing import Any

from mcp.server import MCPServer
from mcp.types import Tool

_IMPLIED: tuple[object, ...] = (None, "", False, [])


class Server(MCPServer[Any]):
    async def list_tools(self) -> list[Tool]:
        return [_shortened(tool) for tool in await super().list_tools()]


def _shortened(tool: Tool) -> Tool:
    properties = {name: _field(field) for name, field in tool.input_schema["properties"].items()}
    schema = {name: value for name, value in tool.input_schema.items() if name != "title"} | {"properties": properties}
    return tool.model_copy(update={"description": " ".join((tool.description or "").split()), "input_schema": schema})


def _field(field: dict[str, Any]) -> dict[str, Any]:
    """Without its title, an empty default, or the choice of null, which only means that it may be left out."""
    kept = {name: value for name, value in field.items() if name not in ("title", "anyOf") and value not in _IMPLIED}
    kinds = [kind for kind in field.get("anyOf", ()) if kind.get("type") != "null"]
    if len(kinds) == 1:
        return {name: value for name, value in kinds[0].items() if name != "exclusiveMinimum"} | kept
    return ({"anyOf": kinds} if kinds else {}) | kept
