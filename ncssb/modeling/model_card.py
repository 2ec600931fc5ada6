"""The model card of a saved encoder. This module does not import torch."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy from huggingface_hub import ModelCard, ModelCardData

_TEMPLATE = """\
---
{{ card_data }}
---

# An encoder that knows idioms

{% if notice %}**{{ notice }}**

{% endif -%}
Made with ncssb. It finds its idioms in plain text by itself, whether they are capitalised,
inflected or hyphenated. It does not find an idiom that a modifier splits. It often reads a literal
use as figurative, and always does if it learnt from no examples.

```python
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("path/to/this/directory")
```

The base model's licence, and those of the data it learnt from, apply to it.

## How it was made

{{ details }}

"""


@dataclass(frozen=True)
class ModelCardInfo:
    """The origin of an encoder.

    Attributes:
        base: The base model's hub name or directory.
        method: The name of the experiment or command that trained it.
        knew: The sources of its idioms' meanings.
        notice: A warning to show first, such as that it was trained on sample data.
    """

    base: str
    method: str
    knew: Sequence[str]
    notice: str = ""


def write_model_card(
    model_directory: Path, info: ModelCardInfo, stats: Mapping[str, object], seed: int
) -> None:
    """Write README.md in `model_directory`, listing `info`, the training `stats` and `seed`."""
    origin = {"base": info.base, "method": info.method, "learnt from": list(info.knew)}
    details = json.dumps({**origin, **stats, "seed": seed}, indent=2, ensure_ascii=False)
    metadata = ModelCardData(
        library_name="sentence-transformers",
        pipeline_tag="sentence-similarity",
        language="en",
        tags=["sentence-transformers", "idioms", "ncssb"],
    )
    card = ModelCard.from_template(
        metadata,
        template_str=_TEMPLATE,
        notice=info.notice,
        # An indented block keeps users' text from being rendered as Markdown or HTML.
        details=textwrap.indent(details, "    "),
    )
    card.save(model_directory / "README.md")
