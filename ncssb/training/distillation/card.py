"""The model card of a distilled encoder."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

from huggingface_hub import ModelCard, ModelCardData

_TEMPLATE = """\
---
{{ card_data }}
---

# An encoder that reads idioms in context, distilled

{% if notice %}**{{ notice }}**

{% endif -%}
Made with ncssb. The base model was fine-tuned to embed a figurative use of an idiom as it embeds
the idiom's sense, and to keep its vectors for literal uses and other text. It has the base model's
architecture and tokenizer, and needs no other package. Its vectors are close to the base model's
but not equal, so embed an existing index again.

```python
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("path/to/this/directory")
```

The licences of the base model, and of the text that it was trained on, apply to it.
{% for title, text in sections %}
## {{ title }}

{{ text }}
{% endfor %}
"""


def write_distilled_card(
    model_directory: Path, sections: Mapping[str, Sequence[str]], notice: str = ""
) -> None:
    """Write README.md in `model_directory`, with the lines of each section that has any."""
    metadata = ModelCardData(
        library_name="sentence-transformers",
        pipeline_tag="sentence-similarity",
        language="en",
        tags=["sentence-transformers", "idioms", "ncssb"],
    )
    # An indented block keeps users' text from being rendered as Markdown or HTML.
    blocks = [(k, textwrap.indent("\n".join(v), "    ")) for k, v in sections.items() if v]
    card = ModelCard.from_template(metadata, template_str=_TEMPLATE, notice=notice, sections=blocks)
    card.save(model_directory / "README.md")
