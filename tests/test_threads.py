"""Threads that share a pipeline leave the process as they found it."""

import gc

from pipeline_helpers import in_new_process

from spacy_pathcoref.records.collector import collector_paused

# In a new process, because threadpoolctl obeys only the first living thread that set a limit.
OVERLAPPING_CALLS = """
import gc, json, spacy
from threading import Event, Thread
from threadpoolctl import threadpool_info, threadpool_limits

nlp = spacy.blank("en")
component = nlp.add_pipe("one_classifier", config={"model": "paper"})
docs, limits = [nlp.make_doc(""), nlp.make_doc("")], []
entered, released = ({doc: Event() for doc in docs} for _ in range(2))

def note_limit():
    limits.append(min(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"))

def annotate(batch):
    note_limit()
    entered[batch[0]].set()
    released[batch[0]].wait()

def call(doc):
    try:
        component(doc)
    finally:
        entered[doc].set()

setter = Thread(target=threadpool_limits, args=(2, "blas"))
setter.start()
setter.join()
component._annotate = annotate
threads = {doc: Thread(target=call, args=(doc,)) for doc in docs}
for doc in docs:
    threads[doc].start()
    entered[doc].wait()
for doc in docs:
    released[doc].set()
    threads[doc].join()
note_limit()
print(json.dumps([limits, gc.isenabled()]))
"""


def test_blas_gets_its_threads_back_when_the_first_caller_ends_first(tmp_path):
    assert in_new_process(OVERLAPPING_CALLS, tmp_path) == [[1, 1, 2], True]


def test_the_collector_runs_again_when_one_pause_ends_as_another_begins(monkeypatch):
    first, is_enabled = collector_paused(), gc.isenabled
    first.__enter__()

    def switch_threads():
        seen = is_enabled()
        first.__exit__(None, None, None)
        return seen

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", switch_threads)
        with collector_paused():
            pass
    enabled = gc.isenabled()
    gc.enable()
    assert enabled
