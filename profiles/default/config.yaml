# Loads by itself, also beside another profile.

# The study takes its own lock, which a kill cannot leave behind, and outputs appear whole or not
# at all. So after any crash the same command carries on.
nolock: true
rerun-incomplete: true
# Compare tables by content, so that touching one reruns nothing.
max-checksum-file-size: 4000000000
scheduler: greedy
