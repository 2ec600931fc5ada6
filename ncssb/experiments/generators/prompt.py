"""The generator `prompt`: an instruction-tuned model with one question per relation."""

from pathlib import Path

from ncssb.experiments.generators.base import GeneratorSpec
lazy from ncssb.context.generators.prompt import open_prompted
lazy from ncssb.context.stories import Generator


class PromptGenerator(GeneratorSpec):
    name: str = "prompt"
    template: str
    wording: dict[str, str]
    beams: int
    max_tokens: int
    device: str

    loads = "model"

    def load_generator(self, path: Path) -> Generator:
        return open_prompted(
            path, self.template, self.wording, self.beams, self.max_tokens, self.device
        )
