"""Settings, examples, the trainer and scoring. No files and no Qt."""
