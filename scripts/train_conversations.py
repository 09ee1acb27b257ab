"""Train the networks that resolve a conversation's turns: one for each tier."""

from pathlib import Path

from tqdm import tqdm

from experiments.conversations import asides, written_chats
from experiments.documents import pipeline
from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.conversations.reading import TurnReader
from spacy_pathcoref.corpora.chats import read_rewritten
from spacy_pathcoref.pronouns.reading import FOLLOW_UPS
from spacy_pathcoref.training.chat_variants import variants
from spacy_pathcoref.training.follow_ups import read_steps, train_follow_ups


def main(data: Path, out: Path, model: str = "default", seed: int = 0) -> None:
    """`model` is default or accurate. The other's network is kept."""
    reader, folder = TurnReader(pipeline(model)), out / "shared/conversations"
    settings, written = Workbench.settings(training={"seed": seed}), written_chats("train")
    chats = [*read_rewritten(data / "chats/canard-train.jsonl.xz"), *written]
    chats += variants(written, asides(), settings["follow_ups"]["variants"], seed)
    steps = [read_steps(chat, reader) for chat in tqdm(chats, "Reading", disable=None)]
    network = train_follow_ups(steps, settings, "follow_up_network")
    (Bundle.from_disk("model", folder) | network.bundled(FOLLOW_UPS[model == "accurate"])).to_disk(
        folder
    )


if __name__ == "__main__":
    run_script(main)
