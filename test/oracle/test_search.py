"""matches() against an implementation of the manual's rules on Python's own Unicode data.

METACAN_REAL_DATA may name a folder of JSON Lines files whose records have real titles.
"""

import html.entities
import json
import os
import random
import re
import subprocess
import unicodedata
from pathlib import Path

import psycopg
import pytest

SPELLINGS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "đ": "d", "þ": "th", "ħ": "h",
                           "ı": "i", "ł": "l", "ŧ": "t"})
SCRIPT_TAG = re.compile(r"</?su[bp]>")
OTHER_TAG = re.compile(r'</?(i|b|em|span|mml:\w+)( \w+="[^"<]*")*>', re.IGNORECASE)
AWKWARD = ["Libre Accès", "LIBRE\u00a0ACCE\u0300S", "libre-acc&egrave;s", "p<0.05 and n>10",
           "a<b and c>d", "Œuvre", "ﬁsh", "Straße", "Łódź", "co\u00adop", "R&amp;amp;D",
           "&lt;i&gt;in vitro&lt;/i&gt;", '<span class="x y">gene</span>', "H<sub>2</sub>O", "CO₂",
           "ΣΟΦΌΣ", "Наука", "研究", "ᐃᓄᒃᑎᑐᑦ", "Teflon™", "l’été", "a;b", "1990–2000", "&#201;tat"]


def fold(character):
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return ""
    if unicodedata.name(character, "").startswith("CJK UNIFIED"):
        return f" {character} "
    return character.casefold().translate(SPELLINGS) if character.isalnum() else " "


def words_of(text):
    """The words in order, with a None where semicolons part them."""
    while (decoded := re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)) != text:
        text = decoded
    words = []
    for item in OTHER_TAG.sub(" ", SCRIPT_TAG.sub("", text)).split(";"):
        parts = "".join(unicodedata.normalize("NFKD", c) if c.isalnum() else c for c in item)
        if found := "".join(map(fold, parts)).split():
            words += [None] * bool(words) + found
    return words


def has_phrase(words, phrase, is_prefix):
    *first, last = phrase
    return any(words[i:i + len(first)] == first and word is not None
               and (word.startswith(last) if is_prefix else word == last)
               for i, word in enumerate(words[len(first):]))


def draw_query(rng, texts, depth=2):
    """A search made of the titles' own words, and the test on a list of words that it means."""
    if depth and rng.random() < 0.6:
        (left, has_left), (right, has_right) = (draw_query(rng, texts, depth - 1) for _ in "ab")
        return rng.choice([
            (f"{left} {rng.choice(['', 'and', 'ET', '&'])} {right}",
             lambda words: has_left(words) and has_right(words)),
            (f"(({left}) {rng.choice(['or', 'OU', '|'])} ({right}))",
             lambda words: has_left(words) or has_right(words)),
            (f"{left} {rng.choice(['-', 'AND NOT ', 'SAUF '])}({right})",
             lambda words: has_left(words) and not has_right(words))])
    pieces = rng.choice(texts).split(" ")
    start = rng.randrange(len(pieces))
    typed = " ".join(pieces[start:start + rng.choice([1, 1, 2, 3])])
    phrase = words_of(typed)
    if not phrase or re.search('["«»“”*<>]', html.unescape(typed)):
        return draw_query(rng, texts, depth)
    if rng.random() < 0.1 and re.fullmatch("[a-z]{5,}", phrase[0]):
        pattern = re.compile(f"{phrase[0][:3]}[a-z0-9]?{phrase[0][4:]}")
        return (f"{phrase[0][:3]}?{phrase[0][4:]}",
                lambda words: any(pattern.fullmatch(word or "") for word in words))
    if rng.random() < 0.2:
        stem = phrase[0][:3] if phrase[0].isascii() else "a"
        return f"{stem}*", lambda words: has_phrase(words, [stem], True)
    return f'"{typed}"', lambda words: has_phrase(words, phrase, False)


def stored_words(db, texts):
    rows = db.execute("""
        SELECT ARRAY(SELECT lexeme FROM unnest(metacan.search_words(text)), unnest(positions) AS p
                     ORDER BY p)
        FROM unnest(%s::text[]) WITH ORDINALITY AS t (text, n) ORDER BY n""", [texts])
    return [words for words, in rows]


def check_words(db, texts):
    found = zip(texts, stored_words(db, texts))
    assert [(t, words) for t, words in found if words != list(filter(None, words_of(t)))] == []


def check_searches(db, titles):
    check_words(db, titles)
    db.execute("CREATE TABLE titles (n integer, title text)")
    db.cursor().executemany("INSERT INTO titles VALUES (%s, %s)", enumerate(titles))
    db.execute("CREATE INDEX ON titles USING gin (metacan.search_words(title))")
    rng = random.Random(13)
    words = list(map(words_of, titles))
    with_hits = 0
    for turn in range(200):
        query, has = draw_query(rng, titles)
        db.execute("SELECT set_config('enable_seqscan', %s::text, false), "
                   "set_config('enable_bitmapscan', (NOT %s)::text, false)", [turn % 2 == 0] * 2)
        found = db.execute("SELECT n FROM titles WHERE metacan.matches(title, %s) ORDER BY n",
                           [query], prepare=False).fetchall()
        assert found == [(n,) for n in range(len(titles)) if has(words[n])], query
        with_hits += bool(found)
    assert with_hits > 80


def titles_in(records):
    return [title for line in records.splitlines() if (title := json.loads(line).get("title"))]


def test_real_titles(db):
    folder = Path(os.environ.get("METACAN_REAL_DATA", ""))
    if not folder.name or not folder.is_dir():
        pytest.skip("METACAN_REAL_DATA names no folder")
    files = sorted([*folder.glob("**/*.jsonl"), *folder.glob("**/W*.json")])
    check_searches(db, [title for file in files for title in titles_in(file.read_bytes())])


def test_generated_titles(db):
    records = subprocess.run(["metacan-generate", "--works", "500"], check=True,
                             capture_output=True).stdout
    rng = random.Random(1)
    mixed = [" ".join(rng.sample(AWKWARD, 4)) for _ in range(200)]
    check_searches(db, titles_in(records) + mixed)


def test_each_character_of_the_main_scripts(module_db):
    blocks = [(0x01, 0x24F), (0x300, 0x36F), (0x386, 0x3F5), (0x400, 0x481), (0x48A, 0x52F),
              (0x531, 0x556), (0x1400, 0x167F), (0x1E00, 0x1EFF), (0x200C, 0x209C),
              (0x2190, 0x23FF), (0xFB00, 0xFB06), (0xFF01, 0xFF5E), (0x1D400, 0x1D6A3)]
    characters = [chr(code) for first, last in blocks for code in range(first, last + 1)]
    # The apostrophe in "ŉ" and "ẚ" is a letter to Unicode, and a raised digit has two readings.
    check_words(module_db, [f"a{c}b" for c in characters
                            if unicodedata.category(c) != "Cn" and c not in "ŉẚ⁰¹²³⁴⁵⁶⁷⁸⁹"])


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="needs Python 3.11's Unicode")
def test_every_server_decomposes_as_unicode_14(module_db):
    letters = [chr(code) for code in range(0x80, 0x110000)
               if chr(code).isalpha() and not unicodedata.is_normalized("NFKD", chr(code))]
    found = zip(letters, stored_words(module_db, letters),
                stored_words(module_db, [unicodedata.normalize("NFKD", c) for c in letters]))
    assert [c for c, whole, parts in found if whole and whole != parts] == []

    # Whatever this server would decompose besides stays as it is.
    later = [c for c, in module_db.execute("""
        SELECT chr(code) FROM generate_series(128, 262143) AS code
        WHERE CASE WHEN code NOT BETWEEN 55296 AND 57343 THEN chr(code) IS NOT NFKD NORMALIZED END
        """) if unicodedata.category(c) == "Cn"]
    assert [c for c, words in zip(later, stored_words(module_db, later))
            if words not in ([], [c])] == []


def test_markup_hides_no_word(module_db):
    rng = random.Random(2)
    spellings = {
        "co2": ["CO<sub>2</sub>", "CO <sub>2</sub>", "CO₂",
                "<math><msub><mi>CO</mi><mn>2</mn></msub></math>"],
        "h2o": ["H<sub>2</sub>O", "H <sub>2</sub> O"], "13c": ["<sup>13</sup>C"],
        "mrna": ["m<scp>RNA</scp>", "m <scp>RNA</scp>"], "coli": ["<i>coli</i>"], "of": ["of"],
        "canada": ["Canada<sup>1</sup>", "Canada <sup>a</sup>", "Canada²", "<scp>C</scp>anada"],
        "soil": ["soil", "Soil"], "dna": ["<scp>DNA</scp>"]}
    samples = [rng.sample(sorted(spellings), 4) for _ in range(500)]
    titles = [" ".join(rng.choice(spellings[word]) for word in words) for words in samples]
    found = zip(titles, samples, stored_words(module_db, titles))
    assert [title for title, seen, stored in found if not set(seen) <= set(stored)] == []


def test_each_entity(module_db):
    names = html.entities.name2codepoint
    texts = [f"a&{name};b" for name in [*names, *(f"#{code}" for code in range(32, 256))]
             if name != "#127"]
    assert (stored_words(module_db, texts)
            == stored_words(module_db, list(map(html.unescape, texts))))


@pytest.mark.parametrize("seed", range(2))
def test_a_query_is_answered_or_its_hint_is(module_db, seed):
    rng = random.Random(seed)
    pieces = [*"\"'()-*!&|:<>\\; «»–\u00a0ﷺ½?$#[]{}", " ", " or ", " AND ", " NOT ", " not ", "<->",
              " adj3 ", "[ti]", ".mp. ", " -80", "é" * 200, *AWKWARD]
    hints = []
    for _ in range(2500):
        query = "".join(rng.choice(pieces) if rng.random() < 0.9 else chr(rng.randrange(32, 0xD800))
                        for _ in range(rng.randrange(25)))
        try:
            module_db.execute("SELECT metacan.matches(%s, %s)", [query, query])
        except psycopg.errors.SyntaxError as error:
            hints.append(re.findall("earch for: (.*)", error.diag.message_hint or ""))
    assert 500 < len(hints) < 2000
    assert hints.count([]) < len(hints) / 20  # Such a query has no word to suggest.
    suggestions = [query for hint in hints for query in hint]
    answered, = module_db.execute(
        "SELECT count(metacan.matches(query, query)) FROM unnest(%s::text[]) AS query",
        [suggestions]).fetchone()
    assert answered == len(suggestions)
