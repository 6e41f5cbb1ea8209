"""`realfix train` and `realfix evaluate`, on a made-up corpus."""

import json

import pytest

from patch_records import buggy, patches, write_corpus, write_records
from repos import BASKET, FIXED, REALFIX, run


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("training") / "corpus")


@pytest.fixture(scope="module")
def trained(corpus):
    return train(corpus.parent / "model", corpus, "--steps", "20")


def train(out, *arguments):
    run([*REALFIX, "train", *arguments, "--out", out], out.parent, check=True)
    return out


def figures(model):
    return json.loads((model / "manifest.json").read_text())["figures"]


def risks(model, records, tmp_path):
    result = run(
        [*REALFIX, "score", write_records(tmp_path / "new.jsonl", records), "--model", model],
        tmp_path,
        check=True,
    )
    return [json.loads(line)["risk"] for line in result.stdout.splitlines()]


def test_training_learns_what_holds_for_new_bugs(trained, tmp_path):
    guard, widening = risks(trained, patches([500]), tmp_path)
    assert guard < 0.2 < 0.8 < widening


def test_training_is_repeatable(corpus, trained, tmp_path):
    again = train(tmp_path / "again", corpus, "--steps", "20")
    for file in trained.iterdir():
        assert (again / file.name).read_bytes() == file.read_bytes(), file.name


def test_verdicts_overrule_the_base_model_on_held_out_bugs(trained, tmp_path):
    verdicts = write_records(tmp_path / "verdicts.jsonl", patches(range(200, 260), flipped=True))
    tuned = train(tmp_path / "tuned", verdicts, "--model", trained)
    assert figures(tuned)["held_out_auc_before"] < 0.1 < 0.9 < figures(tuned)["held_out_auc_after"]
    guard, widening = risks(tuned, patches([500]), tmp_path)
    assert guard > widening


def test_a_history_quiets_the_marks_on_a_teams_usual_edits(trained, repo, tmp_path):
    methods = [buggy(bug) for bug in range(56)]
    for bug in range(len(methods)):
        methods[bug] = methods[bug].replace("if (box", "if (ready || box")
        repo.commit({"Box.java": f"class Box {{ {' '.join(methods)} }}"})
    repo.realfix("train", "--history", ".", "--model", trained, "--out", tmp_path / "tuned", check=True)
    marked = [
        figures(tmp_path / "tuned")[f"share_of_held_out_commits_marked_{when}"]
        for when in ("before", "after")
    ]
    assert marked[1] < 0.6 < 0.9 < marked[0]


def test_train_refuses_too_little_data_and_a_folder_in_use(shop, corpus):
    shop.stage({BASKET: FIXED})
    shop.realfix("verdict", "right", check=True)
    assert "there are 1 and 0" in shop.realfix("train").stderr
    assert "holds other files" in shop.realfix("train", corpus, "--out", "src").stderr
    assert shop.git("status", "--porcelain").stdout == f"M  {BASKET}\n"


def test_evaluate_runs_every_experiment(corpus, tmp_path):
    report = run([*REALFIX, "evaluate", corpus, "--steps", "2"], tmp_path, check=True).stdout
    rows = {
        line.split(" | ")[0][2:]: line.split(" | ")[1:]
        for line in report.splitlines()
        if line.startswith("|")
    }
    assert {"Small, 5 folds", "Wang-902, 10 folds", "Large to Small, changed lines only", "The LSTM"} < set(
        rows
    )
    assert rows["realfix, int8"][5] == "1.000"
    patches_tried, before, _, normalised, _ = rows["renaming"]
    assert (patches_tried, normalised) == ("20", "0.0% / 0.0%")
    assert before != normalised
    assert len(rows["Mean AUC"]) == 4
    assert {plot.name for plot in (tmp_path / "realfix-plots").iterdir()} == {"reliability.png", "tsne.png"}
