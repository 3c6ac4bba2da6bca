import ast
import itertools
import re

import pytest

from reference.hangman_solver.builder.__main__ import main, read_words

pytestmark = pytest.mark.slow


@pytest.fixture
def builder_extra():
    for module in ("numba", "zopfli"):
        pytest.importorskip(module, reason="needs the `solver` extra")


@pytest.mark.parametrize("awkward", [False, True])
def test_a_quick_build_wins_what_it_says(builder_extra, sample, play, tmp_path, capsys, awkward):
    words = ["a", "i", "zz", "z" * 30, "qwertyuiopasdfghjklzxcvbnm"] if awkward else sample
    (tmp_path / "words.txt").write_text("\n".join(words))
    solver = tmp_path / "solver.py"
    main([str(tmp_path / "words.txt"), str(solver), "--effort", "quick"])
    claimed = int(re.search(r"wins (\d+) of", capsys.readouterr().out)[1])
    assert solver.stat().st_size <= 2047
    assert play(words, solver)[0] == claimed >= 0.8 * len(words)


def test_a_general_build_wins_what_it_says_on_words_held_out(
    builder_extra, shipped_words, play, tmp_path, capsys
):
    words = sorted(shipped_words[::5])
    (tmp_path / "words.txt").write_text("\n".join(words))
    solver = tmp_path / "solver.py"
    main([str(tmp_path / "words.txt"), str(solver), "--general", "--effort", "quick"])
    claimed = int(re.search(r"wins (\d+) of 103 held-out", capsys.readouterr().out)[1])
    assert solver.stat().st_size <= 2047
    assert play(words[::8], solver)[0] == claimed > 20


def test_the_sparse_sweeps_agree_with_the_dense_ones(builder_extra):
    import numpy as np

    from reference.hangman_solver.builder import sweeps
    from reference.hangman_solver.builder.general import sparse_sweeps
    from reference.hangman_solver.builder.words import ALL_LETTERS, encode

    rng = np.random.default_rng(0)
    letters = np.array([*range(27), 1, 5, 5])
    weights = (0.01 + rng.random((30, 30)) * (rng.random((30, 30)) < 0.3)).astype(np.float32)
    spellings = encode(["apple", "eerie", "crazy"]).spellings
    untried = ALL_LETTERS - np.array([0, 1 << 5, (1 << 1) + (1 << 20)])
    dense = sweeps.sweep_both_ways(
        weights, letters, sweeps.states_fitting(spellings, untried, letters)
    )
    sweeper = sparse_sweeps.lay_out(weights, letters)
    sparse = sparse_sweeps.sweep_both_ways(
        sweeper, sparse_sweeps.letters_allowed(spellings, untried)
    )
    assert sparse.scores == pytest.approx(dense.scores, rel=1e-4)
    pull = rng.random(dense.scores.shape, np.float32) * (dense.scores > 1e-30)
    slopes = sweeps.step_slopes(weights, letters, dense, pull)
    assert sparse_sweeps.step_slopes(sweeper, sparse, pull) == pytest.approx(slopes, rel=1e-4)


def test_the_general_solver_is_what_the_builder_packs_from_its_chain(builder_extra, solvers):
    import numpy as np

    from reference.hangman_solver.builder.general.general_packing import pack_chain
    from reference.hangman_solver.builder.general.readable_general import read_model
    from reference.hangman_solver.builder.general.sparse_chain import SparseChain

    model = read_model(solvers / "solver_general.py")
    logs = np.zeros((len(model.states), len(model.states)))
    for source, steps in enumerate(model.steps_out):
        for target, extra in steps:
            logs[source, target] = np.log(1 + extra)
    file, _ = pack_chain(SparseChain(model.states, logs), logs)
    assert file == (solvers / "solver_general.py").read_bytes()


def test_a_general_build_needs_words_to_learn_from(builder_extra, tmp_path, capsys):
    (tmp_path / "words.txt").write_text("too\nfew\n")
    with pytest.raises(SystemExit):
        main([str(tmp_path / "words.txt"), str(tmp_path / "solver.py"), "--general"])
    assert "needs at least 50 words" in capsys.readouterr().err


def test_any_bytes_survive_as_source_text(builder_extra):
    from reference.hangman_solver.builder.packing import Program, solver_file

    pairs = itertools.product(b"\0\n\r'\\07n", range(256))
    contents = bytes(itertools.chain.from_iterable(pairs)) + b"\\"
    nodes = ast.walk(ast.parse(solver_file(Program(contents, 0), b"")))
    assert contents.decode("latin-1") in [n.value for n in nodes if isinstance(n, ast.Constant)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_are_read_as_people_save_them(tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("Pear \r\n\r\napple\r\npear".encode(encoding))
    assert read_words(tmp_path / "words.txt") == ["apple", "pear"]


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        (None, "solver.py", "No such file"),
        ("", "solver.py", "holds 0 words"),
        ("fine\nit's\n", "solver.py", '"it\'s" is not 1 to 30 letters'),
        ("a" * 31, "solver.py", "is not 1 to 30 letters"),
        ("fine\n", "missing/solver.py", "cannot write"),
        ("fine\n", "words.txt", "would overwrite the word list"),
    ],
)
def test_bad_input_is_refused_with_the_cause(tmp_path, capsys, text, output, message):
    if text is not None:
        (tmp_path / "words.txt").write_text(text)
    with pytest.raises(SystemExit) as stop:
        main([str(tmp_path / "words.txt"), str(tmp_path / output)])
    assert stop.value.code == 2
    assert message in capsys.readouterr().err
