import pytest
import spacy
from hypothesis import settings

COMPONENTS = ("pronoun_resolver", "one_classifier", "one_anaphor_resolver")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def build_pipeline(components=COMPONENTS, **config):
    nlp = spacy.load("en_core_web_sm")
    for name in components:
        nlp.add_pipe(name, config=config)
    return nlp


@pytest.fixture(scope="session")
def nlp():
    """`en_core_web_sm` with the three components. Shared: do not change it."""
    return build_pipeline()


@pytest.fixture(scope="session")
def parser():
    """`en_core_web_sm` alone. Shared: do not change it."""
    return build_pipeline(components=())
