"""Imports point one way, and using the components loads no offline code."""

import ast
from importlib.util import resolve_name
from pathlib import Path

from pipeline_helpers import in_new_process

import spacy_pathcoref

PACKAGE = Path(spacy_pathcoref.__file__).parent
LAYERS = [
    "errors locations processes word_sets",
    "doc_data registry settings",
    "layout",
    "syntax",
    "bundles",
    "tables",
    "models",
    "encoding",
    "entities",
    "speech",
    "pronouns ones",
    "chains",
    "followups",
    "records",
    "rewriting",
    "page",
    "extensions",
    "components",
    "conversations",
    "__init__",
    "files integrations",
    "corpora",
    "bootstrap",
    "training",
    "teaching",
    "evaluation",
    "cli",
    "__main__",
]
RANK = {job: rank for rank, layer in enumerate(LAYERS) for job in layer.split()}
OFFLINE = [job for job in RANK if RANK[job] >= RANK["files"]]


def imported_jobs(file):
    """Also those that a function imports."""
    package = ".".join(file.relative_to(PACKAGE.parent).parent.parts)
    names = []
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    jobs = {name.split(".")[1] for name in names if name.startswith(f"{PACKAGE.name}.")}
    return {job if job in RANK else "__init__" for job in jobs}


def test_imports_point_one_way():
    found = {
        (file.relative_to(PACKAGE), job)
        for file in PACKAGE.rglob("*.py")
        for job in imported_jobs(file)
    }
    assert (Path("components/base.py"), "registry") in found
    wrong = [
        f"{file} imports {job}"
        for file, job in sorted(found)
        if job != (own := Path(file.parts[0]).stem) and RANK[job] >= RANK[own]
    ]
    assert wrong == []


def test_resolving_imports_no_offline_code(tmp_path):
    code = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm")
before = set(sys.modules)
for model in ("default", "paper"):
    for name in ("pronoun_resolver", "one_classifier", "one_anaphor_resolver"):
        nlp.add_pipe(name, f"{model}_{name}", config={"model": model})
nlp("Mary sold her red car and bought a blue one.")._.coref.to_json()
print(json.dumps(sorted(set(sys.modules) - before)))
"""
    modules = in_new_process(code, tmp_path)
    unwanted = ("sklearn", "scipy", *(f"spacy_pathcoref.{job}" for job in OFFLINE))
    assert "spacy_pathcoref.components.base" in modules
    assert [module for module in modules if module.startswith(unwanted)] == []
