"""metacan-generate against the published rates, and against the rules worked out again here."""
import collections
import csv
import functools
import io
import json
import math
import pathlib
import re
import subprocess

import pytest

from vocabulary import ABOUT, CATEGORIES, CHOICES

TEST = pathlib.Path(__file__).parents[1]
FRAME = 4_299_418
SAMPLE = 30_000
TEACHERS = ("codex", "gemma")
FLAGS = CATEGORIES + ABOUT

# MétaCan's thresholds in the order of FLAGS, cut to 7 digits; 0 where there is none.
CODEX_QUOTA = [.1890871, 0, 0, 0, 0, 0, 0, 0, .2989239, .1378257, .5029274]
THRESHOLDS: dict[str, tuple[list[float], list[float]]] = {
    "hybrid": (CODEX_QUOTA, [0] * 11),
    "quota": (CODEX_QUOTA, [.1650851, 0, 0, 0, 0, 0, 0, 0, .3195745, .1846579, .3994767]),
    "v1": ([.0288532, .001275193, .01462887, .01120712, .001300172, .001037019, .005381363,
            .001296527, .0009133005, .003824143, .006615036],
           [.008353063, .0002452254, .009915453, .02081309, .002714042, .01379356, .008022923,
            .00230173, .0007780097, .005637115, .01792039]),
    "v2": ([.0156542, .006776077, .01285301, .04459587, .06053232, .04348833, .0111694,
            .01289738, .06564452, .02709326, .09103752],
           [.01430285, .002344679, .009360201, .0166688, .009509816, .0576159, .03332303,
            .02345351, .03273352, .01802799, .07470994]),
}


def run(*options):
    return subprocess.run(["metacan-generate", *map(str, options)], capture_output=True)


def generate(*options):
    result = run(*options)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


@functools.cache
def records(*options):
    return [json.loads(line) for line in generate(*options).split("\n")[:-1]]


def sample(release="hybrid"):
    return records("--works", SAMPLE if release == "hybrid" else 3000, "--release", release,
                   "--truth")


def flag_scores(blob, teacher):
    return blob[f"category_scores_{teacher}"] + [blob[f"{f}_score_{teacher}"] for f in FLAGS[9:]]


def flags_at(blob, level):
    return set(blob[f"{level}_categories"]) | {f for f in FLAGS[9:] if blob[f"{f}_{level}"]}


def top(head, scores):
    return CHOICES[head][scores.index(max(scores))]


def spelt(label):
    return None if label == "not_metaresearch" else label


def assert_rate(count, published):
    expected = SAMPLE * published / FRAME
    assert abs(count - expected) <= 4 * math.sqrt(expected * (1 - published / FRAME))


def expected_votes(record, release, teacher):
    """What a teacher that has only scores and thresholds must say."""
    votes = [
        "abstain" if not threshold or record["synthetic_votes"]["uncovered"]
        else "yes" if score >= threshold else "no"
        for score, threshold in zip(flag_scores(record["prediction"], teacher),
                                    THRESHOLDS[release][TEACHERS.index(teacher)])]
    if release == "quota" and record["title"] == "[synthetic]":
        votes[FLAGS.index("insufficient_payload")] = "yes"
    return votes


@pytest.mark.parametrize("release", THRESHOLDS)
def test_yes_no_heads_follow_the_rule(release):
    for record in sample(release)[:3000]:
        blob, truth = record["prediction"], record["synthetic_votes"]
        codex, gemma = map(list, zip(*(truth[flag] for flag in FLAGS)))
        assert codex == expected_votes(record, release, "codex")
        if release == "hybrid":
            assert "abstain" not in gemma
        else:
            assert gemma == expected_votes(record, release, "gemma")
        assert flags_at(blob, "candidate") == {f for f in FLAGS if "yes" in truth[f]}
        assert flags_at(blob, "consensus") == {f for f in FLAGS if truth[f] == ["yes", "yes"]}


@pytest.mark.parametrize("release", ["hybrid", "v1", "v2"])
@pytest.mark.parametrize("head", CHOICES)
def test_one_label_heads_follow_the_rule(release, head):
    for record in sample(release)[:3000]:
        blob = record["prediction"]
        codex, gemma = record["synthetic_votes"][head]
        scores = [blob[f"{head}_scores_{teacher}"] for teacher in TEACHERS]
        assert [len(s) for s in scores] == [len(CHOICES[head])] * 2
        assert all(abs(sum(s) - 1) < 1e-6 and min(s) >= 0 for s in scores)
        assert codex == top(head, scores[0])
        expected = {"codex": codex, "gemma": gemma, "candidate": gemma,
                    "consensus": codex if codex == gemma else None}
        if release != "hybrid":
            assert gemma == top(head, scores[1])
            expected["candidate"] = top(head, [a + b for a, b in zip(*scores)])
            for level in ("candidate", "consensus"):
                if head == "domain" and "metaresearch" not in flags_at(blob, level):
                    expected[level] = None
        assert all(blob[f"{head}_{part}"] == spelt(label) for part, label in expected.items())


@pytest.mark.parametrize("release", THRESHOLDS)
def test_derived_scores(release):
    for record in sample(release)[:3000]:
        blob, truth = record["prediction"], record["synthetic_votes"]
        codex, gemma = (flag_scores(blob, teacher) for teacher in TEACHERS)
        closeness = max(s / t if s < t else (1 - s) / (1 - t)
                        for s, t in zip(codex + gemma, sum(THRESHOLDS[release], [])) if t)
        if release == "hybrid":
            gemma = [truth[flag][1] == "yes" for flag in FLAGS]
        else:
            codex += sum((blob[f"{head}_scores_codex"] for head in CHOICES), [])
            gemma += sum((blob[f"{head}_scores_gemma"] for head in CHOICES), [])
        assert math.isclose(blob["teacher_disagreement_score"],
                            max(abs(a - b) for a, b in zip(codex, gemma)), rel_tol=1e-6)
        assert math.isclose(blob["threshold_uncertainty_score"],
                            0 if truth["uncovered"] else closeness, rel_tol=2e-6)


def test_quota_changes_only_the_decisions_of_v2():
    changed = {key for old, new in zip(sample("v2"), sample("quota"))
               for key, value in old["prediction"].items() if new["prediction"][key] != value}
    assert changed == {"model_version", "threshold_uncertainty_score"} | {
        key for level in ("candidate", "consensus")
        for key in (f"{level}_categories", f"about_ca_system_{level}", f"about_ca_topic_{level}")}
    assert any(r["synthetic_votes"]["uncovered"] and r["prediction"]["consensus_categories"]
               for r in sample("quota"))


def test_releases_share_their_works_and_mostly_their_labels():
    for old, new in zip(sample("v1"), sample()):
        assert {key for key in old if old[key] != new[key]} <= {"prediction", "synthetic_votes"}
    same = sum(old["prediction"]["genre_codex"] == new["prediction"]["genre_codex"]
               for old, new in zip(sample("v1"), sample()))
    assert 0.8 < same / 3000 < 0.95


@pytest.mark.parametrize("head, codex, gemma, both", [
    ("metaresearch", 25_956, 64_608, 15_901), ("insufficient_payload", 258_407, 188_811, 123_363),
    ("metaepi_narrow", 0, 188, 0), ("metaepi_broad", 0, 3_772, 0), ("bibliometrics", 0, 9_844, 0),
    ("sts", 0, 18_903, 0), ("scholarly_communication", 0, 9_887, 0), ("open_science", 0, 6_068, 0),
    ("research_integrity", 0, 5_797, 0),
    ("about_ca_system", 22_736, 46_442, None), ("about_ca_topic", 427_153, 497_932, None)])
def test_published_votes(head, codex, gemma, both):
    votes = [record["synthetic_votes"][head] for record in sample()]
    assert_rate(sum(pair[0] == "yes" for pair in votes), codex)
    assert_rate(sum(pair[1] == "yes" for pair in votes), gemma)
    if both is not None:
        assert_rate(votes.count(["yes", "yes"]), both)


def test_other_published_rates():
    works = sample()
    assert_rate(sum(w["prediction"]["threshold_uncertainty_score"] == 0 for w in works), 40_690)
    assert_rate(sum(w["lang"] == "fr" for w in works), 237_207)
    routes = {"ca_aff": 2_734_192, "ca_fund": 788_103, "ca_venue": 638_161, "about_ca": 1_316_408}
    for route, published in routes.items():
        assert_rate(sum(w["routes"][route] for w in works), published)
    assert all(any(w["routes"][route] for route in routes) for w in works)
    assert {w["year"] for w in works} == {None, *range(2000, 2026)}


def test_teachers_agree_as_often_as_the_generator_is_set_to():
    """These shares are settings, and not rates of the live release."""
    works = sample()
    for head, share in (("study_design", 0.67), ("genre", 0.78)):
        assert_rate(sum(bool(w["prediction"][f"{head}_consensus"]) for w in works), share * FRAME)


def test_metadata_is_varied_and_says_that_it_is_synthetic():
    works = sample()
    ids = [int(w["id"].removeprefix("W")) for w in works]
    assert len(set(ids)) == SAMPLE and ids != sorted(ids) and max(ids) > 2 ** 32
    assert all(w["title"].startswith("[synthetic]") for w in works)
    assert {w["doi"][:8] for w in works} == {"10.5555/", ""}
    fields = collections.Counter(w["field"] for w in works if w["field"]).most_common()
    assert len(fields) == 26 and fields[0][1] > 10 * fields[-1][1]
    assert len({name for w in works for name in w["ca_institutions"].split("; ") if name}) == 500
    titles = "".join(w["title"] for w in works)
    assert all(text in titles for text in ('"', "\\", "<i>", "é", "\N{NO-BREAK SPACE}", "\x92"))
    assert all(any(w[key] for w in works) for key in ("retraction", "screen", "direct_labels"))


def test_records_look_like_the_real_ones():
    real = [path.read_text("utf-8") for path in (TEST / "data/works").glob("*.json")]
    real = [json.dumps(json.loads(text), separators=(",", ":")) for text in real]
    made = generate("--works", 500).split("\n")[:-1]
    assert re.findall(r'"(\w+)":', made[0]) == re.findall(r'"(\w+)":', real[0])
    assert sum(map(len, made)) / 500 == pytest.approx(sum(map(len, real)) / len(real), rel=0.03)


def test_baseline_scores_survive_a_double():
    for text in re.findall(r'"score_\w+":([^,]+)', generate("--works", 2000)):
        assert "e" in text or format(float(text), f".{len(text) - 2}f") == text


def test_a_work_depends_only_on_seed_and_place():
    whole = records("--works", 50, "--seed", 7)
    assert records("--works", 30, "--first", 20, "--seed", 7) == whole[20:]
    for one, other in zip(whole, records("--works", 50)):
        assert one["id"] == other["id"] and one["prediction"] != other["prediction"]


def test_options_change_only_what_they_name():
    plain = records("--works", 1000)
    assert all(w["prediction"] and w["machine_scores"] for w in plain)
    assert {key for w, gappy in zip(plain, records("--works", 1000, "--gaps"))
            for key in w if gappy[key] != w[key] and not gappy[key]
            } == {"prediction", "machine_scores", "title"}
    renamed, = records("--works", 1, "--model-version", 'v"9')
    assert renamed["prediction"] == {**plain[0]["prediction"], "model_version": 'v"9'}


@pytest.mark.parametrize("shape", ["cohort", "export", "works-page"])
def test_envelopes_carry_the_same_values(shape):
    text = generate("--works", 1000, "--gaps", "--shape", shape)
    assert "\n" not in text
    for result, work in zip(json.loads(text)["results"], records("--works", 1000, "--gaps"),
                            strict=True):
        if shape == "export" and result["prediction"]:
            assert result["prediction"].pop("id") == work["id"]
        shared = result.keys() & work.keys()
        assert ("prediction" in shared) == (shape != "works-page")
        for key in shared - {"routes", "retraction", "screen"}:
            assert result[key] == work[key]
        for key in shared & {"routes", "retraction"}:
            assert (result[key] or {}).items() <= (work[key] or {}).items()


@pytest.mark.parametrize("shape, columns", [("csv", 34), ("csv27", 27)])
def test_csv_carries_the_values_of_the_export(shape, columns):
    options = ("--works", 1000, "--gaps", "--shape")
    rows = csv.DictReader(io.StringIO(generate(*options, shape)))
    assert len(rows.fieldnames or []) == columns
    for row, result in zip(rows, json.loads(generate(*options, "export"))["results"], strict=True):
        assert None not in row and None not in row.values()
        for column, cell in row.items():
            value = result.get(column.removesuffix("_json"), cell)
            parsed = cell if isinstance(value, str) else json.loads(cell or "null")
            assert parsed == (None if value == [] else value)


@pytest.mark.parametrize("options", [
    ["--works", "-1"], ["--works", "1e3"], ["--first", "9" * 30], ["--release", "v9"],
    ["--shape", "xml"], ["--model-version", "x" * 1001], ["--colour"], ["extra"]])
def test_bad_options_are_usage_errors(options):
    result = run(*options)
    assert (result.returncode, result.stdout) == (2, b"")
    assert options[-1].encode() in result.stderr
