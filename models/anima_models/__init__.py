"""The models behind the engine's ports: appraisal, embeddings and voices."""
