import pytest


@pytest.fixture(scope="session")
def model(frozen_model):
    """These tests are about the machinery. test_quality.py has the shipped model's opinions."""
    return frozen_model
