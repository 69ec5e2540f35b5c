import json

import pytest


def test_penguins_are_told_apart_by_their_bills_and_not_by_the_year(treeschool):
    summary = json.loads(treeschool("forest", "penguins", "--format", "json").out)
    assert summary["oob_score"] > 0.95
    assert summary["baseline"] == pytest.approx(152 / 344)
    ranked = [each["column"] for each in summary["importance"]]
    assert ranked[0] == "bill_length_mm"
    assert "year" in ranked[-2:]


def test_a_seed_fixes_the_forest(treeschool):
    first, again, other = (
        treeschool("forest", "diabetes", "--trees", 10, "--seed", n).out for n in (1, 1, 2)
    )
    assert first == again != other
    assert "Out-of-bag R²" in first


def test_ctrl_c_ends_a_fit_with_no_result_and_no_traceback(treeschool, monkeypatch, tmp_path):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("treeschool.learn.forest.fit_forest", interrupted)
    result = treeschool("forest", "wine", "-o", tmp_path / "out.txt")
    assert (result.status, result.err.strip(), list(tmp_path.iterdir())) == (130, "", [])
