"""The model card of a contextual encoder."""

import textwrap
from pathlib import Path

from huggingface_hub import ModelCard, ModelCardData

from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.pipeline import DetectionPipeline

_TEMPLATE = """\
---
{{ card_data }}
---

# An encoder that reads idioms in context

Made with ncssb. It finds the idioms listed below in any inflected form, decides from the context
whether each use is figurative, replaces the figurative ones by their senses, and embeds the result
with the unchanged base model. It needs the package ncssb, and no network.

```python
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("path/to/this/directory", trust_remote_code=True)
```

The licences of the base model, and of the three models in the `IdiomReader` directory, apply to it.
That directory also holds the example sentences that it was taught from.

## Settings

{{ settings }}

## Idioms

{{ idioms }}

"""


def describe_entry(entry: LexiconEntry) -> str:
    """Return one line with the idiom and its senses."""
    fallback = "(always literal)" if entry.is_compositional else "(no sense, so never rewritten)"
    return f"{entry.idiom}: {'; '.join(entry.senses) or fallback}"


def write_contextual_card(
    model_directory: Path, base: str, pipeline: DetectionPipeline, span_weight: float
) -> None:
    """Write README.md in `model_directory`, listing the settings and every idiom."""
    settings = f"base: {base}\nspan weight: {span_weight}\nexamples: {len(pipeline.examples)}"
    metadata = ModelCardData(
        library_name="sentence-transformers",
        pipeline_tag="sentence-similarity",
        language="en",
        tags=["sentence-transformers", "idioms", "ncssb"],
    )
    # An indented block keeps users' text from being rendered as Markdown or HTML.
    ModelCard.from_template(
        metadata,
        template_str=_TEMPLATE,
        settings=textwrap.indent(settings, "    "),
        idioms=textwrap.indent("\n".join(map(describe_entry, pipeline.entries)), "    "),
    ).save(model_directory / "README.md")
