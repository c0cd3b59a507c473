"""Fine-tuning the voice. Only the trainer, which runs as a child process, imports torch."""
