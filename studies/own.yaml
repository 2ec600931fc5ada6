# A start for your own idioms and text. Put in your paths.
study: own
keep_models: true

sources:
  books: [texts] # a directory of text, CSV, JSON or Parquet files
  lexicon: idioms.csv # columns: idiom, literal, sense
  examples: null
  gold: public # with `candidates`, only for the `ranked` tiers
  candidates: public
  sts: null # `public` if the encoder is a bare one, such as mBERT
  glossary: public

splits:
  dev: { pairs: pairs.csv, labels: null }
  eval: null

mining: { shards: 8 }
ranker:
  model: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b

report:
  split: dev
  exhibits: []
  experiments: [bronze_sentence, none_sentence_lexicon, bronze_sentence_teach]
  skip: []
