# studies/laptop.yaml at the paper's four epochs. docs/findings.md has the command.
study: minilm
seeds: [1, 2, 3]
training: { epochs: 4 }
recipes:
  longer: { epochs: 8 } # gives Gold as many steps as Silver 10
scheduler: { max_threads: 1 }
