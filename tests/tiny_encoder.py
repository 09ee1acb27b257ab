"""An accurate model around a tiny random RoBERTa, which needs no network and no torch."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import OUR_FACTORIES, load_model
from spacy_pathcoref.corpora.reading import read_labelled
from spacy_pathcoref.models.encoder import shapes
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.encoder.pretrained import Pretrained
from spacy_pathcoref.models.encoder.runtime import Encoder
from spacy_pathcoref.settings import load_settings
from spacy_pathcoref.tables.lookup import load_bundle
from spacy_pathcoref.training import accurate
from spacy_pathcoref.training.examples import parse

LABELS = Path(__file__).parents[1] / "assets/written/pronouns-everyday.txt"
WIDTH, N_HEADS, N_LAYERS, RANK, HEAD_WIDTH, N_WORDS = 32, 2, 2, 4, 8, 900
REACH = [100, 30, 8]
SHAPES = {"attend": (1, 3), "merge": (1, 1), "widen": (1, 2), "narrow": (2, 1)}


def write_base(folder, seed=0):
    random = np.random.default_rng(seed)
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    trainer = trainers.BpeTrainer(
        vocab_size=N_WORDS,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([text.text for text in read_labelled(LABELS)], trainer)
    sizes = {"word": N_WORDS, "position": 514, "token_type": 1}
    weights = {f"embeddings.{k}_embeddings.weight": (n, WIDTH) for k, n in sizes.items()}
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{n}" for n in range(N_LAYERS)):
        norms += [f"{layer}.{name}" for name in shapes.NORMS.values()]
        for matrix, parts in shapes.MATRICES.items():
            n_in, n_out = (n * WIDTH for n in SHAPES[matrix])
            for part in parts:
                weights[f"{layer}.{part}.weight"] = (n_out // len(parts), n_in)
                weights[f"{layer}.{part}.bias"] = (n_out // len(parts),)
    arrays = {name: random.normal(0, 0.2, shape) for name, shape in weights.items()}
    for norm in norms:
        arrays[f"{norm}.weight"], arrays[f"{norm}.bias"] = random.normal(
            [[1], [0]], 0.1, (2, WIDTH)
        )
    config = {
        "model_type": "roberta",
        "vocab_size": N_WORDS,
        "hidden_size": WIDTH,
        "intermediate_size": 2 * WIDTH,
        "num_hidden_layers": N_LAYERS,
        "num_attention_heads": N_HEADS,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-5,
        "pad_token_id": 1,
    }
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps(config))
    stored = {f"roberta.{name}": array.astype(np.float32) for name, array in arrays.items()}
    save_file(stored, folder / "model.safetensors", {"format": "pt"})
    return folder


def random_encoder(base):
    random = np.random.default_rng(1)
    linear = {
        "anaphor": (3 * HEAD_WIDTH, WIDTH),
        "mention": (2 * HEAD_WIDTH, WIDTH),
        "attention": (HEAD_WIDTH, 2 * N_LAYERS * N_HEADS),
        "product": (HEAD_WIDTH, HEAD_WIDTH),
        "pair_scores": (shapes.N_PAIR_SCORES, HEAD_WIDTH),
        "anaphor_scores": (shapes.N_ANAPHOR_SCORES, HEAD_WIDTH),
    }
    sizes = {"heads.mean": WIDTH, "heads.codes": (shapes.N_CODES, HEAD_WIDTH)}
    for name, shape in linear.items():
        sizes |= {f"heads.{name}.weight": shape, f"heads.{name}.bias": shape[0]}
    ones = {"heads.scale": WIDTH}
    for matrix, (n_in, n_out) in SHAPES.items():
        ones |= {f"layers.{n}.{matrix}.sizes": n_in * WIDTH for n in range(N_LAYERS)}
        sizes[f"layers.1.{matrix}.down"] = (n_in * WIDTH, RANK)
        sizes[f"layers.1.{matrix}.up"] = (RANK, n_out * WIDTH)
    arrays = {name: random.normal(0, 0.15, shape) for name, shape in sizes.items()}
    arrays |= {name: random.uniform(0.7, 1.4, size) for name, size in ones.items()}
    spec = {"base": "example/tiny", "revision": "0" * 40, "checksum": Pretrained(base).checksum()}
    spec |= {"layers": N_LAYERS, "frozen_layers": 1, "rank": RANK, "head_width": HEAD_WIDTH}
    arrays = {f"encoder.{name}": array.astype(np.float16) for name, array in arrays.items()}
    return Bundle("model", {"encoder": spec | {"reach": REACH}}, arrays)


def write_model(folder, base, parser):
    """Its blend learns to trust the default's links, so its answers are sensible."""
    quick = {"epochs": 1, "min_steps": 150}
    settings = load_settings("training.cfg", {"blend_network": quick, "entity_network": quick})
    encoder = random_encoder(base)
    links, *ones = (load_model("default", name) for name in OUR_FACTORIES)
    links = Bundle("model", {"links": links.meta["links"]}, links.only(["links", "vectors"]).arrays)
    running = Encoder(encoder, EncoderOptions(encoder_folder=str(base)))
    examples = parse(read_labelled(LABELS)[:200], parser)
    pronouns = accurate.train_pronouns(examples, links, running, load_bundle(), settings)
    for name, model in zip(
        OUR_FACTORIES, [pronouns, *accurate.one_models(*ones, settings)], strict=True
    ):
        (model | encoder).to_disk(folder / name)
    return folder
