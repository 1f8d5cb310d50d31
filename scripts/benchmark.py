#!/usr/bin/env python3
"""Time cluster-tutor beside its peers on fresh random data, check that they agree, and print the ratios.

Our time is the whole process. A peer's is reading the CSV and computing, inside a running interpreter.
Needs a Unix system, `cargo build --release`, Rscript with the cluster package, and:
    pip install fastcluster kmedoids pandas scikit-learn scipy
"""

import argparse
import fcntl
import json
import os
import pty
import select
import sqlite3
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fastcluster
import kmedoids
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn import cluster, datasets, metrics

BINARY = str(Path(__file__).resolve().parent.parent / "target/release/cluster-tutor")
REPEATS = 11
# Seconds between one frame and the next key: a fast reader's pace.
PAUSE = 0.05
START = [f"P{point}" for point in range(1, 9)]
Peer = Callable[[Any], float]


def blobs(count: int) -> str:
    points, _ = datasets.make_blobs(count, n_features=4, centers=8, cluster_std=2.5)
    pd.DataFrame(points, columns=list("abcd")).to_csv(f"{count}.csv", index=False, float_format="%.6f")
    return f"{count}.csv"


def timed(work: Callable[[], Any], repeats: int = REPEATS) -> tuple[float, Any]:
    """The median time in milliseconds, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), result


def tutor(*arguments: str) -> str:
    done = subprocess.run([BINARY, *arguments], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout


def peak_megabytes(*arguments: str) -> float:
    # A child's peak starts at its parent's size, so measure from a small parent.
    code = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], capture_output=True); "
    code += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output(["python3", "-S", "-c", code, BINARY, *arguments])) / 1024


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def race(work: str, file: str, flags: list[str], query: str, peers: dict[str, Peer]) -> None:
    def run(peer: Peer) -> float:
        return peer(np.ascontiguousarray(pd.read_csv(file)))

    results = {name: timed(partial(run, peer)) for name, peer in peers.items()}
    name = min(results, key=lambda name: results[name][0])
    compare(work, ["ask", file, *flags, query, "--json"], name, *results[name])


def compare(work: str, arguments: list[str], peer: str, theirs: float, expected: float) -> None:
    time.sleep(0.5)  # Lets the peer's idle threads stop spinning.
    ours, output = timed(lambda: tutor(*arguments))
    np.testing.assert_allclose(json.loads(output)[0]["value"], expected, rtol=1e-6, err_msg=work)
    row(work, peer, theirs, ours, f"{theirs / ours:.1f}×", round(peak_megabytes(*arguments)))


def heights(function: Callable[..., Any], linkage: str, points: Any) -> float:
    return float(function(points, linkage)[:, 2].sum())


def inertia(algorithm: str, points: Any) -> float:
    return float(cluster.KMeans(8, init=points[:8], n_init=1, tol=0, algorithm=algorithm).fit(points).inertia_)


def against_peers() -> None:
    heading("Work", "Fastest peer", "Peer, ms", "Ours, ms", "Faster by", "Our peak, MB")
    file = blobs(5_000)
    for linkage in ["complete", "average", "single", "ward", "centroid"]:
        functions = {"fastcluster `linkage`": fastcluster.linkage, "SciPy": hierarchy.linkage}
        if linkage not in ["complete", "average"]:
            functions["fastcluster `linkage_vector`"] = fastcluster.linkage_vector
        peers: dict[str, Peer] = {name: partial(heights, function, linkage) for name, function in functions.items()}
        flags = ["--method", "agglomerative", "--linkage", linkage, "--ward", "scipy"]
        race(f"{linkage.capitalize()} linkage, 5,000 points", file, flags, "sum(heights())", peers)
    flags = ["--method", "kmeans", "--centers", " ".join(START)]
    peers = {f"scikit-learn `{algorithm}`": partial(inertia, algorithm) for algorithm in ["lloyd", "elkan"]}
    race("K-Means, 100,000 points, K = 8", blobs(100_000), flags, "sse()", peers)
    labels = json.loads(tutor("ask", file, *flags, "clusters()", "--json"))[0]["value"]
    of_point = {int(name[1:]): number for number, members in enumerate(labels) for name in members}
    classes = [of_point[point] for point in sorted(of_point)]
    peers = {"scikit-learn": lambda points: float(metrics.silhouette_score(points, classes))}
    race("Silhouette, 5,000 points", file, flags, "silhouette()", peers)
    file, flags = blobs(2_000), ["--method", "kmedoids", "--medoids", " ".join(START)]
    peers = {
        "kmedoids `fastpam1`": lambda points: float(kmedoids.fastpam1(squareform(pdist(points)), np.arange(8)).loss)
    }
    race("PAM, 2,000 points, K = 8", file, flags, "cost()", peers)
    script = f"t <- system.time(d <- cluster::diana(read.csv('{file}')))[3]; cat(t, format(sum(d$height), digits=12))"
    seconds, total = map(float, subprocess.check_output(["Rscript", "-e", script]).split())
    compare(
        "DIANA, 2,000 points",
        ["ask", file, "--method", "diana", "sum(heights())", "--json"],
        "R `diana`",
        1000 * seconds,
        total,
    )


def frames(arguments: list[str], keys: list[bytes]) -> list[float]:
    """Milliseconds from launch to the first frame, then from each key to its frame."""
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
    start, times = time.perf_counter(), []
    child = subprocess.Popen([BINARY, *arguments], stdin=slave, stdout=slave, stderr=slave, start_new_session=True)
    for key in [b"", *keys]:
        if key:
            start = time.perf_counter()
            os.write(master, key)
        output = b""
        # A frame ends by hiding the cursor or, in a text field, by showing it.
        while b"\x1b[?25" not in output:
            output += os.read(master, 1 << 16)
        times.append(1000 * (time.perf_counter() - start))
        while select.select([master], [], [], PAUSE)[0]:
            os.read(master, 1 << 16)
    child.kill()
    child.wait()
    return times


def first_frame(*arguments: str) -> float:
    return statistics.median(frames(list(arguments), [])[0] for _ in range(REPEATS))


def responsiveness() -> None:
    rscript, _ = timed(lambda: subprocess.run(["Rscript", "-e", "1"], capture_output=True, check=True))
    heading("Work", "Ours, ms", "Against", "Its time, ms", "Ratio")
    exam = ["--distances", "1 4 3 6; 3 5 3; 2 5; 1", "--method", "agglomerative"]
    for work, ours in [
        ("`solve`, five points by flags", timed(lambda: tutor("solve", *exam))[0]),
        ("`solve han-kamber`", timed(lambda: tutor("solve", "han-kamber"))[0]),
        ("Launch to first frame", first_frame()),
    ]:
        row(work, ours, "`Rscript -e 1`", rscript, f"{rscript / ours:.0f}× faster")
    keys = (
        [b"\x1b[C"] * 4
        + [b"]", b"\x1b[C", b"\x1b[C", b"\x1b[D"] * 3
        + [b"\x1b[F"]
        + [b"\x1b[D"] * 4
        + [b"[", b"\x1b[D"] * 3
    )
    files = [blobs(5), blobs(5_000)]
    for method in [
        ["kmeans", "--k", "3"],
        ["agglomerative", "--linkage", "average"],
        ["kmedoids", "--k", "3"],
        ["diana"],
    ]:
        runs = [[frames(["step", file, "--method", *method], keys)[1:] for _ in range(3)] for file in files]
        small, large = (float(np.median(times, axis=0).max()) for times in runs)
        row(
            f"Slowest key to frame, {method[0]}, 5,000 points",
            large,
            "the same, 5 points",
            small,
            f"{large / small:.1f}× slower",
        )
    jumps()


def jumps() -> None:
    """Typing a step's number reaches one that has not been worked out ahead."""

    def slowest(count: int) -> float:
        arguments = ["step", blobs(count), "--method", "agglomerative", "--linkage", "average"]
        total = json.loads(tutor("solve", *arguments[1:], "--json"))["total_steps"]
        steps = [total * share // 1000 for share in [500, 900, 990]] + [total - back for back in [20, 10, 4]]
        keys = [key for step in steps for key in [b"g", *(bytes([digit]) for digit in str(step).encode()), b"\r"]]
        return float(np.median([frames(arguments, keys)[1:] for _ in range(3)], axis=0).max())

    small, large = slowest(5), slowest(5_000)
    work = "Slowest jump by number, agglomerative, 5,000 points"
    row(work, large, "the same, 5 points", small, f"{large / small:.1f}× slower")


def with_answers(count: int) -> list[float]:
    """Launch, and opening Progress, with this many answers stored over the last year."""
    tutor("progress", "--reset", "--yes")
    times = [(int(time.time()) - 365 * 86_400 * index // count,) for index in range(count)]
    with sqlite3.connect("progress.sqlite") as database:
        database.executemany("INSERT INTO answers VALUES (NULL, ?, '', 'p', '1', 'knn', 'quiz', 'A', 1, 3, 9)", times)
        database.execute("INSERT INTO mistakes SELECT id, at, skill, 'no-sqrt' FROM answers WHERE id % 5 = 0")
    return [float(median) for median in np.median([frames([], [b"5"]) for _ in range(REPEATS)], axis=0)]


def commands() -> None:
    heading("Work", "Usual size", "ms", "Ten times", "ms")

    def both(work: str, unit: str, size: int, arguments: Callable[[int], list[str]]) -> None:
        times = [timed(partial(tutor, *arguments(count)), 3)[0] for count in [size, 10 * size]]
        row(work, f"{size:,} {unit}", times[0], f"{10 * size:,}", times[1])

    def generated(count: int) -> str:
        Path("set.toml").write_text(tutor("generate", "--count", str(count)))
        return "set.toml"

    def working(count: int) -> list[str]:
        flags = [blobs(count // 4), "--method", "kmeans", "--k", "3"]
        queries = [
            f"distance_to(P{point + 1}, {center}, after=0)" for point in range(count // 4) for center in [1, 2, 3]
        ]
        queries += [f"cluster_of(P{point + 1}, after=1)" for point in range(count // 4)]
        values = [round(answer["value"], 2) for answer in json.loads(tutor("ask", *flags, *queries, "--json"))]
        values[count // 2] += 7
        return ["check", *flags, *(f"{query} = {value}" for query, value in zip(queries, values, strict=True))]

    def iris(count: int) -> str:
        points = np.tile(datasets.load_iris().data, (count // 150, 1))
        pd.DataFrame(points, columns=list("abcd")).to_csv("iris.csv", index=False)
        return "iris.csv"

    both("`check`, with one slip", "lines", 32, working)
    both("`generate`", "problems", 1_000, lambda count: ["generate", "--count", str(count)])
    both("`lint`", "problems", 200, lambda count: ["lint", generated(count)])
    both(
        "`export`, worked solutions in HTML", "problems", 20, lambda count: ["export", generated(count), "--to", "html"]
    )
    for name, flags in [
        ("K-Means", ["kmeans", "--k", "3"]),
        ("average linkage", ["agglomerative", "--linkage", "average"]),
    ]:
        times = [first_frame("step", iris(count), "--method", *flags) for count in [150, 1500]]
        row(f"`step` on iris to first frame, {name}", "150 points, exact", times[0], "1,500, in floats", times[1])
    usual, larger = with_answers(100_000), with_answers(1_000_000)
    for index, work in enumerate(["Launch to first frame", "Opening Progress"]):
        row(work, "100,000 answers", usual[index], "1,000,000", larger[index])


def classroom() -> None:
    """Every method on data full of ties, and on decimals, at the largest size that is worked exactly."""
    dice = np.random.default_rng()
    data = {
        "A grid, 200 points": dice.integers(0, 12, (200, 2)),
        "Ratings from 1 to 5, 200 × 4": dice.integers(1, 6, (200, 4)),
        "Ratings from 1 to 5, 40 × 2": dice.integers(1, 6, (40, 2)),
        "Two-place decimals, 200 × 5": dice.normal(50, 15, (200, 5)).round(2),
        "Iris, 150 × 4": datasets.load_iris().data,
    }
    linkages = ["single", "complete", "average", "ward", "centroid"]
    runs = [(f"agglomerative --linkage {linkage}", "height(-1)") for linkage in linkages]
    runs += [(f"{method} --k 3", "sse()") for method in ["kmeans", "bisecting", "fuzzy", "gmm"]]
    runs += [("kmedoids --k 3", "cost()"), ("diana", "height(3)"), ("xmeans", "sse()")]
    runs += [("elbow", "best_k()"), ("silhouette", "best_k()")]
    heading("Data", "Command", "Median, ms", "Slowest, ms", "Slowest method")
    for name, points in data.items():
        np.savetxt("class.csv", points, delimiter=",", fmt="%g")
        for command, typed in [("ask", ""), ("check", " = 7.77")]:
            times = {}
            for method, query in runs:
                arguments = [BINARY, command, "class.csv", "--method", *method.split(), query + typed]
                milliseconds, done = timed(partial(subprocess.run, arguments, capture_output=True), 3)
                if done.returncode < 2:  # A mixture may collapse on tied data.
                    times[method] = milliseconds
            slowest = max(times, key=lambda method: times[method])
            row(name, f"`{command}`", statistics.median(times.values()), times[slowest], slowest.split(" --k")[0])


def main() -> None:
    tables = {"peers": against_peers, "keys": responsiveness, "classroom": classroom, "commands": commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)}; by default all")
    names = parser.parse_args().tables or tables
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["CLUSTER_TUTOR_HOME"] = folder
        for name in names:
            tables[name]()


if __name__ == "__main__":
    main()
