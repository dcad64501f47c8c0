"""`whorl label --stream`."""

import signal
import subprocess

import numpy as np
import pytest

STREAM = "n 5\n? 0 1\n+ 0 1\n? 1 2\n=\n=\n+ 2 1\n+ 4 3\n? 0 2\n=\n"


@pytest.mark.parametrize("options", [[], ["--algorithm", "rem"], ["--algorithm", "lp"]])
def test_a_query_sees_all_insertions_to_the_end_of_its_batch(whorl, options):
    options = [*options, "--verify", "--save", "labels.npy"]
    result = whorl.json("label", "-", "--stream", *options, input=STREAM)
    assert result["batches"] == [
        {"components": 4, "answers": [True, False]},
        {"components": 4, "answers": []},
        {"components": 2, "answers": [True]},
    ]
    assert np.load(whorl.folder / "labels.npy").tolist() == [0, 0, 0, 3, 3]


def test_a_pipe_gets_each_answer_before_it_sends_more_and_can_be_stopped(whorl):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = whorl.command("label", "-", "--stream")
    with subprocess.Popen(command, text=True, bufsize=1, cwd=whorl.folder, **pipes) as process:
        process.stdin.write("n 3\n? 0 2\n=\n")
        assert process.stdout.readline() == "batch 1: 3 components; connected: no\n"
        process.stdin.write("+ 0 1\n+ 1 2\n? 0 2\n=\n")
        assert process.stdout.readline() == "batch 2: 1 component; connected: yes\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 128 + signal.SIGINT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n 3\n+ 0 1\n=\n+ 0 3\n=\n", "s.txt:4: there is no vertex"),
        ("n 3\n+ 0 1\n=\n+ 0 2\n", "s.txt:4: the stream ends inside a batch"),
        ("n 3\n- 0 1\n=\n", "s.txt:2: found"),
        (f"n {10**12}\n", "too many vertices"),
    ],
)
def test_a_broken_file_gives_no_answers(whorl, text, message):
    (whorl.folder / "s.txt").write_text(text)
    done = whorl("label", "s.txt", "--stream", status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_stream_is_not_taken_for_an_edge_list(whorl):
    assert "--stream" in whorl("label", "-", input=STREAM, status=2).stderr
