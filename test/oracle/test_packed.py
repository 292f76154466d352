"""The binary forms, against a packer written from docs/internals.md; and soft errors."""

import json
import struct
from pathlib import Path

import psycopg
import pytest

from vocabulary import ABOUT, CATEGORIES, CHOICES

WORKS = sorted((Path(__file__).parents[1] / "data" / "works").glob("*.json"))
BLOBS = [json.loads(path.read_text())["prediction"] for path in WORKS]
LIVE = "metacan-v3-hybrid-931329e0061c"

MODEL_VERSIONS = [None, "codex-gemma-dda1882f352a", "metacan-v2-encoder-7f4a90baae60",
                  "metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56", LIVE]
STATUSES = [None, "machine_predicted_unvalidated"]


def pack(blob):
    """The binary form of a blob."""
    codes, spelt = [], b""
    for key, known in ("model_version", MODEL_VERSIONS), ("prediction_status", STATUSES):
        codes.append(known.index(blob[key]) if blob[key] in known else 0)
        spelt += b"" if codes[-1] else blob[key].encode() + b"\0"

    masks = []
    for level in "candidate", "consensus":
        heads = blob[f"{level}_categories"] + [head for head in ABOUT if blob[f"{head}_{level}"]]
        masks.append(sum(1 << (CATEGORIES + ABOUT).index(head) for head in heads))

    labels = []
    for head, names in CHOICES.items():
        for whose, null in ("codex", 0), ("gemma", 0), ("candidate", 0), ("consensus", 255):
            label = blob[f"{head}_{whose}"]
            labels.append(null if label is None else names.index(label))

    scores = [blob["teacher_disagreement_score"], blob["threshold_uncertainty_score"]]
    for teacher in "codex", "gemma":
        scores += blob[f"category_scores_{teacher}"]
        scores += [blob[f"{head}_score_{teacher}"] for head in ABOUT]
        scores += [score for head in CHOICES for score in blob[f"{head}_scores_{teacher}"]]
    return struct.pack("!4B2H12B78f", 1, *codes, 0, *masks, *labels, *scores) + spelt


def receive(db, value, type_name="prediction"):
    """Send bytes as a binary parameter, and return the value's text."""
    result = db.pgconn.exec_params(f"SELECT $1::metacan.{type_name}".encode(), [value], None, [1])
    if result.status != psycopg.pq.ExecStatus.TUPLES_OK:
        raise psycopg.errors.error_from_result(result)
    return result.get_value(0, 0).decode()


def send(db, text, type_name="prediction"):
    """The bytes that the server sends for a value."""
    query = f"SELECT $1::metacan.{type_name}".encode()
    return db.pgconn.exec_params(query, [text.encode()], result_format=1).get_value(0, 0)


GOOD = pack(BLOBS[0])


def patched(offset, data):
    return GOOD[:offset] + data + GOOD[offset + len(data):]


@pytest.mark.parametrize("blob", BLOBS + [
    BLOBS[0] | {"model_version": name} for name in MODEL_VERSIONS[1:4]
] + [
    BLOBS[0] | {"model_version": "v4 é", "prediction_status": "s" * 255},
    BLOBS[0] | {"candidate_categories": ["metaresearch", "insufficient_payload"],
                "consensus_categories": ["insufficient_payload"], "about_ca_topic_candidate": True,
                "domain_codex": "methods", "domain_gemma": "incentives",
                "domain_candidate": "incentives"},
])
def test_both_directions_are_as_documented(module_db, blob):
    assert send(module_db, json.dumps(blob)) == pack(blob)
    assert json.loads(receive(module_db, pack(blob))) == blob


@pytest.mark.parametrize("value, cause", [
    (GOOD[:-1], "the value has 331 bytes, expected 332 to 844"),
    (GOOD + bytes(513), "the value has 845 bytes, expected 332 to 844"),
    (GOOD + b"x", "1 stray bytes follow the value"),
    (patched(0, b"\0"), "there is no packed format 0"),
    (patched(0, b"\2"), "packed format 2 is newer than format 1, which this metacan reads"),
    (patched(1, b"\5"), '"model_version" has unknown code 5'),
    (patched(2, b"\2"), '"prediction_status" has unknown code 2'),
    (patched(1, b"\0") + b"v4", '"model_version" does not end within 255 bytes'),
    (patched(1, b"\0") + b"v" * 256 + b"\0", '"model_version" does not end within 255 bytes'),
    (patched(1, b"\0") + b"\0", '"model_version" is empty'),
    (patched(1, b"\0") + LIVE.encode() + b"\0", '"model_version" is spelt out, but has a code'),
    (patched(3, b"\1"), "unused bits are set"),
    (patched(4, b"\x08\0"), "unused bits are set"),
    (patched(6, b"\0\x10"), '"consensus_categories" has "sts", which is not a candidate'),
    (patched(8, b"\6"), '"domain_codex" has unknown label number 6'),
    (patched(11, b"\0"), '"domain_consensus" has unknown label number 0'),
    (patched(17, b"\xff"), '"genre_gemma" has unknown label number 255'),
    (patched(19, b"\1"), '"genre_consensus" has "review", which is not a candidate'),
] + [
    (patched(28, struct.pack("!f", float(score))),
     f'"category_scores_codex" has score {score}, outside [0, 1]')
    for score in ("1.5", "-0.5", "-0", "inf", "nan")
], ids=lambda value: value if isinstance(value, str) else "")
def test_binary_input_is_as_strict_as_text(module_db, value, cause):
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation) as refusal:
        receive(module_db, value)
    assert refusal.value.diag.message_primary == f"invalid prediction: {cause}"


def test_binary_names_must_be_utf8(module_db):
    with pytest.raises(psycopg.errors.CharacterNotInRepertoire):
        receive(module_db, patched(1, b"\0") + b"\xff\0")


def test_labelset_is_a_bit_for_each_label(module_db):
    bits = struct.pack("!q", 1 << 0 | 1 << 10 | 1 << 37)
    assert receive(module_db, bits, "labelset") == "metaresearch, about_ca_topic, genre=other"
    assert send(module_db, "genre=other, about_ca_topic, metaresearch", "labelset") == bits
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation, match="beyond the 38 labels"):
        receive(module_db, struct.pack("!q", 1 << 38), "labelset")


@pytest.mark.parametrize("type_name, text, error", [
    ("prediction", json.dumps(BLOBS[0]), (None, None, None)),
    ("prediction", '{"a": 1}',
     ("22P02", 'invalid prediction: key "model_version" is missing', None)),
    ("prediction", '{"a": "' + "x" * 65536 + '"}',
     ("54000", "invalid prediction: the blob is over the limit of 64 kB", None)),
    ("labelset", "stz", ("22P02", 'unknown label "stz"', 'Perhaps you meant "sts".')),
], ids=["good", "bad", "large", "label"])
def test_errors_are_soft(module_db, type_name, text, error):
    if module_db.info.server_version < 160000:
        pytest.skip("soft errors came with PostgreSQL 16")
    query = "SELECT sql_error_code, message, hint FROM pg_input_error_info(%s, %s)"
    assert module_db.execute(query, [text, f"metacan.{type_name}"]).fetchone() == error


def test_copy_can_skip_bad_rows(module_db):
    if module_db.info.server_version < 170000:
        pytest.skip("ON_ERROR came with PostgreSQL 17")
    module_db.execute("CREATE TEMP TABLE copied (p metacan.prediction)")
    with module_db.cursor().copy("COPY copied FROM STDIN (ON_ERROR ignore)") as copy:
        for text in "{}", json.dumps(BLOBS[0]), "nonsense":
            copy.write_row([text])
    assert module_db.execute("SELECT p::jsonb FROM copied").fetchall() == [(BLOBS[0],)]
