"""Finds the features that a request lists, so that each is planned through all of its layers."""

import re
from typing import TypedDict

from stnl.operate.routing.owners import Owners
from stnl.operate.routing.reading import Reading, clauses, is_path, opening_kind, read, subject_words
from stnl.operate.words import phrases, vocabulary
from stnl.text.sentences import sentences

_MAX_CHARACTERS = 2000
_HEAD_WORDS = 3


class Slice(TypedDict):
    """One piece of work that is delivered through every layer that it touches. `item` counts the request's features."""

    item: int | None
    agents: list[str]


def slices_of(reading: Reading, is_feature: bool, owners: Owners, coders: list[str]) -> list[Slice]:
    """A list that goes layer by layer is one slice, since no layer ships alone."""
    if is_feature:
        items = reading.items or _items_in_a_sentence(reading.text)
    else:
        items = list(filter(_is_order, reading.items))  # the steps that reproduce a bug are none
    features = [owners.named(read(feature)) for feature in _features(items)]
    layers = [agents[0] for agents in features if len(agents) == 1]
    if len(features) > 1 and len(set(layers)) < len(features):
        return [{"item": number, "agents": agents or coders} for number, agents in enumerate(features, 1)]
    return [{"item": None, "agents": coders}] if len(owners.named(reading)) > 1 else []


def _items_in_a_sentence(text: str) -> list[str]:
    """As in "add login, search and export to the shop". What is said of the last item ends the list."""
    patterns = vocabulary("routing")["lists"]
    opening = (each.rstrip(".!?") for each in sentences(text[:_MAX_CHARACTERS].strip())[:2])
    sentence = next((each for each in opening if re.search(patterns["separator"], each)), "")
    lead, colon, listed = sentence.partition(": ")
    items: list[str] = []
    for item in re.split(patterns["separator"], listed if colon else lead):
        if items and not _is_order(item) and re.search(patterns["closing"], items[-1]):
            items[-1] += f" and {item}"
        elif item.strip():
            items.append(item)
    last = read(items[-1]).words[:_HEAD_WORDS] if items else []
    return [] if phrases("routing", "lists.of_one_feature").found_in(last) else items


def _is_order(item: str) -> bool:
    return any(map(opening_kind, clauses(read(item).words)))


def _features(items: list[str]) -> list[str]:
    """An item that has no subject of its own, or that points back, is a part of the feature before it."""
    features: list[str] = []
    seen: set[str] = set()
    for item in items:
        reading = read(item)
        words, compounds = reading.words, [term for term in reading.terms if "-" in term and not is_path(term)]
        subject = {word.removesuffix("s") for word in subject_words([*words, *compounds])}
        points_back = phrases("routing", "lists.pointing_back").found_in(words[:_HEAD_WORDS])
        if features and points_back and _is_order(item) and len(features) == 1:
            return [", ".join(items)]  # "add X, expose it and show Y" gives the steps of one feature
        if features and (not seen or subject <= seen or points_back):
            features[-1] += f", {item}"
        else:
            features.append(item)
        seen |= subject
    return features
