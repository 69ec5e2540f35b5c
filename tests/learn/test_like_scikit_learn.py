"""On numbers without ties, the engine must reach scikit-learn's own results."""

import numpy as np
import pytest
from sklearn import ensemble, tree

import treeschool as ts

# In a small node several columns can make equally good cuts, and scikit-learn picks one at random.
# Random weights make every score distinct, and the limits keep the nodes large.
LIMITS = [
    {"max_depth": 3, "min_samples_leaf": 5},
    {"min_samples_leaf": 15},
    {"min_weight_fraction_leaf": 0.04},
    {"min_samples_leaf": 0.06, "min_samples_split": 0.2},
    {"min_samples_leaf": 10, "max_leaf_nodes": 7},
    {"min_samples_leaf": 10, "min_impurity_decrease": 0.01},
    {"min_samples_leaf": 10, "ccp_alpha": 0.01},
]
TREES = [
    ("DecisionTreeClassifier", "gini", 1),
    ("DecisionTreeClassifier", "entropy", 1),
    ("DecisionTreeClassifier", "gini", 2),
    ("DecisionTreeClassifier", "entropy", 2),
    ("DecisionTreeRegressor", "squared_error", 1),
    ("DecisionTreeRegressor", "squared_error", 2),
]


def table(name, n_targets=1, n_classes=3):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 4)).astype(np.float32).astype(float)  # scikit-learn rounds to float32
    y = X[:, :n_targets] + X[:, 2:3] * X[:, 3:] + random.normal(size=(400, n_targets)) * 1.5
    weights = random.uniform(0.5, 2, 400)
    if "Classifier" in name:
        y = np.digitize(y, np.linspace(-1, 1, n_classes - 1))
    else:  # we give several targets one scale, and scikit-learn does not
        y /= np.sqrt(np.average((y - np.average(y, 0, weights)) ** 2, 0, weights))
    return X, y[:, 0] if n_targets == 1 else y, weights


def partition(leaves):
    return {tuple(np.flatnonzero(leaves == leaf)) for leaf in set(leaves)}


@pytest.mark.parametrize("limits", LIMITS, ids=str)
@pytest.mark.parametrize(("name", "criterion", "n_targets"), TREES)
def test_trees_divide_the_rows_alike(name, criterion, n_targets, limits):
    X, y, weights = table(name, n_targets)
    ours, theirs = (getattr(home, name)(criterion=criterion, **limits) for home in (ts, tree))
    for model in (ours, theirs):
        model.fit(X, y, weights)
    assert ours.get_n_leaves() > 2
    assert partition(ours.apply(X)) == partition(theirs.apply(X))
    assert ours.get_depth() == theirs.get_depth()
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_a_full_regression_tree_makes_the_same_cuts_at_every_depth():
    X, y, _ = table("Regressor")
    for depth in range(1, 25, 3):
        ours, theirs = (home.DecisionTreeRegressor(max_depth=depth).fit(X, y) for home in (ts, tree))
        assert partition(ours.apply(X)) == partition(theirs.apply(X))


def test_missing_values_take_the_same_side():
    X, y, weights = table("Regressor")
    X[np.random.default_rng(1).random(X.shape) < 0.15] = np.nan
    ours, theirs = (home.DecisionTreeRegressor(min_samples_leaf=12).fit(X, y, weights) for home in (ts, tree))
    assert partition(ours.apply(X)) == partition(theirs.apply(X))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3.3, 2: 0.4}])
def test_class_weights_give_the_same_shares(class_weight):
    X, y, _ = table("Classifier")
    ours, theirs = (
        home.DecisionTreeClassifier(max_depth=2, class_weight=class_weight).fit(X, y) for home in (ts, tree)
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.parametrize(("name", "criterion", "n_targets"), TREES)
def test_the_pruning_paths_are_the_same(name, criterion, n_targets):
    X, y, weights = table(name, n_targets)
    ours, theirs = (getattr(home, name)(criterion=criterion, min_samples_leaf=8) for home in (ts, tree))
    our_path, their_path = (model.cost_complexity_pruning_path(X, y, weights) for model in (ours, theirs))
    assert our_path.ccp_alphas == pytest.approx(their_path.ccp_alphas)
    assert our_path.impurities == pytest.approx(their_path.impurities)
    for alpha, n_leaves in zip(our_path.ccp_alphas, our_path.n_leaves, strict=True):
        assert ours.set_params(ccp_alpha=alpha).fit(X, y, weights).get_n_leaves() == n_leaves


@pytest.mark.parametrize("n_classes", [2, 4])
def test_adaboost_plays_the_same_rounds(n_classes):
    X, y, weights = table("Classifier", n_classes=n_classes)
    ours, theirs = (
        home.AdaBoostClassifier(n_estimators=12, learning_rate=0.7).fit(X, y, weights)
        for home in (ts, ensemble)
    )
    assert ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert ours.estimator_errors_ == pytest.approx(theirs.estimator_errors_)
    assert_same_stages(ours, theirs, X, ["predict", "predict_proba", "decision_function"])


@pytest.mark.parametrize(("kind", "n_classes"), [("Regressor", 0), ("Classifier", 2), ("Classifier", 4)])
def test_gradient_boosting_adds_the_same_steps(kind, n_classes):
    X, y, weights = table(kind, n_classes=n_classes)
    ours, theirs = (
        getattr(home, f"GradientBoosting{kind}")(n_estimators=8, max_depth=2, min_samples_leaf=20)
        for home in (ts, ensemble)
    )
    for model in (ours, theirs):
        model.fit(X, y, weights)
    assert (ours.apply(X).shape, ours.estimators_.shape) == (theirs.apply(X).shape, theirs.estimators_.shape)
    methods = ["predict", "predict_proba", "decision_function"] if n_classes else ["predict"]
    assert_same_stages(ours, theirs, X, methods)


def assert_same_stages(ours, theirs, X, methods):
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
    for method in methods:
        our_stages, their_stages = (list(getattr(model, f"staged_{method}")(X)) for model in (ours, theirs))
        np.testing.assert_allclose(our_stages, np.reshape(their_stages, np.shape(our_stages)), atol=1e-9)
        np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)
