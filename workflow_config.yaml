# The default study. It runs on small model-written data, so its scores mean nothing.
# A file in studies/ lists only what it changes. docs/config.md describes every key.

study: sample # writes to results/; any other study writes to results/<study>/
mirror: null # a folder to take public files from, in place of the network
device: auto # auto, cpu or cuda; with cuda, a job that has no GPU fails at once
seeds: [1]
seeds_by_name: {} # other seeds for patterns of names, as in `epochs_by_name`
keep_models: false # true saves every trained model under results/models/

# Each is a path, `sample`, `public` (downloaded from a pinned address) or null.
sources:
  books: [sample] # files, folders and archives, or `gutenberg`
  text_column: text # not a source: the column or key that holds the text in tables of books
  lexicon: sample
  examples: sample # triples in SemEval's training format: the data set `semeval`
  gold: sample
  candidates: sample # what Gold was chosen from; the quality ranker learns from it
  review: null # the folder of your own review: the data set `newgold`
  sts: sample
  glossary: sample # `public` is WordNet
  dictionary: public # WordNet, for recipes that know `dictionary`
  word_vectors: null # in word2vec's format; null fits them on the books

# Evaluation pairs. Null labels are derived from the pairs; a null split is left out.
splits:
  dev: { pairs: sample, labels: sample }
  eval: { pairs: sample, labels: sample }

gutenberg:
  ebooks: all # `all` takes the bulk feed; `laptop` or a file of numbers takes those by rsync
  feed: https://www.gutenberg.org/cache/epub/feeds/txt-files.tar.zip
  rsync: gutenberg.pglaf.org::gutenberg-epub

mining:
  shards: 2
  min_words: 5
  max_characters: 149

# The data set `natural`: figurative uses in the books, as `detection.classifier` finds them.
natural:
  lexicon: study # `sources.lexicon`; `builtin` is the one in the package
  max_rows_per_idiom: 60 # how many uses of one idiom are classified
  max_characters: 400
  min_probability: auto # that a use is figurative: 0.99, or 0.5 for the sample's classifier
  min_sense_fit: auto # of the sense in its sentence: 2, or null for the sample's classifier
  language_model: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b # scores that fit
  shards: 1

# The models behind the `extended` and `ranked` tiers.
coverage:
  sentence_encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
ranker:
  model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  shards: 1

augmentation:
  seed: 0
  books: 100 # how many to fit word2vec and TF-IDF on
  min_count: 2

inference:
  generator: prompt # prompt, trained, paracomet or table
  model: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
  file: null # ParaCOMET's weights, or the table
  beams: 2
  max_tokens: 8
  shards: 1
  template: "{sentence}\n{relation}"
  wording:
    xNeed: What did the person need to do before this?
    xIntent: What did the person intend?
    xWant: What will the person want to do next?
    xReact: How does the person feel?
    xEffect: What will happen to the person?
    xAttr: What kind of person is this?
  examples: public # what the `trained` generator learns from
  atomic: public
  schedule: { epochs: 2, batch_size: 16, learning_rate: 2.0e-4, warmup: 0.1 }

# The paper's recipe, for names that have no recipe part.
training:
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  prompt: null # the name of one of the encoder's prompts, such as query
  method: paper
  epochs: 1
  batch_size: 32
  learning_rate: 2.0e-5
  warmup: 0.1
  triplet_margin: 0.1
  triplet_distance: cosine
  alternate_losses: false
  weight_decay: 0.0
  mask_duplicates: true
  sts_stage: if-bare
  knows: []
  hold_out_idioms: false

epochs_by_name: {} # patterns such as "*_gloss*"; the longest that matches wins
sts_schedule: { epochs: 1, batch_size: 16, learning_rate: 2.0e-5, warmup: 0.1 }

# The last part of a name picks one of these sets of overrides to `training`.
recipes:
  authors: # the objective of the authors' released code
    triplet_margin: 5
    triplet_distance: euclidean
    alternate_losses: true
    weight_decay: 0.01
    mask_duplicates: false
  untouched: { method: untouched }
  tokens: { epochs: 0 }
  longer: { epochs: 2 } # for Gold to take as many steps as Silver 10; this suits the laptop study
  bagofwords: { method: bag-of-words }
  oddwording: { method: odd-wording, knows: [lexicon] }
  pretrain: { method: cosine, sts_stage: always }
  finetune: { method: cosine, sts_stage: always, batch_size: 16 }
  heldout: { hold_out_idioms: true }
  teach: { method: teach }
  examples: { method: teach, knows: [examples] }
  both: { method: teach, knows: [lexicon, examples] }
  lexicon: { method: teach, knows: [lexicon] }
  dictionary: { method: teach, knows: [dictionary] }
  contextual: { method: contextual, knows: [lexicon] }
  contextualboth: { method: contextual, knows: [lexicon, examples] }
  distill: { method: distill, knows: [lexicon], epochs: 2, learning_rate: 3.0e-4 }

# Idiom detection, for results/detection.json and the method `contextual`.
detection:
  classifier: trained # by this study; `builtin` is the one in the package
  magpie: sample # or a table of idiom, sentence, label and split
  subtask_a: { train: sample, dev: sample, dev_labels: sample }
  idiolink: { queries: sample, documents: sample } # for evaluation only
  builtin_encoder: distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
  sense_encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  training: # studies/paper.yaml has the settings of the built-in classifier
    written_sentences: false # true adds the package's model-written examples
    encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    layer_count: 2
    window_words: 10
    reads_sense: true
    adapter_rank: 4
    schedule: { epochs: 2, batch_size: 32, learning_rate: 1.0e-3, warmup: 0.1 }
    max_examples_per_label: 16
    balance: 0.25
    seed: 0

# What `all` builds.
report:
  split: eval
  replicates: 1000
  exhibits: all # or a list such as [table1, figure3, teaching]
  experiments: [] # further names for the summary table
  skip: # patterns of names to leave out; these keep the sample short
    - "silver5*"
    - "matched*"
    - "*_gloss[234]"
    - "gold+semeval-s*"
    - "*word2vec*" # needs gensim, which has to be compiled
    - "*5wide"
    - "silver10_gloss5"
    - "*_heldout"
    - "*10_*_teach"
    - "*_dictionary"
    - "*_both"
    - "*_longer"

# What a job asks of the scheduler. Changing these reruns nothing.
scheduler:
  gpus: 1 # for each job that runs a model: 1, or 0 on a cluster without GPUs
  max_threads: 8
  max_minutes: 1440
  checkpoint_seconds: 300
