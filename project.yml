title: "spacy-pathcoref"
description: >
  Rebuilds the shipped tables, models and figures (`all`), runs the same chain on a small corpus
  (`demo`), builds a model from fetchable data alone (`open`), or adapts the tables to your own text
  (`adapt`). docs/training.md is the guide.

vars:
  # Where the sources are, or are fetched to. Point it at local copies with --vars.data.
  data: "work/data"
  pipeline: "en_core_web_sm"
  # For a pipeline with word vectors, such as en_core_web_md, name it here too.
  vectors: "null"
  # Only training draws random numbers; every other step is deterministic.
  seed: 0
  # For `open` and `adapt`: your raw text.
  corpus: "work/my-text"
  # For `open`: the model that labels it, and the sets to score on.
  teacher: "accurate"
  open_dev: "work/open/corpus/gum-dev.jsonl work/open/corpus/litbank-dev.jsonl work/open/corpus/gap-dev.jsonl work/open/corpus/one-written-dev.jsonl"
  # For `adapt`: where the result goes.
  adapted: "work/adapted"

directories: ["work"]

# The archives come from codeload, because spaCy rewrites an address at github.com itself.
assets:
  - dest: "${vars.data}/upstream/gum.tar.gz"
    url: "https://codeload.github.com/amir-zeldes/gum/tar.gz/72ce5ac14978a324c2fd18d49484e65292cbe316"
    description: "GUM (Zeldes 2017)"
  - dest: "${vars.data}/upstream/litbank.tar.gz"
    url: "https://codeload.github.com/dbamman/litbank/tar.gz/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
    description: "LitBank (Bamman, Lewke & Mansoor 2020)"
  - dest: "${vars.data}/upstream/gap.tar.gz"
    url: "https://codeload.github.com/google-research-datasets/gap-coreference/tar.gz/83135f26025cdd705c04f77e940d0c9201116b80"
    description: "GAP (Webster, Recasens, Axelrod & Baldridge 2018)"
  - dest: "${vars.data}/gender/gender.aa.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.aa.gz"
    checksum: "cd04e94b9136530a9b50db9a47c3e24a"
  - dest: "${vars.data}/gender/gender.ab.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.ab.gz"
    checksum: "59dbb1c59e0fcc3c76ee93835ac02f0c"
  - dest: "${vars.data}/gender/gender.ac.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.ac.gz"
    checksum: "20b22d4470814f375e4a7b024625f044"
  - dest: "${vars.data}/gender/gender.ad.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.ad.gz"
    checksum: "6a6ecfab712b3840ab859d0304fa1650"
  - dest: "${vars.data}/gender/gender.ae.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.ae.gz"
    checksum: "ea0d26c1846c8484afd1ac449c38c781"
  - dest: "${vars.data}/gender/gender.af.gz"
    url: "https://raw.githubusercontent.com/dstl/baleen/e02e750eeed1c820bed6d187b83c5e71c176b349/baleen-resources/src/main/resources/uk/gov/dstl/baleen/resources/gender/gender.af.gz"
    checksum: "0180a510f06ad8f3fb33014b8877f8ac"
  - dest: "${vars.data}/bias/winogender/all_sentences.tsv"
    url: "https://raw.githubusercontent.com/rudinger/winogender-schemas/1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data/all_sentences.tsv"
  - dest: "${vars.data}/bias/winobias/anti_stereotyped_type1.txt.test"
    url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/WinoBias/wino/data/anti_stereotyped_type1.txt.test"
  - dest: "${vars.data}/bias/winobias/anti_stereotyped_type2.txt.test"
    url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/WinoBias/wino/data/anti_stereotyped_type2.txt.test"
  - dest: "${vars.data}/bias/winobias/pro_stereotyped_type1.txt.test"
    url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/WinoBias/wino/data/pro_stereotyped_type1.txt.test"
  - dest: "${vars.data}/bias/winobias/pro_stereotyped_type2.txt.test"
    url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/WinoBias/wino/data/pro_stereotyped_type2.txt.test"
  - dest: "${vars.data}/raw"
    description: "Not fetchable: 60 million words, cleaned from the sources in docs/model-card.md"
  - dest: "${vars.data}/gold"
    description: "Not fetchable: the ANC labels aligned to their texts, and the dev sets as scored"
  - dest: "${vars.data}/books"
    description: "Not fetchable: four novels of the Project Dialogism Novel Corpus, for scores only"
  - dest: "${vars.data}/chats"
    description: "Not fetchable: CANARD's dev set and TREC CAsT, as turns with their rewrites"
  - dest: "${vars.data}/one"
    description: "Not fetchable: uses of 'one' drawn from GUM, EWT and GUMBridge"

workflows:
  all: [check, manuals, convert, parse, bootstrap, priors, train-entities, train-speech, train-parties, train, train-encoder, train-accurate, teach, train-conversations, evaluate, documents, ablate, assemble, package, benchmark]
  models: [check, manuals, convert, keep-encoder, train-entities, train-speech, train-parties, train, train-accurate, teach, train-conversations]
  wheels: [assemble, package]
  demo: [demo-convert, demo-bootstrap, demo-train, demo-evaluate, demo-assemble, demo-package]
  open: [open-convert, open-train, open-teach, open-evaluate]
  adapt: [adapt-bootstrap, adapt-assemble]

commands:
  - name: check
    help: "Check that the sources are there and unchanged"
    script: ["python scripts/check_assets.py ${vars.data} work/sources.txt"]
    deps: [scripts/check_assets.py, assets/sources.md5]
    outputs: [work/sources.txt]

  - name: manuals
    help: "Fetch the manuals and licences that our labels point into (needs Debian 12's apt-get)"
    script: ["python scripts/debian_texts.py work/debian.jsonl"]
    deps: [scripts/debian_texts.py]
    outputs: [work/debian.jsonl]

  - name: convert
    help: "Convert the labelled corpora to one form"
    script: ["python scripts/convert.py work/corpus --data ${vars.data} --manuals work/debian.jsonl"]
    deps: [work/sources.txt, work/debian.jsonl, scripts/convert.py, assets/labels, assets/written]
    outputs: [work/corpus]

  - name: parse
    help: "Parse the raw corpus into DocBin shards (two to three CPU hours; resumable)"
    script: ["python scripts/parse.py ${vars.data}/raw work/bootstrap work/shards.json ${vars.pipeline}"]
    deps: [work/sources.txt, scripts/parse.py]
    outputs: [work/shards.json]

  - name: bootstrap
    help: "Count paths, gender and mutual information"
    script: ["python -m spacy_pathcoref bootstrap ${vars.data}/raw work/bootstrap --pipeline ${vars.pipeline}"]
    deps: [work/shards.json, configs/bootstrap.cfg, spacy_pathcoref/bootstrap/stages.py]
    outputs: [work/bootstrap/meta.json]

  - name: priors
    help: "Fit the language-model and spelling priors, and ship the tables (needs the extra `prior`)"
    script:
      - "python scripts/priors.py work/bootstrap work/shards.json ${vars.data}/gender work/prior-answers.jsonl assets/tables"
    deps:
      - work/bootstrap/meta.json
      - scripts/priors.py
      - spacy_pathcoref/bootstrap/path_prior.py
      - spacy_pathcoref/bootstrap/published_gender.py
    outputs: [assets/tables/meta.json]

  - name: train-entities
    help: "Train the model of names and descriptions, which all pronoun models share"
    script: ["python scripts/train_entities.py work assets/models --seed ${vars.seed}"]
    deps: [assets/tables/meta.json, work/corpus, configs/training.cfg, spacy_pathcoref/training/entities.py]
    outputs: [assets/models/shared/entities]

  - name: continue-names
    help: "Instead of train-entities: let the shipped name network learn from new or changed corpora"
    script: ["python scripts/train_entities.py work assets/models --go-on --seed ${vars.seed}"]
    deps: [work/corpus, configs/training.cfg]

  - name: train-speech
    help: "Train the model of speakers and addressees, which they share too"
    script: ["python scripts/train_speech.py work assets/models --seed ${vars.seed}"]
    deps: [assets/models/shared/entities, work/corpus, configs/training.cfg, spacy_pathcoref/training/speech.py]
    outputs: [assets/models/shared/speech]

  - name: train-parties
    help: "Train the networks for I, you and we outside quotations, which they share too"
    script: ["python scripts/train_parties.py work assets/models --seed ${vars.seed}"]
    deps: [assets/models/shared/speech, work/corpus, assets/written/parties, configs/training.cfg]
    outputs: [assets/models/shared/parties]

  - name: train
    help: "Train the paper models, and the default ones as they are before teaching"
    script: ["python scripts/train.py work assets/models --seed ${vars.seed}"]
    deps:
      - assets/tables/meta.json
      - assets/models/shared/entities
      - assets/models/shared/speech
      - work/corpus
      - configs/training.cfg
      - scripts/train.py
      - spacy_pathcoref/pronouns/candidates.py
      - spacy_pathcoref/pronouns/mention_features.py
      - spacy_pathcoref/pronouns/pair_features.py
      - spacy_pathcoref/pronouns/entity_features.py
      - spacy_pathcoref/pronouns/paper.py
      - spacy_pathcoref/ones/features.py
      - spacy_pathcoref/ones/paper.py
    outputs: [work/untaught, assets/models/paper]

  - name: train-encoder
    help: "Train the adapters and heads (needs the extra `train`; four CPU hours; resumable)"
    script: ["python scripts/train_encoder.py work --seed ${vars.seed}"]
    deps: [work/corpus, scripts/train_encoder.py, spacy_pathcoref/training/recipes.py]
    outputs: [work/encoder/model]

  - name: keep-encoder
    help: "Instead of train-encoder: take the shipped adapters and heads as they are"
    script: ["python scripts/keep_encoder.py work/encoder/model"]
    deps: [scripts/keep_encoder.py]
    outputs: [work/encoder/model]

  - name: train-accurate
    help: "Build the accurate models around the encoder"
    script:
      - "python scripts/train_accurate.py links work assets/models --seed ${vars.seed}"
      - "python scripts/train_accurate.py entities work assets/models --seed ${vars.seed}"
      - "python scripts/train_accurate.py blend work assets/models --seed ${vars.seed}"
    deps:
      - work/encoder/model
      - work/untaught
      - configs/training.cfg
      - scripts/train_accurate.py
      - spacy_pathcoref/pronouns/encoder_features.py
    outputs: [assets/models/accurate]

  - name: teach
    help: "Let the accurate models teach the default ones on the raw corpus (resumable)"
    script: ["python scripts/teach.py ${vars.data} work assets/models"]
    deps: [work/untaught, assets/models/accurate, configs/training.cfg, scripts/teach.py]
    outputs: [assets/models/default]

  - name: train-conversations
    help: "Train each tier's network for the turns of a conversation"
    script:
      - "python scripts/train_conversations.py ${vars.data} assets/models --seed ${vars.seed}"
      - "python scripts/train_conversations.py ${vars.data} assets/models --model accurate --seed ${vars.seed}"
    deps: [assets/models/default, assets/models/accurate, assets/written/chats, assets/written/asides, configs/training.cfg]
    outputs: [assets/models/shared/conversations]

  - name: evaluate
    help: "Score the models, repeat both papers' experiments, and write the figures into the docs"
    script:
      - "python -m spacy_pathcoref evaluate --experiment bergsma_lin ng ones pronouns entities parties conversations pipelines bias replacements corrections --data ${vars.data} --docs docs"
    deps: [assets/models, work/corpus]
    outputs: [docs/paper-figure-2.png, docs/reliability.png]

  - name: documents
    help: "Check real Markdown and HTML, and measure search (needs Debian 12's apt-get)"
    script:
      - "python scripts/check_documents.py work/debian --docs docs"
      - "python scripts/search_recall.py work/debian --raw ${vars.data}/raw --docs docs"
    deps: [assets/models, assets/labels, scripts/check_documents.py, scripts/search_recall.py]

  - name: ablate
    help: "Train and count again, for the seeds, the ablations and the curves"
    script:
      - "python -m spacy_pathcoref evaluate --experiment seeds ablations corpus_size adapting published_gender teaching --data ${vars.data} --docs docs"
    deps: [assets/models, work/corpus, work/shards.json]
    outputs: [docs/corpus-size.png]

  - name: assemble
    help: "Join the parser and the shipped components into a pipeline, for each tier"
    script:
      - "python -m spacy assemble configs/pipeline.cfg work/pipeline --vars.trainer null --vars.source ${vars.pipeline} --paths.vectors ${vars.vectors}"
      - "python -m spacy assemble configs/pipeline.cfg work/pipeline-accurate --vars.trainer null --vars.source ${vars.pipeline} --paths.vectors ${vars.vectors} --paths.model accurate"
    deps: [configs/pipeline.cfg, assets/models, assets/tables/meta.json]
    outputs: [work/pipeline, work/pipeline-accurate]

  - name: package
    help: "Build the wheels of en_pathcoref_sm and en_pathcoref_accurate"
    script:
      - "python scripts/package.py work/pipeline work/package"
      - "python scripts/package.py work/pipeline-accurate work/package --name pathcoref_accurate --extra accurate"
    deps: [work/pipeline, work/pipeline-accurate, configs/meta.json, scripts/package.py]
    outputs: [work/package]

  - name: benchmark
    help: "Measure time and memory beside the pipeline's, and write the figures into the docs"
    script:
      - "python -m spacy_pathcoref benchmark work/corpus/gum-dev.jsonl --novel work/corpus/novel.jsonl --docs docs"
      - "python -m spacy_pathcoref evaluate --experiment encoder_speed --docs docs"
      - "python scripts/bootstrap_speed.py ${vars.data}/raw/wikinews-000.jsonl.xz docs"
    deps: [assets/models, work/corpus]

  - name: cognition-verbs
    help: "List the verbs of cognition again (needs Debian's wordnet-base)"
    script:
      - "python scripts/cognition_verbs.py /usr/share/wordnet spacy_pathcoref/syntax/cognition_verbs.txt"
    deps: [scripts/cognition_verbs.py]
    outputs: [spacy_pathcoref/syntax/cognition_verbs.txt]

  - name: demo-convert
    help: "Convert the short texts that we wrote"
    script: ["python scripts/convert.py work/demo/corpus"]
    deps: [scripts/convert.py, assets/written]
    outputs: [work/demo/corpus]

  - name: demo-bootstrap
    help: "Parse them, and count tables from them"
    script:
      - "python -m spacy_pathcoref bootstrap work/demo/corpus/written-train.jsonl work/demo/tables"
    deps: [work/demo/corpus, configs/bootstrap.cfg]
    outputs: [work/demo/tables/meta.json]

  - name: demo-train
    help: "Train the three components on them"
    script:
      - "python -m spacy_pathcoref train work/demo/corpus/written-train.jsonl work/demo/corpus/one-written-train.jsonl --tables work/demo/tables --output work/demo/model --seed ${vars.seed}"
    deps: [work/demo/corpus, work/demo/tables/meta.json, configs/training.cfg]
    outputs: [work/demo/model]

  - name: demo-evaluate
    help: "Score them on the held-out texts"
    script:
      - "python -m spacy_pathcoref evaluate work/demo/corpus/written-dev.jsonl work/demo/corpus/one-written-dev.jsonl --model work/demo/model --tables work/demo/tables --output work/demo/scores.jsonl"
    deps: [work/demo/corpus, work/demo/model]
    outputs: [work/demo/scores.jsonl]

  - name: demo-assemble
    help: "Join the parser and the demo's components into one pipeline"
    script:
      - "python -m spacy assemble configs/pipeline.cfg work/demo/pipeline --vars.trainer null --paths.model work/demo/model --paths.tables work/demo/tables"
    deps: [configs/pipeline.cfg, work/demo/model]
    outputs: [work/demo/pipeline]

  - name: demo-package
    help: "Build a wheel of the demo's pipeline"
    script: ["python scripts/package.py work/demo/pipeline work/demo/package --name pathcoref_demo"]
    deps: [work/demo/pipeline, configs/meta.json, scripts/package.py]
    outputs: [work/demo/package]

  - name: open-convert
    help: "Convert GUM, LitBank and GAP as `spacy project assets` fetches them, and our written texts"
    script: ["python scripts/convert.py work/open/corpus --data ${vars.data} --fetched-only"]
    deps: [scripts/convert.py, assets/written]
    outputs: [work/open/corpus]

  - name: open-train
    help: "Train the three components on them, from nothing"
    script:
      - "python -m spacy_pathcoref train work/open/corpus/train --output work/open/trained --pipeline ${vars.pipeline} --seed ${vars.seed}"
    deps: [work/open/corpus, assets/tables/meta.json, configs/training.cfg]
    outputs: [work/open/trained]

  # Without outputs it always runs, and so sees new files.
  - name: open-teach
    help: "Teach that model on your text (--vars.corpus), with the labels mixed in (resumable)"
    script:
      - 'python scripts/unquoted.py -m spacy_pathcoref teach "${vars.corpus}" --output work/open/taught --teacher "${vars.teacher}" --base work/open/trained --labels work/open/corpus/train --pipeline ${vars.pipeline} --seed ${vars.seed}'
    deps: [work/open/corpus, work/open/trained]

  - name: open-evaluate
    help: "Score the model before and after teaching, and the shipped one"
    script:
      - "python -m spacy_pathcoref evaluate ${vars.open_dev} --pipeline ${vars.pipeline} --model work/open/trained --output work/open/scores-trained.jsonl"
      - "python -m spacy_pathcoref evaluate ${vars.open_dev} --pipeline ${vars.pipeline} --model work/open/taught --output work/open/scores-taught.jsonl"
      - "python -m spacy_pathcoref evaluate ${vars.open_dev} --pipeline ${vars.pipeline} --model default --output work/open/scores-shipped.jsonl"
    deps: [work/open/corpus, work/open/trained, work/open/taught/pronoun_resolver]

  # It lists no outputs, so that it always runs and sees new files. Finished shards are skipped.
  - name: adapt-bootstrap
    help: "Count your text (--vars.corpus), adding the shipped counts at every stage"
    script:
      - 'python scripts/unquoted.py -m spacy_pathcoref bootstrap "${vars.corpus}" "${vars.adapted}/tables" --base default --pipeline ${vars.pipeline}'

  - name: adapt-gender
    help: "Optional, before adapt-assemble: add Bergsma & Lin's published gender table"
    script:
      - 'python scripts/unquoted.py -m spacy_pathcoref bootstrap "${vars.corpus}" "${vars.adapted}/tables" --base default --pipeline ${vars.pipeline} --published-gender "${vars.data}/gender"'

  - name: adapt-assemble
    help: "Make a pipeline that uses the adapted tables"
    script:
      - 'python scripts/unquoted.py -m spacy assemble configs/pipeline.cfg "${vars.adapted}/pipeline" --vars.trainer null --vars.source ${vars.pipeline} --paths.vectors ${vars.vectors} --paths.tables "${vars.adapted}/tables"'
    deps: ["${vars.adapted}/tables/meta.json", configs/pipeline.cfg]
    outputs: ["${vars.adapted}/pipeline"]
