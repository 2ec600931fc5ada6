"""The public data sets, each with its URL, SHA-256 digest, license and attribution."""

from typing import NamedTuple


class PublicFile(NamedTuple):
    """A file that can be downloaded.

    Attributes:
        path: The file's path relative to a mirror directory.
        url: The address to download it from.
        sha256: The expected digest. If it is None, the digest is recorded but not verified.
        license: The name of the file's license.
        credit: The attribution.
    """

    path: str
    url: str
    sha256: str | None
    license: str
    credit: str


class _Repository(NamedTuple):
    name: str
    commit: str
    license: str
    credit: str

    def describe_file(self, path: str, directory: str, sha256: str) -> PublicFile:
        name = path.rpartition("/")[2]
        url = f"https://raw.githubusercontent.com/{self.name}/{self.commit}/{directory}/{name}"
        return PublicFile(path, url, sha256, self.license, self.credit)


_SEMEVAL = _Repository(
    "H-TayyarMadabushi/SemEval_2022_Task2-idiomaticity",
    "872625c8f9c5d656b7866ff063a2ab0238ac4c80",
    "GPL-3.0",
    "SemEval 2022 Task 2, Tayyar Madabushi et al. 2022",
)
_STITCH = _Repository(
    "H-TayyarMadabushi/AStitchInLanguageModels",
    "9d1151a2bd51cc6ba61a7767465e10f1191e533d",
    "GPL-3.0",
    "AStitchInLanguageModels, Tayyar Madabushi et al. 2021",
)
_PAPER = _Repository(
    "agneknie/com4520DarwinProject",
    "0044c47f56fd3b2238bfb03a989a4fb6dbfe2aa0",
    "GPL-3.0",
    "NCSSB, DOI 10.15131/shef.data.25259722.v1",
)
_STS = _Repository(
    "PhilipMay/stsb-multi-mt",
    "30de0dec4ee199b7f42351d3f1a0b19592955385",
    "see the STS Benchmark",
    "STS Benchmark, Cer et al. 2017, through stsb-multi-mt",
)
_ATOMIC = _Repository(
    "allenai/comet-atomic-2020",
    "33129ff9fbab126a98ce03f10017c405a553aeab",
    "CC-BY",
    "ATOMIC 2020, Hwang et al. 2021",
)
_IDIOLINK = _Repository(
    "Intellexus-DSI/IdioLink",
    "5685658a6725479fbd0186d4ede521586d3472cd",
    "CC-BY-NC-SA-4.0",
    "IdioLink, Intellexus 2026",
)

# A directory with one file per idiom. magpie_files.txt has the digest of each.
MAGPIE = PublicFile(
    "magpie/inputs.tar.xz",
    "https://raw.githubusercontent.com/vernadankers/mt_idioms/"
    "b7fb4ceec68e9b86726d8b2c8259290834eec6d6/data/magpie/inputs",
    None,
    "CC-BY-4.0",
    "MAGPIE, Haagsma et al. 2020, as prepared by Dankers et al. 2022",
)

PUBLIC_FILES = {
    "examples": _SEMEVAL.describe_file(
        "semeval/train_data.csv",
        "SubTaskB/TrainData",
        "484463ceb7170451876922f2051e7b0d56614520b56886b9b3cd884823c303bb",
    ),
    "dev": _SEMEVAL.describe_file(
        "semeval/dev.csv",
        "SubTaskB/EvaluationData",
        "f7a36a4077e3c979b45d3be97732ebd591268ed15c6a7996c806e43ca4b6c4da",
    ),
    "dev-labels": _SEMEVAL.describe_file(
        "semeval/dev.gold.csv",
        "SubTaskB/EvaluationData",
        "69c724ea45a82e0fd6dc76a18332be5a2fc6ee08af246470b7f2c6e59ddfd511",
    ),
    "eval": _SEMEVAL.describe_file(
        "semeval/eval.csv",
        "SubTaskB/EvaluationData",
        "488827fb64815e3eaf6eed38357b4bc4b961644a2e4889b241f85e5a39dbf530",
    ),
    "lexicon": _STITCH.describe_file(
        "lexicon/EN_Extended_Noun_Compound_Senses_Dataset.csv",
        "Dataset/Extended_Noun_Compound_Senses_Dataset",
        "bb02e669a83b7b8a9b8a1f970d65d7029de7bb54f35a7d715a9abfc4382808e8",
    ),
    "gold": _PAPER.describe_file(
        "ncssb/gold_dataset.csv",
        "Model%20Related/Paragraph%20External%20Context/datasets/originalDataSets",
        "c64ed57c2a500cb8169350a2901d1c536ff4234841763877398a51784f607a07",
    ),
    "candidates": _PAPER.describe_file(
        "ncssb/all_chunks.csv",
        "Dataset%20Related/Data%20Generation%20Parser/labelChunks",
        "25d5f87313f5a26d7c528509de5328836d293b191e30ae56a9efe9e9e550c77a",
    ),
    "gold-inferences": _PAPER.describe_file(
        "ncssb/gold_global_context.csv",
        "Model%20Related/Paragraph%20External%20Context/datasets/globalGlobal",
        "92d08dfaa1393c0951b5602cb98c6bacfebda2d823c2261a60807f1910f6dee1",
    ),
    "sts": _STS.describe_file(
        "stsb/stsb-en-train.csv",
        "data",
        "e1e84fec60bbb598735552f54a35f4949904a484750fd2cb11e2720e49f63da6",
    ),
    "sts-dev": _STS.describe_file(
        "stsb/stsb-en-dev.csv",
        "data",
        "d29586e96558c4eb52cf5ea5d14e9c24d3bf0e44f111b017caba43a5adc33226",
    ),
    "sts-test": _STS.describe_file(
        "stsb/stsb-en-test.csv",
        "data",
        "11523b625219e94e9ca05d2816b5f02cac1614c5894fe657376fa0806378d053",
    ),
    "atomic": _ATOMIC.describe_file(
        "atomic/test.tsv",
        "system_eval",
        "a5bb35f92748730571ebe09d8a570f679e8f349f75c36256d26025fa9a130dc0",
    ),
    "subtask-a-train": _SEMEVAL.describe_file(
        "semeval_a/train_zero_shot.csv",
        "SubTaskA/Data",
        "4bfe249d769760fb4df417f293df28add40ae3c8bfc085e1d8d16284598875d1",
    ),
    "subtask-a-dev": _SEMEVAL.describe_file(
        "semeval_a/dev.csv",
        "SubTaskA/Data",
        "360cac1db795515defc7402a1450ae813f96a546aebf7711c1aa910e35ddea8e",
    ),
    "subtask-a-dev-labels": _SEMEVAL.describe_file(
        "semeval_a/dev_gold.csv",
        "SubTaskA/Data",
        "57415fc19408ab3cc24a65d43868f2b07fd5e6957070f641dee4af13babf38f9",
    ),
    "idiolink-queries": _IDIOLINK.describe_file(
        "idiolink/val/queries.json",
        "data/val",
        "7f3db8377ad83d14880afd346aaf016eececf5f166aec7e74734048ed3a43538",
    ),
    "idiolink-documents": _IDIOLINK.describe_file(
        "idiolink/val/indexes.json",
        "data/val",
        "6e6e014bc3db4b2acfd06c2aef7492e4ed5a1a36e8038065a1eefa4f522278dc",
    ),
    "wordnet": PublicFile(
        "nltk_data/corpora/wordnet.zip",
        "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
        None,
        "WordNet 3.0 licence",
        "WordNet 3.0, Princeton University",
    ),
}
