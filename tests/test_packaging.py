"""The wheel, the declared dependencies, and what spaCy's own commands make of our files."""

import ast
import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import PathDistribution, packages_distributions
from pathlib import Path

import pytest
import spacy
from hatchling.builders.wheel import WheelBuilder
from spacy.cli.debug_config import debug_config
from spacy.cli.package import get_third_party_dependencies
from weasel.cli.assets import convert_asset_url
from weasel.util import load_project_config

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OURS = {"spacy_pathcoref", "spacy_pathcoref_plugin"}
NOT_ON_WINDOWS = {"fcntl", "grp", "pty", "pwd", "resource", "termios"}
STANDARD = sys.stdlib_module_names - NOT_ON_WINDOWS
SCRIPTS = sorted(ROOT.glob("scripts/*.py"))
PACKAGE = [*ROOT.glob("spacy_pathcoref/**/*.py"), ROOT / "spacy_pathcoref_plugin.py"]


def distribution(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


REQUIRED = set(map(distribution, PROJECT["dependencies"]))
EXTRAS = {
    extra: set(map(distribution, requirements))
    for extra, requirements in PROJECT["optional-dependencies"].items()
}
# The extra `dask` asks for it as "dask[distributed]".
OPTIONAL = {"distributed"}.union(*(names for extra, names in EXTRAS.items() if extra != "dev"))


def undeclared(files, declared, *, local=(), nodes=ast.walk):
    owners, found = packages_distributions(), set()
    for file in files:
        for node in nodes(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                found |= {(file.name, alias.name.split(".")[0]) for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add((file.name, node.module.split(".")[0]))
    assert found
    return sorted(
        (name, module)
        for name, module in found
        if module not in {*STANDARD, *OURS, *local}
        and declared.isdisjoint(map(distribution, owners.get(module, [module])))
    )


def test_every_import_is_declared():
    assert undeclared(PACKAGE, REQUIRED | OPTIONAL) == []
    # These are imported only once their extra has been found.
    optional = [*ROOT.glob("*/training/encoder/*.py"), *ROOT.glob("*/models/encoder/graph.py")]
    assert undeclared(set(PACKAGE) - set(optional), REQUIRED, nodes=ast.iter_child_nodes) == []
    local = ["experiments", *(script.stem for script in SCRIPTS)]
    shared_with_tests = {ROOT / "experiments/structure.py"}
    in_checkout = {*SCRIPTS, *ROOT.glob("experiments/**/*.py")} - shared_with_tests
    assert undeclared(in_checkout, REQUIRED | OPTIONAL, local=local) == []
    assert undeclared(shared_with_tests, REQUIRED | EXTRAS["dev"], local=local) == []


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("wheel"))
    (path,) = WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_wheel_has_the_package_and_no_experiments(wheel):
    tops = {name.split("/")[0].removesuffix(".py") for name in wheel.namelist()}
    assert tops == {*OURS, f"spacy_pathcoref-{PROJECT['version']}.dist-info"}
    assert [name for name in wheel.namelist() if "experiments" in name] == []


def test_spacy_package_lists_us_as_a_requirement(wheel, nlp, monkeypatch):
    installed = PathDistribution(
        zipfile.Path(wheel, f"spacy_pathcoref-{PROJECT['version']}.dist-info/")
    )
    monkeypatch.setattr(spacy.util.importlib_metadata, "distributions", lambda: [installed])
    assert list(map(distribution, get_third_party_dependencies(nlp.config))) == ["spacy-pathcoref"]


def test_spacy_finds_the_pipelines_config_valid(capsys):
    debug_config(ROOT / "configs/pipeline.cfg")
    assert "Config is valid" in capsys.readouterr().out


@pytest.fixture
def project(tmp_path):
    """Read from a copy, because reading it makes its folders."""
    (tmp_path / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    return load_project_config(tmp_path, overrides={"vars.corpus": "Ann's texts"})


def test_spacy_leaves_the_assets_addresses_alone(project):
    urls = [asset["url"] for asset in project["assets"] if asset.get("url")]
    assert urls and list(map(convert_asset_url, urls)) == urls


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
def test_no_quote_reaches_a_projects_command(project, posix):
    lines = [line for command in project["commands"] for line in command["script"]]
    quoted = [line for line in lines if re.search("[\"']", line)]
    assert quoted and all(line.startswith("python scripts/unquoted.py ") for line in quoted)
    line = next(line for line in quoted if "Ann's" in line)
    _, script, *arguments = shlex.split(line, posix=posix)
    echo = ["-c", "import sys; print(*sys.argv[1:], sep='\\n')"]
    printed = subprocess.check_output([sys.executable, ROOT / script, *echo, *arguments], text=True)
    assert printed.splitlines() == shlex.split(line)[2:]


def test_a_pipeline_is_packaged_without_the_dev_extra(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "pipeline")
    (tmp_path / "out/en_pathcoref_sm-9.0.0").mkdir(parents=True)  # left by another version
    for name in ("build", *EXTRAS["dev"] - {"spacy-pathcoref"}):
        (tmp_path / f"{name}.py").write_text("raise ImportError")
    path = os.pathsep.join(map(str, [tmp_path, ROOT]))
    command = [sys.executable, "scripts/package.py", tmp_path / "pipeline", tmp_path / "out"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": path}, check=True)
    (built,) = (tmp_path / "out").glob("en_pathcoref_sm-*.whl")
    with zipfile.ZipFile(built) as archive:
        assert any(name.endswith("config.cfg") for name in archive.namelist())
