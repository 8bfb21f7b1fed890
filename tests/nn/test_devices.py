import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
import torch

from semtree import SemtreeError
from semtree.cli import main
from semtree.nn.runtime import devices
from semtree.util import paths
from semtree.util.warning import SemtreeWarning


@pytest.fixture
def report_gpu(monkeypatch):
    """Make PyTorch report a GPU, whose trial fails with the given message, if any."""

    def report(kind, fault=None):
        def trial(_):
            if fault:
                raise RuntimeError(fault)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: kind == "cuda")
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(kind == "cuda"))
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: kind == "mps")
        monkeypatch.setattr(devices, "_trial", trial)

    devices._fault_of.cache_clear()
    yield report
    devices._fault_of.cache_clear()


@pytest.mark.parametrize("kind", ["cuda", "mps", "cpu"])
def test_auto_takes_only_a_cuda_device_that_works(report_gpu, monkeypatch, kind):
    report_gpu(kind)
    assert devices.choose_device("auto").type == kind.replace("mps", "cpu")
    monkeypatch.setenv(devices.DEVICE_VARIABLE, "cpu")
    assert devices.choose_device("auto").type == "cpu"
    assert devices.choose_device(kind).type == kind


@pytest.mark.parametrize("kind", ["cuda", "mps"])
def test_a_gpu_that_fails_its_trial(report_gpu, kind):
    report_gpu(kind, "no kernel image\nmore advice")
    warns = pytest.warns(SemtreeWarning, match="processor is used: no kernel image$")
    with warns if kind == "cuda" else nullcontext():
        assert devices.choose_device("auto").type == "cpu"
    with pytest.raises(SemtreeError, match=f"{kind} does not work: no kernel image$"):
        devices.choose_device(kind)


def test_the_command_line_warns_in_one_line(report_gpu, capsys):
    report_gpu("cuda", "out of memory")
    assert main(["explain", "It is good."]) == 0
    assert capsys.readouterr().err == (
        "semtree: warning: the device cuda does not work, so the processor is used: out of memory\n"
    )


def test_the_trial_passes_on_a_working_device_and_draws_no_random_number():
    before = torch.get_rng_state()
    with torch.inference_mode():
        assert devices._fault_of("cpu") is None
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.slow
def test_every_model_trains_and_explains_on_a_second_device():
    cases = Path(__file__).with_name("second_device_cases.py")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(cases)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=paths.ROOT)
    assert run.returncode == 0, run.stdout
