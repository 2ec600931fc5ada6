# 1,150 real books, the real lexicon, Gold, WordNet and SemEval, on all-MiniLM-L6-v2.
study: laptop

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

gutenberg: { ebooks: laptop }
mining: { shards: 8 }
ranker:
  model: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  shards: 2
augmentation: { min_count: 5 }

inference:
  generator: trained
  model: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa
  max_tokens: 10
  shards: 2

detection:
  classifier: builtin
  magpie: public
  subtask_a: { train: public, dev: public, dev_labels: public }
  idiolink: { queries: public, documents: public }
  training:
    written_sentences: true
    encoder: distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
    layer_count: 6
    adapter_rank: 28

report: { skip: [] }
