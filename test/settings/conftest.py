import pytest

from quadrille.data import restoring_settings


@pytest.fixture(autouse=True)
def own_settings(monkeypatch):
    """Loading a scenario puts its settings in force for the whole process."""
    monkeypatch.delenv("QUADRILLE_CONFIG", raising=False)
    with restoring_settings():
        yield
