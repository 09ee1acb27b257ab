"""The Debian 12 packages whose manuals we measure on. Needs apt-get and dpkg-deb."""

import subprocess
from pathlib import Path

# Each package's version, and the folder of its pages under usr/share.
MANUALS = {
    "debian-faq": ("11.1", "doc/debian/FAQ"),
    "debian-handbook": ("11.20220922", "doc/debian-handbook/html/en-US"),
    "debian-policy": ("4.6.2.0", "doc/debian-policy/policy.html"),
    "debian-reference-en": ("2.100", "debian-reference"),
    "developers-reference": ("12.18", "developers-reference"),
    "git-doc": ("1:2.39.5-0+deb12u3", "doc/git-doc"),
    "python-flask-doc": ("2.2.2-3", "doc/python-flask-doc/html"),
    "python-scrapy-doc": ("2.8.0-2", "doc/python-scrapy-doc/html"),
    "python-sqlalchemy-doc": ("1.4.46+ds1-1", "doc/python-sqlalchemy-doc/html"),
    "sphinx-doc": ("5.3.0-4", "doc/sphinx-doc/html"),
}
# No model was trained on these, but the checks on fuller names were tuned on them.
REPORT_MANUALS = {
    "bind9-doc": ("1:9.18.49-1~deb12u1", "doc"),
    "cmake-doc": ("3.25.1-1", "doc"),
    "erlang-doc": ("1:25.2.3+dfsg-1+deb12u4", "doc"),
    "exim4-doc-html": ("4.96-1", "doc"),
    "harden-doc": ("3.19+nmu1", "doc/harden-doc/html/en-US"),
    "postfix-doc": ("3.7.11-0+deb12u1", "doc"),
    "python-aiohttp-doc": ("3.8.4-1+deb12u1", "doc"),
    "python-cherrypy3-doc": ("18.8.0-2", "doc"),
    "python-click-doc": ("8.1.3-2", "doc"),
    "python-setuptools-doc": ("66.1.1-1+deb12u2", "doc"),
    "rust-doc": ("1.63.0+dfsg1-2", "doc/rust-doc/html/book"),
    "twisted-doc": ("22.4.0-4+deb12u1", "doc"),
}
MARKDOWN_MANUALS = {"rust-src": ("1.63.0+dfsg1-2", "../src/rustc-1.63.0/src/doc/rustc-dev-guide")}
BASE_FILES_VERSION = "12.4+deb12u15"


def unpack(package: str, version: str, downloads: Path) -> Path:
    """Return the package's usr/share. It is downloaded once."""
    folder = downloads / package
    if not (folder / "usr/share").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        download = ["apt-get", "-qq", "download", f"{package}={version}"]
        subprocess.run(download, cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder], check=True)
    return folder / "usr/share"


def files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if not path.is_symlink())
