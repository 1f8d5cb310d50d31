#!/usr/bin/env python3
"""Record what SciPy, scikit-learn and R's cluster package compute, for the tests to compare with.

Needs: pip install scipy scikit-learn, and Rscript with the cluster package.
"""

import json
import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from scipy.cluster import hierarchy, vq
from scipy.spatial import distance
from sklearn import cluster, metrics, mixture, neighbors, preprocessing

Case = tuple[str, dict[str, Any], str, Any]
LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
METRICS = {
    "euclidean": "euclidean",
    "squared_euclidean": "sqeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "cosine": "cosine",
}


def run_r(points: Any, expression: str) -> list[float]:
    matrix = f"matrix(c({','.join(map(str, points.ravel()))}), nrow={len(points)}, byrow=TRUE)"
    script = f"library(cluster); x <- {matrix}; cat(format({expression}, digits=15))"
    done = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True)
    return [float(word) for word in done.stdout.split()]


def hierarchies(points: Any) -> Iterator[Case]:
    for linkage in LINKAGES:
        tree = hierarchy.linkage(points, linkage)
        keys = {"method": "agglomerative", "linkage": linkage, "ward": "scipy"}
        yield "SciPy linkage", keys, "heights()", tree[:, 2]
        correlation = hierarchy.cophenet(tree, distance.pdist(points))[0]
        yield "SciPy cophenet", keys, "cophenetic_correlation()", correlation
    for source, tree_r, keys in [
        ("R agnes", "agnes(x, method='average')", {"method": "agglomerative", "linkage": "average"}),
        ("R diana", "diana(x)", {"method": "diana"}),
    ]:
        score = run_r(points, f"mean(silhouette(cutree(as.hclust({tree_r}), 3), dist(x))[, 3])")
        yield f"{source}, cutree and silhouette", keys, "silhouette(k=3)", score
    yield "R diana", {"method": "diana"}, "heights()", run_r(points, "sort(diana(x)$height, decreasing=TRUE)")
    yield "R diana", {"method": "diana"}, "divisive_coefficient()", run_r(points, "diana(x)$dc")


def partitions(points: Any) -> Iterator[Case]:
    start = points[:3]
    keys: dict[str, Any] = {"method": "kmeans", "centers": start.tolist()}
    for rounds in [1, 50]:
        centers, labels = vq.kmeans2(points, start.copy(), iter=rounds, minit="matrix")
        yield "SciPy kmeans2", keys, f"centers(after={rounds})", centers
    yield "scikit-learn", keys, "silhouette()", metrics.silhouette_score(points, labels)
    yield "scikit-learn", keys, "silhouette(P2)", metrics.silhouette_samples(points, labels)[1]
    yield "R kmeans", keys, "sse()", run_r(points, "kmeans(x, x[1:3, ], 50, algorithm='Lloyd')$tot.withinss")
    costs = run_r(points, "pam(x, 3)$objective * nrow(x)")
    yield "R pam", {"method": "kmedoids", "k": 3}, "[cost(after=0), cost()]", costs
    best = run_r(points, "{set.seed(1); sapply(2:3, function(k) kmeans(x, k, nstart=200)$tot.withinss)}")
    yield "R kmeans", {"method": "elbow", "k": 4}, "[best_sse(2), best_sse(3)]", best


def farthest_pair(points: Any, _count: int = 2, random_state: Any = None) -> Any:
    gaps = distance.squareform(distance.pdist(points))
    return points[list(np.unravel_index(gaps.argmax(), gaps.shape))]


def k_means(points: Any, start: Any) -> list[Any]:
    labels = cluster.KMeans(len(start), init=start, n_init=1, tol=0).fit(points).labels_
    return [points[labels == label] for label in range(len(start))]


def bic(groups: list[Any]) -> float:
    """Sums each point's log density, where the engine uses a closed form."""
    count, dimensions = np.concatenate(groups).shape
    offsets = np.concatenate([group - group.mean(axis=0) for group in groups])
    spread = np.sqrt((offsets**2).sum() / (dimensions * (count - len(groups))))
    shares = sum(len(group) * np.log(len(group) / count) for group in groups)
    likelihood = shares + stats.norm.logpdf(offsets, scale=spread).sum()
    return float(likelihood - len(groups) * (dimensions + 1) / 2 * np.log(count))


def x_means(points: Any) -> list[Any]:
    groups = k_means(points, farthest_pair(points))
    while True:
        kept = []
        for group in groups:
            halves = k_means(group, farthest_pair(group)) if len(group) > 2 else [group]
            kept += halves if len(halves) == 2 and bic(halves) > bic([group]) else [group]
        if len(kept) == len(groups):
            return groups
        groups = k_means(points, np.array([group.mean(axis=0) for group in kept]))


def splittings(seed: int) -> Iterator[Case]:
    dice = np.random.default_rng(seed)
    places = dice.uniform(0, 60, (3 + seed % 3, 2))
    points = (np.repeat(places, 7, axis=0) + dice.normal(0, 1.5, (7 * len(places), 2))).round(2)
    data = {"points": points.tolist()}
    for k in [3, 5]:
        model = cluster.BisectingKMeans(k, init=farthest_pair, tol=0, bisecting_strategy="biggest_inertia").fit(points)
        yield "scikit-learn BisectingKMeans", {**data, "method": "bisecting", "k": k}, "sse()", model.inertia_
    groups = x_means(points)
    sse = sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)
    query = "[count(clusters()), sse(), bic_of(clusters())]"
    yield "X-means from SciPy and scikit-learn", {**data, "method": "xmeans"}, query, [len(groups), sse, bic(groups)]


def models(points: Any) -> Iterator[Case]:
    start, spread = points[:2], np.stack([np.eye(points.shape[1]) / 30] * 2)
    model = mixture.GaussianMixture(
        2, reg_covar=0, max_iter=2, tol=0, means_init=start, weights_init=[0.4, 0.6], precisions_init=spread
    ).fit(points)
    keys: dict[str, Any] = {"method": "gmm", "centers": start.tolist(), "weights": [0.4, 0.6], "variances": [30, 30]}
    yield "scikit-learn mixture", keys, "centers(after=2)", model.means_
    yield "scikit-learn mixture", keys, "variances(after=2)", model.covariances_
    yield "scikit-learn mixture", keys, "weights(after=2)", model.weights_
    yield "scikit-learn mixture", keys, "log_likelihood(after=2)", model.score(points) * len(points)
    classes, query = ["ab"[index % 3 == 0] for index in range(len(points))], points.mean(axis=0).round(1)
    for vote, weights in [("majority", "uniform"), ("inverse", "distance")]:
        name = neighbors.KNeighborsClassifier(5, weights=weights).fit(points, classes).predict([query])[0]
        keys = {"method": "knn", "classes": classes, "query": query.tolist(), "k": 5, "vote": vote}
        yield "scikit-learn k-NN", keys, "first(i in [1, 2], [a, b][i] == predict())", 1 + int(name == "b")


def distances(points: Any) -> Iterator[Case]:
    for ours, theirs in METRICS.items():
        yield "SciPy pdist", {"metric": ours}, "distance(P1, P2)", distance.pdist(points[:2], theirs)
    yield "SciPy", {"metric": "minkowski", "p": 3}, "distance(P1, P2)", distance.minkowski(*points[:2], 3)
    for scale, scaler in [("zscore", preprocessing.scale), ("minmax", preprocessing.minmax_scale)]:
        yield "scikit-learn", {"scale": scale}, "vector(P1)", scaler(points)[0]
    bits = (points[:, :2].T > 5).astype(int)
    strings = {"strings": ["".join(map(str, row)) for row in bits]}
    yield "SciPy", {**strings, "metric": "hamming"}, "distance(P1, P2)", distance.hamming(*bits) * len(points)
    yield "SciPy", {**strings, "metric": "jaccard"}, "distance(P1, P2)", distance.jaccard(*bits)
    edits = run_r(points, "adist('{}', '{}')".format(*strings["strings"]))
    yield "R adist", {**strings, "metric": "edit"}, "distance(P1, P2)", edits
    records = [[row[0], "ab"[int(row[1] > 5)]] for row in points.tolist()]
    gower = run_r(points, "daisy(data.frame(x[, 1], factor(x[, 2] > 5)), 'gower')[1:2]")
    yield "R daisy", {"records": records, "metric": "gower"}, "[distance(P1, P2), distance(P1, P3)]", gower


def main() -> None:
    warnings.filterwarnings("ignore", "Best performing initialization")
    cases: list[Case] = []
    for seed, shape in enumerate([(9, 2), (12, 3)]):
        points = np.random.default_rng(seed).uniform(0, 10, shape).round(2)
        for group in [hierarchies, partitions, models, distances]:
            for source, keys, query, value in group(points):
                data = {} if {"strings", "records"} & keys.keys() else {"points": points.tolist()}
                cases.append((source, {**keys, **data}, query, value))
    cases += [case for seed in range(6) for case in splittings(seed)]
    rows = []
    for source, keys, query, value in cases:
        problem = "\n".join(f"{key} = {json.dumps(given)}" for key, given in keys.items())
        rows.append(
            json.dumps({"source": source, "query": query, "value": np.ravel(value).tolist(), "problem": problem})
        )
    (Path(__file__).parent.parent / "tests/data/reference.json").write_text("[\n" + ",\n".join(rows) + "\n]\n")


if __name__ == "__main__":
    main()
