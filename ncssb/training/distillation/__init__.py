"""Fine-tuning a plain encoder to imitate the contextual one."""
