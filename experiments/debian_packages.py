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
# No model has seen these, whereas passages of those above are among the training labels.
UNSEEN_MANUALS = {
    "aptitude-doc-en": ("0.8.13-5", "doc/aptitude/html/en"),
    "installation-guide-amd64": ("20230508+deb12u1", "doc/installation-guide-amd64/en"),
    "maint-guide": ("1.2.53", "doc/maint-guide/html"),
    "postgresql-doc-15": ("15.18-0+deb12u1", "doc/postgresql-doc-15/html"),
    "python-django-doc": ("3:3.2.25-0+deb12u3", "doc/python-django-doc/html"),
    "python3.11-doc": ("3.11.2-6+deb12u8", "doc/python3.11/html"),
}
# For a last reading of replacements, after the faults in all the others were mended.
REPORT_MANUALS = {
    "apache2-doc": ("2.4.68-1~deb12u1", "doc/apache2-doc/manual/en"),
    "buildbot-doc": ("3.7.0-2", "doc"),
    "python-celery-doc": ("5.2.6-5", "doc/python-celery-doc/html"),
    "python-pytest-doc": ("7.2.1-2", "doc"),
    "python-tornado-doc": ("6.2.0-3+deb12u4", "doc"),
    "python-werkzeug-doc": ("2.2.2-3+deb12u1", "doc"),
    "sqlite3-doc": ("3.40.1-2+deb12u2", "doc/sqlite3"),
}
MARKDOWN_MANUALS = {
    "nodejs-doc": ("18.20.4+dfsg-1~deb12u2", "doc/nodejs/api"),
    "npm": ("9.2.0~ds1-1", "doc/npm"),
}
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
