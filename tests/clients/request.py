"""Reads what a client sent to its model, in the Anthropic, Gemini and two OpenAI formats."""

import json
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    body: dict

    @property
    def model(self):
        return self.body.get("model") or self.path.partition("models/")[2].partition(":")[0]

    @property
    def text(self):
        """Every string in the request, system prompt included."""
        return _strings(self.body)

    @property
    def prompt(self):
        """What the model was asked, without its own turns and without tool traffic."""
        asked = (item for item in self._items() if item.get("role") in ("user", "developer", "system", None))
        parts = (part for item in asked for part in _parts(item))
        return "\n".join(str(part.get("text") or part.get("encrypted_content") or "") for part in parts)

    @property
    def tools(self):
        """Each tool's declaration, by name. A tool in a namespace is called namespace.name."""
        return dict(pair for holder in [self.body, *self._items()] for pair in _declared(holder.get("tools") or []))

    @property
    def tool_results(self):
        results = (result for item in self._items() for result in _results(item))
        return [result if isinstance(result, str) else json.dumps(result) for result in results]

    def _items(self):
        return self.body.get("messages") or self.body.get("contents") or self.body.get("input") or []


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_strings, value)) if isinstance(value, list) else str(value)


def _parts(item):
    parts = item.get("content") or item.get("parts") or []
    return [{"text": parts}] if isinstance(parts, str) else parts


def _declared(tools, namespace=""):
    for tool in tools:
        if "functionDeclarations" in tool:
            yield from _declared(tool["functionDeclarations"])
        elif tool.get("type") == "namespace":
            yield from _declared(tool["tools"], "" if tool["name"] == "functions" else f"{tool['name']}.")
        else:
            declaration = tool.get("function") or tool.get("custom") or tool
            yield namespace + (declaration.get("name") or declaration["type"]), declaration


def _results(item):
    if item.get("role") == "tool":
        yield item["content"]
    elif item.get("type", "").endswith("call_output"):
        yield item["output"]
    else:
        for part in _parts(item):
            if part.get("type") == "tool_result":
                yield part.get("content")
            elif "functionResponse" in part:
                yield part["functionResponse"]["response"]
