"""Model loading, devices, tokenization, embedding and the training loop."""
