"""The shipped model, its input and its two runtimes."""

import json
import os
import shutil
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesRegressor

from java_programs import method_pairs
from realfix_model.cache.manifest import SHIPPED, Manifest
from realfix_model.cache.paths import MAX_HEIGHT, MAX_WIDTH, three_trees
from realfix_model.cache.torch_runtime import TorchRuntime
from realfix_model.facts.edit import Edit
from realfix_model.facts.table import facts_of
from realfix_model.highlights import highlights
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, changed_members
from realfix_model.java.rewrites.variants import variants
from realfix_model.java.snippets import diff_snippets
from realfix_model.java.words import subtokens
from realfix_model.model import Model
from realfix_model.training.examples import Example
from realfix_model.training.grow import flattened
from realfix_model.training.weights import contrast_weights, even_weights
from repos import BASKET, FIXED

INT8 = Model.load(device="cpu")
FLOAT = Model(INT8.manifest, TorchRuntime(SHIPPED, INT8.manifest, "cpu"), INT8.scorers)
diffs = method_pairs().map(lambda pair: diff_snippets(*pair)).filter(lambda diff: diff.edited)


def test_names_split_into_sub_tokens():
    assert subtokens("parseHTTPHeader_v2") == ("parse", "http", "header", "v", "2")
    assert (subtokens("<="), subtokens('"a b"')) == (("<=",), ('"', "a", "b"))


@given(diffs)
def test_paths_follow_the_tree_and_keep_their_limits(diff):
    buggy, patched, context = three_trees(diff, 200, 200)
    for paths, root in zip((buggy, patched), diff.changed_subtrees, strict=True):
        assert 0 < len(paths) <= 200
        assert all(root.holds(node) for path in paths for node in path.nodes)
    for nodes, top in buggy + patched + context:
        assert len(nodes) - 2 <= MAX_HEIGHT
        assert all(nodes[place].parent is nodes[place + 1] for place in range(top))
        assert all(nodes[place].parent is nodes[place - 1] for place in range(top + 1, len(nodes)))
        assert not top or nodes[top + 1].position - nodes[top - 1].position <= MAX_WIDTH


@settings(max_examples=25)
@given(st.lists(diffs, min_size=2, max_size=5))
def test_the_runtimes_agree_and_neighbours_do_not_matter(batch):
    risks = [model.risks(model.embed(batch)) for model in (INT8, FLOAT)]
    assert risks[0] == pytest.approx(risks[1], abs=0.02)
    for model, together in zip((INT8, FLOAT), risks, strict=True):
        assert [model.patch_risk(model.embed([diff])) for diff in batch] == together
    assert INT8.patch_risk(INT8.embed(batch)) == INT8.patch_risk(INT8.embed(batch[::-1]))


def test_a_risk_does_not_depend_on_the_run(shop):
    shop.stage(
        {BASKET: FIXED.replace("return total;", "if (total < 0) { log(total); return 0; } return total;")}
    )
    outputs = {
        shop.realfix("check", "--format", "json", env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in "123"
    }
    assert len(outputs) == 1
    assert json.loads(outputs.pop())["risk"]


@pytest.mark.parametrize(
    ("before", "after", "fact"),
    [
        (
            "use(a.size());",
            "if (a == null) return 0; use(a.size());",
            "condition: null test, then dereferenced",
        ),
        ("if (a > 0) f();", "if (a > 0 && b) f();", "condition: condition narrowed"),
        ("if (a > 0) f();", "if (a >= 0) f();", "action: update > to >="),
        ("return a + 1;", "return 1;", "flow: now unread parameter"),
        ("f(a); g();", "f(a); f(a); g();", "echo: +twin siblings"),
    ],
)
def test_facts_name_the_edit(before, after, fact):
    old, new = (f"int m(int a) {{ {body} }}" for body in (before, after))
    assert facts_of(Edit(diff_snippets(old, new)))[fact] == 1
    assert fact not in facts_of(Edit(diff_snippets(new, old)))


def test_a_flattened_forest_predicts_what_was_grown():
    generator = np.random.default_rng(0)
    rows = generator.integers(0, 4, (300, 12)).astype(np.float32)
    grown = ExtraTreesRegressor(7, min_samples_leaf=9, random_state=0).fit(rows, generator.random(300))
    shares = 1 / (1 + np.exp(-flattened(grown).logits(rows)))
    assert shares == pytest.approx(grown.predict(rows), abs=1e-3)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.booleans()), min_size=2))
def test_weights_give_even_odds(patches):
    assume(len({wrong for _, wrong in patches}) == 2)
    examples = [
        Example([], {"bug": bug, "label": "overfitting" if wrong else "correct"}) for bug, wrong in patches
    ]
    signs = np.array([1 if wrong else -1 for _, wrong in patches])
    assert even_weights(examples) @ signs == pytest.approx(0, abs=1e-3)
    for bug in {bug for bug, wrong in patches if (bug, not wrong) in patches}:
        of_bug = np.array([other == bug for other, _ in patches])
        assert contrast_weights(examples) @ (signs * of_bug) == pytest.approx(0, abs=1e-3)


def test_a_highlight_gives_the_risk_without_its_line():
    def change(*added):
        texts = ("\n".join(["class A { int f(int a) {", *lines, "return a; } }"]) for lines in ((), added))
        return changed_members([FilePair("A.java", *map(JavaFile, texts))])[0]

    lines = ["if (a == 199) return 15;", "a = Math.abs(a);"]
    whole = change(*lines)
    shown = [highlight for highlight in highlights(INT8, whole) if highlight.line in (2, 3)]
    assert shown
    for _, line, shift in shown:
        risks = INT8.risks(INT8.embed([whole.diff, change(lines[3 - line]).diff]))
        assert shift == pytest.approx(risks[0] - risks[1])


def test_the_shipped_weights_are_under_10_mb():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.iterdir()) < 10_000_000


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        (
            "manifest.json",
            lambda data: data.replace(b'"format_version": 1', b'"format_version": 9'),
            "its format is 9",
        ),
        ("manifest.json", lambda data: data[:100], "manifest.json is damaged"),
        ("manifest.json", lambda data: data.replace(b'"facts": [', b'"facts": ["extra", '), "does not fit"),
        ("encoder.int8.onnx", lambda data: data[:100], "encoder.int8.onnx"),
        ("facts.safetensors", lambda data: data[:100], "facts.safetensors"),
    ],
)
def test_a_broken_model_folder_is_refused_with_the_reason(shop, tmp_path, name, damage, cause):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    shop.stage({BASKET: FIXED})
    result = shop.realfix("check", "--model", folder)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr


def test_a_check_leaves_no_telemetry_behind(shop, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    shop.stage({BASKET: FIXED})
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))
    }
    shop.realfix("check", check=True, env=environment | {"HOME": str(home), "TMPDIR": str(home)})
    assert list(home.iterdir()) == []


def test_a_respelled_fix_gets_the_same_risk_and_a_respelling_alone_none():
    buggy = "int m(int[] xs) { int n = 0; for (int i = 1; i < xs.length; i++) { n += xs[i]; } return n; }"
    fixed = buggy.replace("i = 1", "i = 0")
    others = variants(fixed, 5, Random(0))
    assert len(set(INT8.risks(INT8.embed([diff_snippets(buggy, text) for text in (fixed, *others)])))) == 1
    assert INT8.risks(INT8.embed([diff_snippets(fixed, text) for text in others])) == [0.5] * 5


def test_a_manifest_that_does_not_mention_normalising_reads_trees_as_written(tmp_path):
    text = (SHIPPED / "manifest.json").read_text().replace('"normalises": true, ', "")
    (tmp_path / "manifest.json").write_text(text)
    assert (Manifest.read(SHIPPED).config.normalises, Manifest.read(tmp_path).config.normalises) == (
        True,
        False,
    )
