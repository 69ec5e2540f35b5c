"""Explanations that take a short cut, against the plain way of getting them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier

import treeschool as ts
from tests.learn.tables import bundled
from treeschool.explain.steps import gain_curve

MODELS = [
    ts.ID3Classifier(),
    ts.DecisionTreeRegressor(),
    ts.RandomForestClassifier(8),
    ts.RandomForestClassifier(8, voting="soft", max_depth=3),
    ts.RandomForestRegressor(8),
    ts.BaggingClassifier(ts.ID3Classifier(), 4),
    ts.BaggingClassifier(RidgeClassifier(), 2),
    ts.AdaBoostClassifier(n_estimators=8),
    ts.GradientBoostingClassifier(n_estimators=4),
    ts.GradientBoostingRegressor(n_estimators=8),
]


def fitted(model):
    """The model, fitted to half of the penguins, and the other half."""
    frame = ts.load_dataset("penguins").frame.dropna(subset="body_mass_g")
    y = frame.pop("body_mass_g" if "Regressor" in type(model).__name__ else "species")
    return model.set_params(random_state=0).fit(frame[::2], y[::2]), frame[1::2], y[1::2]


def shuffled(X, column, order):
    return X.assign(**{column: X[column].to_numpy()[order]})


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_permutation_importance_is_the_fall_in_score_after_a_shuffle(model):
    model, X, y = fitted(model)
    random = np.random.default_rng(3)
    orders = [random.permutation(len(X)) for _ in range(2)]
    falls = [[model.score(X, y) - model.score(shuffled(X, c, order), y) for order in orders] for c in X]
    importance = model.permutation_importance(X, y, n_repeats=2, random_state=3)
    assert importance.repeats == pytest.approx(np.array(falls))
    assert importance.ranked()[0][1] > 0.05


def test_out_of_bag_importance_is_the_fall_in_right_votes_of_trees_that_lack_the_row():
    problem = bundled("penguins")
    X, y = problem.X, problem.y.to_numpy()[:, 0]
    forest = ts.RandomForestClassifier(30, random_state=0).fit(X, y)
    left_out = np.array([~np.isin(np.arange(len(X)), rows) for rows in forest.estimators_samples_])

    def right_votes(rows):
        return np.mean(((forest.member_predictions(rows) == y) & left_out).sum(axis=0) / left_out.sum(axis=0))

    order = np.random.default_rng(0).permutation(len(X))
    falls = [right_votes(X) - right_votes(shuffled(X, column, order)) for column in X]
    assert forest.permutation_importance(n_repeats=1).scores == pytest.approx(falls)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("column", ["island", "flipper_length_mm"])
def test_partial_dependence_is_the_mean_prediction_with_the_column_set(model, column):
    model, X, _ = fitted(model)
    dependence = model.partial_dependence(column, X, points=4)
    values = dependence.labels if dependence.kind == "category" else dependence.grid
    predict = getattr(model, "predict_proba", model.predict)
    means = [np.atleast_1d(predict(X.assign(**{column: value})).mean(axis=0)) for value in values]
    assert len(means) >= 3
    assert dependence.outputs == pytest.approx(np.array(means))


@pytest.mark.parametrize("model", MODELS[2:], ids=repr)
def test_a_stage_scores_as_an_ensemble_of_that_size(model):
    model, X, y = fitted(model)
    smaller = type(model)(**model.get_params(deep=False) | {"n_estimators": 2})
    staged = list(model.staged_score(X, y))
    assert (staged[1], staged[-1]) == pytest.approx((fitted(smaller)[0].score(X, y), model.score(X, y)))


def test_an_out_of_bag_stage_scores_as_a_forest_of_that_size():
    forests = [fitted(ts.RandomForestRegressor(n, oob_score=True))[0] for n in (1, 2, 3)]
    staged = [stage.score for stage in forests[-1].model_.staged_out_of_bag()]
    assert staged == pytest.approx([forest.oob_score_ for forest in forests])


def test_the_gain_curve_is_the_gain_of_every_cut():
    problem = bundled("play-tennis-numeric")
    cells, y = problem.X.Humidity, problem.y.iloc[:, 0]
    curve = gain_curve(ts.ID3Classifier().fit(problem.X, y).view(), "Humidity")
    assert curve.thresholds.tolist() == pd.Series(np.unique(cells)).rolling(2).mean()[1:].tolist()
    assert curve.scores == pytest.approx([ts.information_gain(cells <= cut, y) for cut in curve.thresholds])
