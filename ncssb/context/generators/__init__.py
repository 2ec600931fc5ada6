"""Sources of commonsense inferences. Each provides a `ncssb.context.stories.Generator`."""
