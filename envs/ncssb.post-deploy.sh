#!/usr/bin/env bash
# Compiles gensim, which the word2vec augmentations need, and installs it for the given Python.
# PyPI has no wheel of it past Python 3.13, and the C files in its source release are too old to
# compile, so Cython regenerates them. Snakemake runs a file of this name in a new conda environment.
set -euo pipefail
python=${1:-python}
version=4.4.0
build_directory=$(mktemp -d)
trap 'rm -rf "$build_directory"' EXIT

"$python" -m pip download --quiet --no-deps --no-binary gensim --dest "$build_directory" "gensim==$version"
tar -xzf "$build_directory/gensim-$version.tar.gz" -C "$build_directory"
source=$build_directory/gensim-$version
find "$source/gensim" \( -name '*.c' -o -name '*.cpp' \) -delete
# The release lacks the source of this module, a spelling index that word2vec does not use.
echo "FastSS = editdist = None" >"$source/gensim/similarities/fastss.pyx"
CFLAGS=-O1 CXXFLAGS=-O1 "$python" -m pip install --quiet "$source"
