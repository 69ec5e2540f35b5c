"""Values from the textbooks, and the trees that Weka's Id3 prints."""

import math

import pandas as pd
import pytest

import treeschool as ts
from tests.learn.tables import bundled

TENNIS = {  # gain, gain ratio, Gini gain, gain under Sunny, gain under Rain
    "Outlook": (0.2467, 0.1564, 0.1163, None, None),
    "Temperature": (0.0292, 0.0188, 0.0187, 0.5710, 0.0200),
    "Humidity": (0.1518, 0.1518, 0.0918, 0.9710, 0.0200),
    "Wind": (0.0481, 0.0488, 0.0306, 0.0200, 0.9710),
}


def near(value):
    return pytest.approx(value, abs=5e-5)


def id3(name, **settings):
    problem = bundled(name)
    return ts.ID3Classifier(**settings).fit(problem.X, problem.y)


def scores(step):
    return {candidate.column: candidate.score for candidate in step.candidates}


def step_under(tree, condition):
    return next(step for step in tree.steps() if str(step.node.condition) == condition)


def test_the_measures_give_the_play_tennis_values():
    frame = ts.load_dataset("play-tennis").frame
    assert (ts.entropy(frame.Play), ts.gini(frame.Play)) == (near(0.9403), near(0.4592))
    for column, (gain, ratio, *_) in TENNIS.items():
        assert ts.information_gain(frame[column], frame.Play) == near(gain)
        assert ts.gain_ratio(frame[column], frame.Play) == near(ratio)
    assert ts.gain_ratio(frame.index, frame.Play) == pytest.approx(0.247, abs=5e-4)


@pytest.mark.parametrize(("place", "criterion"), list(enumerate(["entropy", "gain_ratio", "gini"])))
def test_the_root_scores_every_column_as_the_textbook_does(place, criterion):
    root = id3("play-tennis", criterion=criterion).steps()[0]
    assert scores(root) == near({column: values[place] for column, values in TENNIS.items()})
    assert root.winner.column == "Outlook"
    assert root.node.impurity == near(0.4592 if criterion == "gini" else 0.9403)


@pytest.mark.parametrize(("place", "outlook"), [(3, "Sunny"), (4, "Rain")])
def test_the_branches_score_the_remaining_columns_as_the_textbook_does(place, outlook):
    step = step_under(id3("play-tennis"), f"Outlook = {outlook}")
    assert step.node.impurity == near(0.9710)
    assert scores(step) == near({column: values[place] for column, values in TENNIS.items() if values[place]})


def test_play_tennis_gives_the_textbook_tree():
    assert [str(rule) for rule in id3("play-tennis").rules()] == [
        "If Outlook = Overcast then Yes",
        "If Outlook = Rain and Wind = Strong then No",
        "If Outlook = Rain and Wind = Weak then Yes",
        "If Outlook = Sunny and Humidity = High then No",
        "If Outlook = Sunny and Humidity = Normal then Yes",
    ]


def test_the_restaurant_asks_patrons_and_then_the_leftmost_of_five_tied_columns():
    tree = id3("restaurant")
    root, full = scores(tree.steps()[0]), step_under(tree, "Patrons = Full")
    assert root["Patrons"] == near(0.5409)
    assert (root["Type"], math.copysign(1, root["Type"])) == (0, 1)
    assert (full.winner.column, len(full.ties)) == ("Hungry", 4)


def test_xor_is_learned_although_the_first_split_gains_nothing():
    tree, problem = id3("xor"), bundled("xor")
    assert tree.steps()[0].winner.gain == 0
    assert "gains nothing" in tree.steps()[0].reason
    assert tree.score(problem.X, problem.y) == 1


def test_the_first_round_of_adaboost_on_play_tennis():
    problem = bundled("play-tennis")
    booster = ts.AdaBoostClassifier(ts.ID3Classifier(max_depth=1)).fit(problem.X, problem.y)
    first = next(booster.rounds())
    assert (first.error, first.alpha) == (pytest.approx(4 / 14), near(0.9163))
    assert sorted(first.next_weights) == pytest.approx([1 / 20] * 10 + [1 / 8] * 4)


@pytest.mark.parametrize(
    ("name", "leaves", "depth"), [("contact-lenses", 9, 4), ("car", 296, 6), ("mushroom", 24, 4)]
)
def test_id3_equals_weka_branch_for_branch(shared_data, name, leaves, depth):
    frame = pd.read_csv(shared_data / f"reference/{name}.csv", dtype=str, keep_default_na=False)
    frame = frame.drop(columns="stalk-root", errors="ignore")
    tree = ts.ID3Classifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    ours = {(tuple(map(str, rule.conditions)), rule.leaf.answer) for rule in tree.rules()}
    assert ours == set(weka_rules((shared_data / f"reference/{name}.weka-id3.txt").read_text()))
    assert (tree.get_n_leaves(), tree.get_depth()) == (leaves, depth)


def weka_rules(printed):
    path = []
    for line in filter(None, printed.splitlines()):
        test, _, answer = line.lstrip("| ").partition(": ")
        path[line.count("|") :] = [test]
        if answer not in ("", "null"):
            yield tuple(path), answer
