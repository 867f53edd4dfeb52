"""Writes invented cards in the shape of Scryfall's bulk data."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Card = dict[str, Any]

SYLLABLES = "ka lo mir then va dor ul bri sha nox fen gal ith ru zan pel".split()
WORDS = (
    "target creature player you each opponent may put a counter on the of until end turn gets "
    "whenever enters attacks damage deals return hand graveyard library control token and life"
).split()
TYPES = ["Creature — Moth Clerk", "Creature — Golem", "Instant", "Sorcery", "Artifact", "Land"]
KEYWORDS = ["Flying", "Trample", "Reach", "Menace", "Vigilance"]
FLAGS = (
    "highres_image reserved foil nonfoil oversized promo reprint variation digital full_art "
    "textless booster story_spotlight game_changer"
).split()
LABELS = (
    "lang released_at image_status set set_name set_type collector_number rarity artist frame "
    "border_color security_stamp"
).split()
IDS = "id oracle_id set_id card_back_id illustration_id".split()
NUMBERS = "mtgo_id arena_id tcgplayer_id cardmarket_id edhrec_rank penny_rank".split()
LINKS = "uri scryfall_uri set_uri set_search_uri scryfall_set_uri rulings_uri prints_search_uri"


def name_of(number: int) -> str:
    parts = [SYLLABLES[number >> shift & 15] for shift in (0, 4, 8, 12)]
    return f"{parts[0]}{parts[1]} of {parts[2]}{parts[3]}".title()


def rules(rng: random.Random, number: int) -> Card:
    colours = rng.sample("WUBRG", rng.choice((0, 1, 1, 1, 2)))
    generic, keywords = rng.randrange(6), rng.sample(KEYWORDS, rng.randrange(2))
    lines = [" ".join(rng.choices(WORDS, k=13)).capitalize() + "." for _ in range(2)]
    card: Card = {"object": "card", "name": name_of(number), "layout": "normal"}
    card["mana_cost"] = "".join(f"{{{symbol}}}" for symbol in [str(generic), *colours])
    card["cmc"] = float(generic + len(colours))
    card["type_line"] = rng.choice(TYPES)
    card["oracle_text"] = "\n".join(keywords + lines + ["Draw a card."] * (number % 9 == 0))
    if card["type_line"].startswith("Creature"):
        card["power"], card["toughness"] = str(rng.randrange(7)), str(rng.randint(1, 7))
    return card | {"colors": colours, "color_identity": colours, "keywords": keywords}


def printing(rng: random.Random) -> Card:
    """The fields that a search does not need, which make up most of a file."""
    key = f"{rng.getrandbits(144):036x}"
    link = f"https://cards.example/printings/{key}?order=released&unique=prints&source=bulk"
    card: Card = dict.fromkeys(IDS, key) | dict.fromkeys(LINKS.split(), link)
    card |= dict.fromkeys(FLAGS, False) | dict.fromkeys(LABELS, key[:8])
    card |= dict.fromkeys(NUMBERS, rng.randrange(10**6))
    card["legalities"] = {f"format{i}": "not_legal" for i in range(21)}
    card["prices"] = {f"currency{i}": "0.25" for i in range(6)}
    for group, links in (("image_uris", 6), ("related_uris", 4), ("purchase_uris", 3)):
        card[group] = {f"link{i}": f"{link}&from={key[:25]}" for i in range(links)}
    return card | {"games": ["paper"], "finishes": ["foil"], "artist_ids": [key]}


def invent(count: int) -> Iterator[Card]:
    rng = random.Random(1)
    for number in range(count):
        yield rules(rng, number) | printing(rng)


def write(path: Path, cards: Iterator[Card]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, card in enumerate(cards):
            file.write(",\n" if number else "[\n")
            file.write(json.dumps(card, ensure_ascii=False, separators=(",", ":")))
        file.write("\n]\n")
