import numpy as np
import pytest
from scipy.special import softmax as reference_softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss

from snippets.record import Settings
from snippets.routing import DATA
from snippets.samples import Dataset, Sample, load
from snippets.softmax import fit, gradient, softmax, zeros


@pytest.mark.parametrize("seed", range(3))
def test_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    counts, targets = rng.poisson(1, (6, 5)).astype(float), rng.integers(0, 3, 6)
    weights, bias = rng.normal(size=(5, 3)), rng.normal(size=3)

    def loss():
        return log_loss(targets, reference_softmax(counts @ weights + bias, 1), labels=range(3))

    slopes = gradient(weights, bias, counts, targets)
    for values, slope in zip((weights, bias), slopes, strict=True):
        for index in np.ndindex(values.shape):
            values[index] += 1e-6
            above = loss()
            values[index] -= 2e-6
            below = loss()
            values[index] += 1e-6
            assert slope[index] == pytest.approx((above - below) / 2e-6, abs=1e-6)


def test_softmax_survives_large_scores():
    assert softmax(np.array([[1000.0, 0.0]])).tolist() == [[1.0, 0.0]]


@pytest.mark.parametrize("batch_size", [1, 7, 100])
def test_batches_give_what_one_dense_matrix_gives(batch_size):
    rng = np.random.default_rng(batch_size)
    words = [f"w{number}" for number in range(60)]
    samples = [
        Sample(str(row), " ".join(rng.choice(words, rng.integers(0, 6))), str(row % 4))
        for row in range(40)
    ]
    data = Dataset("random", samples[:30], samples[30:])
    run = fit(data, Settings(epochs=3, batch_size=batch_size, shuffle=False))

    vectorizer = CountVectorizer().fit(sample.text for sample in data.training)
    counts = vectorizer.transform(sample.text for sample in samples).toarray()
    counts, targets = np.c_[counts, np.ones(40)], np.arange(40) % 4
    weights = np.zeros((counts.shape[1], 4))
    for epoch in run.history:
        for start in range(0, 30, batch_size):
            rows = slice(start, min(start + batch_size, 30))
            excess = reference_softmax(counts[rows] @ weights, 1) - np.eye(4)[targets[rows]]
            weights -= 0.35 * counts[rows].T @ excess / len(excess)
        probabilities = reference_softmax(counts @ weights, 1)
        assert epoch.train_loss == pytest.approx(log_loss(targets[:30], probabilities[:30]))
        assert epoch.eval_loss == pytest.approx(log_loss(targets[30:], probabilities[30:]))
    assert run.last.steps == 3 * len(range(0, 30, batch_size))


def test_the_seed_alone_decides_the_batches():
    first, again, other = (fit(load(DATA), Settings(batch_size=4, seed=s)) for s in (1, 1, 2))
    assert first == again
    assert first.last.loss != other.last.loss


def test_a_threshold_moves_decisions_and_not_the_loss():
    run = fit(load(DATA), Settings(threshold=0.55))
    assert run.last.loss == pytest.approx(0.363, abs=5e-4)
    assert run.row("eval-05").predicted == "0"  # the delivery team has 0.544


def test_single_precision_agrees_with_double(monkeypatch):
    rng = np.random.default_rng(0)
    samples = [
        Sample(str(row), " ".join(map(str, [row % 50, *rng.integers(0, 3000, 8)])), str(row % 50))
        for row in range(500)
    ]
    data = Dataset("wide", samples[:400], samples[400:])
    single = fit(data)
    assert zeros(single.method.features, 50)[0].dtype == np.float32
    monkeypatch.setattr("snippets.softmax.zeros", lambda w, c: (np.zeros((w, c)), np.zeros(c)))
    assert single.last.probabilities == pytest.approx(fit(data).last.probabilities, rel=1e-5)
