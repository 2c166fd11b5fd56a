"""The ambiguity gate: whether a request says enough to start on."""

import re
from typing import Literal, TypedDict

from stnl.operate.routing.reading import TERM, Reading, is_path
from stnl.operate.words import phrases, vocabulary

Decision = Literal["proceed", "enrich", "guided_enrich"]


class Ambiguity(TypedDict):
    score: float
    decision: Decision
    signals: list[str]
    parts: dict[str, float]


def assess(reading: Reading, has_action: bool) -> Ambiguity:
    weights = vocabulary("ambiguity")["weights"]
    signals = _signals(reading)
    parts = dict.fromkeys(weights, 0.0) if signals else _parts(reading, has_action)
    score = round(sum(weights[part] * value for part, value in parts.items()), 2)
    return {"score": score, "decision": decide(score), "signals": signals, "parts": parts}


def decide(score: float) -> Decision:
    thresholds = vocabulary("ambiguity")["thresholds"]
    if score < thresholds["enrich"]:
        return "proceed"
    return "enrich" if score <= thresholds["guided_enrich"] else "guided_enrich"


def _signals(reading: Reading) -> list[str]:
    data = vocabulary("ambiguity")
    terms = {term for term in TERM.findall(reading.text) if term.lower() not in data["words"]["products"]}
    found = [name for name, pattern in data["signals"]["text"].items() if re.search(pattern, reading.text)]
    if any(map(is_path, terms)):
        found.append("path")
    if any(map(re.compile(data["signals"]["word"]["symbol"]).fullmatch, terms)):
        found.append("symbol")
    return found


def _parts(reading: Reading, has_action: bool) -> dict[str, float]:
    words, clears = reading.words, vocabulary("ambiguity")["clears"]

    def count(name: str) -> int:
        return len(list(phrases("ambiguity", f"words.{name}").positions(words)))

    filler = phrases("ambiguity", "words.filler")
    subject_words = max(len({word for word in words if len(word) > 2 and word not in filler}) - has_action, 0)
    cleared = {
        "goal": has_action * clears["action"] + min(subject_words * clears["subject_word"], 1 - clears["action"]),
        "constraints": (count("constraints") + bool(reading.spared)) * clears["constraint"],
        "criteria": count("criteria") * clears["criterion"],
    }
    return {part: round(max(1.0 - value, 0.0), 2) for part, value in cleared.items()}
