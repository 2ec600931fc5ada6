# All English Gutenberg books, mBERT, the paper's epochs and the authors' objective.
# For SLURM with GPUs.
study: paper
device: cuda
seeds: [1, 2, 3]

sources:
  books: [gutenberg]
  lexicon: public
  examples: public
  gold: public
  candidates: public
  sts: public
  glossary: public

splits:
  dev: { pairs: public, labels: public }
  eval: { pairs: public, labels: public }

gutenberg: { ebooks: all }
mining: { shards: 64 }
natural: { max_rows_per_idiom: 1000, shards: 4 }
ranker:
  model: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  shards: 8
augmentation: { books: 1000, min_count: 10 }

# With ParaCOMET's released weights, set `generator: paracomet`, `model: openai-community/gpt2`
# and `file` to their path.
inference:
  generator: trained
  model: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa
  beams: 10
  max_tokens: 16
  shards: 8

training:
  encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  epochs: 4
  # The settings of the recipe `authors`.
  triplet_margin: 5
  triplet_distance: euclidean
  alternate_losses: true
  weight_decay: 0.01
  mask_duplicates: false

detection:
  classifier: trained
  magpie: public
  subtask_a: { train: public, dev: public, dev_labels: public }
  idiolink: { queries: public, documents: public }
  training:
    written_sentences: true
    encoder: distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
    layer_count: 6
    adapter_rank: 28

epochs_by_name: { "*_gloss*": 15, "silver10_gloss*": 5 }
sts_schedule: { epochs: 4, batch_size: 4 }
# To build gold_sentence_longer, set `recipes.longer.epochs` so that it takes Silver 10's steps.
report: { skip: ["*_longer"] }
