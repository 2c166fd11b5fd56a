"""Streams a model's reply in the format that a request asks for. A reply is a Call or some text."""

import json
from typing import NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict | str  # a string for a free-form tool


def event_stream(request, reply, id):
    formats = {"/messages": _anthropic, "/responses": _responses, "/chat/": _chat, "GenerateContent": _gemini}
    encode = next(encode for route, encode in formats.items() if route in request.path)
    events = encode(request.model, reply, id)
    text = "".join((f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events)
    return (text + ("data: [DONE]\n\n" if encode is _chat else "")).encode()


def _anthropic(model, reply, id):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"call_{id}", "name": reply.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(model, reply, id):
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": f"resp_{id}"}}
    yield {"type": "response.output_item.done", "item": _response_item(reply, id)}
    yield {"type": "response.completed", "response": {"id": f"resp_{id}", "usage": usage}}


def _response_item(reply, id):
    if not isinstance(reply, Call):
        content = [{"type": "output_text", "text": reply}]
        return {"type": "message", "id": f"msg_{id}", "role": "assistant", "content": content}
    if isinstance(reply.arguments, str):
        return {"type": "custom_tool_call", "call_id": f"call_{id}", "name": reply.tool, "input": reply.arguments}
    namespace, _, name = reply.tool.rpartition(".")
    item = {"type": "function_call", "call_id": f"call_{id}", "name": name, "arguments": json.dumps(reply.arguments)}
    return {**item, "namespace": namespace} if namespace else item


def _chat(model, reply, id):
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{id}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, reason = {"content": reply}, "stop"
    chunk = {"id": f"chat_{id}", "object": "chat.completion.chunk", "created": 1, "model": model}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def _gemini(model, reply, id):
    part = (
        {"functionCall": {"name": reply.tool, "args": reply.arguments}} if isinstance(reply, Call) else {"text": reply}
    )
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
