# The rates and sizes behind `ncssb estimate`. docs/cluster.md describes the method.
# Times are CPU seconds of one thread of an AMD EPYC with AVX-512 and bfloat16, unless stated.
# "Derived" marks a value that is counted from the code, and "assumed" one that is not measured.

# The time of a real model divided by that of calibration.py's layer, for equal tokens and weights.
# Each is the mean for MiniLM and mBERT, from `python -m benchmarks.rates MIRROR`. The time of a
# token did not grow from sequences of 30 tokens to sequences of 170.
cpu:
  training_factor: 1.1 # 1.28 and 0.89: the slope of a step's time over its tokens
  optimizer_factor: 5.5 # 7.0 and 4.0: the intercept, which includes casts and clipping
  inference_factor: 1.05 # 1.33 and 0.80
  generation_factor: 1.35 # distilgpt2, with every beam decoded to `max_tokens`

# Wall-clock rates, as `python -m benchmarks.rates MIRROR --device cuda` prints them.
# `seconds_per_step` is from training runs on an H200, whose host's CPU was the limit. The other
# values are ASSUMED. The output says so until `is_measured` is true.
gpu:
  name: NVIDIA H200
  is_measured: false
  startup_seconds: 5 # for each job: initializing CUDA and loading kernels
  encoders: # a step of 8 sentences; tokens in steps of 96 sequences of 5 sentences; float32 inference
    sentence-transformers/all-MiniLM-L6-v2:
      seconds_per_step: 0.032
      training_tokens_per_second: 500000
      inference_tokens_per_second: 800000
    google-bert/bert-base-multilingual-cased:
      seconds_per_step: 0.047
      training_tokens_per_second: 150000
      inference_tokens_per_second: 150000
  generator: distilbert/distilgpt2
  beams: 10
  max_tokens: 16
  stories_per_second: 100

process:
  snakemake_seconds: 4 # starting Snakemake and building the job graph
  scheduling_seconds: 0.2 # Snakemake's own time for each job
  import_seconds: 1.5 # the libraries of a light job
  torch_import_seconds: 9 # torch, transformers and sentence-transformers
  load_seconds_per_mb: 0.003 # loading a model

# A job takes `seconds` + `seconds_per_unit` x units besides its models, and writes `bytes_per_unit`
# x units. A unit is an output row unless a comment names another. The times are those of each job's
# process in the laptop study, and the sizes those of its outputs. "As" copies a similar rule's.
# With `is_timed: false` the values are assumed, and the output names the rule.
stages:
  sources:
    fetch_file: { seconds: 0.13, seconds_per_unit: 0.003 } # MB; the slope is as fetch_model's
    fetch_ebooks: { seconds: 1, seconds_per_unit: 0.01, bytes_per_unit: 1.0e+6, is_timed: false } # MB
    fetch_model: { seconds: 0.1, seconds_per_unit: 0.003, bytes_per_unit: 1.0e+6 } # MB
    read_lexicon: { seconds: 0.07, bytes_per_unit: 30 }
    list_idioms: { seconds: 0.1, bytes_per_unit: 14 }
    import_pairs: { seconds: 0.1, seconds_per_unit: 2.3e-4, bytes_per_unit: 58 }
    read_semeval: &read_triples { seconds: 0.1, seconds_per_unit: 3.0e-4, bytes_per_unit: 185 }
    read_gold: *read_triples
    read_candidates: *read_triples
    import_review: *read_triples # as read_gold
    select_sts: { seconds: 0.23, bytes_per_unit: 51 }
    select_examples: { seconds: 0.1, seconds_per_unit: 2.2e-4, bytes_per_unit: 185 }
  books: # a unit is 1 MB of text, except in merge_bronze
    pack_books: { seconds: 0.3, seconds_per_unit: 0.037, bytes_per_unit: 4.0e+5 }
    shard_books: { seconds: 0.1, seconds_per_unit: 1.0e-4, bytes_per_unit: 620 }
    mine_shard: { seconds: 0.3, seconds_per_unit: 0.018, bytes_per_unit: 14200 }
    merge_bronze: { seconds: 0.1, seconds_per_unit: 7.0e-6, bytes_per_unit: 223 }
  tiers:
    rank_by_word_overlap: { seconds: 3, seconds_per_unit: 2.0e-5, bytes_per_unit: 11 }
    take_top: &select_rows { seconds: 0.15, seconds_per_unit: 1.0e-5, bytes_per_unit: 200 }
    take_top_at_size: *select_rows # as take_top
    select_data: *select_rows
    draw_control: { seconds: 0.3, seconds_per_unit: 1.0e-5, bytes_per_unit: 245 }
    hold_out_idioms: &hold_out { seconds: 0.2, seconds_per_unit: 2.2e-5, bytes_per_unit: 223 }
    hold_out_candidates: *hold_out # as hold_out_idioms
    find_uses: { seconds: 2, seconds_per_unit: 0.053, bytes_per_unit: 1400 } # MB of text
    merge_uses: *select_rows
    classify_uses: { seconds: 4, bytes_per_unit: 400 } # the bytes are assumed
    score_senses: { seconds: 4, bytes_per_unit: 400, is_timed: false }
    select_natural: { seconds: 0.3, bytes_per_unit: 1000, is_timed: false }
    search_shard: { seconds: 1, seconds_per_unit: 0.052, bytes_per_unit: 73000 } # MB of text
    extend_bronze: { seconds: 2, seconds_per_unit: 2.0e-5, bytes_per_unit: 223, is_timed: false }
    fit_quality_ranker: { seconds: 2, is_timed: false }
    rank_shard: { seconds: 1, seconds_per_unit: 2.0e-4, bytes_per_unit: 11, is_timed: false }
    balance_ranking: { seconds: 0.15, seconds_per_unit: 1.0e-5, bytes_per_unit: 11 } # as take_top
  augmentation: # a unit is 1 MB of text or of vectors, except in augment
    sample_corpus: { seconds: 0.1, seconds_per_unit: 0.046, bytes_per_unit: 3.4e+5 }
    fit_tfidf: { seconds: 0.2, seconds_per_unit: 0.21, bytes_per_unit: 2.0e+4 }
    fit_word2vec: { seconds: 1, seconds_per_unit: 1.0, bytes_per_unit: 2.0e+5 }
    read_word2vec: { seconds: 1, seconds_per_unit: 0.05, bytes_per_unit: 1.0e+6, is_timed: false }
    augment: { seconds: 1.5, seconds_per_unit: 3.0e-4, bytes_per_unit: 155 }
  context:
    read_glossary: { seconds: 0.07 } # as read_lexicon
    look_up_glosses: { seconds: 3.3, seconds_per_unit: 1.0e-4, bytes_per_unit: 15 }
    train_generator: { seconds: 3, is_timed: false }
    convert_paracomet: { seconds: 10, bytes_per_unit: 1.0e+6, is_timed: false } # MB
    list_stories: { seconds: 0.05, bytes_per_unit: 45 }
    generate_inferences: { seconds: 0.5, bytes_per_unit: 200 } # assumed
    add_context: { seconds: 0.1, seconds_per_unit: 1.5e-4, bytes_per_unit: 220 }
  detection:
    import_magpie: { seconds: 0.1, seconds_per_unit: 4.0e-5, bytes_per_unit: 59 }
    import_subtask_a: { seconds: 0.19, bytes_per_unit: 2.4e+5 } # one job
    import_idiolink: { seconds: 0.07, bytes_per_unit: 4.7e+4 } # one job
    select_usage_examples: { seconds: 2, seconds_per_unit: 1.6e-4, bytes_per_unit: 200 }
    train_usage_classifier: { seconds: 3, bytes_per_unit: 4.7e+6, is_timed: false } # one job
    evaluate_detection: { seconds: 8, is_timed: false }
  training:
    prepare_encoder: { seconds: 0.2, seconds_per_unit: 0.003, bytes_per_unit: 1.0e+6 } # MB
    # A unit is a triple or a pair to tokenize. The times are assumed.
    train_and_predict: &train { seconds: 1, seconds_per_unit: 3.0e-4, bytes_per_unit: 3 }
    train_model: *train
  results:
    predict_by_rule: { seconds: 0.5, seconds_per_unit: 1.9e-4, bytes_per_unit: 6.5 } # pair
    # A unit is one pair in one replicate of one seed.
    score_experiment: { seconds: 0.4, seconds_per_unit: 2.9e-7, bytes_per_unit: 0.09 }
    write_report: { seconds: 3, seconds_per_unit: 1, bytes_per_unit: 2.0e+5, is_timed: false } # figure

books:
  laptop_mb: 474 # the text of the laptop study's 1,150 books
  mb_per_ebook: 0.41
  feed_mb: 21900 # derived: `laptop_mb` scaled to the paper's 1.4 million Bronze rows
  pack_ratio: 2.5 # text to cleaned books on disk
  # .xz is measured on those books. The others are assumed.
  compression_ratios: { .xz: 3.7, .txz: 3.7, .bz2: 3.5, .zip: 2.7, .gz: 2.7, .tgz: 2.7, .parquet: 2.5, .pq: 2.5 }
  sample_bronze_rows: 222

# The public sources by config key, and the laptop study's tables. `tokens` is the mean of MiniLM's
# and mBERT's counts, which differ by 8%.
tables:
  sources.lexicon: { rows: 223 }
  sources.examples: { rows: 2696, tokens: 36, incorrect_share: 0.662, idioms: 214 }
  sources.gold: { rows: 1540, tokens: 29, incorrect_share: 0.563, triplet_only_share: 0.563, idioms: 46 }
  sources.candidates: { rows: 3129, tokens: 29 }
  sources.sts: { rows: 5405, tokens: 16 }
  detection.magpie: { rows: 40019 }
  pairs: { rows: 1700, tokens: 29.5 } # in one split
  builtin_lexicon: { rows: 2517 }
  bronze: { rows: 30262, tokens: 27, incorrect_share: 1, idioms: 72 }
  bronze.heldout: { rows: 20928 }
  natural_candidates: { rows: 1535, tokens: 39, idioms: 86 }
  natural: { rows: 202, tokens: 39, incorrect_share: 1, idioms: 43 }
  plural: { rows: 3548 }
  placed: { rows: 2621, idioms: 143 } # the idioms are those of ranked10
  retrieval: { rows: 1200, tokens: 24 }
  generator_sequences: { rows: 2961, tokens: 58 }

# Counted on Gold, Silver and SemEval's pairs.
text:
  characters_per_token: 4.2
  silver_length_exponent: 0.13 # Silver p has (p / 100) ** this of Bronze's tokens in a sentence
  distinct_sentences_per_pair: 1.21
  stories_per_pair: 0.54
  idiom_uses_per_pair: 0.22
  glossed_pair_share: 0.72
  paragraph_tokens: 36
  tokens_per_inference: 3.9
  tokens_by_gloss_count: { 1: 29, 3: 69, 5: 110, 10: 180, 30: 226 }

methods:
  # The time of teaching 12 idioms, and 6 with 75 examples, as tokens of ordinary training.
  teaching_tokens_per_idiom: 870
  teaching_tokens_per_example: 80
  teaching_examples_per_idiom: 14 # 12 to 18 in results/reference/
  generator_label_share: 0.59
  classifier_example_share: 0.375 # 15,000 examples from MAGPIE's rows
  usage_tokens: 50 # the time of classifying 384 uses, as tokens of both models
  detection_usages: 12200 # derived: each dev usage and each retrieval text, twice
  distillation_examples_per_use: 1.3 # derived from the shares of each kind of example
  distillation_tokens: 16 # derived from the window sizes
  extension_tokens_per_idiom: 950 # derived: three candidates for each placed row

download_mb: # by path in the mirror
  atomic/test.tsv: 0.61
  idiolink/val/indexes.json: 0.30
  idiolink/val/queries.json: 0.07
  lexicon/EN_Extended_Noun_Compound_Senses_Dataset.csv: 0.01
  ncssb/all_chunks.csv: 2.66
  ncssb/gold_dataset.csv: 0.82
  ncssb/gold_global_context.csv: 1.14
  nltk_data/corpora/wordnet.zip: 10.78
  semeval/dev.csv: 0.58
  semeval/dev.gold.csv: 0.06
  semeval/eval.csv: 0.60
  semeval/train_data.csv: 3.39
  semeval_a/dev.csv: 0.33
  semeval_a/dev_gold.csv: 0.02
  semeval_a/train_zero_shot.csv: 2.24
  stsb/stsb-en-dev.csv: 0.20
  stsb/stsb-en-test.csv: 0.16
  stsb/stsb-en-train.csv: 0.71

# From each model's config.json, for an estimate before it is fetched.
models:
  sentence-transformers/all-MiniLM-L6-v2:
    { layers: 6, width: 384, feed_forward: 1536, vocabulary: 30522, max_tokens: 256, megabytes: 92, is_bare: false }
  google-bert/bert-base-multilingual-cased:
    { layers: 12, width: 768, feed_forward: 3072, vocabulary: 119547, max_tokens: 512, megabytes: 717 }
  distilbert/distilroberta-base:
    { layers: 6, width: 768, feed_forward: 3072, vocabulary: 50265, max_tokens: 514, megabytes: 334 }
  distilbert/distilgpt2:
    { layers: 6, width: 768, feed_forward: 3072, vocabulary: 50257, max_tokens: 1024, megabytes: 356 }
  google/flan-t5-small:
    { layers: 8, width: 512, feed_forward: 1024, vocabulary: 32128, max_tokens: 512, megabytes: 311 }
  FacebookAI/roberta-base:
    { layers: 12, width: 768, feed_forward: 3072, vocabulary: 50265, max_tokens: 514, megabytes: 499 }
  openai-community/gpt2:
    { layers: 12, width: 768, feed_forward: 3072, vocabulary: 50257, max_tokens: 1024, megabytes: 548 }
default_model: google-bert/bert-base-multilingual-cased
