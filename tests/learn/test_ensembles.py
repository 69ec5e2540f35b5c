"""Forests, bagging and boosting, against what their members say one by one."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import treeschool as ts
from tests.learn.tables import bundled
from treeschool.learn.forest import ForestSettings, fit_forest
from treeschool.learn.settings import features_per_node


@pytest.fixture(scope="module")
def penguins():
    problem = bundled("penguins")
    return problem.X, problem.y.iloc[:, 0]


@pytest.fixture(scope="module")
def wine():
    problem = bundled("wine")
    return problem.X, problem.y.iloc[:, 0]


def votes_of(predictions, classes):
    return (np.asarray(predictions)[..., None] == classes).astype(int)


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_forest_is_the_vote_of_its_trees(penguins, voting):
    X, y = penguins
    forest = ts.RandomForestClassifier(6, max_depth=2, voting=voting, random_state=0).fit(X, y)
    predictions = [tree.predict(X) for tree in forest.estimators_]
    counts = votes_of(predictions, forest.classes_).sum(axis=0)
    soft_shares = np.mean([tree.predict_proba(X) for tree in forest.estimators_], axis=0)
    shares = counts / 6 if voting == "hard" else soft_shares
    assert (forest.member_predictions(X) == predictions).all()
    assert (forest.vote_counts(X) == counts).all()
    assert forest.predict_proba(X) == pytest.approx(shares)
    assert (forest.predict(X) == forest.classes_[shares.argmax(axis=1)]).all()


def test_a_forest_for_several_numbers_is_the_mean_of_its_trees():
    problem = bundled("linnerud")
    forest = ts.RandomForestRegressor(5, random_state=0).fit(problem.X, problem.y)
    assert forest.predict(problem.X).shape == (20, 3)
    means = np.mean([tree.predict(problem.X) for tree in forest.estimators_], axis=0)
    assert forest.predict(problem.X) == pytest.approx(means)


def test_the_unit_of_one_target_does_not_decide_the_splits():
    problem = bundled("linnerud")
    trees = [ts.DecisionTreeRegressor().fit(problem.X, problem.y * [unit, 1, 1]) for unit in (1e-6, 1e6)]
    assert (trees[0].apply(problem.X) == trees[1].apply(problem.X)).all()


def test_more_trees_keep_the_first_ones_and_another_seed_does_not(penguins):
    few, more, other = (
        [
            tree.to_text()
            for tree in ts.RandomForestClassifier(n, random_state=seed).fit(*penguins).estimators_
        ]
        for n, seed in [(2, 0), (4, 0), (2, 1)]
    )
    assert few == more[:2]
    assert len({*more, *other}) == 6


def test_a_bootstrap_is_n_draws_and_nodes_count_them(penguins):
    forest = ts.RandomForestClassifier(200, max_depth=1, random_state=0).fit(*penguins)
    drawn = forest.estimators_samples_
    assert {len(rows) for rows in drawn} == {344}
    assert np.mean([len(set(rows)) for rows in drawn]) / 344 == pytest.approx(1 - 1 / math.e, abs=0.005)
    assert (
        list(forest.view(7).node(0).mix[0]) == penguins[1].iloc[drawn[7]].value_counts().sort_index().tolist()
    )
    assert forest.set_params(max_samples=0.25).fit(*penguins).view().node(0).rows == 86


@pytest.mark.parametrize(
    ("rule", "m"), [("sqrt", 10), ("half_sqrt", 5), ("twice_sqrt", 20), ("third", 33), (0.07, 7), (None, 100)]
)
def test_m_follows_its_rule(rule, m):
    assert features_per_node(rule, 100) == m


def test_columns_are_drawn_at_each_node_and_copies_share_the_importance():
    random = np.random.default_rng(0)
    X, y = np.repeat(random.normal(size=(200, 1)), 4, axis=1), random.integers(0, 2, 200)
    forest = ts.RandomForestClassifier(60, max_features=2, random_state=0).fit(X, y)
    assert len({step.offered for step in forest.steps() if step.winner}) > 6
    assert forest.feature_importances_ == pytest.approx([0.25] * 4, abs=0.04)


def test_a_node_draws_on_until_a_column_separates_its_rows():
    X, y = np.column_stack([np.zeros((20, 30)), np.arange(20)]), np.arange(20) % 2
    forest = ts.RandomForestClassifier(3, max_features=1, bootstrap=False).fit(X, y)
    assert (forest.member_predictions(X) == y).all()


@pytest.mark.parametrize("learner", [None, KNeighborsClassifier(1)], ids=repr)
def test_the_out_of_bag_score_counts_only_rows_that_have_a_vote(wine, learner):
    X, y = wine
    bag = ts.BaggingClassifier(learner, 3, oob_score=True, random_state=0).fit(X, y)
    left_out = np.array([~np.isin(np.arange(len(X)), rows) for rows in bag.estimators_samples_])
    counts = (votes_of(bag.member_predictions(X), bag.classes_) * left_out[..., None]).sum(axis=0)
    voted = left_out.any(axis=0)
    assert 0 < voted.sum() < len(X)
    assert bag.oob_score_ == pytest.approx((bag.classes_[counts.argmax(axis=1)] == y)[voted].mean())
    assert np.isnan(bag.oob_decision_function_[~voted]).all()


def test_bagging_our_trees_is_the_forest_with_all_columns(penguins):
    bag = ts.BaggingClassifier(ts.DecisionTreeClassifier(max_depth=3), 5, random_state=4).fit(*penguins)
    forest = ts.RandomForestClassifier(5, max_depth=3, max_features=None, random_state=4).fit(*penguins)
    assert [bag.to_text(i) for i in range(5)] == [forest.to_text(i) for i in range(5)]


def test_a_bagged_learner_is_fitted_to_its_own_draws():
    problem = bundled("diabetes")
    X, y = problem.X.select_dtypes("number").to_numpy(), problem.y.to_numpy()[:, 0]
    weights = np.linspace(0.1, 3, len(X))
    bag = ts.BaggingRegressor(LinearRegression(), 4, random_state=0).fit(X, y, weights)
    fits = [LinearRegression().fit(X[rows], y[rows], weights[rows]) for rows in bag.estimators_samples_]
    assert bag.predict(X) == pytest.approx(np.mean([fit.predict(X) for fit in fits], axis=0))


def test_a_bagged_learner_with_chance_of_its_own_is_seeded(wine):
    bag = ts.BaggingClassifier(make_pipeline(DecisionTreeClassifier(splitter="random", max_depth=2)), 4)
    first, second = (bag.set_params(random_state=0).fit(*wine).member_predictions(wine[0]) for _ in range(2))
    assert (first == second).all()


def test_a_learner_of_numbers_can_be_bagged_on_text_dates_gaps_and_infinities(penguins):
    X, y = penguins
    X = X.assign(seen=pd.date_range("2020", periods=344).where(np.arange(344) % 9 > 0), odd=[np.inf, 1] * 172)
    bag = ts.BaggingClassifier(make_pipeline(StandardScaler(), KNeighborsClassifier()), random_state=0)
    assert bag.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.95


def test_a_pipeline_that_picks_columns_gets_the_table():
    problem = bundled("play-tennis")
    picker = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["Outlook"]))
    bag = ts.BaggingClassifier(make_pipeline(picker, LogisticRegression(C=100)), 1, bootstrap=False)
    predicted = bag.fit(problem.X, problem.y).predict(problem.X)
    assert predicted.tolist() == ["No" if outlook == "Sunny" else "Yes" for outlook in problem.X.Outlook]


def test_progress_reaches_one_and_can_cancel():
    dataset, seen = bundled("breast-cancer").dataset, []
    fit_forest(dataset, ForestSettings(40), n_jobs=2, progress=seen.append)
    assert seen == [0.5, 1]
    with pytest.raises(ZeroDivisionError):
        fit_forest(dataset, ForestSettings(40), progress=lambda done: done / 0)


def test_boosting_that_stops_early_says_why():
    xor = bundled("xor")
    assert "no better than guessing" in ts.AdaBoostClassifier().fit(xor.X, xor.y).stop_reason_
    assert "no mistakes" in ts.AdaBoostClassifier().fit([[0], [1]], [0, 1]).stop_reason_
    exact = ts.GradientBoostingRegressor(learning_rate=1).fit([[0], [1]], [0, 1])
    assert (exact.n_estimators_, "nothing left" in exact.stop_reason_) == (2, True)


def test_a_perfect_round_of_adaboost_has_the_last_word():
    X = np.random.default_rng(0).normal(size=(12, 3))
    late_stops = 0
    for seed in range(40):
        y = np.random.default_rng(seed).integers(0, 2, 12)
        booster = ts.AdaBoostClassifier(ts.DecisionTreeClassifier(max_depth=3)).fit(X, y)
        if "no mistakes" in booster.stop_reason_:
            late_stops += booster.n_estimators_ > 1
            assert booster.score(X, y) == 1
    assert late_stops > 3


def test_the_residuals_of_a_round_are_what_the_sum_so_far_misses():
    problem = bundled("diabetes")
    y = problem.y.to_numpy()[:, 0]
    booster = ts.GradientBoostingRegressor(n_estimators=4, subsample=0.5, random_state=0).fit(problem.X, y)
    sums = [np.full(len(y), y.mean()), *booster.staged_predict(problem.X)]
    for played, so_far in zip(booster.rounds(), sums[:-1], strict=True):
        assert played.residuals[:, 0] == pytest.approx(y - so_far)
        assert len(played.trees[0].sample.rows) == len(y) // 2
    assert booster.member_predictions(problem.X) == pytest.approx(np.diff(sums, axis=0))


def test_residuals_that_cancel_have_a_mean_of_plain_zero(penguins):
    booster = ts.GradientBoostingClassifier(n_estimators=1).fit(*penguins)
    assert [booster.view(tree).node(0).answer for tree in range(3)] == ["0"] * 3
    assert booster.view(2).targets[0].name == "Gentoo residual"
