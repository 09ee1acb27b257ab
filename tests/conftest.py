import pytest
from hypothesis import settings
from pipeline_helpers import build_pipeline

from spacy_pathcoref.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    """`en_core_web_sm` with the three components. Shared: do not change it."""
    return build_pipeline()


@pytest.fixture(scope="session")
def parser():
    """`en_core_web_sm` alone. Shared: do not change it."""
    return build_pipeline(components=())


@pytest.fixture
def pathcoref(capsys):
    """Runs the command, checks its status, and gives what it printed."""

    def run(*arguments, status=0):
        found = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run
