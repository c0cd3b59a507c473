"""What the voice may learn from, and the record of its adapters. The training itself is `anima_models.training`."""
