"""The two plots. Each function writes a PNG file, and returns the Markdown that shows it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from realfix_model.cache.runtime import Floats
from realfix_model.training.calibration import tenths
from realfix_model.training.examples import Example, Mask, labels_of
from realfix_model.training.weights import even_weights

_LEAST_IN_A_BIN = 20


def plot_patches(vectors: Floats, labels: Mask, title: str, path: Path) -> str:
    points = TSNE(perplexity=min(8, len(vectors) - 1), random_state=0).fit_transform(vectors)
    figure = Figure(figsize=(5.5, 4), layout="constrained")
    axes = figure.add_subplot(title=title, xticks=[], yticks=[])
    axes.scatter(*points[~labels].T, marker="o", label="correct")
    axes.scatter(*points[labels].T, marker="x", label="overfitting")
    axes.legend()
    return _save(figure, f"t-SNE of {title}", path)


def plot_reliability(groups: Mapping[str, tuple[Floats, Sequence[Example]]], path: Path) -> str:
    figure = Figure(figsize=(5.5, 4), layout="constrained")
    axes = figure.add_subplot(
        xlabel="risk", ylabel="share that was wrong, at even odds", xlim=(0, 1), ylim=(0, 1)
    )
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for name, (risks, examples) in groups.items():
        weights, labels = even_weights(examples), labels_of(examples)
        bins = [inside for inside in tenths(risks) if inside.sum() >= _LEAST_IN_A_BIN]
        means = (
            [(values * weights)[inside].sum() / weights[inside].sum() for inside in bins]
            for values in (risks, labels)
        )
        axes.plot(*means, marker="o", label=name)
    axes.legend()
    return _save(figure, "Reliability on unseen bugs", path)


def _save(figure: Figure, caption: str, path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
    return f"![{caption}]({path.as_posix()})\n"
