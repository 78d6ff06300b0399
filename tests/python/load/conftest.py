"""Tests that take `device` also run on CUDA, where PyTorch has it."""

import itertools

import patois
import pytest
import torch


@pytest.fixture(scope="session", params=["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"])
def device(request):
    return request.param


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("slang"), itertools.count()

    def load_text(text, device="cpu", **options):
        path = folder / f"m{next(numbers)}.slang"
        path.write_text(text)
        return patois.load(path, device, **options)

    return load_text
