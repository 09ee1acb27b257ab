"""Fit the two priors, and store them beside the counted tables."""

from pathlib import Path

from spacy.vocab import Vocab
from tqdm import tqdm

from spacy_pathcoref.bootstrap import path_prior
from spacy_pathcoref.bootstrap.observations import batches
from spacy_pathcoref.bootstrap.parsing import read_json
from spacy_pathcoref.bootstrap.published_gender import fit_spelling
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.files.docs import read_docs
from spacy_pathcoref.tables.lookup import PRIORS, load_bundle

N_FRAMES = 70_000
EVERY_NTH_SHARD = 3  # a third of the corpus is enough to tell which frames are common


def main(counted: Path, shards: Path, published_gender: Path, answers: Path, out: Path) -> None:
    counter = path_prior.FrameCounter()
    for shard in tqdm(read_json(shards)[::EVERY_NTH_SHARD], "Finding frames", mininterval=10):
        for tokens in batches(read_docs(Path(shard["path"]), Vocab())):
            counter.add(tokens)
    wordings = counter.likeliest(N_FRAMES)
    shares = path_prior.agreement(wordings.values(), answers)
    frames = path_prior.fit_prior({frame: shares[wording] for frame, wording in wordings.items()})
    priors = frames.arrays(f"{PRIORS}frames") | {
        f"{PRIORS}spelling": fit_spelling(published_gender)
    }
    about = {
        "frames": {"language_model": path_prior.LANGUAGE_MODEL, "n_frames": len(wordings)},
        "spelling": {"trained_on": "the gender table of Bergsma & Lin 2006, CC BY 3.0"},
    }
    tables = load_bundle(counted)
    Bundle("tables", tables.meta | {"priors": about}, tables.arrays | priors).to_disk(out)


if __name__ == "__main__":
    run_script(main)
