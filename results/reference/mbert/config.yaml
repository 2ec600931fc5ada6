# studies/laptop.yaml with the encoder, epochs and objective of studies/paper.yaml.
study: mbert
seeds: [1, 2, 3]
training:
  encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  epochs: 4
  triplet_margin: 5
  triplet_distance: euclidean
  alternate_losses: true
  weight_decay: 0.01
  mask_duplicates: false
sts_schedule: { epochs: 4, batch_size: 4 }
recipes:
  longer: { epochs: 17 } # gives Gold as many steps as Silver 10
