"""The baseline for card searches: loads a file with `json`, and counts the cards that match."""

import json
import sys
from pathlib import Path
from typing import Any

SEARCH = 'o:"draw a card" t:creature (c:u or mv<=2) -kw:flying'


def matches(card: dict[str, Any]) -> bool:
    return (
        "draw a card" in card["oracle_text"].lower()
        and "Creature" in card["type_line"]
        and ("U" in card["colors"] or card["cmc"] <= 2)
        and "Flying" not in card["keywords"]
    )


if __name__ == "__main__":
    print(sum(map(matches, json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))))
